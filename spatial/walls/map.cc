#include "spatial/walls/map.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "model/validate_map.h"

namespace ambit::walls {
namespace {

// Corners at exactly one place become one vertex, and degenerate and repeated triangles go.
Mesh DistinctTriangles(const MapGeometry& geometry, const Lattice& lattice,
                       std::span<const std::uint64_t> door_ids) {
  std::vector<std::pair<std::array<float, 3>, std::uint32_t>> sorted;
  ForEachMesh(geometry, [&](const MapMesh& mesh, std::uint64_t) {
    for (size_t i = 0; i < mesh.xyz.size(); i += 3)
      sorted.emplace_back(std::array{mesh.xyz[i], mesh.xyz[i + 1], mesh.xyz[i + 2]}, sorted.size());
  });
  std::ranges::sort(sorted);
  Mesh distinct;
  std::vector<std::uint32_t> vertex_of(sorted.size());
  for (size_t i = 0; i < sorted.size(); ++i) {
    const auto& [at, place] = sorted[i];
    if (i == 0 || at != sorted[i - 1].first)
      distinct.vertices.push_back(lattice.InSteps({at[0], at[1], at[2]}));
    vertex_of[place] = distinct.vertices.size() - 1;
  }

  std::vector<std::pair<std::array<std::uint32_t, 3>, std::uint32_t>> triangles;  // With the door.
  size_t first = 0;
  ForEachMesh(geometry, [&](const MapMesh& mesh, std::uint64_t id) {
    const std::uint32_t door =
        id == 0 ? kNoDoor : std::ranges::lower_bound(door_ids, id) - door_ids.begin();
    const auto vertex = [&](size_t i) { return vertex_of[first + mesh.triangles[i]]; };
    for (size_t i = 0; i < mesh.triangles.size(); i += 3) {
      triangles.push_back({{vertex(i), vertex(i + 1), vertex(i + 2)}, door});
      std::ranges::sort(triangles.back().first);
    }
    first += mesh.xyz.size() / 3;
  });
  std::ranges::sort(triangles);
  triangles.erase(std::unique(triangles.begin(), triangles.end()), triangles.end());
  for (const auto& [corners, door] : triangles) {
    const auto at = [&](int i) { return distinct.vertices[corners[i]]; };
    const Vector3 normal = Cross(at(1) - at(0), at(2) - at(0));
    const double longest =
        std::max({Length(at(1) - at(0)), Length(at(2) - at(1)), Length(at(0) - at(2))});
    constexpr double kThinnest = 0.01;
    if (Length(normal) > kThinnest * longest)
      distinct.polygons.Add(corners, {Unit(normal), door, distinct.polygons.size()});
  }
  return distinct;
}

// The most that DistinctTriangles holds.
size_t BytesToRead(const MapSize& size) {
  return 72 * size.coordinates / 3 + 112 * size.corners / 3;
}

// The most that Map's constructor holds, with the mesh. A door's corner has four joints to keep.
size_t BytesToJoin(const Mesh& mesh) {
  size_t bytes = mesh.bytes();
  for (size_t p = 0; p < mesh.polygons.size(); ++p)
    bytes += 160 + (mesh.polygons.sheet(p).door == kNoDoor ? 60 : 124) * mesh.polygons[p].size();
  return bytes;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Map>> Map::Build(const MapGeometry& geometry,
                                                      Supervisor supervisor) {
  if (absl::Status status = Validate(geometry); !status.ok()) return status;
  const Box box = BoundsOf(geometry);
  static_assert(kLongestMapMeters * kStepsPerMeter <= kFurthest);
  const Lattice lattice{(box.min + box.max) * 0.5, kStepsPerMeter / UnitsPerMeter(geometry)};
  std::vector<std::uint64_t> door_ids(geometry.doors.size());
  std::ranges::transform(geometry.doors, door_ids.begin(), &MapDoor::id);
  std::ranges::sort(door_ids);

  const MapSize size = MapSize::Of(geometry);
  Meter meter((64 << 20) + 8'000 * size.corners / 3 + 100 * size.coordinates / 3,
              std::move(supervisor));
  if (!meter.Allows(BytesToRead(size))) return meter.status();
  Mesh mesh = DistinctTriangles(geometry, lattice, door_ids);
  const size_t triangles_kept = mesh.polygons.size();
  Polygons<Vector3> polygons = MergeCoplanar(std::move(mesh), meter);
  polygons = CutAtContacts(polygons, meter);
  mesh = Weld(std::exchange(polygons, {}), meter);
  if (!meter.Allows(BytesToJoin(mesh))) return meter.status();

  std::shared_ptr<Map> map(new Map(lattice, mesh));
  map->door_ids_ = std::move(door_ids);
  map->triangles_kept_ = triangles_kept;
  map->joints_missed_ = meter.joints_missed();
  return map;
}

std::shared_ptr<const Map> Map::Empty(double units_per_meter) {
  return std::shared_ptr<Map>(
      new Map({.steps_per_unit = std::min(kStepsPerMeter / units_per_meter, 1e15)}, {}));
}

Map::Map(const Lattice& lattice, const Mesh& mesh) : lattice_(lattice), surface_(mesh) {
  std::vector<Box> boxes(surface_.face_count());
  for (FaceId face = 0; face < boxes.size(); ++face) {
    const Vector3 first = surface_.corners(face)[0].at.real();
    Box box{first, first};
    for (const Corner& corner : surface_.corners(face)) box = Including(box, corner.at.real());
    boxes[face] = box;
  }
  faces_ = FaceTree(boxes);
}

std::optional<std::uint32_t> Map::FindDoor(std::uint64_t id) const {
  const auto found = std::ranges::lower_bound(door_ids_, id);
  if (found == door_ids_.end() || *found != id) return std::nullopt;
  return found - door_ids_.begin();
}

size_t Map::bytes() const { return surface_.bytes() + faces_.bytes() + 8 * door_ids_.size(); }

}  // namespace ambit::walls
