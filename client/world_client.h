#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "client/backend.h"
#include "model/validate.h"

namespace ambit::client {

// What the C interface calls. It checks each call, gathers them into a tick, and gives that to a
// Backend. ambit/client.h has the contract of each function.
class WorldClient {
 public:
  WorldClient(const WorldConfig& config, std::unique_ptr<Backend> backend)
      : tick_rate_(WithDefaults(config).tick_rate),
        reports_occluded_(config.line_of_sight && config.line_of_sight->report_occluded),
        backend_(std::move(backend)) {}

  absl::Status Put(Entity entity);
  absl::Status Put(Connection connection);
  absl::Status Take(Connection connection, std::span<const EntityId> held,
                    std::span<const EntityId> unsent);
  absl::Status MoveEntity(EntityId id, const Vector3& to) {
    if (id == 0 || !IsValidPosition(to)) [[unlikely]] {
      return ValidateMove(id, to);
    }
    calls_.Move(id, to);
    return absl::OkStatus();
  }
  absl::Status MoveEntities(std::span<const EntityId> ids, std::span<const double> xyz);
  absl::Status MoveViewer(const ViewerMove& move);
  absl::Status RemoveEntity(EntityId id);
  absl::Status RemoveConnection(ConnectionId id);
  absl::Status MarkChanged(EntityId id);
  absl::Status ForceUpdate(EntityId id);
  void ReportLoss(ConnectionId connection, std::span<const EntityId> entities) {
    calls_.ReportLoss(connection, entities);
  }
  absl::Status SendSignal(const Signal& signal);
  absl::Status SetDoor(std::uint64_t id, bool open);

  absl::Status Commit(std::optional<double> time);
  const Answer* Wait(Clock::time_point deadline);
  void AwaitAnswer(Clock::time_point deadline) { backend_->AwaitAnswer(deadline); }
  void SetWaker(Waker waker) { backend_->SetWaker(waker); }

  bool IsRelevant(ConnectionId connection, EntityId entity) {
    return backend_->IsRelevant(connection, entity);
  }
  std::vector<EntityId> RelevantSet(ConnectionId id) { return backend_->RelevantSet(id); }
  std::vector<ConnectionId> Observers(EntityId id) { return backend_->Observers(id); }
  std::span<const EntityId> Occluded(ConnectionId id) const;
  Progress progress() const;
  absl::Status status() const { return backend_->status(); }

  absl::Status Get(EntityId id, Entity& entity);
  absl::Status Get(ConnectionId id, Connection& connection);
  OpenQuestion Explain(ConnectionId connection, EntityId entity, Clock::time_point deadline) {
    return backend_->Explain(connection, entity, deadline);
  }
  OpenQuestion QueryRegion(const Region& valid, Clock::time_point deadline) {
    return backend_->QueryRegion(valid, deadline);
  }

 private:
  absl::Status CallWithId(void (TickBuilder::*call)(std::uint64_t), const char* field,
                          std::uint64_t id);
  void KeepOccluded(const Answer& answer);
  template <typename Record>
  absl::Status ApplyCalls(const char* kind, std::uint64_t id, std::optional<Record> committed,
                          Record& record);

  const double tick_rate_;
  const bool reports_occluded_;
  const std::unique_ptr<Backend> backend_;
  TickBuilder calls_;  // Since the last commit.
  double clock_ = 0;
  std::uint64_t committed_ = 0;
  CommitStamp answered_{0, Clock::now()};
  std::uint64_t rebuilds_ = 0;
  std::vector<WriterStatus> writers_;                       // Of the last answer taken.
  std::map<ConnectionId, std::vector<EntityId>> occluded_;  // As of the last answer taken.
};

}  // namespace ambit::client
