// Games that play in a level, with line of sight.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "loadtest/scenes/scene.h"

namespace ambit::loadtest {

struct Level {
  std::shared_ptr<const MapGeometry> geometry;  // Valid, and with its units_per_meter.
  UpAxis up_axis = UpAxis::kZ;
  std::string warning;  // Which faces of its file are left out, if any are.

  // A vector with z up, in metres, as the level has it.
  Vector3 InUnits(const Vector3& meters) const {
    const double unit = geometry->units_per_meter;
    const auto [x, y, z] = meters;
    return up_axis == UpAxis::kY ? Vector3{x * unit, z * unit, y * unit}
                                 : Vector3{x * unit, y * unit, z * unit};
  }
};

// The faces of a Wavefront OBJ file of up to 1 GiB. A failure gives the path and the cause.
absl::StatusOr<Level> LoadObj(const std::string& path, double units_per_meter, UpAxis up_axis);

// `rooms` by `rooms` rooms with doorways, doors and crates, made of boxes that overlap as a level
// editor leaves them. Z is up, and the units are centimetres.
Level MakeArena(int rooms = 8);

// Players who walk over the level's floors, open and close its doors, and set off smoke. It reads
// the players, the seed and the tick rate of `options`, and fails if there is no floor to stand on.
absl::StatusOr<std::unique_ptr<Scene>> MakeWalkers(const Level& level, const SceneOptions& options);

// `scene` in the level, whose coordinates it must use. Each pawn stands at its position, and gets
// the bounds, the eye and the speeds of a person.
std::unique_ptr<Scene> InLevel(std::unique_ptr<Scene> scene, const Level& level,
                               double hold_seconds);

}  // namespace ambit::loadtest
