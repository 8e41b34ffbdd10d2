#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/coded_stream.h"

namespace ambit::service {

// Checks an encoded message before it is parsed. It skips over strings and packed lists, so a
// tick's moves cost nothing. Threads may share it.
class RequestSchema {
 public:
  // `type` must not contain itself.
  explicit RequestSchema(const google::protobuf::Descriptor& type);

  // INVALID_ARGUMENT if it is malformed, or has a field at any depth that the parser would ignore.
  // RESOURCE_EXHAUSTED if its lists of messages have over `max_records` elements in all.
  absl::Status Check(google::protobuf::io::CodedInputStream& input, size_t max_records) const;

  absl::Status Malformed() const;

 private:
  struct Field {
    bool known = false;
    bool is_record = false;
    std::unique_ptr<const RequestSchema> message;
  };

  // Returns false with `refusal` set, or with it unset if the input is malformed.
  bool Read(google::protobuf::io::CodedInputStream& input, size_t max_records, size_t& records,
            absl::Status& refusal) const;
  absl::Status Unknown(int number) const;

  const google::protobuf::Descriptor& type_;
  std::vector<Field> by_tag_;
};

}  // namespace ambit::service
