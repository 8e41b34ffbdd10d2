#include "client/grpc_transport.h"

#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "ambit/v1/interest.grpc.pb.h"
#include "client/credentials.h"
#include "proto/convert.h"
#include "proto/validate.h"

namespace ambit::client {
namespace {

using Clock = Client::Clock;
using Stub = v1::InterestService::Stub;
using std::chrono::milliseconds;

// For calls that are only a courtesy, and so must not hold up a tick or the destructor for long.
constexpr milliseconds kCourtesyTimeout{1000};

using Credentials = std::shared_ptr<grpc::ChannelCredentials>;

absl::StatusOr<Credentials> MakeCredentials(const RemoteOptions& options) {
  if (!options.tls) return grpc::InsecureChannelCredentials();
  const absl::StatusOr<Pems> pems = ReadPems(*options.tls);
  if (!pems.ok()) return pems.status();
  return grpc::SslCredentials({pems->roots, pems->key, pems->certificate});
}

std::shared_ptr<grpc::Channel> MakeChannel(const RemoteOptions& options,
                                           const Credentials& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 5'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Each world has a connection of its own, so that one's load never queues another's tick.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // The session retries, so gRPC need not keep a copy of each request.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (options.tls && !options.tls->server_name.empty()) {
    arguments.SetSslTargetNameOverride(options.tls->server_name);
  }
  return grpc::CreateCustomChannel(options.address, credentials, arguments);
}

// One thread drives the asynchronous API here, and merges commits while it waits. So an answer
// reaches the client's thread with no hop, and a frozen server cannot hold that thread.
class GrpcTransport final : public Transport {
 public:
  GrpcTransport(std::string_view name, const WorldConfig& config, RemoteOptions options,
                std::string token, Credentials credentials)
      : name_(name),
        config_(config),
        options_(std::move(options)),
        token_(std::move(token)),
        credentials_(std::move(credentials)) {
    NewChannel();
  }

  ~GrpcTransport() override {
    CancelStream();
    queue_.Shutdown();
    void* tag = nullptr;
    bool ok = false;
    while (queue_.Next(&tag, &ok)) {
    }
  }

  void SetWhileWaiting(const std::function<bool()>& keep_waiting) override {
    keep_waiting_ = keep_waiting;
  }

  absl::Status Create() override {
    CancelStream();
    v1::CreateWorldRequest request;
    request.set_world(name_);
    request.set_replace(true);
    ToProto(config_, *request.mutable_config());
    v1::CreateWorldResponse response;
    absl::Status status = Call(&Stub::AsyncCreateWorld, request, response, patience_);
    if (status.ok()) epoch_ = response.epoch();
    if (absl::IsDeadlineExceeded(status)) patience_ *= 2;
    return status;
  }

  absl::Status Tick(std::uint64_t number, const Changes& changes, Reply& reply) override {
    absl::Status status = Exchange(number, changes, reply);
    // With a fixed timeout, a load that always takes longer would be sent for ever, and the limit
    // that it breaks never heard of. The quick ticks that begin each load prove nothing.
    if (absl::IsDeadlineExceeded(status)) {
      patience_ *= 2;
      slow_tick_ = number;
    } else if (status.ok() && number >= slow_tick_) {
      patience_ = options_.answer_timeout;
    }
    return status;
  }

  void Idle() override {
    // gRPC reads its socket, and so hears keepalive pings, only while a queue is polled.
    void* tag = nullptr;
    bool ok = false;
    queue_.AsyncNext(&tag, &ok, std::chrono::system_clock::now());
    if (Clock::now() - began_ < options_.idle_interval) return;

    // Any call that names the world keeps it. If it is gone, the next tick finds out.
    v1::GetRelevantSetRequest request;
    request.set_world(name_);
    request.set_connection(std::numeric_limits<ConnectionId>::max());
    v1::GetRelevantSetResponse response;
    Call(&Stub::AsyncGetRelevantSet, request, response, kCourtesyTimeout).IgnoreError();
  }

  void Delete() override {
    keep_waiting_ = nullptr;
    CancelStream();
    if (epoch_ == 0) return;
    v1::DeleteWorldRequest request;
    request.set_world(name_);
    request.set_epoch(epoch_);
    v1::DeleteWorldResponse response;
    // A world that this misses expires when idle.
    Call(&Stub::AsyncDeleteWorld, request, response, kCourtesyTimeout).IgnoreError();
  }

  Traffic TakeTraffic() override { return std::exchange(traffic_, {}); }

 private:
  absl::Status Exchange(std::uint64_t number, const Changes& changes, Reply& reply) {
    request_.set_world(name_);
    request_.set_epoch(epoch_);
    request_.set_tick(number);
    ToProto(changes, request_);

    Begin(patience_);
    if (!stream_) {
      stream_context_ = NewContext();
      stream_token_ = token_;
      stream_ = stub_->AsyncStreamTicks(stream_context_.get(), &queue_, this);
      if (!Await(*stream_context_)) return FinishStream();
    }
    stream_->Write(request_, this);
    if (!Await(*stream_context_)) return FinishStream();
    traffic_.bytes_sent += request_.GetCachedSize();

    do {
      stream_->Read(&response_, this);
      if (!Await(*stream_context_)) return FinishStream();
      traffic_.bytes_received += response_.ByteSizeLong();
      if (response_.tick() != number) return absl::DataLossError("the answer is to another tick");
      for (const auto& delta : response_.deltas()) reply.Add(ViewProto(delta, reasons_));
      for (const auto& warning : response_.warnings()) {
        FromProto(warning, reply.warnings.emplace_back());
      }
    } while (response_.more());

    // A message keeps the memory of its largest tick, which a load makes far too much.
    constexpr int kMostPutsKept = 4096;
    if (request_.put_entities_size() > kMostPutsKept) request_ = v1::TickRequest();
    return absl::OkStatus();
  }

  void NewChannel() {
    channel_ = MakeChannel(options_, credentials_);
    stub_ = v1::InterestService::NewStub(channel_);
  }

  void RefreshToken() {
    // A token file that is being replaced may be unreadable for a moment.
    if (auto token = ReadToken(options_); token.ok()) token_ = *std::move(token);
  }

  std::unique_ptr<grpc::ClientContext> NewContext() {
    // A failed channel refuses calls until gRPC's own backoff has passed and a thread has polled
    // it. A new one looks the address up and connects for this very call.
    if (channel_->GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_TRANSIENT_FAILURE) {
      NewChannel();
    }
    RefreshToken();
    auto context = std::make_unique<grpc::ClientContext>();
    context->AddMetadata("ambit-world", name_);
    if (!token_.empty()) context->AddMetadata("authorization", "Bearer " + token_);
    return context;
  }

  void Begin(milliseconds timeout) {
    began_ = Clock::now();
    timeout_ = timeout;
    timed_out_ = false;
  }

  // Waits for the one operation under way, and says whether it worked. Cancels the call when its
  // time is up or the client closes.
  bool Await(grpc::ClientContext& context) {
    constexpr milliseconds kSlice{20};
    void* tag = nullptr;
    bool ok = false;
    while (queue_.AsyncNext(&tag, &ok, std::chrono::system_clock::now() + kSlice) ==
           grpc::CompletionQueue::TIMEOUT) {
      timed_out_ = std::chrono::duration_cast<milliseconds>(Clock::now() - began_) >= timeout_;
      const bool closed = keep_waiting_ && !keep_waiting_();
      if (timed_out_ || closed) context.TryCancel();
    }
    return ok;
  }

  absl::Status Outcome(const grpc::Status& status) const {
    if (timed_out_ && status.error_code() == grpc::StatusCode::CANCELLED) {
      return absl::DeadlineExceededError("no answer within answer_timeout");
    }
    return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
  }

  template <typename Method, typename Request, typename Response>
  absl::Status Call(Method method, const Request& request, Response& response,
                    milliseconds timeout) {
    Begin(timeout);
    const auto context = NewContext();
    const auto call = (*stub_.*method)(context.get(), request, &queue_);
    grpc::Status status;
    call->Finish(&response, &status, this);
    Await(*context);
    return Outcome(status);
  }

  // Never OK: a stream that ends has left a tick without its answer.
  absl::Status FinishStream() {
    grpc::Status status;
    stream_->Finish(&status, this);
    Await(*stream_context_);
    stream_.reset();
    stream_context_.reset();
    if (status.error_code() == grpc::StatusCode::UNAUTHENTICATED) {
      // A stream keeps the token that opened it, and may outlive that token's rotation.
      RefreshToken();
      if (token_ != stream_token_) return absl::UnavailableError("the stream's token was replaced");
    }
    return status.ok() ? absl::UnavailableError("the service ended the stream") : Outcome(status);
  }

  // The stream lives in its context's memory, so it goes first.
  void CancelStream() {
    if (stream_context_) stream_context_->TryCancel();
    stream_.reset();
    stream_context_.reset();
  }

  const std::string name_;
  const WorldConfig config_;
  const RemoteOptions options_;
  std::string token_;
  std::function<bool()> keep_waiting_;

  const Credentials credentials_;
  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<Stub> stub_;
  grpc::CompletionQueue queue_;
  std::unique_ptr<grpc::ClientContext> stream_context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::TickRequest, v1::TickResponse>> stream_;
  std::string stream_token_;
  std::uint64_t epoch_ = 0;

  milliseconds patience_ = options_.answer_timeout;
  std::uint64_t slow_tick_ = 0;  // The last to time out.

  // Of the latest request.
  Clock::time_point began_;
  milliseconds timeout_{0};
  bool timed_out_ = false;

  v1::TickRequest request_;
  v1::TickResponse response_;
  std::vector<Reason> reasons_;
  Traffic traffic_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Transport>> MakeGrpcTransport(std::string_view name,
                                                             const WorldConfig& config,
                                                             const RemoteOptions& options) {
  if (absl::Status status = ValidateWorldName(name); !status.ok()) return status;
  if (options.address.empty()) return absl::InvalidArgumentError("options: address is empty");
  for (const milliseconds period : {options.answer_timeout, options.idle_interval}) {
    if (period > milliseconds{0} && period <= std::chrono::hours{24}) continue;
    return absl::InvalidArgumentError(
        "options: answer_timeout and idle_interval must be from 1 ms to 24 h");
  }
  absl::StatusOr<std::string> token = ReadToken(options);
  if (!token.ok()) return token.status();
  const absl::StatusOr<Credentials> credentials = MakeCredentials(options);
  if (!credentials.ok()) return credentials.status();
  return std::make_unique<GrpcTransport>(name, config, options, *std::move(token), *credentials);
}

}  // namespace ambit::client
