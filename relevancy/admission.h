// Holds requests to a world's Limits. A failure is RESOURCE_EXHAUSTED, and names the flag.
#pragma once

#include "absl/status/status.h"
#include "proto/changes.h"
#include "relevancy/limits.h"
#include "relevancy/state.h"

namespace ambit::relevancy {

// All but max_pairs, which shows only as the tick runs.
absl::Status Admit(const Changes& changes, const State& state, const Limits& limits);
absl::Status Admit(const Region& region, const Limits& limits);

// The bytes that the world's pool may lend during this tick. It is ample for max_pairs, and cuts
// short a tick that would go on to billions.
size_t MemoryBudget(const Changes& changes, const State& state, const Limits& limits);

// Likewise, how many pairs one edit may cast suspicion on.
size_t SuspectBudget(const Limits& limits);

absl::Status TooManyPairs(const Limits& limits);

}  // namespace ambit::relevancy
