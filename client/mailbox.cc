#include "client/mailbox.h"

#include <string>
#include <utility>

namespace ambit::client {

Status ToPublic(const absl::Status& status) {
  if (status.ok()) return {};
  return {static_cast<StatusCode>(status.code()), std::string(status.message())};
}

void Mailbox::Post(CommitLog& log) {
  {
    const std::lock_guard lock(mutex_);
    posted_.push_back(std::exchange(log, {}));
    if (!spare_logs_.empty()) {
      log = std::move(spare_logs_.back());
      spare_logs_.pop_back();
    }
  }
  wake_client_.notify_one();
}

void Mailbox::Take(std::unique_ptr<Parcel>& parcel, TimePoint deadline) {
  std::unique_lock lock(mutex_);
  if (parcel) used_parcels_.push_back(std::move(parcel));
  if (deadline > Client::Clock::now()) {
    wake_game_.wait_until(lock, deadline, [&] { return !parcels_.empty() || !failure_.ok(); });
  }
  if (parcels_.empty()) return;
  if (parcels_.size() == kMaxParcels) wake_client_.notify_one();
  parcel = std::move(parcels_.front());
  parcels_.pop_front();
}

void Mailbox::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  wake_client_.notify_one();
}

Status Mailbox::failure() const {
  const std::lock_guard lock(mutex_);
  return ToPublic(failure_);
}

Status Mailbox::retrying() const {
  const std::lock_guard lock(mutex_);
  return ToPublic(retrying_);
}

bool Mailbox::Collect(std::vector<CommitLog>& logs) {
  std::vector<CommitLog> used = std::exchange(logs, {});  // The rest is freed outside the lock.
  const std::lock_guard lock(mutex_);
  for (CommitLog& log : used) {
    if (spare_logs_.size() < kMaxSpareLogs) spare_logs_.push_back(std::move(log));
  }
  logs.swap(posted_);
  return !closed_;
}

void Mailbox::Await(TimePoint deadline, bool wants_room) {
  std::unique_lock lock(mutex_);
  wake_client_.wait_until(lock, deadline, [&] {
    return closed_ || !posted_.empty() || (wants_room && parcels_.size() < kMaxParcels);
  });
}

bool Mailbox::HasRoom() const {
  const std::lock_guard lock(mutex_);
  return parcels_.size() < kMaxParcels;
}

void Mailbox::Deliver(std::unique_ptr<Parcel> parcel) {
  std::vector<std::unique_ptr<Parcel>> used;
  {
    const std::lock_guard lock(mutex_);
    parcels_.push_back(std::move(parcel));
    retrying_ = absl::OkStatus();
    used.swap(used_parcels_);
  }
  wake_game_.notify_one();
}

void Mailbox::SetRetrying(const absl::Status& fault) {
  const std::lock_guard lock(mutex_);
  retrying_ = fault;
}

void Mailbox::Fail(const absl::Status& failure) {
  const std::lock_guard lock(mutex_);
  retrying_ = absl::OkStatus();
  failure_ = failure;
  wake_game_.notify_one();
}

}  // namespace ambit::client
