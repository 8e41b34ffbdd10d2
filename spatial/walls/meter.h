#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace ambit::walls {

// Is told the most bytes that a map's preparation may hold from now on: before it takes more, and
// every few milliseconds of its longer steps. A failure ends the preparation with that status.
using Supervisor = std::function<absl::Status(size_t bytes)>;

// Follows the memory and the work of one preparation. It can only stop it, never change the map.
class Meter {
 public:
  static constexpr size_t kMostBytes = size_t{6} << 30;

  explicit Meter(Supervisor supervisor) : supervisor_(std::move(supervisor)) {}

  // Whether a step may go on, and hold `bytes` with its input. `work` is what it has done since it
  // last asked, in the units of an Allowance. After a no, its result is not used.
  bool Allows(size_t bytes, size_t work) {
    constexpr size_t kWorkBetweenReports = 1 << 16;
    work_ += work;
    return bytes > granted_bytes_ || work_ >= kWorkBetweenReports ? Allows(bytes) : status_.ok();
  }
  // The same for a step that begins.
  bool Allows(size_t bytes) {
    if (!status_.ok()) return false;
    work_ = 0;
    // With some to spare, so that a growing list is not reported for each element.
    if (bytes > granted_bytes_)
      granted_bytes_ = std::min(kMostBytes, bytes + std::min<size_t>(bytes / 8, 1 << 20));
    if (bytes > kMostBytes) {
      status_ = absl::ResourceExhaustedError(
          absl::StrCat("map: preparing it needs over ", kMostBytes, " bytes, which is the limit"));
    } else if (supervisor_) {
      status_ = supervisor_(granted_bytes_);
    }
    return status_.ok();
  }

  const absl::Status& status() const { return status_; }

 private:
  const Supervisor supervisor_;
  size_t granted_bytes_ = 0;
  size_t work_ = 0;
  absl::Status status_;
};

}  // namespace ambit::walls
