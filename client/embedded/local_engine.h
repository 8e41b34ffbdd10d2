#pragma once

#include "ambit/options.h"
#include "client/core/driver.h"
#include "relevancy/world.h"

namespace ambit::client {

// A world in this process, or else one that has failed and says why.
Driver DriveEmbedded(const WorldConfig& config, EmbeddedOptions options,
                     relevancy::WorldOptions::AfterTick after_tick = {});

}  // namespace ambit::client
