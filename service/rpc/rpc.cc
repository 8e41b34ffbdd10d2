#include "service/rpc/rpc.h"

#include <grpcpp/server_context.h>

#include <algorithm>
#include <new>

#include "absl/strings/str_cat.h"
#include "ambit/v1/interest.pb.h"
#include "proto/convert.h"
#include "service/rpc/open_calls.h"
#include "service/rpc/raw_service.h"
#include "service/rpc/reflection.h"
#include "service/rpc/request_schema.h"
#include "service/worlds/api.h"

namespace ambit::service {
namespace {

// Shares the buffer's memory, but for small slices: they may lie inside the Slice itself, or pin a
// far larger block.
absl::Cord Share(const grpc::ByteBuffer& bytes) {
  constexpr size_t kWorthSharing = 2'048;
  std::vector<grpc::Slice> slices;
  if (!bytes.Dump(&slices).ok()) return {};
  absl::Cord cord;
  for (const grpc::Slice& slice : slices) {
    const absl::string_view view(reinterpret_cast<const char*>(slice.begin()), slice.size());
    if (view.size() < kWorthSharing) {
      cord.Append(view);
    } else {
      cord.Append(absl::MakeCordFromExternal(view, [slice] {}));
    }
  }
  return cord;
}

template <typename Request>
constexpr Rights::Use UseOf() {
  return std::is_same_v<Request, v1::GetRelevantSetRequest> ||
                 std::is_same_v<Request, v1::GetObserversRequest> ||
                 std::is_same_v<Request, v1::ExplainRequest> ||
                 std::is_same_v<Request, v1::QueryRegionRequest>
             ? Rights::Use::kRead
             : Rights::Use::kWrite;
}

// Requests arrive as bytes, so that none is parsed before its token and its size have been checked.
class GrpcService final : public RpcService {
 public:
  GrpcService(const ServerOptions& options, Worlds& worlds, Metrics& metrics, const Tokens* tokens)
      : max_request_bytes_(options.max_request_bytes),
        log_(options.log_level),
        worlds_(worlds),
        metrics_(metrics),
        tokens_(tokens),
        stream_quota_(options.max_streams) {
    AddUnary<v1::CreateWorldRequest, v1::CreateWorldResponse>(
        "/ambit.v1.InterestService/CreateWorld");
    AddUnary<v1::DeleteWorldRequest, v1::DeleteWorldResponse>(
        "/ambit.v1.InterestService/DeleteWorld");
    AddUnary<v1::ListWorldsRequest, v1::ListWorldsResponse>("/ambit.v1.InterestService/ListWorlds");
    AddUnary<v1::TickRequest, v1::TickResponse>("/ambit.v1.InterestService/Tick");
    AddStream("/ambit.v1.InterestService/StreamTicks", &GrpcService::StreamTicks);
    AddUnary<v1::GetRelevantSetRequest, v1::GetRelevantSetResponse>(
        "/ambit.v1.InterestService/GetRelevantSet");
    AddUnary<v1::ExplainRequest, v1::ExplainResponse>("/ambit.v1.InterestService/Explain");
    AddUnary<v1::QueryRegionRequest, v1::QueryRegionResponse>(
        "/ambit.v1.InterestService/QueryRegion");
    AddUnary<v1::GetObserversRequest, v1::GetObserversResponse>(
        "/ambit.v1.InterestService/GetObservers");
    for (const char* method :
         {"/ambit.v1.InterestService/PutMap", "/ambit.v1.InterestService/StreamMap"}) {
      service_.AddUnary<v1::PutMapResponse>(
          method,
          [=, this](grpc::ServerContext& context, RawReader& reader, v1::PutMapResponse& response) {
            return Run(method, context, [&] { return PutMap(context, reader, response); });
          });
    }
    for (const char* method : {"/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
                               "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"}) {
      AddStream(method, &GrpcService::StreamReflection);
    }
  }

  grpc::Service& service() override { return service_; }
  size_t stream_count() const override { return stream_quota_.held(); }

  void CancelCallsStalledSince(Clock::time_point time) override {
    calls_.CancelThoseWaitingSince(time);
  }

 private:
  template <typename Request, typename Response>
  void AddUnary(const char* method) {
    const auto run = [this, method](grpc::ServerContext& context, RawReader& reader,
                                    Response& response) {
      return Run(method, context, [&] { return Unary<Request>(context, reader, response); });
    };
    service_.AddUnary<Response>(method, run);
  }

  template <typename Request, typename Response>
  absl::Status Unary(grpc::ServerContext& context, RawReader& reader, Response& response) {
    const absl::StatusOr<Rights> rights = Authorize(Credential(context));
    if (!rights.ok()) return rights.status();
    grpc::ByteBuffer bytes;
    if (!OpenCalls::Call(calls_, context).Await([&] { return reader.Read(&bytes); })) {
      return absl::InvalidArgumentError("the call has no request that can be read");
    }
    constexpr bool kTick = std::is_same_v<Request, v1::TickRequest>;
    const absl::Cord encoding = kTick ? ForRecording(bytes) : absl::Cord();
    Request request;
    if (absl::Status status = Decode(bytes, request); !status.ok()) return status;
    if constexpr (std::is_same_v<Request, v1::ListWorldsRequest>) {
      const auto may_read = [&](const std::string& world) {
        return rights->Check(world, Rights::Use::kRead).ok();
      };
      return ListWorlds(worlds_, may_read, request, response);
    } else {
      if (absl::Status status = rights->Check(request.world(), UseOf<Request>()); !status.ok())
        return status;
      if constexpr (kTick) {
        return Handle(worlds_, request, response, encoding);
      } else if constexpr (std::is_same_v<Request, v1::CreateWorldRequest>) {
        absl::Status status = Handle(worlds_, request, response);
        // This tells a proxy that no other server may be tried.
        if (absl::IsResourceExhausted(status) && worlds_.Find(request.world()).ok())
          context.AddTrailingMetadata("ambit-has-world", "1");
        return status;
      } else {
        return Handle(worlds_, request, response);
      }
    }
  }

  absl::Status PutMap(grpc::ServerContext& context, RawReader& reader,
                      v1::PutMapResponse& response) {
    const absl::StatusOr<Rights> rights = Authorize(Credential(context));
    absl::Status status = rights.ok() ? rights->CheckMayPutMaps() : rights.status();
    if (!status.ok()) return status;
    Maps::Upload upload(worlds_.maps(), [&] { return context.IsCancelled(); });
    status = upload.Admit();
    OpenCalls::Call call(calls_, context);
    for (grpc::ByteBuffer bytes; status.ok() && call.Await([&] { return reader.Read(&bytes); });) {
      v1::PutMapRequest part;
      status = Decode(bytes, part);
      if (status.ok()) status = upload.Add(part);
    }
    if (context.IsCancelled()) return absl::CancelledError("the caller is gone");
    if (status.ok()) status = upload.Finish(response);
    worlds_.NoteFreedMemory();
    return status;
  }

  template <typename Response>
  void AddStream(const char* method,
                 absl::Status (GrpcService::*serve)(grpc::ServerContext&, RawStream<Response>&)) {
    service_.AddStream<Response>(
        method, [=, this](grpc::ServerContext& context, RawStream<Response>& stream) {
          return Run(method, context, [&] { return (this->*serve)(context, stream); });
        });
  }

  absl::Status StreamTicks(grpc::ServerContext& context, RawStream<v1::TickResponse>& stream) {
    const Tokens::Digest credential = Credential(context);
    if (absl::Status status = Authorize(credential).status(); !status.ok()) return status;
    const Quota::Ticket ticket = stream_quota_.Take();
    if (!ticket)
      return Full(
          absl::StrCat("the server has ", stream_quota_.limit(), " open streams (--max_streams)"),
          "max_streams", stream_quota_.limit());

    OpenCalls::Call call(calls_, context);
    const auto send = [&](const v1::TickResponse& part) {
      return call.Await([&] { return stream.Write(part); });
    };
    TickStream ticks(worlds_);
    v1::TickRequest request;
    absl::Status status;
    for (grpc::ByteBuffer bytes; status.ok() && call.Await([&] { return stream.Read(&bytes); });) {
      const absl::StatusOr<Rights> rights = Authorize(credential);  // It may have been withdrawn.
      const absl::Cord encoding = ForRecording(bytes);
      status = rights.ok() ? Decode(bytes, request) : rights.status();
      if (status.ok()) status = rights->Check(request.world(), Rights::Use::kWrite);
      if (status.ok()) status = ticks.Tick(request, send, encoding);
    }
    return status;
  }

  absl::Status StreamReflection(grpc::ServerContext& context,
                                RawStream<reflection::Response>& stream) {
    const Tokens::Digest credential = Credential(context);
    absl::Status status = Authorize(credential).status();
    if (!status.ok()) return status;
    const Quota::Ticket ticket = reflection_quota_.Take();
    if (!ticket)
      return Full(
          absl::StrCat("the server has ", reflection_quota_.limit(), " open reflection streams"),
          "", reflection_quota_.limit());

    OpenCalls::Call call(calls_, context);
    for (grpc::ByteBuffer bytes; status.ok() && call.Await([&] { return stream.Read(&bytes); });) {
      reflection::Request request;
      status = Authorize(credential).status();
      if (status.ok()) status = Decode(bytes, request);
      if (!status.ok() || !call.Await([&] { return stream.Write(Reflect(request)); })) break;
    }
    return status;
  }

  absl::Cord ForRecording(const grpc::ByteBuffer& bytes) const {
    return worlds_.recorded() ? Share(bytes) : absl::Cord();
  }

  Tokens::Digest Credential(const grpc::ServerContext& context) const {
    if (tokens_ == nullptr) return {};
    const auto header = context.client_metadata().find("authorization");
    if (header == context.client_metadata().end()) return {};
    return Tokens::DigestOfHeader({header->second.data(), header->second.size()});
  }

  absl::StatusOr<Rights> Authorize(const Tokens::Digest& credential) const {
    if (tokens_ == nullptr) return Rights::All();
    if (std::optional<Rights> rights = tokens_->RightsOf(credential)) return *std::move(rights);
    return absl::UnauthenticatedError("send a valid token as \"authorization: Bearer TOKEN\"");
  }

  // Empties `bytes`.
  template <typename Request>
  absl::Status Decode(grpc::ByteBuffer& bytes, Request& request) const {
    static const auto& schema = *new RequestSchema(*Request::descriptor());
    const size_t size = bytes.Length();
    if (size > max_request_bytes_) {
      return Exceeded("the request's bytes are", size, max_request_bytes_, "max_request_bytes");
    }
    // An empty record is two bytes on the wire and hundreds in memory.
    const size_t max_records = std::max<size_t>(max_request_bytes_ / 32, 65'536);
    {
      grpc::ProtoBufferReader reader(&bytes);
      google::protobuf::io::CodedInputStream input(&reader);
      if (absl::Status status = schema.Check(input, max_records); !status.ok()) return status;
    }
    using Traits = grpc::SerializationTraits<google::protobuf::Message>;
    return Traits::Deserialize(&bytes, &request).ok() ? absl::OkStatus() : schema.Malformed();
  }

  grpc::Status Run(const char* method, grpc::ServerContext& context,
                   absl::FunctionRef<absl::Status()> call) {
    absl::Status status;
    try {
      status = call();
    } catch (const std::bad_alloc&) {
      status = Full("the server ran out of memory", "", 0);
    }
    if (status.ok()) return grpc::Status::OK;
    worlds_.NoteFreedMemory();  // A refused request may have been large.
    if (CauseOf(status) == RefusalCause::kServerFull)
      context.AddTrailingMetadata("grpc-retry-pushback-ms", "1000");
    if (!absl::IsCancelled(status)) NoteRefusal(method, context, status);
    return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message()),
            DetailsOf(status)};
  }

  // Logs each status code at most once a second, so that no caller can flood the log.
  void NoteRefusal(const char* method, const grpc::ServerContext& context,
                   const absl::Status& status) {
    metrics_.CountRefusal(status.code());
    if (!once_a_second_.at(status.raw_code()).Passes()) return;
    log_.Write(LogLevel::kInfo, "call_refused",
               {{"method", method},
                {"peer", context.peer()},
                {"code", absl::StatusCodeToString(status.code())},
                {"message", status.message()}});
  }

  RawService service_;
  const size_t max_request_bytes_;
  const Log log_;
  Worlds& worlds_;
  Metrics& metrics_;
  const Tokens* const tokens_;
  Quota stream_quota_;
  Quota reflection_quota_{64};
  std::array<OnceASecond, grpc::UNAUTHENTICATED + 1> once_a_second_;

  OpenCalls calls_;
};

}  // namespace

std::unique_ptr<RpcService> RpcService::Create(const ServerOptions& options, Worlds& worlds,
                                               Metrics& metrics, const Tokens* tokens) {
  return std::make_unique<GrpcService>(options, worlds, metrics, tokens);
}

}  // namespace ambit::service
