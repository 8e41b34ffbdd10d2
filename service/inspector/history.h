#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <random>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "relevancy/world.h"

namespace ambit::service {

// What the inspector remembers of one world's ticks. It always keeps their times, which costs next
// to nothing, and the rest only while a page keeps asking. The world's lock guards it.
class History {
 public:
  using Time = std::chrono::steady_clock::time_point;

  struct Tick {
    std::uint64_t number = 0;
    Time start;
    double seconds = 0;
    relevancy::PhaseSeconds phases;
    size_t entered = 0;
    size_t left = 0;
    size_t updates = 0;
  };

  struct Event {
    std::uint64_t tick = 0;
    EntityId entity = 0;
    bool entered = false;
    Reason reason = Reason::kUnspecified;
  };

  // The bytes of updates, summed over a sample of the recent ticks.
  struct Spending {
    size_t ticks = 0;
    absl::flat_hash_map<ConnectionId, std::uint64_t> by_connection;
    absl::flat_hash_map<EntityId, std::uint64_t> by_entity;
  };

  static constexpr size_t kMaxTicks = 16'384;
  static constexpr size_t kMaxEvents = 50;
  static constexpr size_t kMaxWatches = 16;
  // How long a question keeps its answer coming.
  static constexpr std::chrono::seconds kAttention{30};

  // For WorldOptions::stopwatch.
  static double Stopwatch();

  // Notes the tick that `world` has just applied.
  void Add(const relevancy::World& world, Time start, Time end);

  // Those of the minute before the last, oldest first.
  std::vector<Tick> ticks() const { return {ticks_.begin(), ticks_.end()}; }

  // Each of these starts from the last tick when it is first asked.
  std::vector<Event> LatestEvents(const relevancy::World& world, ConnectionId connection, Time now);
  std::vector<Spending> RecentSpending(const relevancy::World& world, Time now);

 private:
  struct Watch {
    Time asked;
    std::deque<Event> events;  // Newest first.
  };

  static void NoteEvents(const relevancy::World& world, ConnectionId connection, Watch& watch);
  void NoteSpending(const relevancy::World& world, Time now);

  std::deque<Tick> ticks_;
  std::map<ConnectionId, Watch> watches_;

  std::vector<Spending> spending_;  // The current period last. Empty while nobody asks.
  Time spending_asked_;
  Time period_start_;
  std::minstd_rand random_;
};

}  // namespace ambit::service
