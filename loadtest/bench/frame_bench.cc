// frame/SCENE: Ambit through ambit/client.h, against what a game would write instead.
#include "loadtest/bench/frames.h"
#include "loadtest/bench/server_process.h"

namespace ambit::loadtest {
namespace {

struct FramePlan {
  const char* scene;
  int warm_up;
  int frames;
  Duration duration = Duration::kLong;
};

constexpr FramePlan kFramePlans[] = {{"royale", 100, 100, Duration::kShort},
                                     {"crowd", 40, 100},
                                     {"uniform", 40, 100},
                                     {"continent", 15, 30},
                                     {"teleport", 40, 150}};

void AgainstBaselines(benchmark::State& state, const FramePlan& plan, bool rough) {
  const SceneOptions options{.name = plan.scene, .rough = rough};
  const WorldConfig config = Named(options)->config();
  const ServerProcess server;
  std::vector<Runner> runners;
  runners.push_back({"embedded", Named(options), MakeGame(OpenEmbedded(config))});
  runners.push_back({"remote", Named(options),
                     MakeGame(OpenRemote(kWorld, config, {.address = server.address()}))});
  runners.push_back({"rtree", Named(options), MakeRTree()});
  runners.push_back({"coverage_grid", Named(options), MakeCoverageGrid(config.units_per_meter)});
  TimeFrames(state, runners, plan.warm_up, Events::kMustBeEqual);
}

// `match` uses every rule, which no baseline has.
void Match(benchmark::State& state, bool scheduled) {
  const SceneOptions options{.name = "match", .floats = true};
  WorldConfig config = Named(options)->config();
  if (scheduled) config.schedule.emplace();
  const ServerProcess server;
  std::vector<Runner> runners;
  runners.push_back({"embedded", Named(options), MakeGame(OpenEmbedded(config))});
  runners.push_back(
      {"threaded", Named(options), MakeGame(OpenEmbedded(config, {.synchronous = false}))});
  runners.push_back({"remote", Named(options),
                     MakeGame(OpenRemote(kWorld, config, {.address = server.address()}))});
  TimeFrames(state, runners, 600, Events::kMustBeEqual);
}

}  // namespace

void RegisterFrameBenchmarks() {
  for (const FramePlan& plan : kFramePlans) {
    for (const bool rough : {false, true}) {
      Register(
          std::string("frame/") + plan.scene + (rough ? "/rough" : "/smooth"), plan.frames,
          [=](benchmark::State& state) { AgainstBaselines(state, plan, rough); }, plan.duration);
    }
  }
  for (const bool scheduled : {false, true}) {
    Register(scheduled ? "frame/match/scheduled" : "frame/match/plain", 100,
             [=](benchmark::State& state) { Match(state, scheduled); });
  }
}

}  // namespace ambit::loadtest
