#pragma once

#include <memory>
#include <thread>

#include "client/core/core.h"

namespace ambit::client {

// Runs a Core: within the game's own calls, or on a thread.
class Driver {
 public:
  enum class Mode { kInCalls, kOnThread };

  Driver(std::unique_ptr<Core> core, Mode mode);
  // Of an empty world that has ended with `failure`.
  explicit Driver(const absl::Status& failure)
      : Driver(std::make_unique<Core>(failure), Mode::kInCalls) {}
  Driver(Driver&&) = default;
  ~Driver();

  Core& core() {
    if (thread_) AbandonIfForked();
    return *core_;
  }
  // Call it when the core may have work: after a commit or a question, or once there is room for an
  // answer.
  void Wake();

 private:
  void AbandonIfForked();

  std::unique_ptr<Core> core_;
  std::unique_ptr<std::thread> thread_;
  int process_ = 0;  // Which has the thread.
};

}  // namespace ambit::client
