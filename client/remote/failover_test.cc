// A match goes on when its server is replaced by one that is full or stricter.
#include <sys/wait.h>

#include <cmath>
#include <fstream>

#include "client/testing/remote_fixture.h"

namespace ambit::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Failover : public Remote {
 protected:
  // Connection 7 is at the origin, with a range of 100. At time 2, entity 1 is within the margin,
  // 2 lingers with its follower 3, and only a group holds 4.
  std::unique_ptr<Client> OpenWithHysteresis() {
    auto world = OpenRemote("w",
                            {.default_cull_distance = 100,
                             .leave_margin = 0.5,
                             .linger_seconds = 10,
                             .schedule = ScheduleConfig{}},
                            options_);
    world->PutConnection({.id = 7, .viewers = {{.location = Vector3{}}}, .groups = {5}});
    for (const EntityId id : {1, 2}) world->PutEntity({.id = id, .position = Vector3{}});
    world->PutEntity({.id = 3, .use_owner_relevancy = true, .owner = 2});
    world->PutEntity({.id = 4, .position = Vector3{900}, .groups = {5}});
    Play(*world, 1);
    world->MoveEntity(1, {120});
    world->MoveEntity(2, {900});
    Play(*world, 2);
    return world;
  }

  static bool Retries(Client& world, const char* words) {
    return Eventually(
        [&] { return world.progress().retrying.message().find(words) != std::string::npos; });
  }
};

TEST_F(Failover, KeepsWhatHysteresisHeldAndGivesReasons) {
  Restart();
  const auto world = OpenWithHysteresis();
  Restart();
  world->UpdateEntity(4, [](Entity& entity) { entity.groups.clear(); });
  const Answer& rebuilt = Play(*world, 3);
  EXPECT_TRUE(rebuilt.rebuilt);
  ASSERT_EQ(rebuilt.deltas.size(), 1);
  EXPECT_THAT(rebuilt.deltas[0].left, ElementsAre(4))
      << "it was never in range, so gains no linger";
  EXPECT_THAT(rebuilt.deltas[0].left_reasons, ElementsAre(Reason::kOutOfRange));
  EXPECT_THAT(rebuilt.deltas[0].updates, ElementsAre(1)) << "what lingers is held back";
  EXPECT_THAT(rebuilt.deltas[0].first_updates, IsEmpty());

  EXPECT_THAT(Play(*world, 10.9).deltas, IsEmpty());
  EXPECT_THAT(Play(*world, 12).deltas[0].left, ElementsAre(3, 2));
}

TEST_F(Failover, RespawnsNothingKeptWatchedOrInACrowd) {
  Restart();
  const auto world = Open();
  world->PutConnection(
      {.id = 7, .viewers = {{.location = Vector3{}}}, .groups = {5}, .crowd_limits = {{1, 1}}});
  world->PutEntity({.id = 1, .position = Vector3{}, .linger_seconds = INFINITY});
  world->PutEntity({.id = 2, .position = Vector3{9e5}, .hidden = true, .lookout = {5, 100}});
  world->PutEntity({.id = 3, .position = Vector3{9e5}});
  world->PutEntity({.id = 4, .position = Vector3{1e5 + 1'000}, .crowd = 1});
  world->PutEntity({.id = 5, .position = Vector3{1e5 + 2'000}, .crowd = 1});
  Play(*world);
  world->MoveViewer({7, 0, Vector3{1e5}});
  Play(*world);
  world->MoveEntity(5, {1e5 + 900});  // Nearer than 4, but not by enough to take its place.
  Play(*world);
  ASSERT_THAT(world->RelevantSet(7), ElementsAre(1, 3, 4));

  Restart();
  for (const double time : {10.0, 1e6}) {
    for (const ConnectionDelta& delta : Play(*world, time).deltas) {
      EXPECT_THAT(delta.left, IsEmpty());
      EXPECT_THAT(delta.entered, IsEmpty());
      EXPECT_THAT(delta.first_updates, IsEmpty());
    }
  }
  EXPECT_EQ(world->progress().rebuilds, 1);
  EXPECT_THAT(world->Observers(1), ElementsAre(7));
}

TEST_F(Failover, WaitsForAPlaceButAFirstOpenDoesNot) {
  server_options_.max_worlds = 1;
  Restart();
  const auto world = Open();
  TestGame game(*world, kScheduled, 1);
  game.Play(3);
  Restart();
  auto other = OpenRemote("other", {}, options_);
  Play(*other);
  const auto late = OpenRemote("late", {}, options_);
  EXPECT_TRUE(Eventually([&] { return late->status().code() == StatusCode::kResourceExhausted; }));

  game.Commit();
  EXPECT_TRUE(Retries(*world, "--max_worlds"));
  other.reset();
  game.Settle();
}

TEST_F(Failover, WaitsForAStream) {
  server_options_.max_streams = 1;
  Restart();
  auto other = OpenRemote("other", {}, options_);
  Play(*other);
  const auto world = Open();
  world->Commit();
  EXPECT_TRUE(Retries(*world, "--max_streams"));
  other.reset();
  EXPECT_NE(world->Wait(Patiently()), nullptr);
}

TEST_F(Failover, FitsItsRequestsToTheServer) {
  Restart();
  const auto world = Open();
  world->PutConnection({.id = 7, .viewers = {{.location = Vector3{}}}});
  for (EntityId id = 1; id <= 3'000; ++id) world->PutEntity({.id = id, .position = Vector3{}});
  Play(*world);
  server_options_.max_request_bytes = 4'096;
  Restart();
  for (EntityId id = 1; id <= 3'000; ++id) world->MoveEntity(id, {0.1});
  const Answer& rebuilt = Play(*world);
  EXPECT_THAT(rebuilt.deltas[0].entered, IsEmpty());
  EXPECT_THAT(rebuilt.deltas[0].first_updates, IsEmpty());
  for (EntityId id = 2; id <= 3'000; ++id) world->MoveEntity(id, {1e6 + 0.1});
  EXPECT_FALSE(Play(*world).rebuilt);
  EXPECT_THAT(world->RelevantSet(7), ElementsAre(1));
}

TEST_F(Failover, SplitsATickOfMoreRecordsThanTheServerTakes) {
  server_options_.max_request_bytes = 1 << 20;
  Restart();
  const auto world = Open();
  world->PutConnection({.id = 7, .viewers = {{}}});
  Play(*world);
  for (EntityId id = 1; id <= 70'000; ++id) world->PutEntity({.id = id, .always_relevant = true});
  const Answer& answer = Play(*world);
  EXPECT_FALSE(answer.rebuilt);
  EXPECT_EQ(answer.deltas[0].entered.size(), 70'000);
}

TEST_F(Failover, DropsARecordPastALimitThatItDidNotKnow) {
  server_options_.limits.max_viewers = 2;
  const Connection three{.id = 8, .viewers = {{}, {}, {}}};
  const auto world = Open();
  world->PutEntity({.id = 1, .always_relevant = true});
  world->PutConnection({.id = 7, .viewers = {{}, {}}});
  EXPECT_TRUE(world->PutConnection(three).ok());
  Restart();
  const Answer& answer = Play(*world);
  ASSERT_EQ(answer.warnings.size(), 1);
  EXPECT_EQ(answer.warnings[0].kind, WarningKind::kRecordDropped);
  EXPECT_EQ(answer.warnings[0].id, 8);
  EXPECT_THAT(world->RelevantSet(7), ElementsAre(1));
  EXPECT_THAT(world->PutConnection(three).message(), HasSubstr("--max_viewers"));
}

TEST_F(Failover, ToAStricterServerDropsWhatItCannotHold) {
  Restart();
  const auto world = Open();
  world->PutEntity({.id = 1, .always_relevant = true, .groups = {1, 2}});
  world->PutConnection({.id = 7, .viewers = {{}}});
  world->PutConnection({.id = 8, .viewers = {{}}, .layers = {1, 2}});
  Play(*world);
  server_options_.limits.max_list_length = 1;
  Restart();
  const Answer& answer = Play(*world);
  EXPECT_THAT(answer.removed_connections, ElementsAre(8));
  EXPECT_THAT(answer.deltas[0].left, ElementsAre(1));
  EXPECT_EQ(answer.warnings[0].count, 2);
}

TEST_F(Failover, GoesOnWithTheOldTokenUntilItsServerHasTheNew) {
  server_options_.token_file = Path("accepted");
  options_.token_file = Path("presented");
  for (const char* file : {"accepted", "presented"}) std::ofstream(Path(file)) << "first";
  Restart();
  const auto world = Open();
  TestGame game(*world, kScheduled, 1);
  game.Play(1);
  std::ofstream(Path("presented")) << "second";
  for (const char* accepted : {"first", "second", "first"}) {
    std::ofstream(Path("accepted")) << accepted;
    Restart();
    game.Play(2);
  }
}

TEST_F(Failover, AForkedChildIsToldAndItsParentPlaysOn) {
  Restart();
  auto world = Open();
  Play(*world);
  const pid_t child = fork();
  if (child == 0) {
    const auto told = [](const Status& status) {
      return status.message().find("fork") != std::string::npos;
    };
    const bool old_one = told(world->Commit()) && world->Wait(Patiently()) == nullptr;
    world.reset();
    _exit(old_one && told(OpenRemote("x", {}, options_)->status()) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_FALSE(Play(*world).rebuilt);
}

}  // namespace
}  // namespace ambit::client
