#pragma once

#include "relevancy/state.h"
#include "relevancy/world.h"

namespace ambit::relevancy {

// The walk of a pair, and one sentence that tells it.
Explanation Explain(const State& state, const ConnectionState& connection, Slot slot);

}  // namespace ambit::relevancy
