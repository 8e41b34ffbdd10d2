#include "examples/fountain/fountain.h"

#include <algorithm>
#include <cmath>

#include "ambit/client.h"
#include "ambit/smoothing.h"

namespace fountain {
namespace {

constexpr ambit::EntityId kPlayer = 1;
constexpr ambit::EntityId kFountain = 2;
constexpr double kDegreesPerSecond = 30;

bool ListsFountain(const ambit::Answer& answer) {
  return std::ranges::any_of(answer.deltas, [](const ambit::ConnectionDelta& delta) {
    return std::ranges::count(delta.updates, kFountain) > 0;
  });
}

void KeepWorst(double& worst, double shown, double truth) {
  worst = std::max(worst, std::abs(ambit::WrapDegrees(shown - truth)));
}

}  // namespace

absl::StatusOr<Showing> Show(double update_frequency) {
  const auto world =
      ambit::OpenEmbedded({.tick_rate = kTickRate, .schedule = ambit::ScheduleConfig{}});
  world->PutEntity({.id = kPlayer, .position = ambit::Vector3{0, 0, 0}});
  world->PutEntity({.id = kFountain,
                    .position = ambit::Vector3{1'000, 0, 0},
                    .replication = {.update_frequency = update_frequency}});
  world->PutConnection({.id = 1, .viewers = {{.view_target = kPlayer}}});

  Showing showing;
  ambit::SmoothedAngle smoothed;
  double held = 0;
  for (int tick = 0; tick < kSeconds * kTickRate; ++tick) {
    // The game server turns the fountain, and asks what to send.
    const double now = static_cast<double>(tick) / kTickRate;
    const double truth = ambit::WrapDegrees(kDegreesPerSecond * now);
    world->MarkChanged(kFountain);
    const ambit::Answer* answer =
        world->EndFrame(now, ambit::Client::Clock::now() + std::chrono::minutes(1));
    if (answer == nullptr) return absl::InternalError("no answer: " + world->status().message());

    // The player's machine takes what was sent, and draws a frame.
    if (ListsFountain(*answer)) {
      ++showing.updates;
      held = truth;
      smoothed.Update(now, truth, kDegreesPerSecond);
    }
    showing.frames.push_back({now, truth, held, smoothed.At(now)});
    if (showing.updates < 2) continue;
    KeepWorst(showing.worst_held_error, held, truth);
    KeepWorst(showing.worst_smoothed_error, smoothed.At(now), truth);
  }
  return showing;
}

}  // namespace fountain
