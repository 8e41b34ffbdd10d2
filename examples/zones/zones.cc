// One world in three processes. Two zones simulate the west and the east, and a gateway holds a
// player. Its pawn walks east across the border, and does not respawn there.
//
//   zones ADDRESS west | zones ADDRESS east &
//   zones ADDRESS gateway
//
// Ambit does not carry an entity's state from one zone to the next. Here the pipe does.

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <future>
#include <iostream>
#include <string_view>
#include <thread>

#include "ambit/client.h"

namespace {

using namespace std::chrono_literals;

constexpr ambit::WriterId kWest = 1, kEast = 2, kGateway = 3;
constexpr ambit::EntityId kPawn = 1, kWestChest = 2, kEastChest = 3;
constexpr ambit::ConnectionId kPlayer = 7;
constexpr double kEdge = 300, kStride = 10;  // In metres. The border is at x = 0.

// Only its ticks show that a writer is alive, so even an idle one commits.
const ambit::Answer& Frame(ambit::Client& world) {
  std::this_thread::sleep_for(33ms);
  const ambit::Answer* answer = world.EndFrame(ambit::Client::Clock::now() + 30s);
  if (answer != nullptr) return *answer;
  std::cerr << world.status().message() << world.progress().retrying.message() << '\n';
  std::quick_exit(1);
}

auto Playing(const ambit::Answer& answer) {
  return std::ranges::count(answer.writers, ambit::WriterState::kPlaying,
                            &ambit::WriterStatus::state);
}

void StayWhileTheGatewayDoes(ambit::Client& world) {
  while (std::ranges::count(Frame(world).writers, kGateway, &ambit::WriterStatus::writer) != 0)
    continue;
}

void West(ambit::Client& world) {
  double x = -kEdge;
  world.PutEntity({.id = kWestChest, .position = ambit::Vector3{x}});
  world.PutEntity({.id = kPawn, .position = ambit::Vector3{x}, .generation = 1});
  while (Playing(Frame(world)) < 3) continue;
  for (; x < 0; Frame(world)) world.MoveEntity(kPawn, {x += kStride});

  // It passes the pawn on, and does not remove it: that would make it leave every set.
  ambit::Entity pawn;
  world.GetEntity(kPawn, pawn);
  std::cout << x << ' ' << pawn.generation << '\n' << std::flush;
  while (Frame(world).taken_entities.empty()) continue;
  StayWhileTheGatewayDoes(world);
}

void East(ambit::Client& world) {
  world.PutEntity({.id = kEastChest, .position = ambit::Vector3{kEdge}});
  double x = 0;
  std::uint64_t generation = 0;
  const auto arrival = std::async(std::launch::async, [&] { std::cin >> x >> generation; });
  while (arrival.wait_for(0s) != std::future_status::ready) Frame(world);

  world.PutEntity({.id = kPawn, .position = ambit::Vector3{x}, .generation = generation + 1});
  for (; x < kEdge; Frame(world)) world.MoveEntity(kPawn, {x += kStride});
  StayWhileTheGatewayDoes(world);
}

void Gateway(ambit::Client& world) {
  world.PutConnection({.id = kPlayer, .viewers = {{.view_target = kPawn}}});
  while (!world.IsRelevant(kPlayer, kEastChest)) {
    for (const ambit::ConnectionDelta& delta : Frame(world).deltas) {
      for (const auto id : delta.left) std::cout << delta.connection << " despawns " << id << '\n';
      for (const auto id : delta.entered) std::cout << delta.connection << " spawns " << id << '\n';
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view role = argc == 3 ? argv[2] : "";
  if (role != "west" && role != "east" && role != "gateway") {
    std::cerr << "Usage: zones ADDRESS west|east|gateway\n";
    return 2;
  }
  const ambit::WriterId writer = role == "west" ? kWest : role == "east" ? kEast : kGateway;
  const ambit::WorldConfig config{.up_axis = ambit::UpAxis::kY};  // Metres; sight reaches 150 m.
  const auto world = ambit::OpenRemote("zones", config, {.address = argv[1], .writer = writer});
  (writer == kWest ? West : writer == kEast ? East : Gateway)(*world);
}
