#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "relevancy/state.h"

namespace ambit::relevancy {

// Where one connection's delta lies in a Judge's lists.
struct Ruling {
  Seat seat = kNoSeat;
  int judge = 0;
  size_t first = 0;  // Of `left` entries, and then of `entered`.
  std::uint32_t left = 0;
  std::uint32_t entered = 0;
};

// Brings connections' sets up to date. It gathers the entities whose verdict may have changed,
// works each out, and holds it against the set: a suspect too many costs time and nothing else.
//
// There is one for each thread. Judges of different connections may run together.
class alignas(64) Judge {
 public:
  Judge(State& state, int thread);

  void BeginTick();

  // Gathers the suspects of a few connections, and starts loading what Rule will read of them.
  void Gather(std::span<const Seat> seats);
  // Rules on the connections just gathered.
  struct Totals {
    size_t left = 0;
    size_t entered = 0;
  };
  Totals Rule(std::span<const Seat> seats, std::span<Ruling> rulings);

  // Side by side, for each entity that left or entered in this tick.
  std::span<const Slot> slots() const { return slots_; }
  std::span<const EntityId> ids() const { return ids_; }
  std::span<const Reason> reasons() const { return reasons_; }

  // The pairs that began to linger in this tick.
  std::span<const std::pair<Seat, Slot>> lingerers() const { return lingerers_; }

 private:
  // One connection's part of suspects_.
  struct Docket {
    size_t first = 0;
    size_t count = 0;
    size_t overdue = 0;  // So many at the front have lingered for as long as they may.
  };

  Docket GatherFor(Seat seat);
  void Prefetch(const ConnectionState& connection, Slot slot) const;
  void GatherUnsettled(const ConnectionState& connection);
  void AddFollowers();

  Ruling RuleOn(Seat seat, const Docket& docket);
  std::uint32_t RangeBits(Seat seat, Slot slot, bool plain, bool overdue, std::uint32_t before);
  std::uint32_t Admit(Slot slot, std::uint32_t before, std::uint32_t range, bool member);
  Ruling Publish(Seat seat);

  State& state_;
  int thread_;

  spatial::PoolVector<spatial::Key> suspects_;
  std::vector<Docket> dockets_;        // For each connection gathered.
  spatial::PoolVector<Slot> leaders_;  // Of the connection at hand: its range test flipped.
  spatial::HandleSet<Slot> to_walk_;   // Range does not settle these by itself.
  spatial::HandleSet<Slot> seen_;
  spatial::PoolVector<std::uint32_t> left_;
  spatial::PoolVector<std::uint32_t> entered_;

  spatial::PoolVector<Slot> slots_;
  spatial::PoolVector<EntityId> ids_;
  spatial::PoolVector<Reason> reasons_;
  spatial::PoolVector<std::pair<Seat, Slot>> lingerers_;
};

}  // namespace ambit::relevancy
