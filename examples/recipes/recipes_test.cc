// Runs the code of docs/recipes.md.
#include <gtest/gtest.h>

#include "ambit/client.h"

namespace ambit {
namespace {

void Tick(Client& world) {
  ASSERT_TRUE(world.Commit().ok());
  ASSERT_NE(world.Wait(Client::Clock::now() + std::chrono::minutes(1)), nullptr);
}

#include "recipes.inc"

}  // namespace
}  // namespace ambit
