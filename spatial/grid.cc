#include "spatial/grid.h"

#include <algorithm>

namespace ambit::spatial {
namespace {

// Entries in the average cell. Far enough apart that a new size does not call for the old one.
constexpr size_t kHalveAbove = 48;
constexpr size_t kDoubleBelow = 6;

// Cells 2^32 apart share a bucket, which costs a few tests and loses nothing.
std::uint64_t Cell(std::int64_t column, std::int64_t row) {
  return static_cast<std::uint64_t>(column) << 32 | static_cast<std::uint32_t>(row);
}

}  // namespace

Grid::Grid(double smallest_size, double largest_size, Offsets& offsets, Pool& pool)
    : smallest_size_(smallest_size),
      largest_size_(largest_size),
      cell_size_(largest_size),
      cells_per_unit_(1 / largest_size),
      offsets_(offsets),
      pool_(pool),
      cells_(&pool) {}

std::int64_t Grid::Line(double coordinate) const {
  const double scaled = std::clamp(coordinate * cells_per_unit_, -0x1p52, 0x1p52);
  const auto truncated = static_cast<std::int64_t>(scaled);
  return truncated - (scaled < static_cast<double>(truncated) ? 1 : 0);
}

std::uint64_t Grid::CellOf(const Vector3& point) const {
  return Cell(Line(point.x), Line(point.y));
}

Rect Grid::RectOf(std::int64_t column, std::int64_t row) const {
  const auto side = [&](std::int64_t line) { return static_cast<double>(line) * cell_size_; };
  return {side(column), side(row), side(column + 1), side(row + 1)};
}

void Grid::Add(const Entry& entry) {
  cells_.try_emplace(CellOf(entry.home), &pool_).first->second.Add(entry, offsets_);
}

void Grid::FitCells() {
  if (entries_ > kHalveAbove * cells_.size() && cell_size_ / 2 >= smallest_size_) {
    cell_size_ /= 2;
  } else if (entries_ < kDoubleBelow * cells_.size() && cell_size_ < largest_size_) {
    cell_size_ *= 2;
  } else {
    return;
  }
  cells_per_unit_ = 1 / cell_size_;
  PoolMap<std::uint64_t, Bucket> old(&pool_);
  old.swap(cells_);
  for (const auto& [cell, bucket] : old) {
    for (std::uint32_t i = 0; i < bucket.size(); ++i) Add(bucket[i]);
  }
}

void Grid::Insert(const Entry& entry) {
  Add(entry);
  ++entries_;
  FitCells();
}

void Grid::Remove(const Entry& entry) {
  const auto cell = cells_.find(CellOf(entry.home));
  cell->second.Remove(entry.key, offsets_);
  if (cell->second.size() == 0) cells_.erase(cell);
  --entries_;
}

void Grid::Replace(const Entry& old, const Entry& entry) {
  const std::uint64_t cell = CellOf(entry.home);
  if (cell == CellOf(old.home)) return cells_.find(cell)->second.Replace(entry, offsets_);
  Remove(old);
  Insert(entry);
}

template <typename Visit>
void Grid::ForEachBucket(const Window& window, Visit visit) const {
  const Rect& rect = window.bounds();
  const std::int64_t left = Line(rect.min_x), right = Line(rect.max_x);
  const std::int64_t bottom = Line(rect.min_y), top = Line(rect.max_y);
  const double covered =
      static_cast<double>(right - left + 1) * static_cast<double>(top - bottom + 1);
  if (covered > static_cast<double>(cells_.size())) {
    const bool wraps = std::max(right - left, top - bottom) >> 32 != 0;
    for (const auto& [cell, bucket] : cells_) {
      // Of the cells that share this bucket, the first from the rectangle's corner.
      const std::int64_t column = left + static_cast<std::uint32_t>((cell >> 32) - left);
      const std::int64_t row = bottom + static_cast<std::uint32_t>(cell - bottom);
      if (wraps || (column <= right && row <= top && !window.Misses(RectOf(column, row)))) {
        visit(bucket);
      }
    }
    return;
  }
  const bool worth_sifting = covered > 16;
  for (std::int64_t column = left; column <= right; ++column) {
    for (std::int64_t row = bottom; row <= top; ++row) {
      if (worth_sifting && window.Misses(RectOf(column, row))) continue;
      if (const auto cell = cells_.find(Cell(column, row)); cell != cells_.end()) {
        visit(cell->second);
      }
    }
  }
}

void Grid::Query(const Window& window, std::vector<Run>& runs) const {
  ForEachBucket(window, [&](const Bucket& bucket) { runs.push_back(bucket.run()); });
}

void Grid::Outline(const Rect& rect, std::vector<Rect>& cells) const {
  ForEachBucket(Window(rect), [&](const Bucket& bucket) {
    cells.push_back(RectOf(Line(bucket[0].home.x), Line(bucket[0].home.y)));
  });
}

}  // namespace ambit::spatial
