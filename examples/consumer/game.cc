// The main job, embedded.

#include <iostream>

#include "ambit/client.h"

int main() {
  const auto world = ambit::OpenEmbedded({});
  world->PutEntity({.id = 1, .position = ambit::Vector3{0, 0, 0}});
  world->PutEntity({.id = 2, .position = ambit::Vector3{90'000, 0, 0}});
  world->PutConnection({.id = 7, .viewers = {{.view_target = 1}}});
  for (const double x : {0, 90'000, 0}) {
    world->MoveEntity(1, {x, 0, 0});
    const auto* answer = world->EndFrame(ambit::Client::Clock::now() + std::chrono::seconds(10));
    if (answer == nullptr) return 1;
    for (const ambit::ConnectionDelta& delta : answer->deltas) {
      for (const auto id : delta.left) std::cout << delta.connection << " despawns " << id << '\n';
      for (const auto id : delta.entered) std::cout << delta.connection << " spawns " << id << '\n';
    }
  }
}
