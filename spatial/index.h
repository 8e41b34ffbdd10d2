#pragma once

#include <memory>
#include <vector>

#include "ambit/geometry.h"
#include "spatial/bucket.h"
#include "spatial/pool.h"

namespace ambit::spatial {

// On the ground plane, border included.
struct Rect {
  double min_x = 0;
  double min_y = 0;
  double max_x = 0;
  double max_y = 0;

  static Rect Around(const Vector3& center, double radius) {
    return {center.x - radius, center.y - radius, center.x + radius, center.y + radius};
  }
  Rect Grown(double by) const { return {min_x - by, min_y - by, max_x + by, max_y + by}; }
};

// Sorts entries into buckets by the x and y of their homes, which may lie anywhere within +/-2^44.
// Queries may run together, but never beside a mutation.
class Index {
 public:
  virtual ~Index() = default;

  virtual void Insert(const Entry& entry) = 0;
  // `entry` is as it was inserted.
  virtual void Remove(const Entry& entry) = 0;
  // Remove, then Insert, for one key. Quicker when the two share a bucket.
  virtual void Replace(const Entry& old, const Entry& entry) = 0;

  // Appends runs that hold every entry in `rect` once, and others besides. They are valid until the
  // next mutation.
  virtual void Query(const Rect& rect, std::vector<Run>& runs) const = 0;

  // Appends the outline of each bucket that Query would give, for drawing.
  virtual void Outline(const Rect& rect, std::vector<Rect>& cells) const = 0;
};

// `radius` is about what queries will reach; any value gives the same results.
std::unique_ptr<Index> MakeIndex(IndexKind kind, double radius, Offsets& offsets, Pool& pool);

}  // namespace ambit::spatial
