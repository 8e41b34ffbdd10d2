// Runs the code of docs/recipes.md.
#include <gmock/gmock.h>

#include <cmath>
#include <stdexcept>

#include "ambit/client.h"

namespace ambit {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const Answer& Tick(Client& world) {
  const Answer* answer = world.EndFrame(Client::Clock::now() + std::chrono::minutes(1));
  if (answer == nullptr) throw std::runtime_error("no answer: " + world.status().message());
  return *answer;
}

#include "recipes.inc"

}  // namespace
}  // namespace ambit
