#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace ambit::service {

// The game server that has a world to itself, and whether it still seems to be there. While it
// does, no other holder may take the world's name. Thread-safe.
class Holder {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Holder(std::uint64_t id) : id_(id) {}

  std::uint64_t id() const { return id_; }  // As in CreateWorldRequest.
  bool IsAlive() const { return Clock::now() < alive_until_.load(); }

  void NoteCall() { alive_until_ = Clock::now() + kLongestSilence; }
  // A process that dies closes its streams, so its successor need not wait.
  void NoteStreamBegan() { ++streams_; }
  void NoteStreamEnded() {
    if (--streams_ == 0) alive_until_ = Clock::time_point::min();
  }

 private:
  static constexpr std::chrono::seconds kLongestSilence{3};

  const std::uint64_t id_;
  std::atomic<Clock::time_point> alive_until_ = Clock::now() + kLongestSilence;
  std::atomic<int> streams_ = 0;
};

}  // namespace ambit::service
