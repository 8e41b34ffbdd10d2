#include <array>
#include <cmath>

#include "absl/strings/str_format.h"
#include "examples/fountain/fountain.h"

namespace fountain {
namespace {

struct Curve {
  const char* label;
  double Frame::* angle;
  const char* color;
  int width;
};

constexpr std::array<Curve, 3> kCurves = {{{"On the server", &Frame::truth, "#c4c9d0", 7},
                                           {"As last received", &Frame::held, "#d55e00", 2},
                                           {"Smoothed", &Frame::smoothed, "#0060b0", 2}}};

double X(double seconds) { return 60 + 630 * seconds / kSeconds; }
double Y(double degrees) { return 185 - degrees * 0.75; }

// Lifts the pen where the angle wraps.
std::string Path(const Showing& showing, const Curve& curve) {
  std::string path;
  double last = HUGE_VAL;
  for (const Frame& frame : showing.frames) {
    const double angle = frame.*curve.angle;
    absl::StrAppendFormat(&path, "%c%.1f %.1f", std::abs(angle - last) > 180 ? 'M' : 'L',
                          X(frame.time), Y(angle));
    last = angle;
  }
  return path;
}

}  // namespace

std::string Chart(const Showing& showing) {
  std::string svg =
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 720 360' font-family='sans-serif' "
      "font-size='13'>\n<title>The fountain's angle over time</title>\n"
      "<rect width='720' height='360' fill='white'/>\n";
  for (int degrees = -180; degrees <= 180; degrees += 90) {
    absl::StrAppendFormat(&svg,
                          "<path d='M60 %.1fH690' stroke='#e8e8e8'/>"
                          "<text x='52' y='%.1f' text-anchor='end'>%d°</text>\n",
                          Y(degrees), Y(degrees) + 4, degrees);
  }
  for (int seconds = 0; seconds <= kSeconds; seconds += 2) {
    absl::StrAppendFormat(&svg, "<text x='%.0f' y='344' text-anchor='middle'>%d s</text>\n",
                          X(seconds), seconds);
  }
  int legend_x = 60;
  for (const Curve& curve : kCurves) {
    absl::StrAppendFormat(&svg,
                          "<path d='M%d 22h28%s' fill='none' stroke='%s' stroke-width='%d'/>\n"
                          "<text x='%d' y='26'>%s</text>\n",
                          legend_x, Path(showing, curve), curve.color, curve.width, legend_x + 36,
                          curve.label);
    legend_x += 180;
  }
  return svg + "</svg>\n";
}

}  // namespace fountain
