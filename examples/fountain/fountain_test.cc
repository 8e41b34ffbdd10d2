#include "examples/fountain/fountain.h"

#include <gtest/gtest.h>

namespace fountain {
namespace {

TEST(Fountain, AtOneHertzIsSentThirtyTimesLessAndStaysWithinTwoDegrees) {
  const auto fast = Show(100);
  const auto slow = Show(1);
  ASSERT_TRUE(fast.ok() && slow.ok());
  EXPECT_EQ(fast->updates, kSeconds * kTickRate);
  EXPECT_EQ(slow->updates, kSeconds);
  EXPECT_GT(slow->worst_held_error, 25);
  EXPECT_LT(slow->worst_smoothed_error, 2);
}

}  // namespace
}  // namespace fountain
