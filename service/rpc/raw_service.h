// All that uses the internals of gRPC.
//
// A generated service reads and parses each request before its handler runs, so anyone could fill
// the server's memory without a token. gRPC's public way to get the bytes is its callback
// API, where a long tick would stall other streams. So the methods are registered as generated code
// does it, but with bytes for their request.
#pragma once

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

#include "google/protobuf/message.h"

namespace ambit::service {

using RawReader = grpc::ServerReader<grpc::ByteBuffer>;
template <typename Response>
using RawStream = grpc::ServerReaderWriter<Response, grpc::ByteBuffer>;

// Each call runs on one thread from start to end. `method` must outlive the service.
class RawService : public grpc::Service {
 public:
  // `grpc::Status handle(grpc::ServerContext&, RawReader&, Response&)`. On the wire it is a unary
  // call or a stream of requests, and each is read only when the handler asks.
  template <typename Response, typename Handle>
  void AddUnary(const char* method, Handle handle) {
    using Handler = grpc::internal::ClientStreamingHandler<RawService, grpc::ByteBuffer, Response>;
    const auto run = [handle](RawService*, grpc::ServerContext* context, RawReader* reader,
                              Response* response) { return handle(*context, *reader, *response); };
    AddMethod(new grpc::internal::RpcServiceMethod(
        method, grpc::internal::RpcMethod::CLIENT_STREAMING, new Handler(run, this)));
  }

  // `grpc::Status handle(grpc::ServerContext&, RawStream<Response>&)`
  template <typename Response, typename Handle>
  void AddStream(const char* method, Handle handle) {
    using Handler = grpc::internal::BidiStreamingHandler<RawService, grpc::ByteBuffer, Response>;
    const auto run = [handle](RawService*, grpc::ServerContext* context,
                              RawStream<Response>* stream) { return handle(*context, *stream); };
    AddMethod(new grpc::internal::RpcServiceMethod(
        method, grpc::internal::RpcMethod::BIDI_STREAMING, new Handler(run, this)));
  }
};

}  // namespace ambit::service
