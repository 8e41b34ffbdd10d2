#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "ambit/records.h"
#include "base/pool.h"
#include "base/pool_map.h"
#include "relevancy/schedule/priority.h"

namespace ambit::relevancy {

// What the schedule knows of one entity in one connection's set. Its bits have types of one size,
// since compilers for Windows pack no others together.
struct Member {
  EntityId id;
  double listed_at;  // If it never was, a second before it entered.
  EntitySlot entity;
  std::uint32_t holder_index : 25;  // Its place among the entity's holders.
  std::uint32_t ever_listed : 1 = 0;
  Tie tie : 3 = Tie::kUnknown;
  // Since it was last listed.
  std::uint32_t forced : 1 = 0;
  std::uint32_t lost : 1 = 0;
  std::uint32_t unparked : 1 = 0;  // Its turn was near, so parking it again would not pay.
};
static_assert(sizeof(Member) == 24);

// One connection's members, side by side in memory, with a bit for each that says if it is owed.
//
// An owed member is *at hand*, and looked at in every tick, unless it has been set *aside* because
// it lingers or is parked.
class MemberList {
 public:
  using Place = std::uint32_t;
  static constexpr Place kAbsent = ~Place{0};

  explicit MemberList(Pool* pool)
      : words_(pool), members_(pool), places_(pool), owed_since_(pool) {}

  size_t size() const { return members_.size(); }
  bool AnyUnlisted() const { return unlisted_ != 0; }  // Whether some member has never been listed.
  Member& operator[](Place place) { return members_[place]; }
  const Member& operator[](Place place) const { return members_[place]; }
  Place Find(EntitySlot entity) const {
    const auto found = places_.find(entity);
    return found == places_.end() ? kAbsent : found->second;
  }

  bool IsOwed(Place place) const { return IsSet(&Word::owed, place); }
  bool IsAside(Place place) const { return IsSet(&Word::aside, place); }
  size_t CountOwed() const;
  bool AnyAtHand() const;
  // In an order that depends only on the calls made. `visit(Place)` may list any member, and may
  // then still be given that one.
  template <typename Visit>
  void ForEachAtHand(Visit visit) const {
    ForEach(&Word::AtHand, visit);
  }
  template <typename Visit>
  void ForEachOwed(Visit visit) const {
    ForEach(&Word::owed, visit);
  }
  void Prefetch() const;  // The first few that are at hand.

  // For a debugger. NoteWaiting gives this time to whatever is owed and has none yet, so only an
  // update that must wait costs a write.
  void NoteWaiting(double now);
  std::optional<double> OwedSince(Place place) const {
    return IsSet(&Word::timed, place) ? std::optional(owed_since_[place]) : std::nullopt;
  }

  void SetAside(Place place, bool aside) { SetBit(&Word::aside, place, aside); }
  void NoteListed(Place place, double now) {
    SetOwed(place, false);
    SetAside(place, false);
    SetBit(&Word::timed, place, false);
    Member& member = members_[place];
    unlisted_ -= member.ever_listed ? 0 : 1;
    member.listed_at = now;
    member.ever_listed = true;
    member.forced = member.lost = member.unparked = false;
  }

 private:
  friend class OwedUpdates;

  // Of 64 members.
  struct Word {
    std::uint64_t AtHand() const { return owed & ~aside; }

    std::uint64_t owed = 0;
    std::uint64_t aside = 0;
    std::uint64_t timed = 0;  // It is owed, and has its place in owed_since_.
  };

  template <typename Which, typename Visit>
  void ForEach(Which which, Visit visit) const {
    for (Place word = 0; word < words_.size(); ++word) {
      for (std::uint64_t bits = std::invoke(which, words_[word]); bits != 0; bits &= bits - 1) {
        visit(64 * word + std::countr_zero(bits));
      }
    }
  }
  bool IsSet(std::uint64_t Word::* which, Place place) const {
    return (words_[place / 64].*which >> place % 64 & 1) != 0;
  }
  void SetBit(std::uint64_t Word::* which, Place place, bool set) {
    const std::uint64_t bit = std::uint64_t{1} << place % 64;
    std::uint64_t& bits = words_[place / 64].*which;
    bits = set ? bits | bit : bits & ~bit;
  }
  void SetOwed(Place place, bool owed) { SetBit(&Word::owed, place, owed); }

  PoolVector<Word> words_;
  PoolVector<Member> members_;
  size_t unlisted_ = 0;
  PoolMap<EntitySlot, Place> places_;
  PoolVector<double> owed_since_;
};

// Which entities are owed to which connections. Each change takes constant time for each pair that
// it touches.
class OwedUpdates {
 public:
  explicit OwedUpdates(Pool& pool) : pool_(pool) {}

  // An entity that enters is owed.
  Member& Add(ConnectionSlot connection, EntitySlot entity, EntityId id, double now,
              bool ever_listed);
  // Returns whether it was ever listed.
  bool Remove(ConnectionSlot connection, EntitySlot entity);
  void RemoveAll(ConnectionSlot connection);

  // Makes each owed to every connection that has it.
  void OweAll(std::span<const EntitySlot> entities);
  void NoteForced(EntitySlot entity);
  void NoteLost(ConnectionSlot connection, EntitySlot entity);  // It need not be a member.
  // The same, and it counts as never listed.
  void NoteUnsent(ConnectionSlot connection, EntitySlot entity, double now);

  // These put members at hand again: an entity in every set, one pair if it is a member, or a set.
  void TakeBack(EntitySlot entity);
  void TakeBack(PairSlots pair);
  void TakeBackAll(ConnectionSlot connection);
  // The same, for when their Ties may have changed too.
  void ForgetTies(EntitySlot entity);
  void ForgetTies(ConnectionSlot connection);

  void Prefetch(ConnectionSlot connection) const {
    if (Raw(connection) < lists_.size()) lists_[connection].Prefetch();
  }

  bool HasList(ConnectionSlot connection) const { return Raw(connection) < lists_.size(); }
  // The connection must have one.
  MemberList& operator[](ConnectionSlot connection) { return lists_[connection]; }
  const MemberList& operator[](ConnectionSlot connection) const { return lists_[connection]; }

  // It holds for every connection that has something at hand or parked, and maybe others.
  bool IsWaiting(ConnectionSlot connection) const {
    return Raw(connection) < waiting_.size() && waiting_[connection] != 0;
  }
  void SetWaiting(ConnectionSlot connection, bool waiting) { waiting_.Reach(connection) = waiting; }

 private:
  struct Holder {
    ConnectionSlot connection;
    MemberList::Place place;
  };

  // Calls `visit(Member&)` for each, and puts it at hand.
  template <typename Visit>
  void TakeBack(EntitySlot entity, Visit visit);
  MemberList::Place Find(ConnectionSlot connection, EntitySlot entity) const {
    return Raw(connection) < lists_.size() ? lists_[connection].Find(entity) : MemberList::kAbsent;
  }

  Pool& pool_;
  Table<ConnectionSlot, MemberList> lists_;
  Table<EntitySlot, PoolVector<Holder>> holders_;
  Table<ConnectionSlot, std::uint8_t> waiting_;
};

}  // namespace ambit::relevancy
