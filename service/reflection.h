// gRPC's server reflection protocol. gRPC's own service for it cannot be made to ask for a token.
#pragma once

namespace google::protobuf {
class UnknownFieldSet;
}

namespace ambit::service {

// Fills an empty ServerReflectionResponse with the answer to a ServerReflectionRequest, from the
// schemas linked into this program. Both are bare fields, which are the same in v1 and v1alpha.
void Reflect(const google::protobuf::UnknownFieldSet& request,
             google::protobuf::UnknownFieldSet& response);

}  // namespace ambit::service
