#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace ambit::service {

// Runs `job` after each `period`, on a thread of its own. Destroying that waits for a running job.
inline std::jthread RunPeriodically(std::chrono::milliseconds period, std::function<void()> job) {
  return std::jthread([period, job = std::move(job)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any timer;
    std::unique_lock lock(mutex);
    while (!timer.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) job();
  });
}

}  // namespace ambit::service
