#include "client/pending_tick.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"

namespace ambit::client {

void PendingTick::Merge(CommitLog& log) {
  using Call = CommitLog::Call;
  Changes& from = log.arguments;
  if (empty()) {
    const size_t ids = from.put_entities.size() + log.moves.size();
    entities_.reserve(ids);
    places_.reserve(ids);
    puts_.reserve(from.put_entities.size());
  }

  size_t taken[static_cast<size_t>(Call::kForceUpdate) + 1] = {};
  size_t moved = 0;
  const auto move_up_to = [&](size_t end) {
    for (; moved < end; ++moved) Move(log.moves[moved].id, log.moves[moved].to);
  };
  for (const auto [call, moves_before] : log.entries) {
    move_up_to(moves_before);
    const size_t i = taken[static_cast<size_t>(call)]++;
    switch (call) {
      case Call::kPutEntity:
        Put(from.put_entities[i]);
        break;
      case Call::kRemoveEntity:
        Remove(from.remove_entities[i]);
        break;
      case Call::kPutConnection:
        Put(from.put_connections[i]);
        break;
      case Call::kMoveViewer:
        Move(from.viewer_moves[i]);
        break;
      case Call::kRemoveConnection:
        connections_[from.remove_connections[i]] = {.removed = true};
        break;
      case Call::kMarkChanged:
        ChangeOf(from.changed[i]).changed = true;
        break;
      case Call::kForceUpdate:
        ChangeOf(from.forced[i]).forced = true;
        break;
    }
  }
  move_up_to(log.moves.size());

  // A lone commit is never pruned, so that it is warned of every unknown id.
  if (empty()) pruned_size_ = size();
  stamp_ = log.stamp;
  time_ = from.time;
}

PendingTick::EntityChange& PendingTick::ChangeOf(EntityId id) {
  const auto [place, added] = places_.try_emplace(id, entities_.size());
  return added ? entities_.emplace_back(EntityChange{.id = id}) : entities_[place->second];
}

void PendingTick::Put(Entity& entity) {
  EntityChange& change = ChangeOf(entity.id);
  change.moved = false;
  if (change.put == kNoPut) {
    change.put = puts_.size();
    puts_.push_back(std::move(entity));
  } else {
    puts_[change.put] = std::move(entity);
  }
}

void PendingTick::Move(EntityId id, const Vector3& to) {
  EntityChange& change = ChangeOf(id);
  if (change.put != kNoPut) {
    puts_[change.put].position = to;
  } else {
    change.moved = true;
    change.to = to;
  }
}

void PendingTick::Remove(EntityId id) {
  EntityChange& change = ChangeOf(id);
  if (change.put != kNoPut) {
    std::swap(puts_[change.put], puts_.back());
    entities_[places_.at(puts_[change.put].id)].put = change.put;
    puts_.pop_back();
  }
  change = {.id = id, .removed = true};
}

void PendingTick::Put(Connection& connection) {
  ConnectionChange& change = connections_[connection.id];
  change.put = std::move(connection);
  change.moves.clear();
}

void PendingTick::Move(const ViewerMove& move) {
  std::vector<ViewerMove>& moves = connections_[move.connection].moves;
  const auto earlier = std::ranges::find(moves, move.viewer, &ViewerMove::viewer);
  if (earlier == moves.end()) {
    moves.push_back(move);
  } else {
    ApplyViewerMove(move, *earlier);
  }
}

void PendingTick::Prune(const Records& records, const Changes& in_flight) {
  constexpr size_t kSlack = 1024;
  if (size() <= 2 * pruned_size_ + kSlack) return;

  absl::flat_hash_set<std::uint64_t> arriving;
  for (const Entity& entity : in_flight.put_entities) arriving.insert(entity.id);
  std::erase_if(entities_, [&](const EntityChange& change) {
    return change.put == kNoPut && !records.HasEntity(change.id) && !arriving.contains(change.id);
  });
  places_.clear();
  for (size_t i = 0; i < entities_.size(); ++i) places_[entities_[i].id] = i;

  arriving.clear();
  for (const Connection& connection : in_flight.put_connections) arriving.insert(connection.id);
  absl::erase_if(connections_, [&](const auto& entry) {
    const auto& [id, change] = entry;
    return !change.put && !records.HasConnection(id) && !arriving.contains(id);
  });
  pruned_size_ = size();
}

CommitStamp PendingTick::Take(const Records& records, Changes& tick) {
  tick.Clear();
  tick.time = time_;
  tick.put_entities = std::exchange(puts_, {});
  for (const EntityChange& change : entities_) {
    if (change.removed && records.HasEntity(change.id)) tick.remove_entities.push_back(change.id);
    if (change.moved) tick.moves.Add(change.id, change.to);
    if (change.changed) tick.changed.push_back(change.id);
    if (change.forced) tick.forced.push_back(change.id);
  }
  for (auto& [id, change] : connections_) {
    if (change.removed && records.HasConnection(id)) tick.remove_connections.push_back(id);
    if (change.put) tick.put_connections.push_back(*std::move(change.put));
    tick.viewer_moves.insert(tick.viewer_moves.end(), change.moves.begin(), change.moves.end());
  }
  entities_.clear();
  places_.clear();
  connections_.clear();
  return *std::exchange(stamp_, std::nullopt);
}

}  // namespace ambit::client
