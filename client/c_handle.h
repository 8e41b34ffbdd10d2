#pragma once

#include <functional>
#include <memory>

#include "ambit/client.h"
#include "ambit/client_c.h"

namespace ambit::client {

// Wraps the client that `open` makes for `config`. Null if that throws.
ambit_client* OpenHandle(const ambit_world_config* config,
                         const std::function<std::unique_ptr<Client>(const WorldConfig&)>& open);

}  // namespace ambit::client
