#include "service/rpc/request_schema.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "google/protobuf/wire_format_lite.h"
#include "model/refusal.h"

namespace ambit::service {

using google::protobuf::io::CodedInputStream;
using Wire = google::protobuf::internal::WireFormatLite;

RequestSchema::RequestSchema(const google::protobuf::Descriptor& type) : type_(type) {
  for (int i = 0; i < type.field_count(); ++i) {
    const google::protobuf::FieldDescriptor& field = *type.field(i);
    const auto accept = [&](Wire::WireType encoding) -> Field& {
      const size_t tag = Wire::MakeTag(field.number(), encoding);
      by_tag_.resize(std::max(by_tag_.size(), tag + 1));
      by_tag_[tag].known = true;
      return by_tag_[tag];
    };
    if (field.is_packable()) accept(Wire::WIRETYPE_LENGTH_DELIMITED);
    Field& plain = accept(Wire::WireTypeForFieldType(static_cast<Wire::FieldType>(field.type())));
    if (field.message_type() == nullptr) continue;
    plain.is_record = field.is_repeated();
    plain.message = std::make_unique<RequestSchema>(*field.message_type());
  }
}

absl::Status RequestSchema::Check(CodedInputStream& input, size_t max_records) const {
  size_t records = 0;
  absl::Status refusal;
  if (Read(input, max_records, records, refusal)) return absl::OkStatus();
  return refusal.ok() ? Malformed() : refusal;
}

bool RequestSchema::Read(CodedInputStream& input, size_t max_records, size_t& records,
                         absl::Status& refusal) const {
  while (const std::uint32_t tag = input.ReadTag()) {
    if (tag >= by_tag_.size() || !by_tag_[tag].known) {
      if (Wire::SkipField(&input, tag)) refusal = Unknown(Wire::GetTagFieldNumber(tag));
      return false;
    }
    const Field& field = by_tag_[tag];
    if (field.message == nullptr) {
      if (!Wire::SkipField(&input, tag)) return false;
      continue;
    }
    if (field.is_record && ++records > max_records) {
      refusal = WithRefusal(absl::ResourceExhaustedError(absl::StrCat(
                                "the request has over ", max_records,
                                " records (65536, or one for each 32 of --max_request_bytes)")),
                            {RefusalCause::kOverLimit, "", max_records});
      return false;
    }
    const CodedInputStream::Limit outer = input.ReadLengthAndPushLimit();
    if (!field.message->Read(input, max_records, records, refusal)) return false;
    input.PopLimit(outer);
  }
  return input.ConsumedEntireMessage();
}

absl::Status RequestSchema::Unknown(int number) const {
  return WithRefusal(
      absl::InvalidArgumentError(absl::StrCat(type_.full_name(), ": field ", number,
                                              type_.FindFieldByNumber(number) == nullptr
                                                  ? " is unknown to this server"
                                                  : " is not of the type that this server knows",
                                              "; the caller's proto may be of a later release")),
      {RefusalCause::kUnknownField});
}

absl::Status RequestSchema::Malformed() const {
  return absl::InvalidArgumentError(
      absl::StrCat("the request is not a well-formed ", type_.full_name()));
}

}  // namespace ambit::service
