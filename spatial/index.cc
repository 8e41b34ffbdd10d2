#include "spatial/index.h"

#include <algorithm>

#include "spatial/grid.h"
#include "spatial/quadtree.h"

namespace ambit::spatial {

std::unique_ptr<Index> MakeIndex(IndexKind kind, double radius, Offsets& offsets, Pool& pool) {
  // Within these sizes, every cell's number and corner is exact in a double.
  const auto exact = [](double size) { return std::clamp(size, 0x1p-7, 0x1p44); };
  if (kind == IndexKind::kQuadtree) {
    return std::make_unique<Quadtree>(exact(radius / 4), offsets, pool);
  }
  return std::make_unique<Grid>(exact(radius / 4), exact(radius), offsets, pool);
}

}  // namespace ambit::spatial
