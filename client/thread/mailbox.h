#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "ambit/answer.h"
#include "client/core/held_sets.h"
#include "client/core/owned_answer.h"
#include "client/core/waker.h"
#include "client/transport.h"

namespace ambit::client {

// Something that the game asks of the engine. The game may stop waiting, so `ask` must own all that
// it reads and writes.
struct Question {
  std::vector<ConnectionId> connections;  // These must be in the world, as must the entities.
  std::vector<EntityId> entities;
  std::function<absl::Status(Transport&)> ask;
  std::optional<absl::Status> outcome;  // Only for the Mailbox.
};

// How the game's thread and the client's wake each other, and pass answers and questions. Its lock
// is held only to hand things over, and used answers go back to the client's thread.
class Mailbox {
 public:
  // For the game's thread.

  void SetWaker(Waker waker);
  void NoteCommit();
  // The next answer, valid until the next call. Null at `deadline` or after a failure.
  const StampedAnswer* Take(Clock::time_point deadline);
  // They are those of the last answer taken, unless they are behind.
  const HeldSets& held_sets() const { return held_sets_; }
  bool SetsAreBehind() const { return unapplied_.load(std::memory_order_acquire) != 0; }
  void IndexSetsByEntity();
  void Ask(std::shared_ptr<Question> question);  // In place of any other.
  // Of the question last asked. Unless `wait` is set, it is empty until there is one or `deadline`
  // has passed.
  std::optional<absl::Status> Outcome(const Question& question, Clock::time_point deadline,
                                      bool wait);
  void Close();
  absl::Status failure() const;
  absl::Status retrying() const;
  Limits limits() const;

  // For any thread. Returns once Take would not wait.
  void AwaitAnswer(Clock::time_point deadline);

  // For either thread. The client's calls it after each answer, so a game that does not read its
  // sets spends nothing on them.
  void UpdateSets();

  // For the client's thread.

  // Returns at `deadline`, on closing, if the game has committed or asked since the last call, or
  // if `wants_room`, once there is some.
  void Await(Clock::time_point deadline, bool wants_room);
  bool closed() const;
  bool HasRoom() const;                        // For another answer.
  std::unique_ptr<OwnedAnswer> SpareAnswer();  // A used one, or a new one.
  // `fault` is one that lasts although ticks are answered, or OK.
  void Deliver(std::unique_ptr<OwnedAnswer> answer, const absl::Status& fault);
  void SetLimits(const Limits& limits);
  HeldSets CopyAnsweredSets();  // As they will be once the game has taken every answer.
  std::shared_ptr<Question> question() const;  // Null if the game is not waiting for one.
  void Resolve(Question& question, const absl::Status& outcome);
  void SetRetrying(const absl::Status& fault);
  void Fail(const absl::Status& failure);

 private:
  void WakeGame(std::unique_lock<std::mutex> lock);

  // Held to change held_sets_, and by the client's thread to read them. Taken before mutex_.
  std::mutex sets_mutex_;
  HeldSets held_sets_;

  mutable std::mutex mutex_;
  std::condition_variable wake_client_;
  std::condition_variable wake_game_;
  Waker waker_;
  bool has_news_ = false;
  std::deque<std::unique_ptr<OwnedAnswer>> answers_;
  std::deque<std::unique_ptr<OwnedAnswer>> taken_;  // The game may still be reading the last.
  std::atomic<size_t> unapplied_ = 0;  // So many of those, at the back, are not yet in held_sets_.
  std::shared_ptr<Question> question_;
  Limits limits_ = kAnyLists;
  absl::Status retrying_;
  absl::Status failure_;
  bool closed_ = false;
};

}  // namespace ambit::client
