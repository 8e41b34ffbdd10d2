#include "relevancy/judge.h"

#include <algorithm>

#include "relevancy/order.h"
#include "relevancy/rules.h"

namespace ambit::relevancy {

using spatial::Recycle;
using spatial::Zone;

// How long before it is judged a suspect is asked of the cache.
constexpr size_t kSuspectsAhead = 16;

Judge::Judge(State& state, int thread)
    : state_(state),
      thread_(thread),
      suspects_(&state.pool),
      leaders_(&state.pool),
      left_(&state.pool),
      entered_(&state.pool),
      slots_(&state.pool),
      ids_(&state.pool),
      reasons_(&state.pool),
      lingerers_(&state.pool) {}

void Judge::BeginTick() {
  Recycle(suspects_);
  Recycle(slots_);
  Recycle(ids_);
  Recycle(reasons_);
  Recycle(lingerers_);
}

void Judge::Gather(std::span<const Seat> seats) {
  constexpr size_t kLookAhead = 2;
  suspects_.clear();
  dockets_.clear();
  for (size_t i = 0; i < seats.size(); ++i) {
    if (i + kLookAhead < seats.size()) {
      const ConnectionState& later = state_.connections[seats[i + kLookAhead]];
      for (const spatial::EyeId eye : later.eyes) state_.tracker.PrefetchShell(eye);
      if (state_.config.linger_seconds > 0) later.lingering.Prefetch();
    }
    const Docket& docket = dockets_.emplace_back(GatherFor(seats[i]));
    for (size_t n = 0; n < std::min(docket.count, kSuspectsAhead); ++n) {
      Prefetch(state_.connections[seats[i]], Slot{suspects_[docket.first + n]});
    }
  }
}

inline void Judge::Prefetch(const ConnectionState& connection, Slot slot) const {
  connection.pairs.Prefetch(slot);
  state_.entities.Prefetch(slot);
  state_.tracker.Prefetch(slot);
}

Judge::Docket Judge::GatherFor(Seat seat) {
  ConnectionState& connection = state_.connections[seat];
  const size_t first = suspects_.size();
  if (state_.config.linger_seconds > 0) {
    connection.lingering.Expire(state_.now, state_.config.linger_seconds,
                                [&](Slot slot) { suspects_.push_back(Raw(slot)); });
  }
  const size_t overdue = suspects_.size() - first;

  const auto list_held = [&](std::vector<Slot>& held) {
    constexpr size_t kMostWorthListing = 1'024;
    if (connection.lingering.items().size() > kMostWorthListing) return false;
    // With several viewers, one may hold a pair that another has outside its margin.
    if (connection.views.size() > 1) return false;
    for (const auto& [since, slot] : connection.lingering.items()) held.push_back(slot);
    // One that jumped may be about to start.
    held.insert(held.end(), connection.suspects.begin(), connection.suspects.end());
    return true;
  };
  bool jumped = false;
  for (const spatial::EyeId eye : connection.eyes) {
    jumped |= state_.tracker.Scan(eye, thread_, list_held, suspects_);
  }
  if (jumped || connection.unsettled) {
    // Those that may leave go first, so that the table need not hold two sets at once.
    const size_t scanned = suspects_.size();
    connection.pairs.List(connection.unsettled ? kMember | kNear : kNear, suspects_);
    std::rotate(suspects_.begin() + first + overdue, suspects_.begin() + scanned, suspects_.end());
  }
  if (connection.unsettled) GatherUnsettled(connection);
  if (!connection.suspects.empty()) {
    for (const Slot slot : connection.suspects) suspects_.push_back(Raw(slot));
    connection.suspects.clear();
    spatial::Trim(connection.suspects, 64);
  }
  return {first, suspects_.size() - first, overdue};
}

// Everything at which a walk may end well, other than by range.
void Judge::GatherUnsettled(const ConnectionState& connection) {
  if (connection.views.empty()) return;
  const Entities& entities = state_.entities;
  const auto add = [&](Slot slot) {
    if (slot != kNoSlot) seen_.Insert(slot);
  };
  for (const View& view : connection.views) {
    add(view.real_viewer);
    add(view.view_target);
  }
  entities.AddDependents(seen_, 0, kMaxLinks);

  const Connection& record = connection.record;
  for (const EntityId id : connection.watched) add(entities.Find(id));
  for (const EntityId id : record.shown) add(entities.Find(id));
  entities.by_private_to().ForEach(record.id, add);
  for (const std::uint64_t group : record.groups) entities.by_group().ForEach(group, add);
  state_.public_by_layer.ForEach(0, add);
  for (const spatial::Layer layer : record.layers) state_.public_by_layer.ForEach(layer, add);

  for (const Slot slot : seen_.members()) suspects_.push_back(Raw(slot));
  seen_.Clear();
}

Judge::Totals Judge::Rule(std::span<const Seat> seats, std::span<Ruling> rulings) {
  Totals totals;
  for (size_t i = 0; i < seats.size(); ++i) {
    rulings[i] = dockets_[i].count == 0 ? Ruling{} : RuleOn(seats[i], dockets_[i]);
    totals.left += rulings[i].left;
    totals.entered += rulings[i].entered;
  }
  return totals;
}

Ruling Judge::RuleOn(Seat seat, const Docket& docket) {
  const auto suspects = std::span(suspects_).subspan(docket.first, docket.count);
  ConnectionState& connection = state_.connections[seat];
  const Entities& entities = state_.entities;

  // Range first, because a follower's walk reads its leader's.
  for (size_t i = 0; i < suspects.size(); ++i) {
    if (i + kSuspectsAhead < suspects.size()) {
      Prefetch(connection, Slot{suspects[i + kSuspectsAhead]});
    }
    const Slot slot{suspects[i]};
    const bool plain = IsPlain(entities[slot], connection);
    if (!plain) to_walk_.Insert(slot);
    connection.pairs.Update(slot, [&](std::uint32_t before) {
      const std::uint32_t range = RangeBits(seat, slot, plain, i < docket.overdue, before);
      // Beginning to linger counts: no Audience could find this pair for a follower that is new.
      const bool flipped = range != (before & ~kMember);
      if (entities[slot].first_follower != kNoSlot &&
          (flipped || connection.unsettled || connection.shaken)) {
        leaders_.push_back(slot);
      }
      return plain ? Admit(slot, before, range, range != 0) : range | (before & kMember);
    });
  }

  if (!leaders_.empty()) AddFollowers();
  for (const Slot slot : to_walk_.members()) {
    const bool member = IsRelevant(Verdict(state_, connection, slot));
    connection.pairs.Update(
        slot, [&](std::uint32_t before) { return Admit(slot, before, before & ~kMember, member); });
  }
  to_walk_.Clear();
  return Publish(seat);
}

// Adds to the walks whatever follows leaders_, as far as the link limit lets it.
void Judge::AddFollowers() {
  const Entities& entities = state_.entities;
  for (const Slot leader : leaders_) seen_.Insert(leader);
  size_t next = 0;
  for (int link = 0; link < kMaxLinks && next < seen_.members().size(); ++link) {
    for (const size_t end = seen_.members().size(); next < end; ++next) {
      for (Slot slot = entities[seen_.members()[next]].first_follower; slot != kNoSlot;
           slot = entities.next_follower(slot)) {
        if (seen_.Insert(slot)) to_walk_.Insert(slot);
      }
    }
  }
  seen_.Clear();
  leaders_.clear();
}

// The range test with hysteresis. Running it twice in a tick changes nothing more.
inline std::uint32_t Judge::RangeBits(Seat seat, Slot slot, bool plain, bool overdue,
                                      std::uint32_t before) {
  ConnectionState& connection = state_.connections[seat];
  const bool tested = plain || (!connection.views.empty() && state_.tracker.is_anchor(slot) &&
                                !ConnectionRow(state_.entities, connection, slot));
  const Zone zone = tested ? NearestZone(state_.tracker, connection, slot) : Zone::kOutside;
  const bool passed = tested && (before & kNear) != 0;
  const bool lingered = (before & kLingers) != 0;
  const bool near = zone == Zone::kInRange || (passed && zone == Zone::kInMargin);

  if (lingered && !overdue) {
    if (passed && !near) return kNear | kLingers;
    connection.lingering.StopEarly(slot);
  }
  if (near) return kNear;
  if (passed && !lingered && state_.now - state_.last_tick_time < state_.config.linger_seconds) {
    connection.lingering.Start(slot, state_.last_tick_time);
    lingerers_.emplace_back(seat, slot);
    return kNear | kLingers;
  }
  return 0;
}

// Returns the pair's new bits, and notes the news if `member` is any.
inline std::uint32_t Judge::Admit(Slot slot, std::uint32_t before, std::uint32_t range,
                                  bool member) {
  const Node& node = state_.entities[slot];
  const bool was_member = (before & kMember) != 0;
  if (member && !was_member) entered_.push_back(OrderKey(slot, node.depth));
  if (!member && was_member) left_.push_back(OrderKey(slot, node.depth_before));
  return member ? range | kMember : range;
}

Ruling Judge::Publish(Seat seat) {
  const Ruling ruling{seat, thread_, slots_.size(), static_cast<std::uint32_t>(left_.size()),
                      static_cast<std::uint32_t>(entered_.size())};
  if (left_.empty() && entered_.empty()) return ruling;
  const Entities& entities = state_.entities;
  ConnectionState& connection = state_.connections[seat];
  size_t next = ruling.first;
  const size_t end = next + left_.size() + entered_.size();
  slots_.resize(end);
  ids_.resize(end);
  reasons_.resize(end, Reason::kUnspecified);
  const auto publish = [&](Slot slot) {
    slots_[next] = slot;
    return ChecksumTerm(ids_[next++] = entities[slot].id);
  };

  std::uint64_t checksum = connection.set_checksum;
  if (!left_.empty()) {
    SortLeadersFirst(entities, &Node::leader_before, left_);
    for (size_t i = left_.size(); i-- > 0;) {
      const Slot slot{left_[i]};
      const bool by_range = IsPlain(entities[slot], connection);
      reasons_[next] = by_range ? Reason::kOutOfRange : Verdict(state_, connection, slot);
      checksum -= publish(slot);
    }
    connection.pairs.Trim();
  }
  if (!entered_.empty()) {
    SortLeadersFirst(entities, &Node::leader, entered_);
    for (const std::uint32_t slot : entered_) checksum += publish(Slot{slot});
  }
  connection.set_checksum = checksum;
  connection.set_size += entered_.size() - left_.size();
  left_.clear();
  entered_.clear();
  return ruling;
}

}  // namespace ambit::relevancy
