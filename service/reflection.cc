#include "service/reflection.h"

#include <string>

#include "absl/status/status.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/unknown_field_set.h"

namespace ambit::service {
namespace {

using google::protobuf::DescriptorPool;
using google::protobuf::FileDescriptor;
using google::protobuf::UnknownField;
using google::protobuf::UnknownFieldSet;

// Field numbers of grpc/reflection/v1/reflection.proto, which gRPC does not install.
enum RequestField {
  kFileByFilename = 3,
  kFileContainingSymbol = 4,
  kFileContainingExtension = 5,
  kAllExtensionNumbersOfType = 6,
  kListServices = 7,
};
enum ResponseField {
  kOriginalRequest = 2,
  kFileDescriptorResponse = 4,
  kAllExtensionNumbersResponse = 5,
  kListServicesResponse = 6,
  kErrorResponse = 7,
};

void AddMessage(int number, const UnknownFieldSet& message, UnknownFieldSet& to) {
  message.SerializeToString(to.AddLengthDelimited(number));
}

void AnswerError(const absl::Status& status, UnknownFieldSet& response) {
  UnknownFieldSet error;
  error.AddVarint(1, status.raw_code());
  error.AddLengthDelimited(2, std::string(status.message()));
  AddMessage(kErrorResponse, error, response);
}

// Without the files that it imports, which a caller asks for by name.
void AnswerFile(const FileDescriptor* file, UnknownFieldSet& response) {
  if (file == nullptr) return AnswerError(absl::NotFoundError("no such file or symbol"), response);
  google::protobuf::FileDescriptorProto schema;
  file->CopyTo(&schema);
  UnknownFieldSet files;
  files.AddLengthDelimited(1, schema.SerializeAsString());
  AddMessage(kFileDescriptorResponse, files, response);
}

void AnswerExtensions(const DescriptorPool& pool, const std::string& type,
                      UnknownFieldSet& response) {
  if (pool.FindMessageTypeByName(type) == nullptr) {
    return AnswerError(absl::NotFoundError("no such type"), response);
  }
  UnknownFieldSet none;
  none.AddLengthDelimited(1, type);
  AddMessage(kAllExtensionNumbersResponse, none, response);
}

void AnswerServices(const DescriptorPool& pool, UnknownFieldSet& response) {
  UnknownFieldSet services;
  for (const char* name : {"ambit.v1.InterestService", "grpc.health.v1.Health"}) {
    if (pool.FindServiceByName(name) == nullptr) continue;
    UnknownFieldSet service;
    service.AddLengthDelimited(1, name);
    AddMessage(1, service, services);
  }
  AddMessage(kListServicesResponse, services, response);
}

}  // namespace

void Reflect(const UnknownFieldSet& request, UnknownFieldSet& response) {
  const DescriptorPool& pool = *DescriptorPool::generated_pool();
  AddMessage(kOriginalRequest, request, response);
  for (int i = 0; i < request.field_count(); ++i) {
    const UnknownField& field = request.field(i);
    if (field.type() != UnknownField::TYPE_LENGTH_DELIMITED) continue;
    const std::string& name = field.length_delimited();
    // Protobuf looks a symbol up once for each dot in it.
    constexpr size_t kMaxNameBytes = 1'024;
    if (name.size() > kMaxNameBytes) {
      return AnswerError(absl::InvalidArgumentError("the name is over 1024 bytes"), response);
    }
    switch (field.number()) {
      case kFileByFilename:
        return AnswerFile(pool.FindFileByName(name), response);
      case kFileContainingSymbol:
        return AnswerFile(pool.FindFileContainingSymbol(name), response);
      case kFileContainingExtension:
        return AnswerError(absl::NotFoundError("the API has no extensions"), response);
      case kAllExtensionNumbersOfType:
        return AnswerExtensions(pool, name, response);
      case kListServices:
        return AnswerServices(pool, response);
      default:
        break;
    }
  }
  AnswerError(absl::InvalidArgumentError("the request asks nothing"), response);
}

}  // namespace ambit::service
