#pragma once

#include <cstdint>
#include <vector>

#include "ambit/deltas.h"

namespace ambit::client {

// A ConnectionDelta that owns its lists.
struct Delta {
  ConnectionId connection = 0;
  std::vector<EntityId> left;
  std::vector<Reason> left_reasons;
  std::vector<EntityId> entered;
  std::uint64_t set_size = 0;
  std::uint64_t set_checksum = 0;
  std::vector<EntityId> updates;
  std::vector<EntityId> first_updates;
  std::vector<EntityId> left_unsent;

  ConnectionDelta View() const {
    return {connection,   left,    left_reasons,  entered,    set_size,
            set_checksum, updates, first_updates, left_unsent};
  }

  friend bool operator==(const Delta&, const Delta&) = default;
};

// What the engine said to one tick, or to all the ticks of a load.
struct Reply {
  std::vector<Delta> deltas;  // By ascending connection.
  std::vector<Warning> warnings;

  // Joins `piece` to what its connection already has.
  void Add(const ConnectionDelta& piece);
};

}  // namespace ambit::client
