// A game server's loop: a player walks past a chest, which spawns and despawns.
//
//   game_loop [ADDRESS]    Without an address, the engine runs in this process.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <thread>

#include "ambit/client.h"

namespace {

constexpr ambit::EntityId kPawn = 1;
constexpr ambit::EntityId kChest = 2;
constexpr ambit::ConnectionId kPlayer = 7;

void SendState(ambit::ConnectionId /*to*/, ambit::EntityId /*of*/) {}  // The game's own netcode.

// The whole job: despawn, spawn, send.
void Replicate(const ambit::Answer& answer) {
  for (const ambit::Warning& warning : answer.warnings) std::cerr << warning.message << '\n';
  for (const ambit::ConnectionDelta& delta : answer.deltas) {
    for (const auto id : delta.left) {
      if (std::ranges::count(delta.left_unsent, id) != 0) continue;  // It was never spawned.
      std::cout << delta.connection << " despawns " << id << '\n';
    }
    for (const auto id : delta.first_updates)
      std::cout << delta.connection << " spawns " << id << '\n';
    for (const auto id : delta.updates) SendState(delta.connection, id);
  }
}

}  // namespace

int main(int argc, char** argv) {
  using namespace std::chrono_literals;
  // Metres; sight reaches 150 m.
  const ambit::WorldConfig config{.up_axis = ambit::UpAxis::kY,
                                  .schedule = ambit::ScheduleConfig{}};
  const auto world = argc > 1 ? ambit::OpenRemote("game-loop", config, {.address = argv[1]})
                              : ambit::OpenEmbedded(config);

  world->PutEntity({.id = kPawn, .kind = ambit::EntityKind::kPawn, .position = ambit::Vector3{}});
  world->PutEntity({.id = kChest, .position = ambit::Vector3{300, 0, 0}});
  world->PutConnection({.id = kPlayer, .viewers = {{.view_target = kPawn}}, .budget_bytes = 1500});

  // A loading screen may wait.
  const ambit::Answer* first = world->EndFrame(ambit::Client::Clock::now() + 10s);
  if (first == nullptr) {
    std::cerr << world->status().message() << world->progress().retrying.message() << '\n';
    return 1;
  }
  Replicate(*first);

  // A frame waits only briefly. If it has no answer it sends nothing, and the next makes up for it.
  for (int frame = 1; frame <= 60 && world->status().ok(); ++frame) {
    world->MoveEntity(kPawn, {10.0 * frame, 0, 0});
    if (const auto* answer = world->EndFrame(ambit::Client::Clock::now() + 5ms)) Replicate(*answer);
    std::this_thread::sleep_for(33ms);  // The rest of the game.
  }
  if (const auto* last = world->EndFrame(ambit::Client::Clock::now() + 10s)) Replicate(*last);
  std::cerr << world->status().message();
  return world->status().ok() ? 0 : 1;
}
