#include "client/c_handle.h"

#include <algorithm>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

// A client, and what the pointers given to C point at.
struct ambit_client {
  std::unique_ptr<ambit::Client> client;
  ambit::Status last_error;
  ambit::Status broken;  // An exception struck part-way through a call.

  ambit_answer answer{};
  std::vector<ambit_delta> deltas;
  std::vector<ambit_warning> warnings;
  std::vector<ambit::EntityId> set;
};

namespace ambit::client {
namespace {

using Seconds = std::chrono::duration<double>;

// Thrown only while arguments are read, before anything has changed.
class NullArgument : public std::invalid_argument {
 public:
  explicit NullArgument(const std::string& name) : std::invalid_argument(name + " is null") {}
};

template <typename T>
std::span<const T> Items(const char* name, const T* data, size_t size = 1) {
  if (data == nullptr && size != 0) throw NullArgument(name);
  return {data, size};
}

template <typename Call>
ambit_code Guard(ambit_client* handle, const Call& call) noexcept {
  if (handle == nullptr) return AMBIT_INVALID_ARGUMENT;
  try {
    try {
      Status status = handle->broken.ok() ? call(*handle->client) : handle->broken;
      if (status.ok()) return AMBIT_OK;
      handle->last_error = std::move(status);
    } catch (const NullArgument& error) {
      handle->last_error = {StatusCode::kInvalidArgument, error.what()};
    }
    // These messages are short enough to need no allocation.
  } catch (const std::bad_alloc&) {
    handle->last_error = handle->broken = {StatusCode::kResourceExhausted, "out of memory"};
  } catch (...) {
    handle->last_error = handle->broken = {StatusCode::kInternal, "internal error"};
  }
  return static_cast<ambit_code>(handle->last_error.code());
}

template <typename T>
std::optional<T> If(bool present, const T& value) {
  return present ? std::optional(value) : std::nullopt;
}

Vector3 FromC(const ambit_vector3& v) { return {v.x, v.y, v.z}; }
std::optional<Vector3> FromC(const ambit_vector3* v) {
  return v == nullptr ? std::nullopt : std::optional(FromC(*v));
}

std::vector<std::uint64_t> FromC(const char* name, const ambit_ids& ids) {
  const auto items = Items(name, ids.data, ids.size);
  return {items.begin(), items.end()};
}

WorldConfig FromC(const ambit_world_config& c) {
  return {.index = static_cast<IndexKind>(c.index),
          .up_axis = static_cast<UpAxis>(c.up_axis),
          .units_per_meter = c.units_per_meter,
          .default_cull_distance = c.default_cull_distance,
          .disable_distance_culling = c.disable_distance_culling,
          .tick_rate = c.tick_rate,
          .leave_margin = c.leave_margin,
          .linger_seconds = c.linger_seconds,
          .schedule = If(c.schedule, ScheduleConfig{c.adaptive})};
}

Entity FromC(const ambit_entity& e) {
  const ambit_replication& r = e.replication;
  return {.id = e.id,
          .kind = static_cast<EntityKind>(e.kind),
          .position = If(e.has_position, FromC(e.position)),
          .cull_distance = If(e.has_cull_distance, e.cull_distance),
          .cull_distance_squared = If(e.has_cull_distance_squared, e.cull_distance_squared),
          .ignore_height = e.ignore_height,
          .always_relevant = e.always_relevant,
          .only_relevant_to_owner = e.only_relevant_to_owner,
          .use_owner_relevancy = e.use_owner_relevancy,
          .hidden = e.hidden,
          .collision_enabled = e.collision_enabled,
          .owner = e.owner,
          .instigator = e.instigator,
          .attach_parent = {e.attach_parent.entity, e.attach_parent.inherit_relevancy},
          .controller = e.controller,
          .movement_base = {e.movement_base.entity, e.movement_base.inherit_relevancy},
          .no_movement_component = e.no_movement_component,
          .layer = e.layer,
          .groups = FromC("entity.groups", e.groups),
          .private_to = e.private_to,
          .replication = {r.update_frequency, r.min_update_frequency, r.priority, r.update_bytes,
                          r.polled, r.dormant}};
}

Connection FromC(const ambit_connection& c) {
  Connection connection{.id = c.id,
                        .layers = FromC("connection.layers", c.layers),
                        .groups = FromC("connection.groups", c.groups),
                        .shown = FromC("connection.shown", c.shown),
                        .blocked = FromC("connection.blocked", c.blocked),
                        .budget_bytes = If(c.has_budget_bytes, c.budget_bytes)};
  for (const ambit_viewer& v : Items("connection.viewers", c.viewers, c.viewer_count)) {
    connection.viewers.push_back({v.real_viewer, v.view_target,
                                  If(v.has_location, FromC(v.location)),
                                  If(v.has_direction, FromC(v.direction)), v.range_scale});
  }
  return connection;
}

ambit_ids ToC(std::span<const std::uint64_t> ids) { return {ids.data(), ids.size()}; }

const ambit_answer* ToC(const Answer& from, ambit_client& to) {
  to.deltas.clear();
  for (const ConnectionDelta& d : from.deltas) {
    to.deltas.push_back({d.connection, ToC(d.left),
                         reinterpret_cast<const std::uint8_t*>(d.left_reasons.data()),
                         ToC(d.entered), d.set_size, d.set_checksum, ToC(d.updates),
                         ToC(d.first_updates), ToC(d.left_unsent)});
  }
  to.warnings.clear();
  for (const Warning& w : from.warnings) {
    to.warnings.push_back({w.id, w.count, w.message.c_str(), static_cast<std::int32_t>(w.kind)});
  }
  to.answer = {.commit = from.commit,
               .removed_connections = ToC(from.removed_connections),
               .deltas = to.deltas.data(),
               .delta_count = to.deltas.size(),
               .warnings = to.warnings.data(),
               .warning_count = to.warnings.size(),
               .round_trip_seconds = Seconds(from.round_trip).count(),
               .bytes_sent = from.bytes_sent,
               .bytes_received = from.bytes_received,
               .rebuilt = from.rebuilt};
  return &to.answer;
}

}  // namespace

ambit_client* OpenHandle(const ambit_world_config* config,
                         const std::function<std::unique_ptr<Client>(const WorldConfig&)>& open) {
  try {
    return new ambit_client{open(config == nullptr ? WorldConfig{} : FromC(*config))};
  } catch (...) {
    return nullptr;
  }
}

}  // namespace ambit::client

using ambit::Client;
using ambit::Status;
using ambit::client::FromC;
using ambit::client::Guard;
using ambit::client::Items;
using ambit::client::Seconds;
using ambit::client::ToC;

void ambit_close(ambit_client* client) { delete client; }

ambit_code ambit_status(ambit_client* client) {
  return Guard(client, [](Client& c) { return c.status(); });
}

const char* ambit_last_error(const ambit_client* client) {
  return client == nullptr ? "client is null" : client->last_error.message().c_str();
}

ambit_code ambit_put_entity(ambit_client* client, const ambit_entity* entity) {
  return Guard(client, [&](Client& c) { return c.PutEntity(FromC(Items("entity", entity)[0])); });
}

ambit_code ambit_move_entity(ambit_client* client, uint64_t id, double x, double y, double z) {
  return Guard(client, [&](Client& c) { return c.MoveEntity(id, {x, y, z}); });
}

ambit_code ambit_move_entities(ambit_client* client, const uint64_t* ids, const ambit_vector3* to,
                               size_t count) {
  return Guard(client, [&](Client& c) {
    const auto entities = Items("ids", ids, count);
    const auto positions = Items("to", to, count);
    Status first;
    for (size_t i = 0; i < count; ++i) {
      Status status = c.MoveEntity(entities[i], FromC(positions[i]));
      if (!status.ok() && first.ok()) first = std::move(status);
    }
    return first;
  });
}

ambit_code ambit_remove_entity(ambit_client* client, uint64_t id) {
  return Guard(client, [&](Client& c) { return c.RemoveEntity(id); });
}

ambit_code ambit_put_connection(ambit_client* client, const ambit_connection* connection) {
  return Guard(client, [&](Client& c) {
    return c.PutConnection(FromC(Items("connection", connection)[0]));
  });
}

ambit_code ambit_move_viewer(ambit_client* client, uint64_t connection, uint32_t viewer,
                             const ambit_vector3* location, const ambit_vector3* direction) {
  return Guard(client, [&](Client& c) {
    return c.MoveViewer({connection, viewer, FromC(location), FromC(direction)});
  });
}

ambit_code ambit_remove_connection(ambit_client* client, uint64_t id) {
  return Guard(client, [&](Client& c) { return c.RemoveConnection(id); });
}

ambit_code ambit_mark_changed(ambit_client* client, uint64_t id) {
  return Guard(client, [&](Client& c) { return c.MarkChanged(id); });
}

ambit_code ambit_force_update(ambit_client* client, uint64_t id) {
  return Guard(client, [&](Client& c) { return c.ForceUpdate(id); });
}

ambit_code ambit_commit(ambit_client* client) {
  return Guard(client, [](Client& c) { return c.Commit(); });
}

ambit_code ambit_commit_at(ambit_client* client, double time) {
  return Guard(client, [&](Client& c) { return c.Commit(time); });
}

const ambit_answer* ambit_poll(ambit_client* client) { return ambit_wait(client, 0); }

const ambit_answer* ambit_wait(ambit_client* client, double timeout_seconds) {
  constexpr double kForever = 1e9;  // Still fits the clock.
  const Seconds timeout(timeout_seconds > 0 ? std::min(timeout_seconds, kForever) : 0);
  const ambit_answer* result = nullptr;
  Guard(client, [&](Client& c) {
    const ambit::Answer* answer =
        c.Wait(Client::Clock::now() + std::chrono::duration_cast<Client::Clock::duration>(timeout));
    if (answer != nullptr) result = ToC(*answer, *client);
    return Status();
  });
  return result;
}

bool ambit_is_relevant(ambit_client* client, uint64_t connection, uint64_t entity) {
  return client != nullptr && client->client->IsRelevant(connection, entity);
}

ambit_ids ambit_relevant_set(ambit_client* client, uint64_t connection) {
  const ambit_code code = Guard(client, [&](Client& c) {
    client->set = c.RelevantSet(connection);
    return Status();
  });
  return code == AMBIT_OK ? ToC(client->set) : ambit_ids{};
}

ambit_progress ambit_get_progress(ambit_client* client) {
  ambit_progress result{};
  const ambit_code retrying = Guard(client, [&](Client& c) {
    const ambit::Progress now = c.progress();
    result = {now.committed, now.answered, Seconds(now.age).count(), now.rebuilds};
    return now.retrying;
  });
  result.retrying = retrying;
  return result;
}
