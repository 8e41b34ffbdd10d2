#include "relevancy/explain.h"

#include <cmath>
#include <limits>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "relevancy/rules.h"

namespace ambit::relevancy {
namespace {

// What is so of the entity of a step, as the end of a sentence about it.
const char* Predicate(Reason reason) {
  using enum Reason;
  switch (reason) {
    case kAlwaysRelevant:
      return "is always relevant";
    case kIsViewer:
      return "is the viewer or its view target";
    case kControlledByViewer:
      return "is controlled by the viewer";
    case kOwnedByViewer:
      return "is owned by the viewer or its view target";
    case kInstigatedByViewTarget:
      return "was instigated by the view target";
    case kBasedOnViewTarget:
      return "is based on the view target";
    case kCarriesViewTarget:
      return "carries the view target";
    case kInRange:
      return "is in range";
    case kDistanceCullingDisabled:
      return "is in a world without distance culling";
    case kWithinLeaveMargin:
      return "was in range and is still within the leave margin";
    case kLingering:
      return "was in range lately and lingers";
    case kShown:
      return "is shown to this connection";
    case kSharedGroup:
      return "shares a group with this connection";
    case kPrivate:
      return "is private to this connection";
    case kFollowsOwner:
      return "follows its owner";
    case kFollowsAttachParent:
      return "follows its attach parent";
    case kFollowsMovementBase:
      return "follows its movement base";
    case kOutOfRange:
      return "is out of range";
    case kOwnerOnly:
      return "is relevant only to its owner";
    case kHidden:
      return "is hidden and not solid";
    case kNoPosition:
      return "has no position";
    case kOtherPlayersController:
      return "is another player's controller";
    case kLinkLimit:
      return "is still following after 64 links";
    case kNoViewer:
      return "cannot be seen by a connection without viewers";
    case kBlocked:
      return "is blocked for this connection";
    case kOtherLayer:
      return "is on a layer that this connection lacks";
    case kPrivateToAnother:
      return "is private to another connection";
    case kMissingLeader:
      return "follows an entity that is not in the world";
    case kRemoved:
    case kUnspecified:
      break;
  }
  return "is not in the world";
}

// For the viewer that comes closest to having it in range.
std::string Distances(const State& state, const ConnectionState& connection, Slot slot) {
  const spatial::Tracker& tracker = state.tracker;
  const double meter = state.config.units_per_meter;
  std::string text = ": no viewer has a viewpoint";
  double least_excess = std::numeric_limits<double>::infinity();
  for (const View& view : connection.views) {
    if (view.eye == kNone<spatial::EyeId>) continue;
    const double distance = std::sqrt(tracker.metric().DistanceSquared(
        tracker.position(slot), tracker.position(view.eye), tracker.flat(slot)));
    const double range = std::sqrt(tracker.radius_squared(slot)) * view.range_scale;
    if (distance - range >= least_excess) continue;
    least_excess = distance - range;
    text = absl::StrFormat(": %.7g units (%.1f m) away, with a range of %.7g (%.1f m)", distance,
                           distance / meter, range, range / meter);
  }
  return text;
}

std::string MissingLinks(const State& state, const ConnectionState& connection, Slot slot) {
  std::string text;
  const auto check = [&](const char* field, EntityId id) {
    if (id == 0 || state.entities.Find(id) != kNoSlot) return;
    absl::StrAppend(&text, "; ", field, " ", id, " is not in the world");
  };
  const Links& links = state.entities.links(slot);
  check("its owner", links.owner);
  check("its instigator", links.instigator);
  check("its controller", links.controller);
  check("its attach parent", links.attach_parent.entity);
  check("its movement base", links.movement_base.entity);
  for (const Viewer& viewer : connection.record.viewers) {
    check("the real viewer", viewer.real_viewer);
    check("the view target", viewer.view_target);
  }
  return text;
}

}  // namespace

Explanation Explain(const State& state, const ConnectionState& connection, Slot slot) {
  Explanation explanation;
  const std::vector<ExplainStep>& steps = explanation.steps;
  const Reason reason = Verdict(state, connection, slot, &explanation.steps);

  std::string& text = explanation.summary;
  text = absl::StrCat("Entity ", steps[0].entity, IsRelevant(reason) ? " is" : " is not",
                      " relevant to connection ", connection.record.id, " because it ",
                      Predicate(steps[0].reason));
  if (steps.size() > 1) {
    absl::StrAppend(&text, " ", steps[1].entity);
    if (steps.size() > 2) absl::StrAppend(&text, ", and so entity ", steps.back().entity);
    absl::StrAppend(&text, ", which ", Predicate(reason));
  }
  const Slot last = state.entities.Find(steps.back().entity);
  if (reason == Reason::kInRange || reason == Reason::kWithinLeaveMargin ||
      reason == Reason::kLingering || reason == Reason::kOutOfRange) {
    text += Distances(state, connection, last);
  }
  absl::StrAppend(&text, MissingLinks(state, connection, last), ".");
  return explanation;
}

}  // namespace ambit::relevancy
