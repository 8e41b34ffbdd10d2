#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/inlined_vector.h"
#include "ambit/records.h"
#include "relevancy/entities.h"
#include "relevancy/linger_list.h"
#include "relevancy/multimap.h"
#include "relevancy/pair_table.h"
#include "spatial/tracker.h"

namespace ambit::relevancy {

// A connection's row in the world's tables.
enum class Seat : std::uint32_t {};
inline constexpr Seat kNoSeat = kNone<Seat>;

// A Viewer with its ids looked up.
struct View {
  Slot real_viewer = kNoSlot;
  Slot view_target = kNoSlot;  // Falls back to the real viewer.
  // With a viewpoint, the first of its eyes: it has one for layer 0, then one for each layer.
  spatial::EyeId eye = kNone<spatial::EyeId>;
  double range_scale = 1;
};

// A connection as the engine holds it. What a quiet tick reads comes first.
struct alignas(64) ConnectionState {
  explicit ConnectionState(spatial::Pool* pool) : suspects(pool), pairs(pool), lingering(pool) {}

  bool HasLayer(spatial::Layer layer) const {
    return layer == 0 || std::ranges::binary_search(record.layers, layer);
  }
  bool IsRealViewer(Slot slot) const {
    return slot != kNoSlot && std::ranges::find(views, slot, &View::real_viewer) != views.end();
  }
  bool IsViewTarget(Slot slot) const {
    return slot != kNoSlot && std::ranges::find(views, slot, &View::view_target) != views.end();
  }
  bool IsOwn(Slot slot) const { return IsRealViewer(slot) || IsViewTarget(slot); }

  // True for every id that is watched, shown or blocked, and few others.
  bool MayName(EntityId id) const { return (names & NameBit(id)) != 0; }
  static std::uint64_t NameBit(EntityId id) {
    return std::uint64_t{1} << (id * 0x9E3779B97F4A7C15 >> 58);
  }

  absl::InlinedVector<spatial::EyeId, 4> eyes;
  spatial::PoolVector<Slot> suspects;  // Whose verdict may have changed in this tick.
  bool unsettled = false;              // Any verdict may have.
  bool shaken = false;                 // Something that it watches changed.

  std::uint64_t names = 0;
  PairTable pairs;
  std::uint64_t set_size = 0;
  std::uint64_t set_checksum = 0;
  absl::InlinedVector<View, 1> views;
  LingerList lingering;

  Connection record;  // Its lists are ascending. Its id is 0 while the seat is free.
  // The ids that `views` were worked out from: those that the viewers name, and all that the view
  // targets are attached to or stand on.
  std::vector<EntityId> watched;
};

// A world's connections, their eyes in the tracker, and the ways back from what they name.
class Connections {
 public:
  Connections(Entities& entities, spatial::Tracker& tracker, spatial::Pool& pool);

  size_t size() const { return seats_.size(); }
  Seat Find(ConnectionId id) const {
    const auto it = seats_.find(id);
    return it == seats_.end() ? kNoSeat : it->second;
  }
  ConnectionState& operator[](Seat seat) { return states_[seat]; }
  const ConnectionState& operator[](Seat seat) const { return states_[seat]; }
  Seat seat_of(spatial::EyeId eye) const { return seats_by_eye_[eye]; }
  // By ascending id, as of the last Settle.
  std::span<const Seat> all() const { return all_; }

  void Put(const Connection& record);
  void Remove(Seat seat);
  // Returns false if there is no such viewer.
  bool Move(const ViewerMove& move);

  // Have one verdict, or all of a connection's, worked out again in this tick.
  void Suspect(Seat seat, Slot slot);
  void Unsettle(Seat seat);
  // An id that it watches is about to change its flags or links, or to come or go.
  void Shake(Seat seat);
  // Looks up the viewers of those connections again, once the entities are in their final state.
  void Settle();
  void EndTick();

  // Those with suspects, or unsettled. Some may have been removed.
  spatial::HandleSet<Seat>& disturbed() { return disturbed_; }

  const Multimap<Seat>& watching() const { return watching_; }
  const Multimap<Seat>& listing() const { return listing_; }  // In shown or blocked.
  const Multimap<Seat>& by_layer() const { return by_layer_; }
  const Multimap<Seat>& by_group() const { return by_group_; }

  // Those with an own entity on a layer that they lack. No eye of theirs sees it come and go.
  const absl::btree_set<Seat>& off_layer() const { return off_layer_; }

 private:
  void IndexRecord(Seat seat, bool present);
  View LookUp(const Viewer& viewer) const;
  bool HasViewpoint(const Viewer& viewer, const View& view) const;
  bool ViewsStand(const ConnectionState& connection) const;
  void Bind(Seat seat);
  void Unbind(Seat seat);
  void WatchAll(Seat seat);
  void UnwatchAll(Seat seat);
  void SuspectWatched(Seat seat);
  void Watch(Seat seat, EntityId id);
  void MarkNamed(Seat seat, EntityId id);
  void AddEyes(Seat seat, const Viewer& viewer, View& view);
  void MoveEyes(ConnectionState& connection, size_t viewer);

  Entities& entities_;
  spatial::Tracker& tracker_;
  spatial::Pool& pool_;
  absl::btree_map<ConnectionId, Seat> seats_;
  spatial::HandleSource<Seat> free_seats_;
  spatial::Table<Seat, ConnectionState> states_;
  spatial::Table<spatial::EyeId, Seat> seats_by_eye_;
  std::vector<Seat> all_;
  bool all_is_stale_ = false;
  spatial::HandleSet<Seat> disturbed_;
  Connection incoming_;
  Multimap<Seat> watching_;
  Multimap<Seat> listing_;
  Multimap<Seat> by_layer_;
  Multimap<Seat> by_group_;
  absl::btree_set<Seat> off_layer_;
};

}  // namespace ambit::relevancy
