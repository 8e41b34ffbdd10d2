#include "model/refusal.h"

#include <sstream>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"

namespace ambit {

// The payload never leaves the process, so it need not be a Protobuf message.
absl::Status WithRefusal(absl::Status status, const Refusal& refusal) {
  status.SetPayload(kRefusalType, absl::Cord(absl::StrCat(static_cast<int>(refusal.cause), " ",
                                                          refusal.limit, " ", refusal.limit_name)));
  return status;
}

std::optional<Refusal> RefusalOf(const absl::Status& status) {
  const auto payload = status.GetPayload(kRefusalType);
  if (!payload) return std::nullopt;
  Refusal refusal;
  int cause = 0;
  std::istringstream(std::string(*payload)) >> cause >> refusal.limit >> refusal.limit_name;
  refusal.cause = static_cast<RefusalCause>(cause);
  return refusal;
}

}  // namespace ambit
