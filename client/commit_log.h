#pragma once

#include <cstdint>
#include <vector>

#include "ambit/client.h"
#include "proto/changes.h"

namespace ambit::client {

// Which commit, and when the game made it.
struct CommitStamp {
  std::uint64_t number = 0;
  Client::Clock::time_point made;
};

// The calls of one commit as they came. Writing one is all that the game's thread does for a tick.
struct CommitLog {
  enum class Call : std::uint8_t {
    kPutEntity,
    kMoveEntity,
    kRemoveEntity,
    kPutConnection,
    kMoveViewer,
    kRemoveConnection,
    kMarkChanged,
    kForceUpdate,
  };

  CommitStamp stamp;
  std::vector<Call> calls;  // Each takes the next argument from its list in `arguments`.
  Changes arguments;
};

}  // namespace ambit::client
