#include <gmock/gmock.h>

#include <cmath>

#include "ambit/client.h"
#include "client/test_game.h"

namespace ambit::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Client, MatchesTheReferenceHoweverCommitsMerge) {
  const WorldConfig config{.schedule = ScheduleConfig{}};
  for (unsigned seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    const auto world = OpenEmbedded(config);
    TestGame game(*world, config, seed);
    for (int burst = 1; burst <= 12; ++burst) {
      for (int i = 0; i < burst; ++i) game.Commit();
      game.Settle();
    }
    EXPECT_FALSE(game.history().empty());
  }
}

TEST(Client, KeepsFewAnswersForAGameThatNeverPolls) {
  const auto world = OpenEmbedded({});
  for (int i = 0; i < 20'000; ++i) world->Commit();
  int answers = 0;
  while (world->Wait(Patiently()) != nullptr) ++answers;
  EXPECT_LE(answers, 9);
  EXPECT_EQ(world->progress().answered, 20'000);
}

TEST(Client, ABadCallIsItsOwnErrorAndTheTickGoesOn) {
  const auto world = OpenEmbedded({});
  world->PutEntity({.id = 1, .position = Vector3{}});
  world->PutConnection({.id = 7, .viewers = {{.location = Vector3{}}}});
  for (const Status& status :
       {world->MoveEntity(1, {NAN, 0, 0}), world->MoveEntity(0, {}), world->RemoveEntity(0),
        world->PutEntity({.id = 1, .cull_distance = -1}), world->PutConnection({}),
        world->MoveViewer({7, 0, Vector3{INFINITY, 0, 0}}), world->RemoveConnection(0),
        world->MarkChanged(0), world->ForceUpdate(0), world->Commit(-1), world->Commit(NAN)}) {
    EXPECT_EQ(status.code(), StatusCode::kInvalidArgument);
  }
  ASSERT_TRUE(world->Commit(2).ok());
  EXPECT_THAT(world->Commit(1).message(), HasSubstr("goes back"));
  ASSERT_NE(world->Wait(Patiently()), nullptr);
  EXPECT_THAT(world->RelevantSet(7), ElementsAre(1));
}

TEST(Client, ALimitEndsItAndTheSetsStayReadable) {
  const auto world = OpenEmbedded({}, {.max_entities = 1});
  world->PutEntity({.id = 1, .always_relevant = true});
  world->PutConnection({.id = 7, .viewers = {{}}});
  world->Commit();
  ASSERT_NE(world->Wait(Patiently()), nullptr);
  world->PutEntity({.id = 2});
  world->Commit();
  EXPECT_EQ(world->Wait(Patiently()), nullptr);
  EXPECT_EQ(world->Commit().code(), StatusCode::kResourceExhausted);
  EXPECT_THAT(world->status().message(), HasSubstr("max_entities"));
  EXPECT_TRUE(world->IsRelevant(7, 1));
}

}  // namespace
}  // namespace ambit::client
