#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "client/core/tick_builder.h"
#include "client/core/waker.h"
#include "model/limits.h"

namespace ambit::client {

// What Explain or QueryRegion found. The other member is empty.
struct Findings {
  explicit Findings(Explanation found) : explanation(std::move(found)) {}
  explicit Findings(std::vector<EntityId> found) : entities(std::move(found)) {}

  Explanation explanation;
  std::vector<EntityId> entities;
};

// Gives a question's outcome, once. Unless `wait` is set, it gives nothing while there is none yet.
using OpenQuestion = std::function<std::optional<absl::StatusOr<Findings>>(bool wait)>;

// What has a client's world as committed, and gets each commit its answer: a thread with a
// transport, or an engine on the game's own thread. Only the game's thread calls it.
// ambit/client.h has the contract of each function.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual absl::Status status() const = 0;
  virtual absl::Status retrying() const { return absl::OkStatus(); }

  virtual bool is_writer() const { return false; }
  virtual Limits limits() const = 0;  // As far as they are known.

  // Takes over a committed tick, and leaves an empty one in its place. status() must be OK.
  // Fails if the tick has already ended the client.
  virtual absl::Status Commit(TickBuilder& tick) = 0;
  // Valid until the next call. Some commit must lack its answer.
  virtual const StampedAnswer* Take(Clock::time_point deadline) = 0;
  // Returns once Take would not wait. Any thread may call this one.
  virtual void AwaitAnswer(Clock::time_point /*deadline*/) {}
  virtual void SetWaker(Waker /*waker*/) {}

  virtual bool IsRelevant(ConnectionId connection, EntityId entity) = 0;
  virtual std::vector<EntityId> RelevantSet(ConnectionId connection) = 0;
  virtual std::vector<ConnectionId> Observers(EntityId entity) = 0;

  virtual std::optional<Entity> FindEntity(EntityId id) = 0;
  virtual std::optional<Connection> FindConnection(ConnectionId id) = 0;
  virtual OpenQuestion Explain(ConnectionId connection, EntityId entity,
                               Clock::time_point deadline) = 0;
  virtual OpenQuestion QueryRegion(const Region& region, Clock::time_point deadline) = 0;
};

// Why a question cannot be answered while kMaxWaitingAnswers wait.
inline absl::Status HeldUp() {
  return absl::FailedPreconditionError(
      "the last commit is held up by answers that wait to be taken; poll, and ask again");
}

}  // namespace ambit::client
