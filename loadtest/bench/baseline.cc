#include "loadtest/bench/baseline.h"

namespace ambit::loadtest {

std::span<const ConnectionDelta> Baseline::Tick(const Changes& changes) {
  if (bodies_.empty()) Put(changes);
  moved_.clear();
  for (size_t i = 0; i < changes.moves.ids.size(); ++i) {
    moved_.push_back(indexes_.at(changes.moves.ids[i]));
    bodies_[moved_.back()].position = changes.moves.position(i);
  }
  Update(moved_);

  deltas_.clear();
  for (Watcher& watcher : watchers_) {
    Diff(watcher);
    if (watcher.left.empty() && watcher.entered.empty()) continue;
    deltas_.push_back(
        {.connection = watcher.connection, .left = watcher.left, .entered = watcher.entered});
  }
  return deltas_;
}

void Baseline::Put(const Changes& changes) {
  for (const Entity& entity : changes.put_entities) {
    indexes_[entity.id] = ids_.size();
    ids_.push_back(entity.id);
    bodies_.push_back({*entity.position, *entity.cull_distance * *entity.cull_distance});
  }
  stamps_.resize(ids_.size());
  found_.resize(ids_.size());
  for (const Connection& connection : changes.put_connections) {
    watchers_.push_back({connection.id, indexes_.at(connection.viewers[0].view_target)});
  }
  Load();
}

void Baseline::Diff(Watcher& watcher) {
  const Vector3 eye = bodies_[watcher.pawn].position;
  size_t count = 0;
  for (const std::uint32_t index : Candidates(eye)) {
    const Body& body = bodies_[index];
    const double dx = body.position.x - eye.x;
    const double dy = body.position.y - eye.y;
    const double dz = body.position.z - eye.z;
    found_[count] = index;
    count += dx * dx + dy * dy + dz * dz < body.radius_squared ? 1 : 0;
  }
  const std::span<const std::uint32_t> found(found_.data(), count);

  const std::uint32_t held = ++stamp_;
  const std::uint32_t kept = ++stamp_;
  watcher.left.clear();
  watcher.entered.clear();
  for (const std::uint32_t index : watcher.set) stamps_[index] = held;
  for (const std::uint32_t index : found) {
    if (stamps_[index] != held) watcher.entered.push_back(ids_[index]);
    stamps_[index] = kept;
  }
  for (const std::uint32_t index : watcher.set) {
    if (stamps_[index] != kept) watcher.left.push_back(ids_[index]);
  }
  watcher.set.assign(found.begin(), found.end());
}

}  // namespace ambit::loadtest
