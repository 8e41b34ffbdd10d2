#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/status.h"
#include "ambit/client.h"
#include "client/commit_log.h"
#include "client/reply.h"

namespace ambit::client {

// An Answer, and the lists that it views.
struct Parcel {
  Answer answer;
  CommitStamp stamp;
  Reply reply;
  std::vector<ConnectionId> removed_connections;
  std::vector<ConnectionDelta> views;
};

// All that the game's thread and the client's share. Its lock is held only to hand buffers over,
// and used buffers go back to be reused or freed off the game's thread.
class Mailbox {
 public:
  using TimePoint = Client::Clock::time_point;

  // For the game's thread.

  void Post(CommitLog& log);  // Leaves an empty log in its place.
  // Replaces `parcel` with the next, or with null at `deadline` or after a failure.
  void Take(std::unique_ptr<Parcel>& parcel, TimePoint deadline);
  void Close();
  Status failure() const;
  Status retrying() const;

  // For the client's thread.

  // Swaps `logs`, which must be cleared, for those posted. False once closed.
  bool Collect(std::vector<CommitLog>& logs);
  // Returns at `deadline`, on closing, on a post, or if `wants_room`, once there is some.
  void Await(TimePoint deadline, bool wants_room);
  bool HasRoom() const;  // For another parcel.
  void Deliver(std::unique_ptr<Parcel> parcel);
  void SetRetrying(const absl::Status& fault);
  void Fail(const absl::Status& failure);

 private:
  static constexpr size_t kMaxParcels = 8;
  static constexpr size_t kMaxSpareLogs = 2;

  mutable std::mutex mutex_;
  std::condition_variable wake_client_;
  std::condition_variable wake_game_;
  std::vector<CommitLog> posted_;
  std::vector<CommitLog> spare_logs_;
  std::deque<std::unique_ptr<Parcel>> parcels_;
  std::vector<std::unique_ptr<Parcel>> used_parcels_;
  absl::Status retrying_;
  absl::Status failure_;
  bool closed_ = false;
};

Status ToPublic(const absl::Status& status);

}  // namespace ambit::client
