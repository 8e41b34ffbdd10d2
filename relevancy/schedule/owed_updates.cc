#include "relevancy/schedule/owed_updates.h"

#include <algorithm>

namespace ambit::relevancy {

size_t MemberList::CountOwed() const {
  size_t count = 0;
  for (const Word& word : words_) count += std::popcount(word.owed);
  return count;
}

bool MemberList::AnyAtHand() const {
  return std::ranges::any_of(words_, [](const Word& word) { return word.AtHand() != 0; });
}

void MemberList::Prefetch() const {
  constexpr size_t kMostWords = 8;
  for (size_t word = 0; word < std::min(words_.size(), kMostWords); ++word) {
    for (std::uint64_t bits = words_[word].AtHand(); bits != 0; bits &= bits - 1) {
      PrefetchLine(&members_[64 * word + std::countr_zero(bits)]);
    }
  }
}

void MemberList::NoteWaiting(double now) {
  owed_since_.resize(members_.size());
  ForEach([](const Word& word) { return word.owed & ~word.timed; },
          [&](Place place) { owed_since_[place] = now; });
  for (Word& word : words_) word.timed = word.owed;
}

Member& OwedUpdates::Add(ConnectionSlot connection, EntitySlot entity, EntityId id, double now,
                         bool ever_listed) {
  MemberList& list = lists_.Reach(connection, &pool_);
  PoolVector<Holder>& holders = holders_.Reach(entity, &pool_);
  const MemberList::Place place = list.members_.size();
  list.members_.push_back(Member{id, ever_listed ? now : now - 1, entity,
                                 static_cast<std::uint32_t>(holders.size()), ever_listed});
  holders.push_back({connection, place});
  list.places_[entity] = place;
  if (place % 64 == 0) list.words_.emplace_back();
  list.unlisted_ += ever_listed ? 0 : 1;
  list.SetOwed(place, true);
  SetWaiting(connection, true);
  return list.members_.back();
}

// In both lists, the last takes the place of the one removed.
bool OwedUpdates::Remove(ConnectionSlot connection, EntitySlot entity) {
  MemberList& list = lists_[connection];
  const MemberList::Place place = list.Find(entity);
  list.places_.erase(entity);
  const Member removed = list.members_[place];

  PoolVector<Holder>& holders = holders_[entity];
  const Holder last_holder = holders[removed.holder_index] = holders.back();
  lists_[last_holder.connection].members_[last_holder.place].holder_index = removed.holder_index;
  holders.pop_back();
  Trim(holders, 4);

  const MemberList::Place last = list.members_.size() - 1;
  if (place != last) {
    const Member& moved = list.members_[place] = list.members_[last];
    holders_[moved.entity][moved.holder_index].place = list.places_[moved.entity] = place;
    list.SetOwed(place, list.IsOwed(last));
    list.SetAside(place, list.IsAside(last));
    const std::optional<double> since = list.OwedSince(last);
    list.SetBit(&MemberList::Word::timed, place, since.has_value());
    if (since) list.owed_since_[place] = *since;
  }
  list.SetBit(&MemberList::Word::timed, last, false);
  list.SetOwed(last, false);
  list.SetAside(last, false);
  list.unlisted_ -= removed.ever_listed ? 0 : 1;
  list.members_.pop_back();
  if (last % 64 == 0) list.words_.pop_back();
  if (list.members_.capacity() > 4 * list.members_.size() + 64) {
    list.members_.shrink_to_fit();
    list.owed_since_.shrink_to_fit();
    list.places_.rehash(0);
  }
  return removed.ever_listed;
}

void OwedUpdates::RemoveAll(ConnectionSlot connection) {
  if (Raw(connection) >= lists_.size()) return;
  const PoolVector<Member>& members = lists_[connection].members_;
  while (!members.empty()) Remove(connection, members.back().entity);
}

void OwedUpdates::OweAll(std::span<const EntitySlot> entities) {
  constexpr size_t kAhead = 8;
  for (size_t i = 0; i < entities.size(); ++i) {
    if (i + kAhead < entities.size() && Raw(entities[i + kAhead]) < holders_.size()) {
      PrefetchLine(holders_[entities[i + kAhead]].data());
    }
    if (Raw(entities[i]) >= holders_.size()) continue;
    for (const auto [connection, place] : holders_[entities[i]]) {
      lists_[connection].SetOwed(place, true);
      waiting_[connection] = 1;
    }
  }
}

template <typename Visit>
void OwedUpdates::TakeBack(EntitySlot entity, Visit visit) {
  if (Raw(entity) >= holders_.size()) return;
  for (const auto [connection, place] : holders_[entity]) {
    MemberList& list = lists_[connection];
    visit(list[place]);
    if (list.IsAside(place)) waiting_[connection] = 1;
    list.SetAside(place, false);
  }
}

void OwedUpdates::NoteForced(EntitySlot entity) {
  TakeBack(entity, [](Member& member) { member.forced = true; });
}

void OwedUpdates::NoteLost(ConnectionSlot connection, EntitySlot entity) {
  const MemberList::Place place = Find(connection, entity);
  if (place == MemberList::kAbsent) return;
  lists_[connection][place].lost = true;
  lists_[connection].SetOwed(place, true);
  waiting_[connection] = 1;
}

void OwedUpdates::NoteUnsent(ConnectionSlot connection, EntitySlot entity, double now) {
  const MemberList::Place place = Find(connection, entity);
  if (place == MemberList::kAbsent) return;
  MemberList& list = lists_[connection];
  list.unlisted_ += list[place].ever_listed;
  list[place].ever_listed = false;
  list[place].listed_at = now - 1;
  NoteLost(connection, entity);
  TakeBack({connection, entity});
}

void OwedUpdates::TakeBack(EntitySlot entity) {
  TakeBack(entity, [](Member&) {});
}

void OwedUpdates::TakeBack(PairSlots pair) {
  const MemberList::Place place = Find(pair.connection, pair.entity);
  if (place == MemberList::kAbsent) return;
  lists_[pair.connection].SetAside(place, false);
  waiting_[pair.connection] = 1;
}

void OwedUpdates::TakeBackAll(ConnectionSlot connection) {
  MemberList& list = lists_[connection];
  list.ForEachOwed([&](MemberList::Place place) { list[place].unparked = false; });
  for (MemberList::Word& word : list.words_) word.aside = 0;
  waiting_[connection] = 1;
}

void OwedUpdates::ForgetTies(EntitySlot entity) {
  TakeBack(entity, [](Member& member) { member.tie = Tie::kUnknown; });
}

void OwedUpdates::ForgetTies(ConnectionSlot connection) {
  if (Raw(connection) >= lists_.size()) return;
  for (Member& member : lists_[connection].members_) member.tie = Tie::kUnknown;
  TakeBackAll(connection);
}

}  // namespace ambit::relevancy
