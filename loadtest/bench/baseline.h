#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "loadtest/bench/contender.h"

namespace ambit::loadtest {

// What the baselines share: each tick, every viewer asks an index for candidates, tests each
// exactly, and diffs the result against its last in linear time, with stamps.
class Baseline : public Contender {
 public:
  std::span<const ConnectionDelta> Tick(const Changes& changes) final;

 protected:
  struct Body {
    Vector3 position;
    double radius_squared;
  };

  // Called once when every entity is in `bodies()`, and then with those that each tick moved.
  virtual void Load() = 0;
  virtual void Update(std::span<const std::uint32_t> moved) = 0;
  // The entities whose cull box may hold `point`. Valid until the next call.
  virtual std::span<const std::uint32_t> Candidates(const Vector3& point) = 0;

  const std::vector<Body>& bodies() const { return bodies_; }

 private:
  struct Watcher {
    ConnectionId connection;
    std::uint32_t pawn;
    std::vector<std::uint32_t> set;
    std::vector<EntityId> left;
    std::vector<EntityId> entered;
  };

  void Put(const Changes& changes);
  void Diff(Watcher& watcher);

  absl::flat_hash_map<EntityId, std::uint32_t> indexes_;
  std::vector<EntityId> ids_;
  std::vector<Body> bodies_;
  std::vector<std::uint32_t> stamps_;
  std::uint32_t stamp_ = 0;
  std::vector<Watcher> watchers_;
  std::vector<std::uint32_t> moved_;
  std::vector<std::uint32_t> found_;
  std::vector<ConnectionDelta> deltas_;
};

}  // namespace ambit::loadtest
