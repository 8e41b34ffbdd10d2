#include "client/testing/game.h"

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include <functional>

#include "model/reply.h"

namespace ambit::client {
namespace {

using Lie = std::function<void(OwnedDelta&)>;

// All that TestGame says of an embedded world whose deltas each pass through a lie.
std::string Complaints(const Lie& lie) {
  const WorldConfig config{.schedule = ScheduleConfig{}};
  testing::TestPartResultArray failures;
  const testing::ScopedFakeTestPartResultReporter intercept(&failures);
  const auto world = OpenEmbedded(config);
  TestGame game(*world, config, 1);
  for (int tick = 0; tick < 60; ++tick) {
    game.Commit();
    Answer answer = *world->Poll();
    Reply lies;
    for (const ConnectionDelta& delta : answer.deltas) {
      OwnedDelta owned;
      owned.Append(delta);
      lie(owned);
      lies.Add(owned.View());
    }
    answer.deltas = lies.deltas;
    game.Check(answer);
  }
  std::string text;
  for (int i = 0; i < failures.size(); ++i) text += failures.GetTestPartResult(i).message();
  return text;
}

TEST(TestGame, FailsOnABrokenPromise) {
  EXPECT_EQ(Complaints([](OwnedDelta&) {}), "");
  const std::string complaints = Complaints([](OwnedDelta& delta) { delta.entered.clear(); });
  EXPECT_THAT(complaints, testing::HasSubstr("sets are exact"));
  EXPECT_THAT(complaints, testing::HasSubstr("the held sets follow the answers"));
}

}  // namespace
}  // namespace ambit::client
