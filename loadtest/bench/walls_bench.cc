// walls/NAME: line of sight in the arena, for every ordered pair of 100 players.

#include "loadtest/bench/frames.h"
#include "loadtest/levels/level.h"
#include "loadtest/scenes/terrain.h"
#include "relevancy/testing/rays.h"
#include "spatial/walls/map.h"

namespace ambit::loadtest {
namespace {

// What games do: a ray to the middle of each box and to its corners, until one is clear. It has no
// look-ahead and no smoke, and lists no events.
class NineRays final : public Contender {
 public:
  explicit NineRays(const MapGeometry& map) : rays_(map) {}

  std::span<const ConnectionDelta> Tick(const Changes& changes) override {
    rays_.MoveDoors(changes);
    for (const Entity& put : changes.put_entities) {
      if (put.concealment) players_.push_back({*put.position, put.bounds});
    }
    for (const Connection& put : changes.put_connections) eye_offset_ = put.viewers[0].eye_offset;
    for (size_t i = 0; i < changes.moves.ids.size(); ++i)
      players_[changes.moves.ids[i] - 1].at = changes.moves.position(i);
    size_t seen = 0;
    for (const Player& viewer : players_) {
      for (const Player& other : players_)
        seen += &other != &viewer && Sees(viewer.at + eye_offset_, other) ? 1 : 0;
    }
    benchmark::DoNotOptimize(seen);
    return {};
  }

 private:
  struct Player {
    Vector3 at;
    Box bounds;
  };

  bool Sees(const Vector3& eye, const Player& other) const {
    const Vector3 min = other.at + other.bounds.min, max = other.at + other.bounds.max;
    if (rays_.IsClear(eye, (min + max) * 0.5)) return true;
    for (int i = 0; i < 8; ++i) {
      if (rays_.IsClear(eye, {(i & 1) != 0 ? max.x : min.x, (i & 2) != 0 ? max.y : min.y,
                              (i & 4) != 0 ? min.z : max.z}))
        return true;
    }
    return false;
  }

  relevancy::Rays rays_;
  std::vector<Player> players_;
  Vector3 eye_offset_;
};

// The walls again and again, each copy well beside the last.
MapGeometry Repeated(const MapGeometry& map, int copies) {
  MapGeometry all = map;
  for (int copy = 1; copy < copies; ++copy) {
    const auto first = static_cast<std::uint32_t>(all.walls.xyz.size() / 3);
    for (size_t i = 0; i < map.walls.xyz.size(); ++i)
      all.walls.xyz.push_back(map.walls.xyz[i] +
                              static_cast<float>(i % 3 == 0 ? 50'000 * copy : 0));
    for (const std::uint32_t corner : map.walls.triangles)
      all.walls.triangles.push_back(first + corner);
  }
  return all;
}

void Frames(benchmark::State& state) {
  const Level level = MakeArena();
  const auto scene = [&] {
    return InLevel(ValueOrExit(MakeWalkers(level, {})), level, /*hold_seconds=*/0.2);
  };
  WorldConfig config = scene()->config();
  config.line_of_sight->report_occluded = false;
  const auto game = [&](int threads, int copies) {
    return MakeGame(
        OpenEmbedded(config, {.threads = threads, .map = Repeated(*level.geometry, copies)}));
  };
  std::vector<Runner> runners;
  runners.push_back({"embedded", scene(), game(1, 1)});
  runners.push_back({"nine_rays", scene(), std::make_unique<NineRays>(*level.geometry)});
  runners.push_back({"two_threads", scene(), game(2, 1)});
  runners.push_back({"ten_times", scene(), game(1, 10)});
  TimeFrames(state, runners, /*warm_up=*/30, Events::kMayDiffer);
}

void Load(benchmark::State& state, int copies) {
  const MapGeometry map = Repeated(*MakeArena(22).geometry, copies);
  for ([[maybe_unused]] auto iteration : state)
    state.SetIterationTime(Seconds([&] { ValueOrExit(walls::Map::Build(map)); }));
  state.counters["triangles"] = static_cast<double>(map.walls.triangles.size()) / 3;
}

}  // namespace

void RegisterWallsBenchmarks() {
  Register("walls/arena", 300, Frames, Duration::kLong);
  for (const int copies : {1, 10}) {
    Register("walls/load/" + std::to_string(copies), 1,
             [=](benchmark::State& state) { Load(state, copies); });
  }
}

}  // namespace ambit::loadtest
