#include "client/remote/retries.h"

#include <algorithm>

#include "model/refusal.h"

namespace ambit::client {

Remedy Retries::RemedyFor(const absl::Status& failure, size_t request_bytes) {
  const std::optional<Refusal> refusal = RefusalOf(failure);
  const RefusalCause cause = CauseOf(failure);
  if (cause == RefusalCause::kNameHeld) {
    name_held_since_ = name_held_since_.value_or(Clock::now());
    return Clock::now() - *name_held_since_ < pauses_.for_name ? Remedy::kRepeat : Remedy::kNone;
  }
  name_held_since_.reset();
  if (cause == RefusalCause::kServerFull) return Remedy::kWait;
  if (cause == RefusalCause::kWorldLost || cause == RefusalCause::kUnknownField)
    return Remedy::kRebuild;
  // Requests are cut to fit the world's server, so this is another one.
  if (refusal && refusal->limit_name == "max_request_bytes" && refusal->limit != request_bytes)
    return Remedy::kRebuild;

  switch (failure.code()) {
    case absl::StatusCode::kUnavailable:
    case absl::StatusCode::kDeadlineExceeded:
    case absl::StatusCode::kCancelled:
    case absl::StatusCode::kAborted:
    case absl::StatusCode::kInternal:
    case absl::StatusCode::kUnknown:
      return Remedy::kRepeat;
    case absl::StatusCode::kDataLoss:
      return Remedy::kRebuild;
    // Without a Refusal, these come from gRPC itself, or from a server that lacks the feature.
    case absl::StatusCode::kResourceExhausted:
      return refusal ? Remedy::kNone : Remedy::kWait;
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
      return refusal ? Remedy::kNone : Remedy::kRebuild;
    default:
      return Remedy::kNone;
  }
}

Clock::duration Retries::NextPause() {
  if (faults_++ == 0) return {};
  constexpr std::uint64_t kMostDoublings = 16;
  const Clock::duration bound =
      std::min(pauses_.longest, pauses_.first * (1 << std::min(faults_ - 2, kMostDoublings)));
  return Clock::duration(
      std::uniform_int_distribution<Clock::rep>(bound.count() / 2, bound.count())(jitter_));
}

void Retries::NoteSuccess(bool rebuilt) {
  faults_ = 0;
  rebuilds_in_a_row_ = rebuilt ? rebuilds_in_a_row_ + 1 : 0;
  name_held_since_.reset();
}

}  // namespace ambit::client
