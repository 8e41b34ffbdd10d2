#include "relevancy/world.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "proto/validate.h"
#include "relevancy/admission.h"
#include "relevancy/engine.h"
#include "relevancy/explain.h"
#include "spatial/region.h"

namespace ambit::relevancy {
namespace {

absl::Status NotFound(const char* what, std::uint64_t id) {
  return absl::NotFoundError(absl::StrCat(what, " ", id, " is not in the world"));
}

}  // namespace

absl::StatusOr<std::unique_ptr<World>> World::Create(const WorldConfig& config,
                                                     const WorldOptions& options) {
  if (absl::Status status = Validate(config); !status.ok()) return status;
  return std::unique_ptr<World>(new World(std::make_unique<Engine>(WithDefaults(config), options)));
}

World::World(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
World::~World() = default;

absl::Status World::Tick(const Changes& changes) { return engine_->Tick(changes); }
bool World::lost() const { return engine_->lost(); }
const TickResult& World::result() const { return engine_->result(); }
const WorldConfig& World::config() const { return engine_->state().config; }
std::uint64_t World::tick() const { return engine_->tick(); }
double World::time() const { return engine_->state().now; }

WorldCounts World::counts() const {
  const State& state = engine_->state();
  return {state.entities.size(), state.connections.size(), engine_->pairs()};
}

absl::StatusOr<std::vector<EntityId>> World::RelevantSet(ConnectionId connection) const {
  const State& state = engine_->state();
  const Seat seat = state.connections.Find(connection);
  if (seat == kNoSeat) return NotFound("connection", connection);
  spatial::PoolVector<std::uint32_t> members;
  state.connections[seat].pairs.List(kMember, members);
  std::vector<EntityId> ids;
  ids.reserve(members.size());
  for (const std::uint32_t slot : members) ids.push_back(state.entities[Slot{slot}].id);
  std::ranges::sort(ids);
  return ids;
}

absl::StatusOr<Explanation> World::Explain(ConnectionId connection, EntityId entity) const {
  const State& state = engine_->state();
  const Seat seat = state.connections.Find(connection);
  if (seat == kNoSeat) return NotFound("connection", connection);
  const Slot slot = state.entities.Find(entity);
  if (slot == kNoSlot) return NotFound("entity", entity);
  return relevancy::Explain(state, state.connections[seat], slot);
}

absl::StatusOr<std::vector<EntityId>> World::QueryRegion(const Region& region) const {
  if (absl::Status status = Admit(region, engine_->limits()); !status.ok()) return status;
  if (absl::Status status = Validate(region); !status.ok()) return status;
  const State& state = engine_->state();
  const absl::StatusOr<std::vector<Slot>> slots = spatial::FindInRegion(state.tracker, region);
  if (!slots.ok()) return slots.status();
  std::vector<EntityId> ids;
  for (const Slot slot : *slots) {
    if (state.entities.placed(slot)) ids.push_back(state.entities[slot].id);
  }
  std::ranges::sort(ids);
  return ids;
}

}  // namespace ambit::relevancy
