#include "client/thread/threaded_backend.h"

#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/system.h"
#include "model/validate.h"

namespace ambit::client {
namespace {

class ThreadedBackend final : public Backend {
 public:
  ThreadedBackend(const WorldConfig& config, absl::StatusOr<std::unique_ptr<Transport>> transport,
                  const SessionOptions& options) {
    absl::Status status = Validate(config);
    status.Update(transport.status());
    if (!status.ok()) {
      mailbox_.Fail(status);
      return;
    }
    is_writer_ = (*transport)->terms().writer != 0;
    shared_->thread = std::thread(
        &Session::Run, std::make_unique<Session>(*std::move(transport), config.schedule.has_value(),
                                                 options, backlog_, mailbox_));
  }

  ~ThreadedBackend() override {
    if (forked()) {
      // The thread is not here to be joined, and may have been part-way through changing all this.
      [[maybe_unused]] const Shared* const abandoned = shared_.release();
      return;
    }
    mailbox_.Close();
    if (shared_->thread.joinable()) shared_->thread.join();
  }

  absl::Status status() const override {
    if (!forked()) return mailbox_.failure();
    return absl::FailedPreconditionError(
        absl::StrCat("this process is a fork of process ", process_,
                     ", which opened the world and has its thread; open worlds after forking"));
  }
  absl::Status retrying() const override {
    return forked() ? absl::OkStatus() : mailbox_.retrying();
  }
  bool is_writer() const override { return is_writer_; }
  Limits limits() const override { return forked() ? kAnyLists : mailbox_.limits(); }

  absl::Status Commit(TickBuilder& tick) override {
    backlog_.Post(tick);
    mailbox_.NoteCommit();
    return absl::OkStatus();
  }
  const StampedAnswer* Take(Clock::time_point deadline) override {
    return forked() ? nullptr : mailbox_.Take(deadline);
  }
  void AwaitAnswer(Clock::time_point deadline) override {
    if (!forked()) mailbox_.AwaitAnswer(deadline);
  }
  void SetWaker(Waker waker) override {
    if (!forked()) mailbox_.SetWaker(waker);
  }

  bool IsRelevant(ConnectionId connection, EntityId entity) override {
    return UpdateSets() && mailbox_.held_sets().Contains(connection, entity);
  }
  std::vector<EntityId> RelevantSet(ConnectionId connection) override {
    return UpdateSets() ? mailbox_.held_sets().List(connection) : std::vector<EntityId>{};
  }
  std::vector<ConnectionId> Observers(EntityId entity) override {
    if (!UpdateSets()) return {};
    if (!mailbox_.held_sets().indexed_by_entity()) {
      if (forked()) return {};
      mailbox_.IndexSetsByEntity();
    }
    return mailbox_.held_sets().Observers(entity);
  }

  std::optional<Entity> FindEntity(EntityId id) override {
    return forked() ? std::nullopt : backlog_.FindEntity(id);
  }
  std::optional<Connection> FindConnection(ConnectionId id) override {
    return forked() ? std::nullopt : backlog_.FindConnection(id);
  }

  OpenQuestion Explain(ConnectionId connection, EntityId entity,
                       Clock::time_point deadline) override {
    return Ask(
        {.connections = {connection}, .entities = {entity}}, deadline,
        [=](Transport& transport) { return transport.Explain(connection, entity, deadline); });
  }
  OpenQuestion QueryRegion(const Region& region, Clock::time_point deadline) override {
    return Ask({}, deadline,
               [=](Transport& transport) { return transport.QueryRegion(region, deadline); });
  }

 private:
  struct Shared {
    Backlog backlog;
    Mailbox mailbox;
    std::thread thread;
  };

  // A fork has no client's thread, and a lock that it held stays held.
  bool forked() const { return ProcessId() != process_; }

  // Returns whether they can be read.
  bool UpdateSets() {
    if (!mailbox_.SetsAreBehind()) return true;
    if (forked()) return false;
    mailbox_.UpdateSets();
    return true;
  }

  // Has the client's thread run `call`.
  template <typename Call>
  OpenQuestion Ask(Question about, Clock::time_point deadline, const Call& call) {
    const auto result = std::make_shared<absl::StatusOr<Findings>>();
    const auto question = std::make_shared<Question>(std::move(about));
    question->ask = [result, call](Transport& transport) {
      return (*result = absl::StatusOr<Findings>(call(transport))).status();
    };
    if (!forked()) mailbox_.Ask(question);
    return [=, this](bool wait) -> std::optional<absl::StatusOr<Findings>> {
      if (forked()) return status();
      const std::optional<absl::Status> outcome = mailbox_.Outcome(*question, deadline, wait);
      if (!outcome) return std::nullopt;
      return outcome->ok() ? std::move(*result) : *outcome;
    };
  }

  const int process_ = ProcessId();
  bool is_writer_ = false;
  std::unique_ptr<Shared> shared_ = std::make_unique<Shared>();
  Backlog& backlog_ = shared_->backlog;
  Mailbox& mailbox_ = shared_->mailbox;
};

}  // namespace

std::unique_ptr<Backend> MakeThreadedBackend(const WorldConfig& config,
                                             absl::StatusOr<std::unique_ptr<Transport>> transport,
                                             const SessionOptions& options) {
  return std::make_unique<ThreadedBackend>(config, std::move(transport), options);
}

}  // namespace ambit::client
