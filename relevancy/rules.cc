#include "relevancy/rules.h"

#include <algorithm>

namespace ambit::relevancy {
namespace {

using enum Reason;

// ---- Terms ----

bool IsSolid(const Entities& entities, Slot slot) {
  return entities.placed(slot) && entities[slot].flags.collision_enabled;
}

bool Inherits(const Links& links, const Mount& mount) {
  return mount.entity != 0 && (mount.inherit_relevancy || mount.entity == links.owner);
}

Slot Follow(const Entities& entities, EntityId link) {
  return link == 0 ? kNoSlot : entities.Find(link);
}

// Whether `is_it` holds for something that owns the entity, however indirectly.
template <typename Predicate>
bool IsOwnedBy(const Entities& entities, Slot slot, Predicate is_it) {
  for (int link = 0; link < kMaxLinks; ++link) {
    slot = Follow(entities, entities.links(slot).owner);
    if (slot == kNoSlot) return false;
    if (is_it(slot)) return true;
  }
  return false;
}

// The same for its movement base, and for whatever it is attached to, however indirectly.
template <typename Predicate>
bool IsBasedOn(const Entities& entities, Slot slot, Predicate is_it) {
  if (slot == kNoSlot) return false;
  if (is_it(Follow(entities, entities.links(slot).movement_base.entity))) return true;
  if (!entities.placed(slot)) return false;
  for (int link = 0; link < kMaxLinks; ++link) {
    slot = Follow(entities, entities.links(slot).attach_parent.entity);
    if (slot == kNoSlot || !entities.placed(slot)) return false;
    if (is_it(slot)) return true;
  }
  return false;
}

// ---- Rows that are the same for every connection ----

Standing Follows(const Entities& entities, EntityId leader, Reason reason) {
  const Slot slot = entities.Find(leader);
  return {slot == kNoSlot ? kMissingLeader : reason, slot};
}

Standing ActorStanding(const Entities& entities, Slot slot) {
  const Flags flags = entities[slot].flags;
  const Links& links = entities.links(slot);
  const Slot parent = Follow(entities, links.attach_parent.entity);
  const bool attached = entities.placed(slot) && (parent == kNoSlot || entities.placed(parent));

  if (flags.always_relevant) return {kAlwaysRelevant};
  if (flags.use_owner_relevancy && links.owner != 0) {
    return Follows(entities, links.owner, kFollowsOwner);
  }
  if (flags.only_relevant_to_owner) return {kOwnerOnly};
  if (attached && Inherits(links, links.attach_parent)) {
    return Follows(entities, links.attach_parent.entity, kFollowsAttachParent);
  }
  if (flags.hidden && !IsSolid(entities, slot)) return {kHidden};
  if (!entities.placed(slot)) return {kNoPosition};
  return {kDistanceTest};
}

Standing PawnStanding(const Entities& entities, Slot slot) {
  const Flags flags = entities[slot].flags;
  const Links& links = entities.links(slot);

  if (flags.always_relevant) return {kAlwaysRelevant};
  if (flags.only_relevant_to_owner && !IsSolid(entities, slot)) return {kOwnerOnly};
  if (flags.hidden && !IsSolid(entities, slot)) return {kHidden};
  if (!flags.no_movement_component && Inherits(links, links.movement_base)) {
    return Follows(entities, links.movement_base.entity, kFollowsMovementBase);
  }
  return {kDistanceTest};
}

// ---- Rows that speak of a viewer ----

std::optional<Reason> ViewerRow(const Entities& entities, const ConnectionState& connection,
                                Slot slot) {
  const Flags flags = entities[slot].flags;
  const Links& links = entities.links(slot);
  if (flags.player_controller) {
    if (connection.IsRealViewer(slot)) return kIsViewer;
    return std::nullopt;
  }
  if (flags.always_relevant) return std::nullopt;  // That row comes first.

  if (connection.IsOwn(slot)) return kIsViewer;
  if (connection.IsRealViewer(Follow(entities, links.controller))) return kControlledByViewer;
  if (IsOwnedBy(entities, slot, [&](Slot owner) { return connection.IsOwn(owner); })) {
    return kOwnedByViewer;
  }
  if (connection.IsViewTarget(Follow(entities, links.instigator))) return kInstigatedByViewTarget;
  if (!flags.pawn) return std::nullopt;

  if (IsBasedOn(entities, slot, [&](Slot base) { return connection.IsViewTarget(base); })) {
    return kBasedOnViewTarget;
  }
  for (const View& view : connection.views) {
    if (IsBasedOn(entities, view.view_target, [&](Slot base) { return base == slot; })) {
      return kCarriesViewTarget;
    }
  }
  return std::nullopt;
}

// ---- The distance test ----

Reason DistanceTest(const State& state, const ConnectionState& connection, Slot slot) {
  for (const std::uint64_t group : state.entities.links(slot).groups) {
    if (std::ranges::binary_search(connection.record.groups, group)) return kSharedGroup;
  }
  if (state.config.disable_distance_culling) return kDistanceCullingDisabled;
  const std::uint32_t bits = connection.pairs.Get(slot);
  if ((bits & kNear) == 0) return kOutOfRange;
  if ((bits & kLingers) != 0) return kLingering;
  if (state.config.leave_margin == 0) return kInRange;
  return NearestZone(state.tracker, connection, slot) == spatial::Zone::kInRange
             ? kInRange
             : kWithinLeaveMargin;
}

Reason Step(const State& state, const ConnectionState& connection, Slot slot) {
  if (connection.views.empty()) return kNoViewer;
  if (const auto reason = ConnectionRow(state.entities, connection, slot)) return *reason;
  if (const auto reason = ViewerRow(state.entities, connection, slot)) return *reason;
  const Reason reason = state.entities[slot].reason;
  return reason == kDistanceTest ? DistanceTest(state, connection, slot) : reason;
}

}  // namespace

Standing StandingOf(const Entities& entities, Slot slot) {
  if (entities[slot].flags.player_controller) return {kOtherPlayersController};
  return entities[slot].flags.pawn ? PawnStanding(entities, slot) : ActorStanding(entities, slot);
}

std::optional<Reason> ConnectionRow(const Entities& entities, const ConnectionState& connection,
                                    Slot slot) {
  const Node& node = entities[slot];
  const Links& links = entities.links(slot);
  const auto listed = [&](const std::vector<EntityId>& list) {
    return node.named && std::ranges::binary_search(list, node.id);
  };

  if (links.private_to != 0) {
    return links.private_to == connection.record.id ? kPrivate : kPrivateToAnother;
  }
  if (listed(connection.record.blocked) && !connection.IsOwn(slot)) return kBlocked;
  if (!connection.HasLayer(links.layer) && !connection.IsOwn(slot)) return kOtherLayer;
  if (listed(connection.record.shown)) return kShown;
  return std::nullopt;
}

Reason Verdict(const State& state, const ConnectionState& connection, Slot slot,
               std::vector<ExplainStep>* steps) {
  if (state.entities[slot].reason == kRemoved) return kRemoved;
  for (int link = 0;; ++link) {
    Reason reason = Step(state, connection, slot);
    const bool follows = reason >= kFollowsOwner && reason <= kFollowsMovementBase;
    if (follows && link == kMaxLinks) reason = kLinkLimit;
    if (steps != nullptr) steps->push_back({state.entities[slot].id, reason});
    if (!follows || link == kMaxLinks) return reason;
    slot = state.entities[slot].leader;
  }
}

}  // namespace ambit::relevancy
