#pragma once

#include "ambit/records.h"
#include "relevancy/connections.h"
#include "relevancy/entities.h"
#include "relevancy/linger_queue.h"
#include "spatial/pool.h"
#include "spatial/tracker.h"
#include "spatial/workers.h"

namespace ambit::relevancy {

// What a world knows between ticks. The stages of a tick share it.
struct State {
  // `filled_in` has its defaults filled in.
  State(const WorldConfig& filled_in, int threads)
      : config(filled_in),
        workers(threads),
        tracker({config.index, config.up_axis, config.leave_margin, config.default_cull_distance},
                pool, workers),
        entities(pool),
        connections(entities, tracker, pool),
        public_by_layer(pool),
        lingering(config.linger_seconds, pool) {}

  // Whether its Standing lets in every connection that has its layer.
  bool IsPublic(Slot slot) const {
    const Reason reason = entities[slot].reason;
    return reason == Reason::kAlwaysRelevant ||
           (reason == kDistanceTest && config.disable_distance_culling);
  }

  const WorldConfig config;
  double now = 0;
  double last_tick_time = 0;

  spatial::Pool pool;
  spatial::Workers workers;
  spatial::Tracker tracker;
  Entities entities;
  Connections connections;
  Multimap<Slot> public_by_layer;  // Those that are IsPublic, and private to no one.
  LingerQueue lingering;
};

}  // namespace ambit::relevancy
