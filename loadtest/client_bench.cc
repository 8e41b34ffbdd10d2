// What the client library costs a game, on `match`, against a server in this process.

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "ambit/client.h"
#include "loadtest/scene.h"
#include "service/server.h"

namespace ambit::loadtest {
namespace {

using Clock = Client::Clock;
using Seconds = std::chrono::duration<double>;

Clock::time_point Patiently() { return Clock::now() + std::chrono::seconds(60); }

service::ServerOptions LocalServer() {
  const auto socket = std::filesystem::temp_directory_path() / "ambit-bench-";
  return {.listen = "unix:" + socket.string() + std::to_string(getpid()), .threads = 1};
}

void Commit(const Changes& changes, Client& world) {
  for (const EntityId id : changes.remove_entities) world.RemoveEntity(id);
  for (const Entity& entity : changes.put_entities) world.PutEntity(entity);
  for (size_t i = 0; i < changes.moves.ids.size(); ++i) {
    world.MoveEntity(changes.moves.ids[i], changes.moves.position(i));
  }
  for (const ConnectionId id : changes.remove_connections) world.RemoveConnection(id);
  for (const Connection& connection : changes.put_connections) world.PutConnection(connection);
  for (const ViewerMove& move : changes.viewer_moves) world.MoveViewer(move);
  for (const EntityId id : changes.changed) world.MarkChanged(id);
  for (const EntityId id : changes.forced) world.ForceUpdate(id);
  world.Commit(changes.time);
}

// Times every call of a tick: the changes, the commit, and the poll that brings the answer.
void GameThread(benchmark::State& state) {
  const auto server = service::Server::Start(LocalServer()).value();
  const auto scene = MakeScene({.name = "match"}).value();
  const auto world = OpenRemote("bench", scene->config(), {.address = server->address()});
  Changes changes;
  scene->Next(changes);
  Commit(changes, *world);
  world->Wait(Patiently());

  std::vector<double> costs;
  for ([[maybe_unused]] auto tick : state) {
    scene->Next(changes);
    auto start = Clock::now();
    Commit(changes, *world);
    Seconds cost = Clock::now() - start;
    for (const auto deadline = Patiently();; usleep(100)) {
      start = Clock::now();
      if (world->Poll() != nullptr) break;
      if (start > deadline) return state.SkipWithError("a tick got no answer");
    }
    cost += Clock::now() - start;
    state.SetIterationTime(cost.count());
    costs.push_back(cost.count() * 1e6);
  }
  std::ranges::sort(costs);
  state.counters["p50_us"] = costs[costs.size() / 2];
  state.counters["p99_us"] = costs[costs.size() * 99 / 100];
  state.counters["max_us"] = costs.back();
}

// Times a first load and its rebuild: each from the game's first call until it
// holds the answer. The rebuild includes finding out that the world is gone.
void Rebuild(benchmark::State& state) {
  const auto scene = MakeScene({.name = "match"}).value();
  Changes load;
  scene->Next(load);

  Seconds loading{0};
  Seconds rebuilding{0};
  for ([[maybe_unused]] auto round : state) {
    const auto server = service::Server::Start(LocalServer()).value();
    const RemoteOptions options{.address = server->address()};
    const auto world = OpenRemote("bench", scene->config(), options);
    auto start = Clock::now();
    Commit(load, *world);
    if (world->Wait(Patiently()) == nullptr) return state.SkipWithError("the load got no answer");
    loading += Clock::now() - start;

    // A second client of the same name replaces the world, and deletes it on closing.
    auto usurper = OpenRemote("bench", scene->config(), options);
    usurper->Commit();
    usurper->Wait(Patiently());
    usurper.reset();

    start = Clock::now();
    world->Commit();
    const Answer* answer = world->Wait(Patiently());
    const Seconds taken = Clock::now() - start;
    if (answer == nullptr || !answer->rebuilt || !answer->deltas.empty()) {
      return state.SkipWithError("the rebuild did not give the same sets");
    }
    rebuilding += taken;
    state.SetIterationTime(taken.count());
  }
  state.counters["first_load_ms"] = {loading.count() * 1e3, benchmark::Counter::kAvgIterations};
  state.counters["rebuild_ratio"] = rebuilding / loading;
}

BENCHMARK(GameThread)
    ->Name("client/game_thread/match")
    ->UseManualTime()
    ->Iterations(1800)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK(Rebuild)
    ->Name("client/rebuild/match")
    ->UseManualTime()
    ->Iterations(10)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace ambit::loadtest
