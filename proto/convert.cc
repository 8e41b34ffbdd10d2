#include "proto/convert.h"

#include <algorithm>
#include <span>

#include "ambit/v1/interest.pb.h"

namespace ambit {
namespace {

using google::protobuf::RepeatedField;
using google::protobuf::RepeatedPtrField;

template <typename List, typename Number>
void Pack(const List& from, RepeatedField<Number>& to) {
  to.Clear();
  if (from.empty()) return;
  const int size = static_cast<int>(from.size());
  to.Reserve(size);
  std::ranges::copy(from, to.AddNAlreadyReserved(size));
}

template <typename Number>
void Unpack(const RepeatedField<Number>& from, std::vector<Number>& to) {
  to.assign(from.data(), from.data() + from.size());
}

std::span<const EntityId> View(const RepeatedField<EntityId>& ids) {
  return {ids.data(), static_cast<size_t>(ids.size())};
}

template <typename Value>
std::optional<Value> If(bool present, const Value& value) {
  return present ? std::optional(value) : std::nullopt;
}

Vector3 Read(const v1::Vector3& from) { return {from.x(), from.y(), from.z()}; }
Mount Read(const v1::Mount& from) { return {from.entity(), from.inherit_relevancy()}; }

Replication Read(const v1::Replication& from) {
  return {.update_frequency = from.update_frequency(),
          .min_update_frequency = from.min_update_frequency(),
          .priority = from.priority(),
          .update_bytes = from.update_bytes(),
          .polled = from.polled(),
          .dormant = from.dormant()};
}

void ToProto(const Vector3& from, v1::Vector3& to) {
  to.set_x(from.x);
  to.set_y(from.y);
  to.set_z(from.z);
}

void FromProto(const v1::Vector3& from, Vector3& to) { to = Read(from); }

void ToProto(const Mount& from, v1::Mount& to) {
  to.set_entity(from.entity);
  to.set_inherit_relevancy(from.inherit_relevancy);
}

void ToProto(const Replication& from, v1::Replication& to) {
  to.set_update_frequency(from.update_frequency);
  to.set_min_update_frequency(from.min_update_frequency);
  to.set_priority(from.priority);
  to.set_update_bytes(from.update_bytes);
  to.set_polled(from.polled);
  to.set_dormant(from.dormant);
}

// A Viewer and a ViewerMove both have a location and a direction.
template <typename Record, typename Message>
void CameraToProto(const Record& from, Message& to) {
  from.location ? ToProto(*from.location, *to.mutable_location()) : to.clear_location();
  from.direction ? ToProto(*from.direction, *to.mutable_direction()) : to.clear_direction();
}

template <typename Message, typename Record>
void CameraFromProto(const Message& from, Record& to) {
  to.location = If(from.has_location(), Read(from.location()));
  to.direction = If(from.has_direction(), Read(from.direction()));
}

void ToProto(const Viewer& from, v1::Viewer& to) {
  to.set_real_viewer(from.real_viewer);
  to.set_view_target(from.view_target);
  to.set_range_scale(from.range_scale);
  CameraToProto(from, to);
}

void FromProto(const v1::Viewer& from, Viewer& to) {
  to.real_viewer = from.real_viewer();
  to.view_target = from.view_target();
  to.range_scale = from.range_scale();
  CameraFromProto(from, to);
}

void ToProto(const ViewerMove& from, v1::ViewerMove& to) {
  to.set_connection(from.connection);
  to.set_viewer(from.viewer);
  CameraToProto(from, to);
}

void FromProto(const v1::ViewerMove& from, ViewerMove& to) {
  to.connection = from.connection();
  to.viewer = from.viewer();
  CameraFromProto(from, to);
}

// Overwrites the elements in place, because clearing one frees its sub-messages.
template <typename Record, typename Message>
void EachToProto(const std::vector<Record>& from, RepeatedPtrField<Message>& to) {
  const int size = static_cast<int>(from.size());
  while (to.size() > size) to.RemoveLast();
  to.Reserve(size);
  for (int i = 0; i < size; ++i) ToProto(from[i], i < to.size() ? to[i] : *to.Add());
}

template <typename Message, typename Record>
void EachFromProto(const RepeatedPtrField<Message>& from, std::vector<Record>& to) {
  to.resize(from.size());
  for (int i = 0; i < from.size(); ++i) FromProto(from[i], to[i]);
}

}  // namespace

void ToProto(const WorldConfig& from, v1::WorldConfig& to) {
  to.Clear();
  to.set_index(static_cast<v1::IndexKind>(from.index));
  to.set_up_axis(static_cast<v1::UpAxis>(from.up_axis));
  to.set_units_per_meter(from.units_per_meter);
  to.set_default_cull_distance(from.default_cull_distance);
  to.set_disable_distance_culling(from.disable_distance_culling);
  to.set_tick_rate(from.tick_rate);
  to.set_leave_margin(from.leave_margin);
  to.set_linger_seconds(from.linger_seconds);
  if (from.schedule) to.mutable_schedule()->set_adaptive(from.schedule->adaptive);
}

void FromProto(const v1::WorldConfig& from, WorldConfig& to) {
  to = {.index = static_cast<IndexKind>(from.index()),
        .up_axis = static_cast<UpAxis>(from.up_axis()),
        .units_per_meter = from.units_per_meter(),
        .default_cull_distance = from.default_cull_distance(),
        .disable_distance_culling = from.disable_distance_culling(),
        .tick_rate = from.tick_rate(),
        .leave_margin = from.leave_margin(),
        .linger_seconds = from.linger_seconds(),
        .schedule = If(from.has_schedule(), ScheduleConfig{from.schedule().adaptive()})};
}

void ToProto(const Entity& from, v1::Entity& to) {
  to.set_id(from.id);
  to.set_kind(static_cast<v1::EntityKind>(from.kind));
  from.position ? ToProto(*from.position, *to.mutable_position()) : to.clear_position();
  to.clear_cull();
  if (from.cull_distance) to.set_cull_distance(*from.cull_distance);
  if (from.cull_distance_squared) to.set_cull_distance_squared(*from.cull_distance_squared);
  to.set_ignore_height(from.ignore_height);
  to.set_always_relevant(from.always_relevant);
  to.set_only_relevant_to_owner(from.only_relevant_to_owner);
  to.set_use_owner_relevancy(from.use_owner_relevancy);
  to.set_hidden(from.hidden);
  to.set_collision_enabled(from.collision_enabled);
  to.set_owner(from.owner);
  to.set_instigator(from.instigator);
  from.attach_parent != Mount{} ? ToProto(from.attach_parent, *to.mutable_attach_parent())
                                : to.clear_attach_parent();
  to.set_controller(from.controller);
  from.movement_base != Mount{} ? ToProto(from.movement_base, *to.mutable_movement_base())
                                : to.clear_movement_base();
  to.set_no_movement_component(from.no_movement_component);
  to.set_layer(from.layer);
  Pack(from.groups, *to.mutable_groups());
  to.set_private_to(from.private_to);
  from.replication != Replication{} ? ToProto(from.replication, *to.mutable_replication())
                                    : to.clear_replication();
}

void FromProto(const v1::Entity& from, Entity& to) {
  to.id = from.id();
  to.kind = static_cast<EntityKind>(from.kind());
  to.position = If(from.has_position(), Read(from.position()));
  to.cull_distance = If(from.has_cull_distance(), from.cull_distance());
  to.cull_distance_squared = If(from.has_cull_distance_squared(), from.cull_distance_squared());
  to.ignore_height = from.ignore_height();
  to.always_relevant = from.always_relevant();
  to.only_relevant_to_owner = from.only_relevant_to_owner();
  to.use_owner_relevancy = from.use_owner_relevancy();
  to.hidden = from.hidden();
  to.collision_enabled = from.collision_enabled();
  to.owner = from.owner();
  to.instigator = from.instigator();
  to.attach_parent = Read(from.attach_parent());
  to.controller = from.controller();
  to.movement_base = Read(from.movement_base());
  to.no_movement_component = from.no_movement_component();
  to.layer = from.layer();
  Unpack(from.groups(), to.groups);
  to.private_to = from.private_to();
  to.replication = Read(from.replication());
}

void ToProto(const Connection& from, v1::Connection& to) {
  to.set_id(from.id);
  EachToProto(from.viewers, *to.mutable_viewers());
  Pack(from.layers, *to.mutable_layers());
  Pack(from.groups, *to.mutable_groups());
  Pack(from.shown, *to.mutable_shown());
  Pack(from.blocked, *to.mutable_blocked());
  from.budget_bytes ? to.set_budget_bytes(*from.budget_bytes) : to.clear_budget_bytes();
}

void FromProto(const v1::Connection& from, Connection& to) {
  to.id = from.id();
  EachFromProto(from.viewers(), to.viewers);
  Unpack(from.layers(), to.layers);
  Unpack(from.groups(), to.groups);
  Unpack(from.shown(), to.shown);
  Unpack(from.blocked(), to.blocked);
  to.budget_bytes = If(from.has_budget_bytes(), from.budget_bytes());
}

void ToProto(const Changes& from, v1::TickRequest& to) {
  from.time ? to.set_time(*from.time) : to.clear_time();
  Pack(from.remove_entities, *to.mutable_remove_entities());
  EachToProto(from.put_entities, *to.mutable_put_entities());
  // Present even when empty, so that equal changes give equal bytes whatever `to` held.
  Pack(from.moves.ids, *to.mutable_moves()->mutable_ids());
  Pack(from.moves.xyz, *to.mutable_moves()->mutable_xyz());
  Pack(from.remove_connections, *to.mutable_remove_connections());
  EachToProto(from.put_connections, *to.mutable_put_connections());
  EachToProto(from.viewer_moves, *to.mutable_viewer_moves());
  Pack(from.changed, *to.mutable_changed());
  Pack(from.forced, *to.mutable_forced());
}

void FromProto(const v1::TickRequest& from, Changes& to) {
  to.time = If(from.has_time(), from.time());
  Unpack(from.remove_entities(), to.remove_entities);
  EachFromProto(from.put_entities(), to.put_entities);
  Unpack(from.moves().ids(), to.moves.ids);
  Unpack(from.moves().xyz(), to.moves.xyz);
  Unpack(from.remove_connections(), to.remove_connections);
  EachFromProto(from.put_connections(), to.put_connections);
  EachFromProto(from.viewer_moves(), to.viewer_moves);
  Unpack(from.changed(), to.changed);
  Unpack(from.forced(), to.forced);
}

void ToProto(const Region& from, v1::QueryRegionRequest& to) {
  if (const auto* sphere = std::get_if<Sphere>(&from)) {
    ToProto(sphere->center, *to.mutable_sphere()->mutable_center());
    to.mutable_sphere()->set_radius(sphere->radius);
  } else if (const auto* box = std::get_if<Box>(&from)) {
    ToProto(box->min, *to.mutable_box()->mutable_min());
    ToProto(box->max, *to.mutable_box()->mutable_max());
  } else {
    EachToProto(std::get<Polygon>(from).points, *to.mutable_polygon()->mutable_points());
  }
}

void FromProto(const v1::QueryRegionRequest& from, std::optional<Region>& to) {
  if (from.has_sphere()) {
    to = Sphere{Read(from.sphere().center()), from.sphere().radius()};
  } else if (from.has_box()) {
    to = Box{Read(from.box().min()), Read(from.box().max())};
  } else if (from.has_polygon()) {
    EachFromProto(from.polygon().points(), std::get<Polygon>(to.emplace(Polygon{})).points);
  } else {
    to.reset();
  }
}

void ToProto(const Warning& from, v1::Warning& to) {
  to.set_kind(static_cast<v1::WarningKind>(from.kind));
  to.set_id(from.id);
  to.set_count(from.count);
  to.set_message(from.message);
}

void FromProto(const v1::Warning& from, Warning& to) {
  to.kind = static_cast<WarningKind>(from.kind());
  to.id = from.id();
  to.count = from.count();
  to.message = from.message();
}

void ToProto(const ConnectionDelta& from, v1::ConnectionDelta& to) {
  to.set_connection(from.connection);
  Pack(from.left, *to.mutable_left());
  to.clear_left_reasons();
  for (const Reason reason : from.left_reasons) {
    to.add_left_reasons(static_cast<v1::Reason>(reason));
  }
  Pack(from.entered, *to.mutable_entered());
  to.set_set_size(from.set_size);
  to.set_set_checksum(from.set_checksum);
  Pack(from.updates, *to.mutable_updates());
  Pack(from.first_updates, *to.mutable_first_updates());
  Pack(from.left_unsent, *to.mutable_left_unsent());
}

ConnectionDelta ViewProto(const v1::ConnectionDelta& from, std::vector<Reason>& reasons) {
  reasons.resize(from.left_reasons_size());
  std::ranges::transform(from.left_reasons(), reasons.begin(), ReasonFromProto);
  return {.connection = from.connection(),
          .left = View(from.left()),
          .left_reasons = reasons,
          .entered = View(from.entered()),
          .set_size = from.set_size(),
          .set_checksum = from.set_checksum(),
          .updates = View(from.updates()),
          .first_updates = View(from.first_updates()),
          .left_unsent = View(from.left_unsent())};
}

}  // namespace ambit
