// Why a call failed, in a form that code can decide by. A status carries it as a payload.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"

namespace ambit {

// begin generated: types

enum class RefusalCause {
  kUnspecified = 0,   // The status code says it all.
  kServerFull = 1,    // There is no room at present. Try again.
  kOverLimit = 2,     // The request, or the world that it would make, is too large.
  kWorldDropped = 3,  // The tick failed part-way, and the world is gone.
  // The server lacks the world as the caller left it: the name, the epoch, the writer or the tick
  // number does not match. Rebuild it.
  kWorldLost = 4,
  kUnknownMap = 5,    // Put it again.
  kNameHeld = 6,      // Another holder has a world of this name, and is alive.
  kUnknownField = 7,  // The request needs a later release of the server.
};

// Why a call was refused. It is the one detail of the google.rpc.Status in the trailer
// `grpc-status-details-bin`. Feature: refusals.
struct Refusal {
  RefusalCause cause = RefusalCause::kUnspecified;
  std::string limit_name;  // The flag that sets the limit, without its dashes, if there is one.
  std::uint64_t limit = 0;

  friend bool operator==(const Refusal&, const Refusal&) = default;
};

// end generated

inline constexpr char kRefusalType[] = "type.googleapis.com/ambit.v1.Refusal";

absl::Status WithRefusal(absl::Status status, const Refusal& refusal);
// Unset if it has none, as when gRPC itself made the status.
std::optional<Refusal> RefusalOf(const absl::Status& status);

inline RefusalCause CauseOf(const absl::Status& status) {
  return RefusalOf(status).value_or(Refusal{}).cause;
}

}  // namespace ambit
