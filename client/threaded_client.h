#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "ambit/client.h"
#include "client/session.h"
#include "client/transport.h"

namespace ambit::client {

// The Client that runs a Session over `transport` on a thread of its own. If `config` or
// `transport` is bad, so is its status().
std::unique_ptr<Client> OpenThreaded(const WorldConfig& config,
                                     absl::StatusOr<std::unique_ptr<Transport>> transport,
                                     const SessionOptions& options = {});

}  // namespace ambit::client
