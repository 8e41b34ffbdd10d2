#include "client/c/handle.h"

#include <algorithm>

namespace ambit::client {

ambit_code NoteFailure(ambit_client& handle, const absl::Status& status) {
  handle.last_error = std::string(status.message());
  return static_cast<ambit_code>(status.code());
}

ambit_code NoteException(ambit_client& handle) noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    handle.broken_message = "out of memory";
    return handle.broken = AMBIT_RESOURCE_EXHAUSTED;
  } catch (...) {
    handle.broken_message = "internal error";
    return handle.broken = AMBIT_INTERNAL;
  }
}

Clock::time_point DeadlineAfter(double timeout_seconds) {
  constexpr double kForever = 1e9;  // Still fits the clock.
  if (!(timeout_seconds > 0)) return {};
  const std::chrono::duration<double> timeout(std::min(timeout_seconds, kForever));
  return Clock::now() + std::chrono::ceil<Clock::duration>(timeout);
}

}  // namespace ambit::client
