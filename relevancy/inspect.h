// Read-only views of a world, for a debugger to draw. They may run whenever World's const methods
// may. Places are on the ground plane: x and y, or x and z if Y is up.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "relevancy/world.h"

namespace ambit::relevancy {

struct Place {
  double x = 0;
  double y = 0;
};

struct Area {
  Place min;
  Place max;
};

struct Dot {
  EntityId id = 0;
  Place place;  // NaN without a position.
  bool pawn = false;
  Reason reason = Reason::kUnspecified;  // In a set: that of the first step of its walk.
};

// Appends every entity with a position if the world has at most `limit`. Otherwise it appends up
// to `limit` of those in `area`, and favours the same ones each time. Returns n for "one in n".
size_t AppendEntities(const World& world, const Area& area, size_t limit, std::vector<Dot>& dots);

// Appends up to `limit` of a connection's set, by ascending id.
void AppendSet(const World& world, ConnectionId connection, size_t limit, std::vector<Dot>& dots);

// Up to `limit` of the index's occupied cells or leaves around `area`.
std::vector<Area> IndexCells(const World& world, const Area& area, size_t limit);

// Of the first step of the walk. Both ids must be in the world.
Reason FirstReason(const World& world, ConnectionId connection, EntityId entity);

struct LinkView {
  const char* field;  // As in the proto.
  EntityId entity = 0;
  bool present = false;
  std::optional<Place> place;
};

struct EntityView {
  EntityKind kind = EntityKind::kActor;
  std::optional<Vector3> position;
  std::optional<Place> place;
  double cull_distance = 0;
  bool culled_by_distance = false;  // Whether its own cull distance can decide.
  std::vector<const char*> flags;   // The proto's names of those that are set.
  std::vector<LinkView> links;
  std::uint64_t layer = 0;
  ConnectionId private_to = 0;
  std::vector<std::uint64_t> groups;
};

std::optional<EntityView> ViewEntity(const World& world, EntityId entity);

struct ViewerView {
  EntityId real_viewer = 0;
  EntityId view_target = 0;
  std::optional<Place> place;
  double range_scale = 1;
};

struct ConnectionView {
  ConnectionId id = 0;
  size_t set_size = 0;
  std::optional<std::uint32_t> budget_bytes;
  std::vector<ViewerView> viewers;
};

std::optional<ConnectionView> ViewConnection(const World& world, ConnectionId connection);
// The first `limit` by ascending id.
std::vector<ConnectionView> ViewConnections(const World& world, size_t limit);

// What one update costs. The world must have a schedule, and hold the entity.
std::uint32_t UpdateBytes(const World& world, EntityId entity);

// Of all that a connection is owed, the entity that it has gone without for longest.
struct Wait {
  ConnectionId connection = 0;
  EntityId entity = 0;
  double seconds = 0;  // Since it was last listed, or else since it entered.
  size_t owed = 0;     // How many entities the connection is owed.
};

// The `limit` longest, longest first. None without a schedule.
std::vector<Wait> LongestWaits(const World& world, size_t limit);

}  // namespace ambit::relevancy
