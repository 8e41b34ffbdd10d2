#include "client/c_handle.h"

ambit_client* ambit_open_embedded(const ambit_world_config* config,
                                  const ambit_embedded_options* options) {
  return ambit::client::OpenHandle(config, [options](const ambit::WorldConfig& world) {
    const ambit_embedded_options from = options == nullptr ? ambit_embedded_options{} : *options;
    return ambit::OpenEmbedded(world, {.threads = from.threads == 0 ? 1 : from.threads,
                                       .max_entities = from.max_entities,
                                       .max_connections = from.max_connections,
                                       .max_viewers = from.max_viewers,
                                       .max_list_length = from.max_list_length,
                                       .max_pairs = from.max_pairs});
  });
}
