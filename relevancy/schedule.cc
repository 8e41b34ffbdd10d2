#include "relevancy/schedule.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "relevancy/priority.h"
#include "relevancy/rules.h"

namespace ambit::relevancy {
namespace {

constexpr std::uint32_t kDefaultUpdateBytes = 32;

double PriorityOf(const Entity& entity) {
  if (entity.replication.priority != 0) return entity.replication.priority;
  return entity.kind == EntityKind::kPawn || entity.kind == EntityKind::kPlayerController ? 3 : 1;
}

}  // namespace

Schedule::Schedule(State& state)
    : state_(state),
      pacer_(state.config.schedule->adaptive),
      ledger_(state.pool),
      candidates_(&state.pool),
      updates_(&state.pool),
      first_updates_(&state.pool),
      left_unsent_(&state.pool) {}

void Schedule::Run(const Changes& changes, const Editor& editor, std::span<const Judge> judges,
                   std::span<const Ruling> rulings, std::vector<ConnectionDelta>& deltas) {
  Pace(changes, editor);
  for (const Slot slot : pacer_.Release()) ledger_.OweAll(slot);

  for (const Ruling& ruling : rulings) ledger_.creditors().Insert(ruling.seat);
  seats_ = ledger_.creditors().members();
  std::ranges::sort(seats_, {}, [&](Seat seat) { return state_.connections[seat].record.id; });

  for (auto* list : {&updates_, &first_updates_, &left_unsent_}) spatial::Recycle(*list);
  ends_.clear();
  merged_.clear();
  size_t next = 0;
  for (const Seat seat : seats_) {
    const bool ruled = next < rulings.size() && rulings[next].seat == seat;
    if (ruled) Book(judges[rulings[next].judge], rulings[next]);
    ListUpdates(seat);
    if (!ruled && !listed_any_) continue;
    const ConnectionState& connection = state_.connections[seat];
    merged_.push_back(ruled ? deltas[next++]
                            : ConnectionDelta{.connection = connection.record.id,
                                              .set_size = connection.set_size,
                                              .set_checksum = connection.set_checksum});
    ends_.push_back({updates_.size(), first_updates_.size(), left_unsent_.size()});
  }
  deltas.swap(merged_);
  PointAtLists(deltas);

  ledger_.creditors().Clear();
  for (const Seat seat : seats_) {
    if (!ledger_.owed(seat).empty()) ledger_.creditors().Insert(seat);
  }
}

void Schedule::Pace(const Changes& changes, const Editor& editor) {
  const Entities& entities = state_.entities;
  pacer_.BeginTick(state_.now);
  for (const Slot slot : editor.removed()) pacer_.Remove(slot);
  for (const Entity& entity : changes.put_entities) {
    const Slot slot = entities.Find(entity.id);
    const std::uint32_t bytes = entity.replication.update_bytes;
    costs_.Reach(slot) = {PriorityOf(entity), bytes == 0 ? kDefaultUpdateBytes : bytes};
    pacer_.Put(slot, entity.replication);
  }
  for (const Slot slot : editor.moved()) {
    if (slot != kNoSlot) pacer_.Change(slot);
  }
  for (const EntityId id : changes.changed) {
    if (const Slot slot = entities.Find(id); slot != kNoSlot) pacer_.Change(slot);
  }
  for (const EntityId id : changes.forced) {
    if (const Slot slot = entities.Find(id); slot != kNoSlot) pacer_.Force(slot);
  }
}

void Schedule::Book(const Judge& judge, const Ruling& ruling) {
  const std::span<const Slot> slots = judge.slots().subspan(ruling.first);
  for (const Slot slot : slots.first(ruling.left)) {
    if (!ledger_.Close(ruling.seat, slot)) left_unsent_.push_back(state_.entities[slot].id);
  }
  for (const Slot slot : slots.subspan(ruling.left, ruling.entered)) {
    ledger_.Open(ruling.seat, slot, state_.now);
  }
}

void Schedule::ListUpdates(Seat seat) {
  const ConnectionState& connection = state_.connections[seat];
  const std::optional<std::uint32_t> budget = connection.record.budget_bytes;
  bytes_left_ = budget ? *budget : std::numeric_limits<std::int64_t>::max();
  listed_any_ = false;
  if (bytes_left_ == 0) return;

  candidates_.clear();
  for (const AccountId id : ledger_.owed(seat)) {
    const Account& account = ledger_[id];
    if (IsHeldBack(account)) continue;
    Candidate& candidate = candidates_.emplace_back(Candidate{.account = id});
    if (!budget) continue;
    candidate.own = connection.IsOwn(account.slot);
    candidate.urgency = costs_[account.slot].priority * (state_.now - account.listed_at) *
                        PriorityFactor(state_, connection, account.slot);
    candidate.id = state_.entities[account.slot].id;
  }
  if (!budget) {
    for (const Candidate& candidate : candidates_) ListAfterLeaders(candidate.account);
    return;
  }

  // A heap, because a budget seldom reaches far down the order.
  const auto later = [](const Candidate& a, const Candidate& b) {
    return std::tie(a.own, a.urgency, b.id) < std::tie(b.own, b.urgency, a.id);
  };
  std::ranges::make_heap(candidates_, later);
  while (!candidates_.empty() && ListAfterLeaders(candidates_.front().account)) {
    std::ranges::pop_heap(candidates_, later);
    candidates_.pop_back();
  }
}

// A first send waits for that of the leader, which borrows its follower's place in the order.
bool Schedule::ListAfterLeaders(AccountId id) {
  const Account& account = ledger_[id];
  if (!account.owed) return true;
  if (account.ever_listed || state_.entities[account.slot].leader == kNoSlot) return List(id);

  chain_.Clear();
  for (Slot slot = account.slot; slot != kNoSlot; slot = state_.entities[slot].leader) {
    const AccountId link = ledger_.Find(account.seat, slot);
    if (link == kNone<AccountId> || ledger_[link].ever_listed || !chain_.Insert(slot)) break;
    if (IsHeldBack(ledger_[link])) return true;
  }
  return std::all_of(chain_.members().rbegin(), chain_.members().rend(),
                     [&](Slot slot) { return List(ledger_.Find(account.seat, slot)); });
}

bool Schedule::List(AccountId id) {
  const Account& account = ledger_[id];
  bytes_left_ -= costs_[account.slot].update_bytes;
  if (bytes_left_ < 0 && listed_any_) return false;
  listed_any_ = true;
  updates_.push_back(state_.entities[account.slot].id);
  if (!account.ever_listed) first_updates_.push_back(updates_.back());
  ledger_.Pay(id, state_.now);
  return true;
}

// Sending what only lingers would give away where it teleported to.
bool Schedule::IsHeldBack(const Account& account) const {
  const ConnectionState& connection = state_.connections[account.seat];
  if (connection.lingering.empty()) return false;
  if (IsPlain(state_.entities[account.slot], connection)) {
    return (connection.pairs.Get(account.slot) & kLingers) != 0;
  }
  return Verdict(state_, connection, account.slot) == Reason::kLingering;
}

void Schedule::PointAtLists(std::span<ConnectionDelta> deltas) const {
  Ends begins;
  for (size_t i = 0; i < deltas.size(); begins = ends_[i++]) {
    const auto part = [&](std::span<const EntityId> list, size_t Ends::* end) {
      return list.subspan(begins.*end, ends_[i].*end - begins.*end);
    };
    deltas[i].updates = part(updates_, &Ends::updates);
    deltas[i].first_updates = part(first_updates_, &Ends::first_updates);
    deltas[i].left_unsent = part(left_unsent_, &Ends::left_unsent);
  }
}

}  // namespace ambit::relevancy
