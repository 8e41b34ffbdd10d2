#include "client/threaded_client.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "proto/validate.h"

namespace ambit::client {
namespace {

// The game thread's side: checks calls, logs them, and holds the sets of the last answer taken.
class ThreadedClient final : public Client {
 public:
  ThreadedClient(const WorldConfig& config, absl::StatusOr<std::unique_ptr<Transport>> transport,
                 const SessionOptions& options)
      : tick_rate_(WithDefaults(config).tick_rate) {
    absl::Status status = Validate(config);
    status.Update(transport.status());
    if (!status.ok()) {
      mailbox_.Fail(status);
      return;
    }
    thread_ = std::thread(
        &Session::Run, std::make_unique<Session>(*std::move(transport), config.schedule.has_value(),
                                                 options, mailbox_));
  }

  ~ThreadedClient() override {
    mailbox_.Close();
    if (thread_.joinable()) thread_.join();
  }

  Status PutEntity(const Entity& entity) override {
    return Log(Call::kPutEntity, entity, log_.arguments.put_entities);
  }

  Status MoveEntity(EntityId id, const Vector3& to) override {
    if (id == 0 || !IsValidPosition(to)) return ToPublic(ValidateMove(id, to));
    log_.moves.push_back({id, to});
    return {};
  }

  Status RemoveEntity(EntityId id) override {
    return LogId(Call::kRemoveEntity, "remove_entities", id, log_.arguments.remove_entities);
  }

  Status PutConnection(const Connection& connection) override {
    return Log(Call::kPutConnection, connection, log_.arguments.put_connections);
  }

  Status MoveViewer(const ViewerMove& move) override {
    return Log(Call::kMoveViewer, move, log_.arguments.viewer_moves);
  }

  Status RemoveConnection(ConnectionId id) override {
    return LogId(Call::kRemoveConnection, "remove_connections", id,
                 log_.arguments.remove_connections);
  }

  Status MarkChanged(EntityId id) override {
    return LogId(Call::kMarkChanged, "changed", id, log_.arguments.changed);
  }

  Status ForceUpdate(EntityId id) override {
    return LogId(Call::kForceUpdate, "forced", id, log_.arguments.forced);
  }

  Status Commit(std::optional<double> time) override {
    if (Status failure = status(); !failure.ok()) {
      log_ = {};
      return failure;
    }
    // Every tick states its time, because merged and rebuilt ticks cannot be counted.
    const double now = time.value_or(clock_ + 1 / tick_rate_);
    if (const absl::Status valid = ValidateTime(now, clock_); !valid.ok()) return ToPublic(valid);
    log_.arguments.time = clock_ = now;
    log_.stamp = {++committed_, Clock::now()};
    mailbox_.Post(log_);
    return {};
  }

  const Answer* Poll() override { return Wait(Clock::time_point::min()); }

  const Answer* Wait(Clock::time_point deadline) override {
    if (answered_.number == committed_) return nullptr;
    mailbox_.Take(parcel_, deadline);
    if (!parcel_) return nullptr;
    answered_ = parcel_->stamp;
    if (parcel_->answer.rebuilt) ++rebuilds_;
    Hold(parcel_->answer);
    return &parcel_->answer;
  }

  bool IsRelevant(ConnectionId connection, EntityId entity) const override {
    const auto set = sets_.find(connection);
    return set != sets_.end() && set->second.contains(entity);
  }

  std::vector<EntityId> RelevantSet(ConnectionId connection) const override {
    const auto set = sets_.find(connection);
    if (set == sets_.end()) return {};
    std::vector<EntityId> ids(set->second.begin(), set->second.end());
    std::ranges::sort(ids);
    return ids;
  }

  Progress progress() const override {
    return {committed_, answered_.number, Clock::now() - answered_.made, rebuilds_,
            mailbox_.retrying()};
  }

  Status status() const override { return mailbox_.failure(); }

 private:
  using Call = CommitLog::Call;

  template <typename Record>
  Status Log(Call call, const Record& record, std::vector<Record>& list) {
    if (const absl::Status valid = Validate(record); !valid.ok()) return ToPublic(valid);
    list.push_back(record);
    log_.Add(call);
    return {};
  }

  Status LogId(Call call, const char* field, std::uint64_t id, std::vector<std::uint64_t>& list) {
    if (id == 0) return {StatusCode::kInvalidArgument, absl::StrCat(field, ": id is 0")};
    list.push_back(id);
    log_.Add(call);
    return {};
  }

  void Hold(const Answer& answer) {
    for (const ConnectionId id : answer.removed_connections) sets_.erase(id);
    // A frame's work has pushed the sets out of the cache, so all of them are asked for first.
    for (const ConnectionDelta& delta : answer.deltas) {
      const auto set = sets_.find(delta.connection);
      if (set == sets_.end()) continue;
      for (const EntityId id : delta.left) set->second.prefetch(id);
      for (const EntityId id : delta.entered) set->second.prefetch(id);
    }
    for (const ConnectionDelta& delta : answer.deltas) {
      if (delta.left.empty() && delta.entered.empty()) continue;
      absl::flat_hash_set<EntityId>& set = sets_[delta.connection];
      if (set.empty()) set.reserve(delta.entered.size());
      for (const EntityId id : delta.left) set.erase(id);
      set.insert(delta.entered.begin(), delta.entered.end());
    }
  }

  const double tick_rate_;
  double clock_ = 0;
  CommitLog log_;
  std::uint64_t committed_ = 0;

  std::unique_ptr<Parcel> parcel_;
  CommitStamp answered_{0, Clock::now()};
  std::uint64_t rebuilds_ = 0;
  absl::flat_hash_map<ConnectionId, absl::flat_hash_set<EntityId>> sets_;

  Mailbox mailbox_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Client> OpenThreaded(const WorldConfig& config,
                                     absl::StatusOr<std::unique_ptr<Transport>> transport,
                                     const SessionOptions& options) {
  return std::make_unique<ThreadedClient>(config, std::move(transport), options);
}

}  // namespace ambit::client
