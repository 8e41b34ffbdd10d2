// What a client reports of the commits made.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>

#include "ambit/deltas.h"
#include "ambit/status.h"

namespace ambit {

// begin generated: types

// How the sets changed from the last answer's commit to this one's.
struct Answer {
  // Counts calls of Commit from 1. A number is skipped when its commit was merged into a later one.
  std::uint64_t commit = 0;

  // These lost their sets, with no delta. One that is in `deltas` too was put again.
  std::span<const std::uint64_t> removed_connections;
  std::span<const ConnectionDelta> deltas;  // Only connections with news, by ascending id.
  std::span<const Warning> warnings;

  // The world was built anew for this answer. The deltas are still the true difference.
  bool rebuilt = false;

  // From when the library began to send this tick until it had the whole answer, retries included.
  std::chrono::nanoseconds round_trip{0};
  // Of Protobuf messages, without HTTP/2's framing. 0 when embedded.
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;

  // What this writer lost to another, or put in vain. Ascending. The client has forgotten their
  // records, and the connections are in `removed_connections` too.
  std::span<const std::uint64_t> taken_entities{};
  std::span<const std::uint64_t> taken_connections{};
  // All of them, by ascending id: what this answer reflects.
  std::span<const WriterStatus> writers{};
};

struct Progress {
  std::uint64_t committed = 0;  // The number of the last commit.
  std::uint64_t answered = 0;   // That of the last answer taken, which the held sets reflect.
  // Since commit `answered` was made, or before the first answer, since the world was opened.
  std::chrono::nanoseconds age{0};
  std::uint64_t rebuilds = 0;  // Answers taken that were `rebuilt`.
  Status retrying;             // The fault that the library is working around. OK if none.

  // As of the last answer taken, the writers in these states. Ascending.
  std::vector<std::uint64_t> awaited_writers{};
  std::vector<std::uint64_t> missing_writers{};

  friend bool operator==(const Progress&, const Progress&) = default;
};

// end generated

}  // namespace ambit
