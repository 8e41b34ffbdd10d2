#include "relevancy/schedule/schedule.h"

#include <algorithm>

namespace ambit::relevancy {
namespace {

double PriorityOf(const Entity& entity) {
  if (entity.replication.priority != 0) return entity.replication.priority;
  return entity.kind == EntityKind::kPawn || entity.kind == EntityKind::kPlayerController ? 3 : 1;
}

}  // namespace

Schedule::Schedule(const WorldConfig& config, const Rules& rules, const Entities& entities,
                   const Connections& connections, const Sets& sets,
                   const spatial::Tracker& tracker, Pool& pool)
    : entities_(entities),
      connections_(connections),
      sets_(sets),
      pacer_(config.schedule->adaptive),
      owed_(pool),
      readiness_(*config.schedule, rules, entities, connections, sets),
      ranking_(config.units_per_meter, entities, connections, tracker, owed_, readiness_, pool),
      forcing_(entities, pool),
      lists_(pool),
      chooser_(readiness_, ranking_, lists_) {}

void Schedule::Run(const Changes& changes, const Applied& applied,
                   std::span<const SetChange> set_changes, const Turn& turn,
                   std::vector<ConnectionDelta>& deltas) {
  const double now = turn.time.now;
  forcing_.BeginTick(changes.forced, applied, turn.writer);
  pacer_.BeginTick(now, turn.writer);
  for (const ConnectionSlot slot : applied.removed_connections) {
    ranking_.Unpark(slot);
    owed_.RemoveAll(slot);
    chooser_.Forget(slot);
  }
  for (const auto [connection, entity, sent] : applied.restored) {
    owed_.Add(connection, entity, entities_[entity].id, now, sent);
  }
  TellPacer(changes, applied);
  owed_.OweAll(pacer_.Release());
  for (const EntitySlot slot : forcing_.forced()) owed_.NoteForced(slot);
  NoteLosses(changes.losses, now);
  ranking_.NoteMoves(applied.moved_entities, turn.writers);
  ForgetTies(applied);

  ChooseWhomToServe(set_changes, turn);
  lists_.Clear();
  size_t next = 0;
  for (size_t i = 0; i < to_serve_.size(); ++i) {
    const ConnectionSlot slot = to_serve_[i];
    if (i + 1 < to_serve_.size()) owed_.Prefetch(to_serve_[i + 1]);
    const bool set_changed = next < set_changes.size() && set_changes[next].connection == slot;
    if (set_changed) UpdateMembers(set_changes[next], now);
    const size_t listed_before = lists_.update_count();
    std::optional<std::uint32_t> budget = connections_[slot].record.budget_bytes;
    if (const auto most = changes.most_budget_bytes)
      budget = std::min(*most, budget.value_or(*most));
    chooser_.Choose(slot, owed_[slot], budget, now);
    if (!set_changed && lists_.update_count() == listed_before) continue;
    lists_.EndDelta(set_changed ? deltas[next++] : sets_[slot].EmptyDelta(connections_.id(slot)));
  }
  lists_.Finish(deltas);

  for (const ConnectionSlot slot : to_serve_)
    owed_.SetWaiting(slot, owed_[slot].AnyAtHand() || ranking_.HasParked(slot));
  forcing_.EndTick();
}

void Schedule::ChooseWhomToServe(std::span<const SetChange> set_changes, const Turn& turn) {
  for (const SetChange& change : set_changes) owed_.SetWaiting(change.connection, true);
  to_serve_.clear();
  for (const ConnectionSlot slot : sets_.of(turn.writer)) {
    if (owed_.IsWaiting(slot)) to_serve_.push_back(slot);
  }
  std::ranges::sort(to_serve_, {}, [&](ConnectionSlot slot) { return connections_.rank(slot); });
}

void Schedule::TellPacer(const Changes& changes, const Applied& applied) {
  for (const EntitySlot slot : applied.removed_entities) pacer_.Remove(slot);
  for (const Entity& entity : changes.put_entities) {
    const EntitySlot slot = entities_.Find(entity.id);
    chooser_.Put(slot, entity.replication);
    ranking_.Put(slot, PriorityOf(entity));
    pacer_.Put(slot, entity.replication);
  }
  for (const EntitySlot slot : applied.moved_entities) {
    if (slot != kNoEntity) pacer_.Change(slot);
  }
  for (const EntityId id : changes.changed) {
    if (const EntitySlot slot = entities_.Find(id); slot != kNoEntity) pacer_.Change(slot);
  }
  for (const EntitySlot slot : forcing_.forced()) pacer_.Force(slot);
}

void Schedule::NoteLosses(std::span<const Loss> losses, double now) {
  for (const Loss& loss : losses) {
    const ConnectionSlot slot = connections_.Find(loss.connection);
    if (slot == kNoConnection) continue;
    for (const EntityId id : loss.entities) owed_.NoteLost(slot, entities_.Find(id));
    for (const EntityId id : loss.unsent) owed_.NoteUnsent(slot, entities_.Find(id), now);
  }
}

void Schedule::ForgetTies(const Applied& applied) {
  if (!chooser_.has_met_a_budget() && !readiness_.has_tiers()) return;  // None is known.
  for (const ConnectionSlot slot : applied.edited_connections) {
    ranking_.Unpark(slot);
    owed_.ForgetTies(slot);
  }
  for (const EntitySlot slot : applied.edited_entities) retied_.Insert(slot);
  entities_.AddDependents(retied_, kFurthestDependent);
  for (const EntitySlot slot : retied_.members()) owed_.ForgetTies(slot);
  retied_.Clear();
}

void Schedule::UpdateMembers(const SetChange& change, double now) {
  for (const EntitySlot slot : change.left) {
    if (!owed_.Remove(change.connection, slot)) lists_.AddLeftUnsent(entities_[slot].id);
  }
  for (const EntitySlot slot : change.entered) {
    owed_.Add(change.connection, slot, entities_[slot].id, now, /*ever_listed=*/false).forced =
        forcing_.EntersForced(change.connection, slot);
  }
}

}  // namespace ambit::relevancy
