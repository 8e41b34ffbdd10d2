#include "relevancy/inspect.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "relevancy/engine.h"
#include "relevancy/rules.h"

namespace ambit::relevancy {
namespace {

const State& StateOf(const World& world) { return world.engine().state(); }

spatial::Rect RectOf(const Area& area) { return {area.min.x, area.min.y, area.max.x, area.max.y}; }

Place Ground(const State& state, const Vector3& position) {
  const Vector3 upright = state.tracker.metric().Upright(position);
  return {upright.x, upright.y};
}

std::optional<Place> PlaceOf(const State& state, Slot slot) {
  if (slot == kNoSlot || !state.entities.placed(slot)) return std::nullopt;
  return Ground(state, state.tracker.position(slot));
}

Dot DotOf(const State& state, Slot slot) {
  constexpr double kNowhere = std::numeric_limits<double>::quiet_NaN();
  const Node& node = state.entities[slot];
  return {node.id, PlaceOf(state, slot).value_or(Place{kNowhere, kNowhere}), node.flags.pawn};
}

Reason FirstReason(const State& state, const ConnectionState& connection, Slot slot) {
  const Reason last = Verdict(state, connection, slot);
  if (state.entities[slot].leader == kNoSlot) return last;
  std::vector<ExplainStep> steps;
  Verdict(state, connection, slot, &steps);
  return steps.front().reason;
}

ConnectionView ViewOf(const State& state, const ConnectionState& connection) {
  ConnectionView result{connection.record.id, connection.set_size, connection.record.budget_bytes};
  for (size_t i = 0; i < connection.views.size(); ++i) {
    const Viewer& viewer = connection.record.viewers[i];
    const View& view = connection.views[i];
    std::optional<Place> place;
    if (view.eye != kNone<spatial::EyeId>) place = Ground(state, state.tracker.position(view.eye));
    result.viewers.push_back({viewer.real_viewer, viewer.view_target, place, view.range_scale});
  }
  return result;
}

}  // namespace

size_t AppendEntities(const World& world, const Area& area, size_t limit, std::vector<Dot>& dots) {
  const State& state = StateOf(world);
  if (state.entities.size() <= limit) {
    for (std::uint32_t raw = 0; raw < state.entities.slot_count(); ++raw) {
      if (state.entities.placed(Slot{raw})) dots.push_back(DotOf(state, Slot{raw}));
    }
    return 1;
  }
  // Thinning by slot reads nothing of those left out. With a power of two, zooming in only adds.
  const std::vector<spatial::Key> keys = state.tracker.FindPointsAround(RectOf(area));
  const size_t one_in = std::bit_ceil((keys.size() + limit - 1) / limit);
  const size_t full = dots.size() + limit;
  for (const spatial::Key key : keys) {
    if ((ChecksumTerm(key) & (one_in - 1)) != 0) continue;
    const Dot dot = DotOf(state, Slot{key});
    const auto [x, y] = dot.place;
    if (x >= area.min.x && x <= area.max.x && y >= area.min.y && y <= area.max.y) {
      dots.push_back(dot);
    }
    if (dots.size() == full) break;
  }
  return one_in;
}

void AppendSet(const World& world, ConnectionId id, size_t limit, std::vector<Dot>& dots) {
  const absl::StatusOr<std::vector<EntityId>> set = world.RelevantSet(id);
  if (!set.ok()) return;
  const State& state = StateOf(world);
  const ConnectionState& connection = state.connections[state.connections.Find(id)];
  for (const EntityId entity : std::span(*set).first(std::min(set->size(), limit))) {
    const Slot slot = state.entities.Find(entity);
    dots.emplace_back(DotOf(state, slot)).reason = FirstReason(state, connection, slot);
  }
}

std::vector<Area> IndexCells(const World& world, const Area& area, size_t limit) {
  std::vector<Area> cells;
  for (const spatial::Rect& cell : StateOf(world).tracker.Outline(RectOf(area))) {
    if (cells.size() == limit) break;
    cells.push_back({{cell.min_x, cell.min_y}, {cell.max_x, cell.max_y}});
  }
  return cells;
}

Reason FirstReason(const World& world, ConnectionId id, EntityId entity) {
  const State& state = StateOf(world);
  return FirstReason(state, state.connections[state.connections.Find(id)],
                     state.entities.Find(entity));
}

std::optional<EntityView> ViewEntity(const World& world, EntityId entity) {
  const State& state = StateOf(world);
  const Slot slot = state.entities.Find(entity);
  if (slot == kNoSlot) return std::nullopt;
  const Flags flags = state.entities[slot].flags;
  const Links& links = state.entities.links(slot);
  EntityView view{.place = PlaceOf(state, slot),
                  .cull_distance = std::sqrt(state.tracker.radius_squared(slot)),
                  .culled_by_distance = state.tracker.is_anchor(slot),
                  .layer = links.layer,
                  .private_to = links.private_to,
                  .groups = links.groups};
  if (flags.pawn) view.kind = EntityKind::kPawn;
  if (flags.player_controller) view.kind = EntityKind::kPlayerController;
  if (view.place) view.position = state.tracker.position(slot);

  const auto flag = [&](const char* name, bool set) {
    if (set) view.flags.push_back(name);
  };
  flag("always_relevant", flags.always_relevant);
  flag("only_relevant_to_owner", flags.only_relevant_to_owner);
  flag("use_owner_relevancy", flags.use_owner_relevancy);
  flag("hidden", flags.hidden);
  flag("collision_enabled", flags.collision_enabled);
  flag("no_movement_component", flags.no_movement_component);
  flag("ignore_height", state.tracker.flat(slot));

  const auto link = [&](const char* field, EntityId id) {
    if (id == 0) return;
    const Slot other = state.entities.Find(id);
    view.links.push_back({field, id, other != kNoSlot, PlaceOf(state, other)});
  };
  link("owner", links.owner);
  link("attach_parent", links.attach_parent.entity);
  link("movement_base", links.movement_base.entity);
  link("instigator", links.instigator);
  link("controller", links.controller);
  return view;
}

std::optional<ConnectionView> ViewConnection(const World& world, ConnectionId id) {
  const State& state = StateOf(world);
  const Seat seat = state.connections.Find(id);
  if (seat == kNoSeat) return std::nullopt;
  return ViewOf(state, state.connections[seat]);
}

std::vector<ConnectionView> ViewConnections(const World& world, size_t limit) {
  const State& state = StateOf(world);
  std::vector<ConnectionView> views;
  for (const Seat seat : state.connections.all()) {
    if (views.size() == limit) break;
    views.push_back(ViewOf(state, state.connections[seat]));
  }
  return views;
}

std::uint32_t UpdateBytes(const World& world, EntityId entity) {
  return world.engine().schedule()->update_bytes(StateOf(world).entities.Find(entity));
}

std::vector<Wait> LongestWaits(const World& world, size_t limit) {
  if (!world.engine().schedule()) return {};
  const State& state = StateOf(world);
  const Ledger& ledger = world.engine().schedule()->ledger();
  const auto seconds = [&](AccountId id) {
    const Account& account = ledger[id];
    return std::max(0.0, state.now - account.listed_at - (account.ever_listed ? 0 : 1));
  };
  std::vector<Wait> waits;
  for (const Seat seat : ledger.creditors().members()) {
    const std::span<const AccountId> owed = ledger.owed(seat);
    if (owed.empty()) continue;
    const AccountId longest = *std::ranges::max_element(owed, {}, seconds);
    waits.push_back({state.connections[seat].record.id, state.entities[ledger[longest].slot].id,
                     seconds(longest), owed.size()});
  }
  std::ranges::sort(waits, {},
                    [](const Wait& wait) { return std::pair(-wait.seconds, wait.connection); });
  waits.resize(std::min(waits.size(), limit));
  return waits;
}

}  // namespace ambit::relevancy
