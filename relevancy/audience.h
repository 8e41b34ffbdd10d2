#pragma once

#include <span>
#include <utility>
#include <vector>

#include "relevancy/state.h"

namespace ambit::relevancy {

// Finds the connections that may have an entity in their set, without asking each of them.
class Audience {
 public:
  // SuspectAll throws spatial::OverBudget once one call has met `most_pairs`.
  Audience(State& state, size_t most_pairs)
      : state_(state), most_pairs_(most_pairs), seats_(&state.pool), of_leader_(&state.pool) {}

  // Makes each entity a suspect for every connection that may have it now, except where its own
  // range is the cause: the tracker reports those.
  void SuspectAll(std::span<const Slot> slots);

 private:
  // The connections for which the walk may end well at this entity.
  void AddEndingAt(Slot slot, bool with_range);
  void AddViewersOf(Slot slot);
  std::span<const Seat> EndingAtLeader(Slot leader);

  State& state_;
  size_t most_pairs_;
  spatial::PoolVector<Seat> seats_;
  // A stretch of seats_ for each leader met, since it may have a great many followers.
  spatial::PoolMap<Slot, std::pair<size_t, size_t>> of_leader_;
  spatial::HandleSet<Seat> told_;
  std::vector<spatial::EyeId> eyes_;
};

}  // namespace ambit::relevancy
