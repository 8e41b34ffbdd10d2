#include "ambit/v1/interest.pb.h"
#include "proto/convert.h"

namespace ambit {

std::string DetailsOf(const absl::Status& failure) {
  v1::RefusalStatus status;
  status.set_code(failure.raw_code());
  status.set_message(std::string(failure.message()));
  v1::RefusalStatus::Detail& detail = *status.add_details();
  detail.set_type_url(kRefusalType);
  ToProto(RefusalOf(failure).value_or(Refusal{}), *detail.mutable_value());
  return status.SerializeAsString();
}

absl::Status WithDetails(absl::Status failure, const std::string& details) {
  v1::RefusalStatus status;
  if (!status.ParseFromString(details)) return failure;
  for (const v1::RefusalStatus::Detail& detail : status.details()) {
    if (detail.type_url() != kRefusalType) continue;
    Refusal refusal;
    FromProto(detail.value(), refusal);
    return WithRefusal(std::move(failure), refusal);
  }
  return failure;
}

}  // namespace ambit
