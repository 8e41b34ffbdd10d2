#include "client/remote/channel.h"

#include <grpcpp/create_channel.h>

#include "base/credentials/pem.h"
#include "base/credentials/token_file.h"

namespace ambit::client {

// gRPC would report a bad file as a service that is away, and the client would wait for ever.
absl::StatusOr<Credentials> MakeCredentials(const RemoteOptions& options) {
  if (!options.tls) return grpc::InsecureChannelCredentials();
  const TlsOptions& tls = *options.tls;
  const absl::StatusOr<Pems> pems =
      ReadPems({"options: tls.ca_file", tls.ca_file}, {"options: tls.cert_file", tls.cert_file},
               {"options: tls.key_file", tls.key_file});
  if (!pems.ok()) return pems.status();
  return grpc::SslCredentials({pems->roots, pems->key, pems->certificate});
}

absl::StatusOr<std::string> ReadToken(const RemoteOptions& options) {
  if (options.token_file.empty()) {
    if (absl::Status status = CheckToken("options: token", options.token); !status.ok()) {
      return status;
    }
    return options.token;
  }
  if (!options.token.empty()) {
    return absl::InvalidArgumentError("options: token and token_file are both set");
  }
  const auto tokens = ReadTokenFile({"options: token_file", options.token_file}, /*most=*/1);
  if (!tokens.ok()) return tokens.status();
  return tokens->front().token;
}

std::shared_ptr<grpc::Channel> MakeChannel(const RemoteOptions& options,
                                           const Credentials& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 5'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Each world has a connection of its own, so that one's load never queues another's tick.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // The client retries, so gRPC need not keep a copy of each request.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // With a window far over a tick's size, gRPC seldom wakes the server only to widen it.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 16 << 20);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, 1 << 20);
  // Only the answer to a question can be large, and the world's limits bound it.
  arguments.SetMaxReceiveMessageSize(-1);
  if (options.tls && !options.tls->server_name.empty()) {
    arguments.SetSslTargetNameOverride(options.tls->server_name);
  }
  return grpc::CreateCustomChannel(options.address, credentials, arguments);
}

}  // namespace ambit::client
