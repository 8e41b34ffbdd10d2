#include "relevancy/engine.h"

#include <algorithm>
#include <atomic>

#include "proto/validate.h"
#include "relevancy/admission.h"

namespace ambit::relevancy {
namespace {

// Enough for a judge's prefetches to land before it needs them, and few enough to stay in cache.
constexpr size_t kSeatsPerChunk = 16;
// A smaller world stays on the caller's thread.
constexpr size_t kSeatsWorthThreads = 512;

}  // namespace

Engine::Engine(const WorldConfig& config, const WorldOptions& options)
    : options_(options),
      state_(config, options.threads),
      editor_(state_, warnings_, SuspectBudget(options.limits)) {
  judges_.reserve(state_.workers.threads());
  for (int thread = 0; thread < state_.workers.threads(); ++thread) {
    judges_.emplace_back(state_, thread);
  }
  if (config.schedule) schedule_.emplace(state_);
}

absl::Status Engine::Tick(const Changes& changes) {
  if (lost()) return loss_;
  Lap();
  if (absl::Status status = Validate(changes, state_.now); !status.ok()) return status;
  if (absl::Status status = Admit(changes, state_, limits()); !status.ok()) return status;
  result_.phase_seconds = {.validate = Lap()};

  state_.pool.set_budget(MemoryBudget(changes, state_, limits()));
  try {
    Run(changes);
  } catch (const spatial::OverBudget&) {
    loss_ = TooManyPairs(limits());
  } catch (const std::bad_alloc&) {
    loss_ = absl::ResourceExhaustedError("the system ran out of memory part-way through the tick");
  }
  if (lost()) {
    result_ = {};
    return loss_;
  }
  ++tick_;
  return absl::OkStatus();
}

void Engine::Run(const Changes& changes) {
  PhaseSeconds& seconds = result_.phase_seconds;
  state_.last_tick_time = state_.now;
  state_.now = changes.time.value_or(state_.now + 1 / state_.config.tick_rate);

  // The outcome is that of field order, since ids are looked up only in Settle. Connections go
  // first so that nothing is suspected for one that will be worked out whole.
  ApplyConnections(changes);
  editor_.Apply(changes);
  state_.connections.Settle();
  WarnOfUnknownEntities(changes);
  seconds.apply = Lap();

  FindSuspects();
  seconds.distance = Lap();

  JudgeAll();
  CollectDeltas();
  seconds.deltas += Lap();

  if (schedule_) {
    schedule_->Run(changes, editor_, judges_, rulings_, result_.deltas);
    seconds.schedule = Lap();
  }
  state_.tracker.EndStep();
  editor_.EndTick();
  warnings_.Report(result_.warnings);
}

void Engine::ApplyConnections(const Changes& changes) {
  Connections& connections = state_.connections;
  for (const ConnectionId id : changes.remove_connections) {
    const Seat seat = connections.Find(id);
    if (seat == kNoSeat) continue;
    pairs_ -= connections[seat].set_size;
    if (schedule_) schedule_->RemoveConnection(seat);
    connections.Remove(seat);
  }
  for (const Connection& connection : changes.put_connections) connections.Put(connection);
  for (const ViewerMove& move : changes.viewer_moves) {
    if (!connections.Move(move)) {
      warnings_.Add(WarningKind::kUnknownViewer, move.connection, "viewer_moves");
    }
  }
}

void Engine::WarnOfUnknownEntities(const Changes& changes) {
  const auto check = [&](EntityId id, const char* field) {
    if (id != 0 && state_.entities.Find(id) == kNoSlot) {
      warnings_.Add(WarningKind::kUnknownEntity, id, field);
    }
  };
  for (const Connection& connection : changes.put_connections) {
    for (const Viewer& viewer : connection.viewers) {
      check(viewer.real_viewer, "real_viewer");
      check(viewer.view_target, "view_target");
    }
  }
  for (const EntityId id : changes.changed) check(id, "changed");
  for (const EntityId id : changes.forced) check(id, "forced");
}

// All but those that each judge finds by scanning its connections' eyes.
void Engine::FindSuspects() {
  Connections& connections = state_.connections;
  state_.tracker.SetPairCount(pairs_);
  state_.tracker.BeginStep();
  editor_.SuspectNewAudiences();
  for (const auto [eye, slot] : state_.tracker.far_pairs()) {
    connections.Suspect(connections.seat_of(eye), slot);
  }
  state_.lingering.Expire(state_.now, [&](Seat seat) { connections.disturbed().Insert(seat); });
  if (state_.config.leave_margin == 0 && state_.config.linger_seconds == 0) return;
  for (const Seat seat : connections.off_layer()) {
    for (const View& view : connections[seat].views) {
      for (const Slot own : {view.real_viewer, view.view_target}) {
        if (own != kNoSlot) connections.Suspect(seat, own);
      }
    }
  }
}

// By ascending id.
std::span<const Seat> Engine::SeatsToJudge() {
  Connections& connections = state_.connections;
  if (state_.tracker.all_awake()) return connections.all();
  for (const spatial::EyeId eye : state_.tracker.awake()) {
    connections.disturbed().Insert(connections.seat_of(eye));
  }
  seats_ = connections.disturbed().members();
  std::ranges::sort(seats_, {}, [&](Seat seat) { return connections[seat].record.id; });
  return seats_;
}

void Engine::JudgeAll() {
  const std::span<const Seat> seats = SeatsToJudge();
  rulings_.resize(seats.size());
  for (Judge& judge : judges_) judge.BeginTick();

  std::atomic<size_t> entered = 0;
  std::atomic<size_t> left = 0;
  double gathering = 0;
  const auto judge_chunk = [&](size_t begin, size_t end, int thread) {
    const auto chunk = seats.subspan(begin, end - begin);
    const double start = thread == 0 ? Now() : 0;
    judges_[thread].Gather(chunk);
    if (thread == 0) gathering += Now() - start;
    const Judge::Totals totals = judges_[thread].Rule(chunk, std::span(rulings_).subspan(begin));
    left.fetch_add(totals.left, std::memory_order_relaxed);
    // Other sets may yet shrink, but what has entered stays.
    if (entered.fetch_add(totals.entered, std::memory_order_relaxed) > limits().max_pairs) {
      throw spatial::OverBudget();
    }
  };
  state_.workers.ForEach(seats.size(), kSeatsPerChunk, seats.size() >= kSeatsWorthThreads,
                         judge_chunk);
  result_.phase_seconds.distance += gathering;
  result_.phase_seconds.deltas = -gathering;
  pairs_ += entered - left;
  if (pairs_ > limits().max_pairs) throw spatial::OverBudget();

  state_.connections.EndTick();
  for (const Judge& judge : judges_) {
    for (const auto& [seat, slot] : judge.lingerers()) {
      state_.lingering.Push(seat, slot, state_.last_tick_time);
    }
  }
}

void Engine::CollectDeltas() {
  std::erase_if(rulings_, [](const Ruling& ruling) { return ruling.left + ruling.entered == 0; });
  result_.deltas.clear();
  for (const Ruling& ruling : rulings_) {
    const Judge& judge = judges_[ruling.judge];
    const ConnectionState& connection = state_.connections[ruling.seat];
    result_.deltas.push_back(
        {.connection = connection.record.id,
         .left = judge.ids().subspan(ruling.first, ruling.left),
         .left_reasons = judge.reasons().subspan(ruling.first, ruling.left),
         .entered = judge.ids().subspan(ruling.first + ruling.left, ruling.entered),
         .set_size = connection.set_size,
         .set_checksum = connection.set_checksum});
  }
}

double Engine::Lap() {
  const double start = std::exchange(lap_start_, Now());
  return lap_start_ - start;
}

}  // namespace ambit::relevancy
