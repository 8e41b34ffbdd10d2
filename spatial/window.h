#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "ambit/geometry.h"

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

// The part of the ground plane that a query wants: a rectangle, or a ring. Borders are included.
class Window {
 public:
  explicit Window(const Rect& rect) : bounds_(rect) {}

  static Window Ring(const Vector3& center, double inner, double outer) {
    // More than rounding can move a cell's side, or a distance to it.
    const double error = 1e-14 * (std::abs(center.x) + std::abs(center.y) + outer) + 1e-100;
    Window ring(Rect::Around(center, outer + error));
    ring.x_ = center.x;
    ring.y_ = center.y;
    ring.inner_squared_ = inner > error ? (inner - error) * (inner - error) : 0;
    ring.outer_squared_ = (outer + error) * (outer + error);
    return ring;
  }

  const Rect& bounds() const { return bounds_; }

  // For a cell that touches bounds(): whether it lies wholly in the ring's hole, or outside it.
  bool Misses(const Rect& cell) const {
    const double near_x = std::clamp(x_, cell.min_x, cell.max_x) - x_;
    const double near_y = std::clamp(y_, cell.min_y, cell.max_y) - y_;
    const double far_x = std::max(x_ - cell.min_x, cell.max_x - x_);
    const double far_y = std::max(y_ - cell.min_y, cell.max_y - y_);
    return near_x * near_x + near_y * near_y > outer_squared_ ||
           far_x * far_x + far_y * far_y < inner_squared_;
  }

 private:
  Rect bounds_;
  double x_ = 0;
  double y_ = 0;
  double inner_squared_ = 0;
  double outer_squared_ = std::numeric_limits<double>::infinity();
};

}  // namespace ambit::spatial
