// Usage: fountain [CHART.svg]
#include <fstream>
#include <iostream>

#include "absl/strings/str_format.h"
#include "examples/fountain/fountain.h"

int main(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    std::cerr << "Usage: fountain [CHART.svg]\n";
    return 1;
  }
  absl::StatusOr<fountain::Showing> showing;
  std::cout << "Frequency  Updates  Worst error  With smoothing\n";
  for (const int frequency : {100, 1}) {
    showing = fountain::Show(frequency);
    if (!showing.ok()) {
      std::cerr << showing.status() << "\n";
      return 1;
    }
    std::cout << absl::StrFormat("%6d Hz  %7d  %10.1f°  %13.1f°\n", frequency, showing->updates,
                                 showing->worst_held_error, showing->worst_smoothed_error);
  }
  if (argc == 2 && !(std::ofstream(argv[1]) << fountain::Chart(*showing) << std::flush)) {
    std::cerr << "cannot write " << argv[1] << "\n";
    return 1;
  }
  return 0;
}
