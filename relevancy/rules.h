// The tables of docs/rules.md. Each table is split in two: the rows that are the same for every
// connection are worked out once for an entity, and the others when a verdict is in doubt.
#pragma once

#include <optional>
#include <vector>

#include "relevancy/state.h"
#include "relevancy/world.h"

namespace ambit::relevancy {

Standing StandingOf(const Entities& entities, Slot slot);

// The row of the table for every kind that holds, if any.
std::optional<Reason> ConnectionRow(const Entities& entities, const ConnectionState& connection,
                                    Slot slot);

// The Zone of an entity for the viewer that has it closest.
inline spatial::Zone NearestZone(const spatial::Tracker& tracker, const ConnectionState& connection,
                                 Slot slot) {
  spatial::Zone nearest = spatial::Zone::kOutside;
  for (const View& view : connection.views) {
    if (view.eye == kNone<spatial::EyeId>) continue;
    nearest = std::min(nearest, tracker.ZoneOf(view.eye, slot));
  }
  return nearest;
}

// Whether range alone decides, so that the pair needs no walk.
inline bool IsPlain(const Node& node, const ConnectionState& connection) {
  return node.plain && !connection.views.empty() && (!node.named || !connection.MayName(node.id));
}

// The reason of the last step of an entity's walk. Appends the steps to `steps`, if given. Takes
// range and hysteresis from the connection's pairs, which must be up to date.
Reason Verdict(const State& state, const ConnectionState& connection, Slot slot,
               std::vector<ExplainStep>* steps = nullptr);

}  // namespace ambit::relevancy
