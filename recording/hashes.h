// What a recording keeps of a tick's deltas. The order within a list plays no part, but for
// signals.
#pragma once

#include <cstdint>
#include <span>

#include "ambit/deltas.h"

namespace ambit::recording {

// Apart, so that a release that changes the schedule can still verify the rest.
struct Hashes {
  static Hashes Of(std::span<const ConnectionDelta> deltas);
  // Of a TickResult or a Reply.
  static Hashes OfAnswer(const auto& answer) {
    Hashes hashes = Of(answer.deltas);
    hashes.AddTaken(answer.taken_entities, answer.taken_connections);
    return hashes;
  }
  void AddTaken(std::span<const EntityId> entities, std::span<const ConnectionId> connections);

  std::uint64_t sets = 0;
  std::uint64_t signals = 0;
  std::uint64_t schedule = 0;

  friend bool operator==(const Hashes&, const Hashes&) = default;
};

// Version 1 has one hash, of the sets and the schedule together.
std::uint64_t Version1Hash(std::span<const ConnectionDelta> deltas);

}  // namespace ambit::recording
