#include "relevancy/editor.h"

#include <atomic>

#include "relevancy/rules.h"

namespace ambit::relevancy {
namespace {

constexpr size_t kLookUpsPerChunk = 4'096;

// A verdict rests on a chain of leaders, and on a chain of owners or attachments above each.
constexpr int kFurthestDependent = 2 * kMaxLinks + 1;

double CullDistanceSquared(const Entity& entity, const WorldConfig& config) {
  const double distance = entity.cull_distance.value_or(config.default_cull_distance);
  return entity.cull_distance_squared.value_or(distance * distance);
}

}  // namespace

void Editor::Apply(const Changes& changes) {
  RemoveAndPut(changes);
  Move(changes.moves);
  MeasureDepths();
}

void Editor::RemoveAndPut(const Changes& changes) {
  Entities& entities = state_.entities;
  for (const EntityId id : changes.remove_entities) {
    if (entities.Find(id) != kNoSlot) Touch(id);
  }
  for (const Entity& entity : changes.put_entities) {
    if (ChangesRules(entity)) Touch(entity.id);
  }
  BeginEdit();
  for (const EntityId id : changes.remove_entities) {
    const Slot slot = entities.Find(id);
    if (slot == kNoSlot) continue;
    entities.Remove(slot);
    state_.tracker.Remove(slot);
    removed_.push_back(slot);
  }
  for (const Entity& entity : changes.put_entities) Put(entity);
  EndEdit();
}

bool Editor::ChangesRules(const Entity& entity) {
  const Entities& entities = state_.entities;
  const Slot slot = entities.Find(entity.id);
  if (slot == kNoSlot) return true;
  links_.Assign(entity);
  return Flags::Of(entity) != entities[slot].flags || links_ != entities.links(slot) ||
         entity.position.has_value() != entities.placed(slot);
}

void Editor::Put(const Entity& entity) {
  Entities& entities = state_.entities;
  Slot slot = entities.Find(entity.id);
  if (slot == kNoSlot) {
    slot = entities.Add(entity.id);
    editing_.Insert(slot);
  }
  links_.Assign(entity);
  entities[slot].flags = Flags::Of(entity);
  entities.SetLinks(slot, links_);
  entities.SetPlaced(slot, entity.position.has_value());
  state_.tracker.Put(slot, entity.position.value_or(Vector3{}),
                     CullDistanceSquared(entity, state_.config), entity.ignore_height);
}

// Games tend to list much the same movers in the same order, so last tick's slots are tried first.
// One that was removed since has lost its position, and is not yet reused.
bool Editor::LookUp(const std::vector<EntityId>& ids) {
  const Entities& entities = state_.entities;
  const auto ordinary = [&](Slot slot) { return slot != kNoSlot && entities.placed(slot); };
  if (all_ordinary_ && affected_.members().empty() && ids == moved_ids_) return true;

  moved_.swap(last_moved_);
  moved_.resize(ids.size());
  std::atomic<bool> all_ordinary = true;
  const auto look_up = [&](size_t begin, size_t end, int /*thread*/) {
    constexpr size_t kMostDropped = 8;
    size_t last = begin;
    for (size_t i = begin; i < end; ++i) {
      size_t match = last;
      const size_t give_up = std::min(last + kMostDropped, moved_ids_.size());
      while (match < give_up && moved_ids_[match] != ids[i]) ++match;
      if (match < give_up) {
        last = match + 1;
        moved_[i] = last_moved_[match];
        if (ordinary(moved_[i])) continue;
      }
      moved_[i] = entities.Find(ids[i]);
      if (!ordinary(moved_[i])) all_ordinary.store(false, std::memory_order_relaxed);
    }
  };
  state_.workers.ForEach(ids.size(), kLookUpsPerChunk, ids.size() >= 4 * kLookUpsPerChunk, look_up);
  moved_ids_ = ids;
  return all_ordinary_ = all_ordinary;
}

void Editor::Move(const Moves& moves) {
  Entities& entities = state_.entities;
  const size_t count = moves.ids.size();
  const bool all_ordinary = LookUp(moves.ids);
  if (!all_ordinary) {
    for (size_t i = 0; i < count; ++i) {
      if (moved_[i] == kNoSlot) {
        warnings_.Add(WarningKind::kUnknownEntity, moves.ids[i], "moves");
      } else if (!entities.placed(moved_[i])) {
        Touch(moves.ids[i]);
        newly_placed_.push_back(moved_[i]);
      }
    }
    BeginEdit();
    for (const Slot slot : newly_placed_) entities.SetPlaced(slot, true);
    newly_placed_.clear();
    EndEdit();
  }
  state_.tracker.Move(moved_, moves.xyz);
}

void Editor::Touch(EntityId id) {
  Connections& connections = state_.connections;
  connections.watching().ForEach(id, [&](Seat seat) { connections.Shake(seat); });
  if (const Slot slot = state_.entities.Find(id); slot != kNoSlot) {
    editing_.Insert(slot);
  } else {
    state_.entities.dependents().ForEach(id, [&](Slot waiting) { editing_.Insert(waiting); });
  }
}

void Editor::BeginEdit() {
  state_.entities.AddDependents(editing_, 0, kFurthestDependent);
  audience_.SuspectAll(editing_.members());
  for (const Slot slot : editing_.members()) {
    if (state_.IsPublic(slot)) {
      state_.public_by_layer.Set(state_.entities.links(slot).layer, slot, false);
    }
  }
}

void Editor::EndEdit() {
  for (const Slot slot : editing_.members()) {
    Resolve(slot);
    affected_.Insert(slot);
  }
  editing_.Clear();
}

void Editor::Resolve(Slot slot) {
  Entities& entities = state_.entities;
  Node& node = entities[slot];
  const Links& links = entities.links(slot);
  entities.SetStanding(slot, entities.alive(slot) ? StandingOf(entities, slot) : Standing{});

  const bool secret = links.private_to != 0;
  const bool anchor = node.reason == kDistanceTest && !state_.IsPublic(slot) && !secret;
  state_.tracker.SetAnchor(slot, anchor ? std::optional(links.layer) : std::nullopt);
  if (state_.IsPublic(slot) && !secret) state_.public_by_layer.Set(links.layer, slot, true);

  node.named = state_.connections.watching().Contains(node.id) ||
               state_.connections.listing().Contains(node.id);
  node.plain = anchor && node.links == LinksRow::kEmpty;
}

void Editor::MeasureDepths() {
  Entities& entities = state_.entities;
  for (const Slot slot : affected_.members()) {
    Node& node = entities[slot];
    node.depth = 0;
    for (Slot above = node.leader; above != kNoSlot && node.depth < kTooDeep; ++node.depth) {
      above = entities[above].leader;
    }
    if (node.depth == kTooDeep &&
        (node.depth_before != kTooDeep || node.leader != node.leader_before)) {
      warnings_.Add(WarningKind::kLinkLimit, node.id, "put_entities");
    }
  }
}

void Editor::EndTick() {
  for (const Slot slot : affected_.members()) {
    Node& node = state_.entities[slot];
    node.depth_before = node.depth;
    node.leader_before = node.leader;
  }
  affected_.Clear();
  for (const Slot slot : removed_) state_.entities.Release(slot);
  removed_.clear();
}

}  // namespace ambit::relevancy
