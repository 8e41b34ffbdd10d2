#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "relevancy/editor.h"
#include "relevancy/judge.h"
#include "relevancy/schedule.h"
#include "relevancy/state.h"
#include "relevancy/world.h"

namespace ambit::relevancy {

// Runs the stages of a tick in order: validate, apply, distance, deltas, schedule.
class Engine {
 public:
  // `config` has its defaults filled in.
  Engine(const WorldConfig& config, const WorldOptions& options);

  // As World::Tick.
  absl::Status Tick(const Changes& changes);

  const State& state() const { return state_; }
  const Limits& limits() const { return options_.limits; }
  const TickResult& result() const { return result_; }
  const std::optional<Schedule>& schedule() const { return schedule_; }
  std::uint64_t tick() const { return tick_; }
  size_t pairs() const { return pairs_; }
  bool lost() const { return !loss_.ok(); }

 private:
  void Run(const Changes& changes);
  void ApplyConnections(const Changes& changes);
  void WarnOfUnknownEntities(const Changes& changes);
  void FindSuspects();
  std::span<const Seat> SeatsToJudge();
  void JudgeAll();
  void CollectDeltas();

  double Now() const { return options_.stopwatch != nullptr ? options_.stopwatch() : 0; }
  // The time since the last lap.
  double Lap();

  WorldOptions options_;
  State state_;
  Warnings warnings_;
  Editor editor_;
  std::vector<Judge> judges_;
  std::optional<Schedule> schedule_;

  std::vector<Seat> seats_;
  std::vector<Ruling> rulings_;
  TickResult result_;
  std::uint64_t tick_ = 0;
  size_t pairs_ = 0;
  absl::Status loss_;
  double lap_start_ = 0;
};

}  // namespace ambit::relevancy
