#include "spatial/grid.h"

#include <algorithm>

namespace ambit::spatial {
namespace {

// Cells 2^32 apart share a bucket, which costs a few tests and loses nothing.
std::uint64_t Cell(std::int64_t column, std::int64_t row) {
  return static_cast<std::uint64_t>(column) << 32 | static_cast<std::uint32_t>(row);
}

}  // namespace

Grid::Grid(double cell_size, Offsets& offsets, Pool& pool)
    : cells_per_unit_(1 / cell_size), offsets_(offsets), pool_(pool), cells_(&pool) {}

std::int64_t Grid::Line(double coordinate) const {
  const double scaled = std::clamp(coordinate * cells_per_unit_, -0x1p52, 0x1p52);
  const auto truncated = static_cast<std::int64_t>(scaled);
  return truncated - (scaled < static_cast<double>(truncated) ? 1 : 0);
}

std::uint64_t Grid::CellOf(const Vector3& point) const {
  return Cell(Line(point.x), Line(point.y));
}

void Grid::Insert(const Entry& entry) {
  cells_.try_emplace(CellOf(entry.home), &pool_).first->second.Add(entry, offsets_);
}

void Grid::Remove(const Entry& entry) {
  const auto cell = cells_.find(CellOf(entry.home));
  cell->second.Remove(entry.key, offsets_);
  if (cell->second.size() == 0) cells_.erase(cell);
}

void Grid::Replace(const Entry& old, const Entry& entry) {
  const std::uint64_t cell = CellOf(entry.home);
  if (cell == CellOf(old.home)) return cells_.find(cell)->second.Replace(entry, offsets_);
  Remove(old);
  Insert(entry);
}

template <typename Visit>
void Grid::ForEachBucket(const Rect& rect, Visit visit) const {
  const std::int64_t left = Line(rect.min_x), right = Line(rect.max_x);
  const std::int64_t bottom = Line(rect.min_y), top = Line(rect.max_y);
  const double covered =
      static_cast<double>(right - left + 1) * static_cast<double>(top - bottom + 1);
  if (covered > static_cast<double>(cells_.size())) {
    for (const auto& [cell, bucket] : cells_) visit(bucket);
    return;
  }
  for (std::int64_t column = left; column <= right; ++column) {
    for (std::int64_t row = bottom; row <= top; ++row) {
      if (const auto cell = cells_.find(Cell(column, row)); cell != cells_.end()) {
        visit(cell->second);
      }
    }
  }
}

void Grid::Query(const Rect& rect, std::vector<Run>& runs) const {
  ForEachBucket(rect, [&](const Bucket& bucket) { runs.push_back(bucket.run()); });
}

void Grid::Outline(const Rect& rect, std::vector<Rect>& cells) const {
  const double size = 1 / cells_per_unit_;
  ForEachBucket(rect, [&](const Bucket& bucket) {
    const double x = static_cast<double>(Line(bucket[0].home.x)) * size;
    const double y = static_cast<double>(Line(bucket[0].home.y)) * size;
    cells.push_back({x, y, x + size, y + size});
  });
}

}  // namespace ambit::spatial
