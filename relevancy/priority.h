#pragma once

#include "relevancy/state.h"

namespace ambit::relevancy {

// How much where an entity stands multiplies its urgency for a connection: the table of
// docs/schedule.md.
double PriorityFactor(const State& state, const ConnectionState& connection, Slot slot);

}  // namespace ambit::relevancy
