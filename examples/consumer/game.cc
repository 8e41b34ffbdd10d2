// The main job, embedded.

#include <algorithm>
#include <iostream>

#include "ambit/client.h"

int main() {
  const auto world = ambit::OpenEmbedded({.schedule = ambit::ScheduleConfig{}});
  world->PutEntity({.id = 1, .position = ambit::Vector3{0, 0, 0}});
  world->PutEntity({.id = 2, .position = ambit::Vector3{90'000, 0, 0}});
  world->PutConnection({.id = 7, .viewers = {{.view_target = 1}}});
  for (const double x : {0, 90'000, 0}) {
    world->MoveEntity(1, {x, 0, 0});
    const auto* answer =
        world->EndFrame(ambit::Client::Clock::now() + std::chrono::milliseconds(5));
    if (answer == nullptr) continue;  // Send nothing in this frame.
    for (const ambit::ConnectionDelta& delta : answer->deltas) {
      for (const auto id : delta.left) {
        if (std::ranges::count(delta.left_unsent, id) == 0)
          std::cout << delta.connection << " despawns " << id << '\n';
      }
      for (const auto id : delta.first_updates)
        std::cout << delta.connection << " spawns " << id << '\n';
      // A game would now send the state of each of delta.updates.
    }
  }
  return world->status().ok() ? 0 : 1;
}
