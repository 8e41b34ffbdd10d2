// The C function that opens an embedded world.
#include "client/c/handle.h"
#include "client/embedded/local_engine.h"

using namespace ambit;
using namespace ambit::client;

ambit_client* ambit_open_embedded_fields(ambit_fields world_config, ambit_fields embedded_options) {
  const auto make = [](const WorldConfig& config, EmbeddedOptions options) {
    return DriveEmbedded(config, std::move(options));
  };
  return OpenFromFields<EmbeddedOptions>(world_config, embedded_options, make);
}
