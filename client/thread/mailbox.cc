#include "client/thread/mailbox.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace ambit::client {
namespace {

// Copies of a status share its message. Abseil counts them out of ThreadSanitizer's sight, so a
// game built with that would be told of a race if both threads held one.
absl::Status Unshared(const absl::Status& status) { return {status.code(), status.message()}; }

}  // namespace

void Mailbox::SetWaker(Waker waker) {
  const std::lock_guard lock(mutex_);
  waker_ = waker;
}

void Mailbox::WakeGame(std::unique_lock<std::mutex> lock) {
  const Waker waker = waker_;
  lock.unlock();
  wake_game_.notify_all();
  waker();
}

void Mailbox::NoteCommit() {
  {
    const std::lock_guard lock(mutex_);
    has_news_ = true;
  }
  wake_client_.notify_one();
}

const StampedAnswer* Mailbox::Take(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  if (deadline > Clock::now()) {
    wake_game_.wait_until(lock, deadline, [&] { return !answers_.empty() || !failure_.ok(); });
  }
  if (answers_.empty()) return nullptr;
  if (answers_.size() == kMaxWaitingAnswers) wake_client_.notify_one();
  taken_.push_back(std::move(answers_.front()));
  answers_.pop_front();
  ++unapplied_;
  return taken_.back().get();
}

void Mailbox::AwaitAnswer(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  wake_game_.wait_until(lock, deadline, [&] { return !answers_.empty() || !failure_.ok(); });
}

void Mailbox::UpdateSets() {
  const std::lock_guard sets_lock(sets_mutex_);
  for (std::unique_lock lock(mutex_); unapplied_ != 0; --unapplied_) {
    const OwnedAnswer& oldest = *taken_[taken_.size() - unapplied_];
    lock.unlock();
    held_sets_.Apply(oldest);
    lock.lock();
  }
}

void Mailbox::IndexSetsByEntity() {
  const std::lock_guard sets_lock(sets_mutex_);
  held_sets_.IndexByEntity();
}

void Mailbox::Ask(std::shared_ptr<Question> question) {
  const std::lock_guard lock(mutex_);
  question_ = std::move(question);
  has_news_ = true;
  wake_client_.notify_one();
}

std::optional<absl::Status> Mailbox::Outcome(const Question& question, Clock::time_point deadline,
                                             bool wait) {
  std::unique_lock lock(mutex_);
  const auto settled = [&] { return question.outcome || !failure_.ok(); };
  if (!wait && !settled() && Clock::now() < deadline) return std::nullopt;
  wake_game_.wait_until(lock, deadline, settled);
  question_ = nullptr;
  if (question.outcome) return Unshared(*question.outcome);
  if (!failure_.ok()) return Unshared(failure_);
  return absl::DeadlineExceededError(absl::StrCat("the question had no answer by its deadline",
                                                  retrying_.ok() ? "" : ": ", retrying_.message()));
}

void Mailbox::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  wake_client_.notify_one();
}

absl::Status Mailbox::failure() const {
  const std::lock_guard lock(mutex_);
  return Unshared(failure_);
}

absl::Status Mailbox::retrying() const {
  const std::lock_guard lock(mutex_);
  return Unshared(retrying_);
}

void Mailbox::Await(Clock::time_point deadline, bool wants_room) {
  std::unique_lock lock(mutex_);
  wake_client_.wait_until(lock, deadline, [&] {
    return closed_ || has_news_ || (wants_room && answers_.size() < kMaxWaitingAnswers);
  });
  has_news_ = false;
}

bool Mailbox::closed() const {
  const std::lock_guard lock(mutex_);
  return closed_;
}

bool Mailbox::HasRoom() const {
  const std::lock_guard lock(mutex_);
  return answers_.size() < kMaxWaitingAnswers;
}

std::unique_ptr<OwnedAnswer> Mailbox::SpareAnswer() {
  std::unique_ptr<OwnedAnswer> used;
  const std::lock_guard lock(mutex_);
  for (; taken_.size() > std::max<size_t>(unapplied_, 1); taken_.pop_front())
    used = std::move(taken_.front());
  return used ? std::move(used) : std::make_unique<OwnedAnswer>();
}

void Mailbox::Deliver(std::unique_ptr<OwnedAnswer> answer, const absl::Status& fault) {
  std::unique_lock lock(mutex_);
  answers_.push_back(std::move(answer));
  retrying_ = Unshared(fault);
  WakeGame(std::move(lock));
}

Limits Mailbox::limits() const {
  const std::lock_guard lock(mutex_);
  return limits_;
}

void Mailbox::SetLimits(const Limits& limits) {
  const std::lock_guard lock(mutex_);
  limits_ = limits;
}

HeldSets Mailbox::CopyAnsweredSets() {
  const std::lock_guard sets_lock(sets_mutex_);
  HeldSets sets = held_sets_;
  const std::lock_guard lock(mutex_);
  for (size_t i = taken_.size() - unapplied_; i < taken_.size(); ++i) sets.Apply(*taken_[i]);
  for (const std::unique_ptr<OwnedAnswer>& waiting : answers_) sets.Apply(*waiting);
  return sets;
}

std::shared_ptr<Question> Mailbox::question() const {
  const std::lock_guard lock(mutex_);
  return question_ && !question_->outcome ? question_ : nullptr;
}

void Mailbox::Resolve(Question& question, const absl::Status& outcome) {
  std::unique_lock lock(mutex_);
  question.outcome = Unshared(outcome);
  WakeGame(std::move(lock));
}

void Mailbox::SetRetrying(const absl::Status& fault) {
  const std::lock_guard lock(mutex_);
  retrying_ = Unshared(fault);
}

void Mailbox::Fail(const absl::Status& failure) {
  std::unique_lock lock(mutex_);
  retrying_ = absl::OkStatus();
  failure_ = Unshared(failure);
  WakeGame(std::move(lock));
}

}  // namespace ambit::client
