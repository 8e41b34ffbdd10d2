#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "ambit/map.h"
#include "spatial/walls/face_tree.h"
#include "spatial/walls/surface.h"

namespace ambit::walls {

// A level's walls and doors, prepared for proofs. It never changes, and threads may share it.
class Map {
 public:
  // The same geometry gives the same map on every CPU. Refuses what Validate does, and what
  // needs over 64 MiB, plus 8,000 bytes a triangle and 100 a vertex.
  static absl::StatusOr<std::shared_ptr<const Map>> Build(const MapGeometry& geometry,
                                                          Supervisor supervisor = nullptr);
  static std::shared_ptr<const Map> Empty(double units_per_meter);

  const Lattice& lattice() const { return lattice_; }
  double units_per_meter() const { return kStepsPerMeter / lattice_.steps_per_unit; }
  const Surface& surface() const { return surface_; }
  const FaceTree& faces() const { return faces_; }  // By FaceId, in steps.

  // A door's number is its place here. Ascending.
  std::span<const std::uint64_t> door_ids() const { return door_ids_; }
  std::optional<std::uint32_t> FindDoor(std::uint64_t id) const;

  size_t triangles_kept() const { return triangles_kept_; }  // Neither degenerate nor repeated.
  // Whether so much overlaps that its largest faces were not joined to the rest. It leaks there.
  bool joints_missed() const { return joints_missed_; }
  size_t bytes() const;

 private:
  Map(const Lattice& lattice, const Mesh& mesh);

  Lattice lattice_;
  Surface surface_;
  FaceTree faces_;
  std::vector<std::uint64_t> door_ids_;
  size_t triangles_kept_ = 0;
  bool joints_missed_ = false;
};

}  // namespace ambit::walls
