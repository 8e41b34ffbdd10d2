#include "client/embedded/shared_maps.h"

#include <gtest/gtest.h>

#include <future>

#include "base/test_dice.h"

namespace ambit::client {
namespace {

MapGeometry CrossingTriangles(std::uint32_t count) {
  Dice dice(1);
  MapMesh mesh;
  for (std::uint32_t corner = 0; corner < 3 * count; ++corner) {
    mesh.triangles.push_back(corner);
    for (int axis = 0; axis < 3; ++axis)
      mesh.xyz.push_back(static_cast<float>(dice.Between(0, 1e4)));
  }
  return {mesh};
}

TEST(SharedMaps, ALargeOneIsPreparedOnceAndDelaysNoOther) {
  const MapGeometry large = CrossingTriangles(20'000);
  auto first = std::async(std::launch::async, FindOrBuildMap, large);
  ASSERT_EQ(first.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  EXPECT_TRUE(FindOrBuildMap(CrossingTriangles(2)).ok());
  EXPECT_EQ(first.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  const auto second = FindOrBuildMap(large);
  EXPECT_EQ(first.get().value(), second.value());
}

}  // namespace
}  // namespace ambit::client
