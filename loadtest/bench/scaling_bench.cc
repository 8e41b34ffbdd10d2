// Whether cost follows change, and what bursts cost.
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "loadtest/bench/measure.h"

namespace ambit::loadtest {
namespace {

std::shared_ptr<Scene> Named(const SceneOptions& options) {
  return ValueOrExit(MakeScene(options));
}

// `royale`, and `extra` still entities on a second map that no one visits.
ScriptedScene WithIdleEntities(int extra, const WorldConfig& config) {
  return ScriptedScene(
      [extra, royale = Named({.name = "royale"})](int tick, Changes& changes) {
        royale->Next(changes);
        std::mt19937_64 random(1);
        std::uniform_real_distribution<double> anywhere(2'000'000, 4'500'000);
        for (int i = 0; tick == 0 && i < extra; ++i) {
          changes.put_entities.push_back(
              {.id = (1ULL << 40) + i, .position = Vector3{anywhere(random), anywhere(random)}});
        }
      },
      config);
}

// Fifty small games in one world: on one spot, each in its own layer, or far apart without layers.
ScriptedScene FiftyInstances(bool stacked) {
  std::vector<std::shared_ptr<Scene>> instances;
  for (std::uint64_t seed = 1; seed <= 50; ++seed) {
    instances.push_back(Named({.name = "crowd", .players = 20, .entities = 1'000, .seed = seed}));
  }
  return ScriptedScene([stacked, instances, part = Changes()](int, Changes& changes) mutable {
    for (std::uint64_t n = 1; n <= instances.size(); ++n) {
      instances[n - 1]->Next(part);
      const std::uint64_t base = n << 32;
      const double shift = stacked ? 0 : 1e6 * n;
      for (Entity entity : part.put_entities) {
        entity.id += base;
        entity.position->x += shift;
        entity.layer = stacked ? n : 0;
        changes.put_entities.push_back(entity);
      }
      for (Connection connection : part.put_connections) {
        connection.id += base;
        connection.viewers[0].view_target += base;
        if (stacked) connection.layers = {n};
        changes.put_connections.push_back(connection);
      }
      for (size_t i = 0; i < part.moves.ids.size(); ++i) {
        const Vector3 to = part.moves.position(i);
        changes.moves.Add(part.moves.ids[i] + base, {to.x + shift, to.y, to.z});
      }
    }
  });
}

void TimeEmptyTicks(benchmark::State& state, const char* name) {
  constexpr int kLively = 3;
  ScriptedScene scene([lively = Named({.name = name})](int tick, Changes& changes) {
    if (tick < kLively) lively->Next(changes);
  });
  TimeAmbit(state, scene);
}

void TimeLoad(benchmark::State& state, const char* name) {
  const auto scene = Named({.name = name});
  Changes changes;
  scene->Next(changes);
  for ([[maybe_unused]] auto iteration : state) {
    const auto ambit = MakeAmbit(scene->config());
    state.SetIterationTime(Seconds([&] { ambit->Tick(changes); }));
  }
}

// Each tick of `royale`, and one more player who leaves and joins again.
void TimeJoins(benchmark::State& state) {
  ScriptedScene scene([royale = Named({.name = "royale"}), players = std::vector<Connection>()](
                          int tick, Changes& changes) mutable {
    royale->Next(changes);
    if (tick == 0) players = changes.put_connections;
    changes.remove_connections.push_back(players[tick % players.size()].id);
    changes.put_connections.push_back(players[tick % players.size()]);
  });
  TimeAmbit(state, scene);
}

// One tick in which a hundred players, who rode one aircraft over `royale`, all leave it.
void TimeDrop(benchmark::State& state) {
  constexpr EntityId kAircraft = 1ULL << 40;
  const auto royale = Named({.name = "royale"});
  const auto ambit = MakeAmbit(royale->config());
  Changes load, board, drop;
  royale->Next(load);
  const Vector3 overhead = *load.put_entities.back().position;
  load.put_entities.push_back({.id = kAircraft, .position = overhead, .cull_distance = 2e6});
  for (Entity pawn : load.put_entities) {
    if (pawn.kind != EntityKind::kPawn) continue;
    pawn.position = overhead;
    drop.put_entities.push_back(pawn);
    pawn.movement_base = {kAircraft, true};
    board.put_entities.push_back(pawn);
  }
  ambit->Tick(load);
  for ([[maybe_unused]] auto iteration : state) {
    ambit->Tick(board);
    state.SetIterationTime(Seconds([&] { ambit->Tick(drop); }));
  }
}

// Resident memory after a tenth of 100,000 ticks of `match`, and after all of them.
void MeasureChurn(benchmark::State& state) {
  const auto match = Named({.name = "match"});
  const auto ambit = MakeAmbit(match->config());
  Changes changes;
  const auto resident = [] {
    malloc_trim(0);
    return ProcessMebibytes(getpid(), "VmRSS");
  };
  const double before = resident();
  benchmark::IterationCount tick = 0;
  for ([[maybe_unused]] auto iteration : state) {
    match->Next(changes);
    state.SetIterationTime(Seconds([&] { ambit->Tick(changes); }));
    if (++tick == state.max_iterations / 10) state.counters["early_mib"] = resident() - before;
  }
  state.counters["late_mib"] = resident() - before;
}

}  // namespace

void RegisterScalingBenchmarks() {
  for (const bool scheduled : {false, true}) {
    for (const auto& [size, extra] : {std::pair{"1x", 48'000}, {"10x", 480'000}}) {
      Register(std::string(scheduled ? "idle_scheduled/" : "idle/") + size, 3000,
               [scheduled, extra = extra](benchmark::State& state) {
                 WorldConfig config;
                 if (scheduled) config.schedule.emplace();
                 ScriptedScene scene = WithIdleEntities(extra, config);
                 TimeAmbit(state, scene);
               });
    }
  }
  for (const int times : {1, 10}) {
    Register("whole/" + std::to_string(times) + "x", 1500, [times](benchmark::State& state) {
      TimeAmbit(state, *Named({.name = "royale",
                               .players = 100 * times,
                               .entities = 50'000 * times,
                               .area_scale = 1.0 * times}));
    });
  }
  for (const bool stacked : {false, true}) {
    Register(stacked ? "instances/layers" : "instances/apart", 1000,
             [stacked](benchmark::State& state) {
               ScriptedScene scene = FiftyInstances(stacked);
               TimeAmbit(state, scene);
             });
  }
  for (const char* scene : {"royale", "continent"}) {
    Register(std::string("empty/") + scene, 20'000,
             [=](auto& state) { TimeEmptyTicks(state, scene); });
    Register(std::string("burst/load/") + scene, 2, [=](auto& state) { TimeLoad(state, scene); });
  }
  Register("burst/join", 1000, TimeJoins);
  Register("burst/drop", 50, TimeDrop);
  Register("churn/match", 100'000, MeasureChurn, Duration::kLong);
}

}  // namespace ambit::loadtest
