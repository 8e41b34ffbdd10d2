#include "relevancy/entities.h"

#include <algorithm>

namespace ambit::relevancy {

Flags Flags::Of(const Entity& entity) {
  return {.pawn = entity.kind == EntityKind::kPawn,
          .player_controller = entity.kind == EntityKind::kPlayerController,
          .always_relevant = entity.always_relevant,
          .only_relevant_to_owner = entity.only_relevant_to_owner,
          .use_owner_relevancy = entity.use_owner_relevancy,
          .hidden = entity.hidden,
          .collision_enabled = entity.collision_enabled,
          .no_movement_component = entity.no_movement_component};
}

void Links::Assign(const Entity& entity) {
  const bool pawn = entity.kind == EntityKind::kPawn;
  owner = entity.owner;
  instigator = entity.instigator;
  controller = pawn ? entity.controller : 0;
  attach_parent = entity.attach_parent;
  movement_base = pawn ? entity.movement_base : Mount{};
  layer = entity.layer;
  private_to = entity.private_to;
  groups = entity.groups;
  std::ranges::sort(groups);
}

Entities::Entities(spatial::Pool& pool)
    : slots_(&pool), dependents_(pool), by_group_(pool), by_private_to_(pool) {
  links_.Reach(free_links_.Take());
}

Slot Entities::Add(EntityId id) {
  const Slot slot = free_slots_.Take();
  nodes_.Reach(slot) = {.id = id};
  siblings_.Reach(slot) = {};
  if (placed_.size() < nodes_.size()) placed_.push_back(false);
  slots_[id] = slot;
  return slot;
}

void Entities::Remove(Slot slot) {
  slots_.erase(nodes_[slot].id);
  SetLinks(slot, {});
  SetPlaced(slot, false);
}

void Entities::SetLinks(Slot slot, const Links& links) {
  LinksRow& row = nodes_[slot].links;
  if (links == links_[row]) return;
  IndexLinks(slot, false);
  if (links == links_[LinksRow::kEmpty]) {
    free_links_.Return(std::exchange(row, LinksRow::kEmpty));
    return;
  }
  if (row == LinksRow::kEmpty) row = free_links_.Take();
  links_.Reach(row) = links;
  IndexLinks(slot, true);
}

void Entities::IndexLinks(Slot slot, bool present) {
  const Links& e = links(slot);
  for (const EntityId id :
       {e.owner, e.instigator, e.controller, e.attach_parent.entity, e.movement_base.entity}) {
    if (id != 0) dependents_.Set(id, slot, present);
  }
  for (const std::uint64_t group : e.groups) by_group_.Set(group, slot, present);
  if (e.private_to != 0) by_private_to_.Set(e.private_to, slot, present);
}

void Entities::SetStanding(Slot slot, Standing standing) {
  Node& node = nodes_[slot];
  node.reason = standing.reason;
  if (node.leader == standing.leader) return;

  auto& [next, previous] = siblings_[slot];
  if (next != kNoSlot) siblings_[next].previous = previous;
  if (previous != kNoSlot) {
    siblings_[previous].next = next;
  } else if (node.leader != kNoSlot) {
    nodes_[node.leader].first_follower = next;
  }
  node.leader = standing.leader;
  previous = next = kNoSlot;
  if (node.leader == kNoSlot) return;
  next = std::exchange(nodes_[node.leader].first_follower, slot);
  if (next != kNoSlot) siblings_[next].previous = slot;
}

void Entities::AddDependents(spatial::HandleSet<Slot>& found, size_t from, int links) const {
  for (int link = 0; link < links && from < found.members().size(); ++link) {
    for (const size_t end = found.members().size(); from < end; ++from) {
      dependents_.ForEach(nodes_[found.members()[from]].id, [&](Slot slot) { found.Insert(slot); });
    }
  }
}

}  // namespace ambit::relevancy
