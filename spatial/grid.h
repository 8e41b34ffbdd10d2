#pragma once

#include <cstdint>
#include <vector>

#include "spatial/index.h"

namespace ambit::spatial {

// Square cells of one size, in a hash table: only those in use take memory, so the map needs no
// bounds.
class Grid final : public Index {
 public:
  Grid(double cell_size, Offsets& offsets, Pool& pool);

  void Insert(const Entry& entry) override;
  void Remove(const Entry& entry) override;
  void Replace(const Entry& old, const Entry& entry) override;
  void Query(const Rect& rect, std::vector<Run>& runs) const override;
  void Outline(const Rect& rect, std::vector<Rect>& cells) const override;

 private:
  // The row or column of a coordinate.
  std::int64_t Line(double coordinate) const;
  std::uint64_t CellOf(const Vector3& point) const;

  template <typename Visit>
  void ForEachBucket(const Rect& rect, Visit visit) const;

  double cells_per_unit_;
  Offsets& offsets_;
  Pool& pool_;
  PoolMap<std::uint64_t, Bucket> cells_;
};

}  // namespace ambit::spatial
