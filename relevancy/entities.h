#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ambit/deltas.h"
#include "ambit/records.h"
#include "relevancy/multimap.h"
#include "spatial/handle.h"
#include "spatial/tracker.h"

namespace ambit::relevancy {

using spatial::kNone;
using spatial::Raw;

// An entity's row in the world's tables, and its point in the tracker.
using Slot = spatial::PointId;
inline constexpr Slot kNoSlot = kNone<Slot>;
inline constexpr int kSlotBits = 25;

// Every chase along links stops after this many.
inline constexpr int kMaxLinks = 64;
// The depth of an entity whose chain of leaders is longer, or loops.
inline constexpr std::uint8_t kTooDeep = kMaxLinks + 1;

// Stands for "the distance test decides" where a Reason is expected.
inline constexpr Reason kDistanceTest = Reason::kUnspecified;

// The parts of an Entity that the rules read, in two halves. Most entities have no links.
struct Flags {
  bool pawn : 1 = false;
  bool player_controller : 1 = false;
  bool always_relevant : 1 = false;
  bool only_relevant_to_owner : 1 = false;
  bool use_owner_relevancy : 1 = false;
  bool hidden : 1 = false;
  bool collision_enabled : 1 = false;
  bool no_movement_component : 1 = false;

  static Flags Of(const Entity& entity);
  friend bool operator==(const Flags&, const Flags&) = default;
};

struct Links {
  EntityId owner = 0;
  EntityId instigator = 0;
  EntityId controller = 0;  // None on anything but a pawn, and so is movement_base.
  Mount attach_parent;
  Mount movement_base;
  spatial::Layer layer = 0;
  ConnectionId private_to = 0;
  std::vector<std::uint64_t> groups;  // Ascending.

  void Assign(const Entity& entity);
  friend bool operator==(const Links&, const Links&) = default;
};

// What the rules say of an entity when no row that depends on the connection holds.
struct Standing {
  Reason reason = Reason::kRemoved;
  Slot leader = kNoSlot;  // If the reason is to follow one.
};

enum class LinksRow : std::uint32_t { kEmpty = 0 };

// Two to a cache line.
struct alignas(32) Node {
  EntityId id = 0;
  Flags flags;
  // An anchor without links: only range decides, for a connection that does not name it.
  bool plain = false;
  bool named = false;                // Some connection may name it.
  std::uint8_t depth = 0;            // How many leaders it has above it.
  std::uint8_t depth_before = 0;     // Before this tick, like leader_before.
  Reason reason = Reason::kRemoved;  // Of its Standing, like leader.
  Slot leader = kNoSlot;
  Slot leader_before = kNoSlot;
  Slot first_follower = kNoSlot;
  LinksRow links = LinksRow::kEmpty;
};

// A world's entities, and the ways back along their links.
class Entities {
 public:
  explicit Entities(spatial::Pool& pool);

  size_t size() const { return slots_.size(); }
  // Every slot that is or was in use is below this.
  size_t slot_count() const { return nodes_.size(); }
  Slot Find(EntityId id) const {
    const auto it = slots_.find(id);
    return it == slots_.end() ? kNoSlot : it->second;
  }

  Node& operator[](Slot slot) { return nodes_[slot]; }
  const Node& operator[](Slot slot) const { return nodes_[slot]; }
  void Prefetch(Slot slot) const { nodes_.Prefetch(slot); }
  const Links& links(Slot slot) const { return links_[nodes_[slot].links]; }
  Slot next_follower(Slot slot) const { return siblings_[slot].next; }
  bool placed(Slot slot) const { return placed_[Raw(slot)]; }
  // False for a slot that is free or was removed in this tick.
  bool alive(Slot slot) const { return Find(nodes_[slot].id) == slot; }

  Slot Add(EntityId id);
  // Its id is free at once, but its node lasts until Release, so that it can be reported as left.
  void Remove(Slot slot);
  void Release(Slot slot) { free_slots_.Return(slot); }

  void SetLinks(Slot slot, const Links& links);
  void SetPlaced(Slot slot, bool placed) { placed_[Raw(slot)] = placed; }
  void SetStanding(Slot slot, Standing standing);

  // The entities that name an id in any link, whether or not it is in the world.
  const Multimap<Slot>& dependents() const { return dependents_; }
  const Multimap<Slot>& by_group() const { return by_group_; }
  const Multimap<Slot>& by_private_to() const { return by_private_to_; }

  // Adds to `found` whatever depends on its members from index `from` on, through at most `links`.
  void AddDependents(spatial::HandleSet<Slot>& found, size_t from, int links) const;

 private:
  // The followers of one leader form a list.
  struct Siblings {
    Slot next = kNoSlot;
    Slot previous = kNoSlot;
  };

  void IndexLinks(Slot slot, bool present);

  spatial::PoolMap<EntityId, Slot> slots_;
  spatial::HandleSource<Slot> free_slots_;
  spatial::Table<Slot, Node> nodes_;
  spatial::Table<Slot, Siblings> siblings_;
  std::vector<bool> placed_;  // Apart from the nodes, because every move reads it.
  spatial::HandleSource<LinksRow> free_links_;
  spatial::Table<LinksRow, Links> links_;
  Multimap<Slot> dependents_;
  Multimap<Slot> by_group_;
  Multimap<Slot> by_private_to_;
};

}  // namespace ambit::relevancy
