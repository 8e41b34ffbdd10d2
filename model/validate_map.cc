#include "model/validate_map.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "absl/strings/str_cat.h"
#include "model/refusal.h"

namespace ambit {
namespace {

// Empty if nothing is wrong.
std::string ProblemOf(const MapMesh& mesh) {
  if (mesh.xyz.size() % 3 != 0)
    return absl::StrCat("xyz has ", mesh.xyz.size(), " numbers, but each vertex needs three");
  if (mesh.triangles.size() % 3 != 0)
    return absl::StrCat("triangles has ", mesh.triangles.size(), " numbers, but each needs three");
  const auto number = std::ranges::find_if(mesh.xyz, [](float x) { return !std::isfinite(x); });
  if (number != mesh.xyz.end())
    return absl::StrCat("xyz[", number - mesh.xyz.begin(), "] is not finite");
  const size_t vertices = mesh.xyz.size() / 3;
  const auto index = std::ranges::find_if(mesh.triangles, [&](size_t i) { return i >= vertices; });
  if (index == mesh.triangles.end()) return "";
  return absl::StrCat("triangles[", index - mesh.triangles.begin(), "] is ", *index,
                      ", but there are ", vertices, " vertices, counted from 0");
}

}  // namespace

MapSize MapSize::Of(const MapGeometry& geometry) {
  MapSize size{.doors = geometry.doors.size()};
  ForEachMesh(geometry, [&](const MapMesh& mesh, std::uint64_t) {
    size.coordinates += mesh.xyz.size();
    size.corners += mesh.triangles.size();
  });
  return size;
}

absl::Status MapSize::Check() const {
  const auto over = [](size_t most, const char* what) {
    return WithRefusal(absl::ResourceExhaustedError(
                           absl::StrCat("map: it has over ", most, what, ", which is the limit")),
                       {RefusalCause::kOverLimit, "", most});
  };
  if (corners > 3 * kMostMapTriangles) return over(kMostMapTriangles, " triangles");
  if (coordinates > 9 * kMostMapTriangles) return over(3 * kMostMapTriangles, " vertices");
  return doors > kMostDoors ? over(kMostDoors, " doors") : absl::OkStatus();
}

absl::Status Validate(const MapGeometry& geometry) {
  if (absl::Status status = MapSize::Of(geometry).Check(); !status.ok()) return status;
  const auto invalid = [](const auto&... words) {
    return absl::InvalidArgumentError(absl::StrCat("map: ", words...));
  };
  const double meter = UnitsPerMeter(geometry);
  if (!(meter >= 1e-9 && meter <= 1e9)) return invalid("units_per_meter is not from 1e-9 to 1e9");
  if (const std::string problem = ProblemOf(geometry.walls); !problem.empty())
    return invalid("walls.", problem);
  std::set<std::uint64_t> ids;
  for (const MapDoor& door : geometry.doors) {
    if (door.id == 0) return invalid("a door's id is 0");
    if (!ids.insert(door.id).second) return invalid("two doors have the id ", door.id);
    if (const std::string problem = ProblemOf(door.mesh); !problem.empty())
      return invalid("door ", door.id, ": mesh.", problem);
  }
  const auto [min, max] = BoundsOf(geometry);
  const double meters = std::max({max.x - min.x, max.y - min.y, max.z - min.z}) / meter;
  if (meters <= kLongestMapMeters) return absl::OkStatus();
  return invalid("xyz spans ", meters, " m at ", meter, " units_per_meter, over the limit of ",
                 kLongestMapMeters);
}

double UnitsPerMeter(const MapGeometry& geometry) {
  return geometry.units_per_meter != 0 ? geometry.units_per_meter : 100;
}

Box BoundsOf(const MapGeometry& geometry) {
  std::optional<Box> box;
  ForEachMesh(geometry, [&](const MapMesh& mesh, std::uint64_t) {
    for (size_t i = 0; i + 2 < mesh.xyz.size(); i += 3) {
      const Vector3 at{mesh.xyz[i], mesh.xyz[i + 1], mesh.xyz[i + 2]};
      const auto [min, max] = box.value_or(Box{at, at});
      box = {{std::min(min.x, at.x), std::min(min.y, at.y), std::min(min.z, at.z)},
             {std::max(max.x, at.x), std::max(max.y, at.y), std::max(max.z, at.z)}};
    }
  });
  return box.value_or(Box{});
}

}  // namespace ambit
