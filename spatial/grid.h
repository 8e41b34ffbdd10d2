#pragma once

#include <cstdint>
#include <vector>

#include "spatial/index.h"

namespace ambit::spatial {

// Square cells of one size, in a hash table: only those in use take memory, so the map needs no
// bounds. They are halved when the average one is crowded, and doubled again when it is not.
class Grid final : public Index {
 public:
  // Cells start at `largest_size`, and are never under `smallest_size`.
  Grid(double smallest_size, double largest_size, Offsets& offsets, Pool& pool);

  void Insert(const Entry& entry) override;
  void Remove(const Entry& entry) override;
  void Replace(const Entry& old, const Entry& entry) override;
  void Query(const Window& window, std::vector<Run>& runs) const override;
  void Outline(const Rect& rect, std::vector<Rect>& cells) const override;

 private:
  // The row or column of a coordinate.
  std::int64_t Line(double coordinate) const;
  std::uint64_t CellOf(const Vector3& point) const;
  Rect RectOf(std::int64_t column, std::int64_t row) const;
  void Add(const Entry& entry);
  void FitCells();

  template <typename Visit>
  void ForEachBucket(const Window& window, Visit visit) const;

  double smallest_size_;
  double largest_size_;
  double cell_size_;
  double cells_per_unit_;
  size_t entries_ = 0;
  Offsets& offsets_;
  Pool& pool_;
  PoolMap<std::uint64_t, Bucket> cells_;
};

}  // namespace ambit::spatial
