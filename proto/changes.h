#pragma once

#include <optional>
#include <vector>

#include "ambit/records.h"

namespace ambit {

// Entity ids[i] is now at xyz[3i], xyz[3i+1], xyz[3i+2].
struct Moves {
  std::vector<EntityId> ids;
  std::vector<double> xyz;

  void Add(EntityId id, const Vector3& to) {
    ids.push_back(id);
    xyz.insert(xyz.end(), {to.x, to.y, to.z});
  }
  Vector3 position(size_t i) const { return {xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]}; }

  friend bool operator==(const Moves&, const Moves&) = default;
};

// One tick's changes: a TickRequest without its address. They apply in field order, and only the
// final state is judged.
struct Changes {
  std::optional<double> time;

  std::vector<EntityId> remove_entities;
  std::vector<Entity> put_entities;
  Moves moves;

  std::vector<ConnectionId> remove_connections;
  std::vector<Connection> put_connections;
  std::vector<ViewerMove> viewer_moves;

  std::vector<EntityId> changed;
  std::vector<EntityId> forced;

  // Keeps the lists' memory for the next tick.
  void Clear() {
    time.reset();
    remove_entities.clear();
    put_entities.clear();
    moves.ids.clear();
    moves.xyz.clear();
    remove_connections.clear();
    put_connections.clear();
    viewer_moves.clear();
    changed.clear();
    forced.clear();
  }

  friend bool operator==(const Changes&, const Changes&) = default;
};

}  // namespace ambit
