#include "ambit/client.h"
#include "client/grpc_transport.h"
#include "client/threaded_client.h"

namespace ambit {

std::unique_ptr<Client> OpenRemote(std::string_view name, const WorldConfig& config,
                                   const RemoteOptions& options) {
  return client::OpenThreaded(config, client::MakeGrpcTransport(name, config, options));
}

}  // namespace ambit
