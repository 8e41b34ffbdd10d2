// A fountain that turns 30 degrees a second, as one player sees it.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace fountain {

inline constexpr int kSeconds = 10;
inline constexpr int kTickRate = 30;

// Angles are degrees in [-180, 180].
struct Frame {
  double time;
  double truth;
  double held;  // As last received.
  double smoothed;
};

struct Showing {
  std::vector<Frame> frames;
  int updates = 0;
  // From the second update on: smoothing needs two to learn the gap.
  double worst_held_error = 0;
  double worst_smoothed_error = 0;
};

absl::StatusOr<Showing> Show(double update_frequency);

// The three angles over time, as an SVG document.
std::string Chart(const Showing& showing);

}  // namespace fountain
