#include "relevancy/connections.h"

namespace ambit::relevancy {
namespace {

void SortLists(Connection& connection) {
  for (auto* list :
       {&connection.layers, &connection.groups, &connection.shown, &connection.blocked}) {
    std::ranges::sort(*list);
    list->erase(std::unique(list->begin(), list->end()), list->end());
  }
  std::erase(connection.layers, 0);
}

// Whether they differ in no more than where their cameras are and what they may spend.
bool SameRules(const Connection& a, const Connection& b) {
  const auto same_viewer = [](const Viewer& x, const Viewer& y) {
    return x.real_viewer == y.real_viewer && x.view_target == y.view_target &&
           x.range_scale == y.range_scale && x.location.has_value() == y.location.has_value();
  };
  return std::ranges::equal(a.viewers, b.viewers, same_viewer) && a.layers == b.layers &&
         a.groups == b.groups && a.shown == b.shown && a.blocked == b.blocked;
}

}  // namespace

Connections::Connections(Entities& entities, spatial::Tracker& tracker, spatial::Pool& pool)
    : entities_(entities),
      tracker_(tracker),
      pool_(pool),
      watching_(pool),
      listing_(pool),
      by_layer_(pool),
      by_group_(pool) {}

void Connections::Put(const Connection& record) {
  incoming_ = record;
  SortLists(incoming_);
  const auto [it, added] = seats_.try_emplace(record.id);
  if (added) {
    it->second = free_seats_.Take();
    all_is_stale_ = true;
  }
  const Seat seat = it->second;
  ConnectionState& connection = states_.Reach(seat, &pool_);
  if (!added && SameRules(connection.record, incoming_)) {
    connection.record = incoming_;
    for (size_t i = 0; i < record.viewers.size(); ++i) {
      if (record.viewers[i].location) MoveEyes(connection, i);
    }
    return;
  }
  IndexRecord(seat, false);
  connection.record = incoming_;
  connection.names = 0;
  IndexRecord(seat, true);
  Unsettle(seat);
}

void Connections::Remove(Seat seat) {
  Unbind(seat);
  IndexRecord(seat, false);
  seats_.erase(states_[seat].record.id);
  // Assigning to a pool's list would keep its memory.
  std::destroy_at(&states_[seat]);
  std::construct_at(&states_[seat], &pool_);
  free_seats_.Return(seat);
  all_is_stale_ = true;
}

bool Connections::Move(const ViewerMove& move) {
  const Seat seat = Find(move.connection);
  if (seat == kNoSeat || move.viewer >= states_[seat].record.viewers.size()) return false;
  Viewer& viewer = states_[seat].record.viewers[move.viewer];
  if (move.direction) viewer.direction = move.direction;
  if (move.location) {
    if (!viewer.location) Unsettle(seat);
    viewer.location = move.location;
    MoveEyes(states_[seat], move.viewer);
  }
  return true;
}

void Connections::MoveEyes(ConnectionState& connection, size_t viewer) {
  if (connection.unsettled) return;
  const auto first = std::ranges::find(connection.eyes, connection.views[viewer].eye);
  for (const spatial::EyeId eye : std::span(first, 1 + connection.record.layers.size())) {
    tracker_.MoveEye(eye, *connection.record.viewers[viewer].location);
  }
}

void Connections::Suspect(Seat seat, Slot slot) {
  ConnectionState& connection = states_[seat];
  if (connection.unsettled || connection.record.id == 0) return;
  connection.suspects.push_back(slot);
  disturbed_.Insert(seat);
}

void Connections::Unsettle(Seat seat) {
  states_[seat].unsettled = true;
  disturbed_.Insert(seat);
}

void Connections::Shake(Seat seat) {
  states_[seat].shaken = true;
  disturbed_.Insert(seat);
}

void Connections::EndTick() {
  for (const Seat seat : disturbed_.members()) {
    states_[seat].unsettled = states_[seat].shaken = false;
  }
  disturbed_.Clear();
}

void Connections::Settle() {
  for (const Seat seat : disturbed_.members()) {
    ConnectionState& connection = states_[seat];
    if (connection.shaken && !connection.unsettled) connection.unsettled = !ViewsStand(connection);
    if (connection.unsettled) {
      Unbind(seat);
      Bind(seat);
    } else if (connection.shaken) {
      // Only what carries a view target can have changed, as when a player enters a car.
      SuspectWatched(seat);
      UnwatchAll(seat);
      WatchAll(seat);
      SuspectWatched(seat);
    }
  }
  if (!std::exchange(all_is_stale_, false)) return;
  all_.clear();
  for (const auto& [id, seat] : seats_) all_.push_back(seat);
}

void Connections::IndexRecord(Seat seat, bool present) {
  const Connection& record = states_[seat].record;
  for (const spatial::Layer layer : record.layers) by_layer_.Set(layer, seat, present);
  for (const std::uint64_t group : record.groups) by_group_.Set(group, seat, present);
  for (const auto* list : {&record.shown, &record.blocked}) {
    for (const EntityId id : *list) {
      listing_.Set(id, seat, present);
      if (present) MarkNamed(seat, id);
    }
  }
}

View Connections::LookUp(const Viewer& viewer) const {
  View view{entities_.Find(viewer.real_viewer), entities_.Find(viewer.view_target)};
  if (view.view_target == kNoSlot) view.view_target = view.real_viewer;
  if (viewer.range_scale != 0) view.range_scale = viewer.range_scale;
  return view;
}

bool Connections::HasViewpoint(const Viewer& viewer, const View& view) const {
  return viewer.location || (view.view_target != kNoSlot && entities_.placed(view.view_target));
}

bool Connections::ViewsStand(const ConnectionState& connection) const {
  return std::ranges::equal(
      connection.record.viewers, connection.views, [&](const Viewer& viewer, const View& old) {
        const View view = LookUp(viewer);
        return view.real_viewer == old.real_viewer && view.view_target == old.view_target &&
               HasViewpoint(viewer, view) == (old.eye != kNone<spatial::EyeId>);
      });
}

void Connections::Bind(Seat seat) {
  ConnectionState& connection = states_[seat];
  for (const Viewer& viewer : connection.record.viewers) {
    View& view = connection.views.emplace_back(LookUp(viewer));
    if (HasViewpoint(viewer, view)) AddEyes(seat, viewer, view);
  }
  WatchAll(seat);
}

void Connections::SuspectWatched(Seat seat) {
  for (const EntityId id : states_[seat].watched) {
    if (const Slot slot = entities_.Find(id); slot != kNoSlot) Suspect(seat, slot);
  }
}

void Connections::WatchAll(Seat seat) {
  const ConnectionState& connection = states_[seat];
  for (const Viewer& viewer : connection.record.viewers) {
    Watch(seat, viewer.real_viewer);
    Watch(seat, viewer.view_target);
  }
  for (const View& view : connection.views) {
    Slot carried = view.view_target;
    if (carried != kNoSlot) Watch(seat, entities_.links(carried).movement_base.entity);
    for (int link = 0; link < kMaxLinks && carried != kNoSlot; ++link) {
      const EntityId parent = entities_.links(carried).attach_parent.entity;
      Watch(seat, parent);
      carried = entities_.Find(parent);
    }

    for (const Slot own : {view.real_viewer, view.view_target}) {
      if (own != kNoSlot && !connection.HasLayer(entities_.links(own).layer)) {
        off_layer_.insert(seat);
      }
    }
  }
}

void Connections::AddEyes(Seat seat, const Viewer& viewer, View& view) {
  ConnectionState& connection = states_[seat];
  const auto add = [&](spatial::Layer layer) {
    const spatial::EyeId eye = viewer.location
                                   ? tracker_.AddEye(layer, view.range_scale, *viewer.location)
                                   : tracker_.AddEye(layer, view.range_scale, view.view_target);
    seats_by_eye_.Reach(eye) = seat;
    return connection.eyes.emplace_back(eye);
  };
  view.eye = add(0);
  for (const spatial::Layer layer : connection.record.layers) add(layer);
}

void Connections::Unbind(Seat seat) {
  ConnectionState& connection = states_[seat];
  for (const spatial::EyeId eye : connection.eyes) tracker_.RemoveEye(eye);
  connection.eyes.clear();
  connection.views.clear();
  UnwatchAll(seat);
}

void Connections::UnwatchAll(Seat seat) {
  for (const EntityId id : states_[seat].watched) watching_.Set(id, seat, false);
  states_[seat].watched.clear();
  off_layer_.erase(seat);
}

void Connections::Watch(Seat seat, EntityId id) {
  if (id == 0) return;
  states_[seat].watched.push_back(id);
  watching_.Set(id, seat, true);
  MarkNamed(seat, id);
}

void Connections::MarkNamed(Seat seat, EntityId id) {
  states_[seat].names |= ConnectionState::NameBit(id);
  if (const Slot slot = entities_.Find(id); slot != kNoSlot) entities_[slot].named = true;
}

}  // namespace ambit::relevancy
