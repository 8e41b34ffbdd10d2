#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "client/commit_log.h"
#include "client/records.h"

namespace ambit::client {

// Any number of commits, merged into one tick that leaves the world as they would have.
class PendingTick {
 public:
  bool empty() const { return !stamp_; }
  size_t size() const { return entities_.size() + connections_.size(); }  // Ids remembered.

  // Takes the records out of `log`, which must then be cleared or dropped.
  void Merge(CommitLog& log);

  // Once it has doubled in size, forgets the ids that are neither put, nor in `records`, nor put
  // by `in_flight`. So however many entities are born and die, its size follows the world's.
  void Prune(const Records& records, const Changes& in_flight);

  // Empties it into `tick`, for a world that holds `records`. No id is twice in one list.
  CommitStamp Take(const Records& records, Changes& tick);

 private:
  static constexpr std::uint32_t kNoPut = ~std::uint32_t{0};

  struct EntityChange {
    EntityId id = 0;
    Vector3 to;
    std::uint32_t put = kNoPut;  // An index into puts_.
    bool removed = false;
    bool moved = false;
    bool changed = false;
    bool forced = false;
  };

  struct ConnectionChange {
    bool removed = false;
    std::optional<Connection> put;
    std::vector<ViewerMove> moves;
  };

  EntityChange& ChangeOf(EntityId id);
  void Put(Entity& entity);
  void Move(EntityId id, const Vector3& to);
  void Remove(EntityId id);
  void Put(Connection& connection);
  void Move(const ViewerMove& move);

  std::optional<CommitStamp> stamp_;
  std::optional<double> time_;
  std::vector<EntityChange> entities_;  // By first mention.
  absl::flat_hash_map<EntityId, std::uint32_t> places_;
  std::vector<Entity> puts_;
  absl::btree_map<ConnectionId, ConnectionChange> connections_;
  size_t pruned_size_ = 0;
};

}  // namespace ambit::client
