#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ambit/deltas.h"
#include "ambit/records.h"
#include "proto/changes.h"
#include "relevancy/limits.h"

namespace ambit::relevancy {

struct WorldOptions {
  Limits limits;
  // How many threads a large tick may use, the caller's included. Deltas never depend on it.
  int threads = 1;
  // Reads a steady clock in seconds, to fill TickResult::phase_seconds. Null leaves them at 0.
  double (*stopwatch)() = nullptr;
};

// How long each part of a tick took.
struct PhaseSeconds {
  double validate = 0;
  double apply = 0;     // Records, links and moves.
  double distance = 0;  // Finding the pairs that may have crossed a rim.
  double deltas = 0;    // Judging them, and ordering the news.
  double schedule = 0;
};

struct TickResult {
  std::vector<ConnectionDelta> deltas;  // Only connections with news, by ascending id.
  std::vector<Warning> warnings;
  PhaseSeconds phase_seconds;
};

struct ExplainStep {
  EntityId entity = 0;
  Reason reason = Reason::kUnspecified;

  friend bool operator==(const ExplainStep&, const ExplainStep&) = default;
};

struct Explanation {
  std::vector<ExplainStep> steps;  // The entity asked about, then each one that it follows.
  std::string summary;

  Reason reason() const { return steps.back().reason; }
};

struct WorldCounts {
  size_t entities = 0;
  size_t connections = 0;
  size_t pairs = 0;
};

class Engine;

// One match: entities, connections, and each connection's relevant set.
//
// Const methods may run together, but never beside Tick. They read the world as its last tick left
// it, and fail with NOT_FOUND for an unknown id.
class World {
 public:
  static absl::StatusOr<std::unique_ptr<World>> Create(const WorldConfig& config,
                                                       const WorldOptions& options = {});
  ~World();

  // Applies one tick. A refusal changes nothing, result() included, with one exception: max_pairs,
  // or a system out of memory, shows only part-way through. Then the world is lost(), and all that
  // is left is to destroy it.
  absl::Status Tick(const Changes& changes);
  bool lost() const;

  // Of the last tick that was applied. Its lists stay valid until the next one is.
  const TickResult& result() const;

  const WorldConfig& config() const;  // With every default filled in.
  std::uint64_t tick() const;         // How many ticks have been applied.
  double time() const;
  WorldCounts counts() const;

  absl::StatusOr<std::vector<EntityId>> RelevantSet(ConnectionId connection) const;  // Ascending.
  absl::StatusOr<Explanation> Explain(ConnectionId connection, EntityId entity) const;
  absl::StatusOr<std::vector<EntityId>> QueryRegion(const Region& region) const;  // Ascending.

  const Engine& engine() const { return *engine_; }  // For relevancy/inspect.h.

 private:
  explicit World(std::unique_ptr<Engine> engine);

  std::unique_ptr<Engine> engine_;
};

}  // namespace ambit::relevancy
