#include "ambit/smoothing.h"

#include <gtest/gtest.h>

#include <limits>

#include "ambit/geometry.h"

namespace ambit {
namespace {

TEST(Smoothing, HoldsTheValueUntilAGapIsKnown) {
  Smoothed<double> x;
  EXPECT_EQ(x.At(1), 0);
  x.Update(1, 10, /*rate=*/4);
  EXPECT_EQ(x.At(1.5), 10);
  x.Update(2, 14, /*rate=*/4);
  EXPECT_EQ(x.At(2.5), 16);
}

TEST(Smoothing, StopsAtThePredictionWhenAnUpdateIsLate) {
  Smoothed<float> x;
  x.Update(0, 0);
  x.Update(2, 10);
  EXPECT_EQ(x.At(4), 20);
  EXPECT_EQ(x.At(400), 20);
  EXPECT_EQ(x.At(1), 10);
}

TEST(Smoothing, IgnoresOldUpdatesAndSurvivesTwoAtOnce) {
  Smoothed<double> x;
  x.Update(0, 0);
  x.Update(1, 1);
  x.Update(0.5, 99);
  x.Update(std::numeric_limits<double>::quiet_NaN(), 99);
  EXPECT_EQ(x.At(1.5), 1.5);
  x.Update(1, 2);
  EXPECT_EQ(x.At(1.5), 2.5);
}

TEST(Smoothing, BlendsVectors) {
  Smoothed<Vector3> p;
  p.Update(0, {0, 0, 0});
  p.Update(1, {2, -4, 6});
  EXPECT_EQ(p.At(1.5), (Vector3{3, -6, 9}));
}

TEST(Smoothing, AnglesTakeTheShortWay) {
  for (const double sign : {1.0, -1.0}) {
    SmoothedAngle yaw;
    yaw.Update(0, sign * 170);
    yaw.Update(1, sign * -170);
    EXPECT_DOUBLE_EQ(yaw.At(1.5), sign * -160);
  }
}

TEST(Smoothing, FollowsAFountainThroughManyTurns) {
  SmoothedAngle yaw;
  for (int frame = 0; frame < 60 * 60; ++frame) {
    const double now = frame / 60.0;
    if (frame % 60 == 0) yaw.Update(now, WrapDegrees(30 * now), /*rate=*/30);
    if (frame < 60) continue;
    ASSERT_NEAR(WrapDegrees(yaw.At(now) - 30 * now), 0, 1e-9);
    ASSERT_LE(std::abs(yaw.At(now)), 180);
  }
}

}  // namespace
}  // namespace ambit
