// Points and regions. Lengths are in the caller's units.
#pragma once

#include <variant>
#include <vector>

namespace ambit {

// begin generated: types

struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend bool operator==(const Vector3&, const Vector3&) = default;
};

enum class UpAxis {
  kUnspecified = 0,  // Z.
  kZ = 1,            // Unreal.
  kY = 2,            // Unity, Godot.
};

enum class IndexKind {
  kUnspecified = 0,  // The server chooses. Results never depend on the index.
  kGrid = 1,
  kQuadtree = 2,
};

struct Sphere {
  Vector3 center;
  double radius = 0;

  friend bool operator==(const Sphere&, const Sphere&) = default;
};

struct Box {
  Vector3 min;
  Vector3 max;

  friend bool operator==(const Box&, const Box&) = default;
};

// A simple polygon on the ground plane, of any height: the up coordinate is ignored. Either
// winding; open or closed.
struct Polygon {
  std::vector<Vector3> points;

  friend bool operator==(const Polygon&, const Polygon&) = default;
};

// end generated

// A region includes its border.
using Region = std::variant<Sphere, Box, Polygon>;

}  // namespace ambit
