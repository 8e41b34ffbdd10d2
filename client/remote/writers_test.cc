// Several clients share a world, through hand-overs and faults.
#include "client/testing/remote_fixture.h"
#include "client/testing/zones.h"

namespace ambit::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Writers : public Remote {
 protected:
  enum class Mishap { kRequestLost, kAnswerLost, kAnswerWrong, kRestart, kFreeze, kTimeout };

  std::unique_ptr<Client> Join(WriterId writer, const WorldConfig& config = {}) {
    options_.writer = writer;
    return OpenRemote("w", config, options_);
  }

  // Four writers take turns in a random order, and `mishap` follows message number `at` of any of
  // them. Returns how many there were.
  int Simulate(std::uint64_t seed, size_t request_bytes, Mishap mishap, int at) {
    constexpr size_t kZones = 4;
    constexpr int kRounds = 6, kFrozenRounds = 3;
    const Fault fault = mishap == Mishap::kRequestLost   ? Fault::kRequestLost
                        : mishap == Mishap::kAnswerLost  ? Fault::kAnswerLost
                        : mishap == Mishap::kAnswerWrong ? Fault::kAnswerWrong
                        : mishap == Mishap::kTimeout     ? Fault::kWorldLost
                                                         : Fault::kOther;
    std::atomic<int> calls = 0;
    std::atomic<size_t> struck = kZones;
    std::vector<std::unique_ptr<Client>> writers;
    for (size_t zone = 0; zone < kZones; ++zone) {
      options_.writer = zone + 1;
      auto transport = std::make_unique<FaultyTransport>(
          MakeGrpcTransport("w", TestZones::kConfig, options_).value(), fault, std::vector{at},
          calls, request_bytes);
      transport->set_other_fault(
          [&, zone] { mishap == Mishap::kRestart ? Restart() : void(struck = zone); });
      writers.push_back(OpenOver(std::move(transport), zone + 1));
      Play(*writers.back());
    }

    TestZones game(writers, seed);
    if (mishap == Mishap::kTimeout) game.AllowReturns();
    Dice dice(seed);
    for (int round = 0, frozen_for = 0; round < kRounds + kFrozenRounds + 3; ++round) {
      if (round > 0 && round < kRounds) game.Step();
      if (struck != kZones && (++frozen_for > kFrozenRounds || round >= kRounds + kFrozenRounds))
        struck = kZones;
      for (size_t turn = 0, first = dice.Below(kZones); turn < kZones; ++turn) {
        if (const size_t zone = (first + turn) % kZones; zone != struck) game.Commit(zone);
      }
    }
    game.ExpectConverged();
    return calls;
  }

  void SimulateAfterEachMessage(Mishap mishap, size_t request_bytes = kAnyRequest, int stride = 1) {
    Restart();
    for (const std::uint64_t seed : Seeds(1)) {
      // The last rounds are for the writers to settle.
      const int messages = Simulate(seed, request_bytes, mishap, /*at=*/-1) - 4 * 5;
      for (int at = 0; at < messages; at += stride) {
        Simulate(seed, request_bytes, mishap, at);
        ASSERT_FALSE(HasFailure()) << "seed " << seed << ", message " << at;
      }
    }
  }
};

TEST_F(Writers, SurviveALostRequest) { SimulateAfterEachMessage(Mishap::kRequestLost); }
TEST_F(Writers, SurviveALostAnswer) { SimulateAfterEachMessage(Mishap::kAnswerLost); }
TEST_F(Writers, SurviveOneThatRebuildsAlone) { SimulateAfterEachMessage(Mishap::kAnswerWrong); }
TEST_F(Writers, SurviveARestart) { SimulateAfterEachMessage(Mishap::kRestart); }
TEST_F(Writers, SurviveAFrozenOne) { SimulateAfterEachMessage(Mishap::kFreeze); }
TEST_F(Writers, ConvergeAfterOneWasDropped) { SimulateAfterEachMessage(Mishap::kTimeout); }
TEST_F(Writers, SurviveARestartAmidLoadsInManyParts) {
  SimulateAfterEachMessage(Mishap::kRestart, /*request_bytes=*/1'050,
                           /*stride=*/7);
}

TEST_F(Writers, ASilentOneGoesMissingAndReturnsByItself) {
  server_options_.writer_timeout = 1s;
  Restart();
  const auto gateway = Join(1), zone = Join(2);
  gateway->PutConnection({.id = 7, .viewers = {{.location = Vector3{}}}});
  zone->PutEntity({.id = 5, .position = Vector3{}});
  Play(*gateway);
  Play(*zone);
  EXPECT_TRUE(Eventually([&] {
    Play(*gateway);
    return !gateway->progress().missing_writers.empty();
  }));
  EXPECT_THAT(gateway->progress().missing_writers, ElementsAre(2));
  EXPECT_THAT(gateway->RelevantSet(7), IsEmpty());

  EXPECT_TRUE(Play(*zone).rebuilt);
  EXPECT_TRUE(Eventually([&] {
    Play(*zone);
    Play(*gateway);
    return gateway->IsRelevant(7, 5) && gateway->progress().missing_writers.empty();
  }));
}

TEST_F(Writers, ProgressNamesWhoIsAwaited) {
  server_options_.writer_timeout = {};
  Restart();
  const auto first = Join(1), second = Join(2);
  Play(*second);
  Play(*first);
  Restart();
  Play(*first);
  EXPECT_THAT(first->progress().awaited_writers, ElementsAre(2));
}

TEST_F(Writers, ALaterProcessEndsTheFormerAndReplacesItsPart) {
  Restart();
  const auto former = Join(1);
  former->PutEntity({.id = 5, .position = Vector3{}});
  Play(*former);
  const auto later = Join(1);
  later->PutConnection({.id = 7, .viewers = {{.location = Vector3{}}}});
  EXPECT_THAT(Play(*later).deltas, IsEmpty());
  former->Commit();
  EXPECT_EQ(former->Wait(Patiently()), nullptr);
  EXPECT_EQ(former->status().code(), StatusCode::kAlreadyExists);
  EXPECT_FALSE(Play(*later).rebuilt);
}

TEST_F(Writers, AnotherConfigIsRefusedByItsField) {
  Restart();
  const auto first = Join(1);
  Play(*first);
  const auto second = Join(2, {.leave_margin = 0.5});
  second->Commit();
  EXPECT_EQ(second->Wait(Patiently()), nullptr);
  EXPECT_THAT(second->status().message(), HasSubstr("leave_margin"));
}

TEST_F(Writers, APutMadeBeforeTheGameHeardOfItsLossWinsNothingBack) {
  Restart();
  const auto old = Join(1), next = Join(2);
  const Entity entity{.id = 5, .position = Vector3{}};
  old->PutEntity(entity);
  Play(*old);
  next->PutEntity({.id = 5, .position = Vector3{}, .generation = 1});
  Play(*next);
  next->RemoveEntity(5);
  std::vector<EntityId> found;
  for (int tick = 0; tick < 6; ++tick) {  // So long that the server forgets the removal.
    Play(*next);
    if (tick == 5) old->PutEntity(entity);
    old->Commit();
    ASSERT_TRUE(old->QueryRegion(Sphere{{}, 1}, Patiently(), found).ok());
  }
  EXPECT_THAT(found, IsEmpty());
  EXPECT_THAT(old->Wait(Patiently())->taken_entities, ElementsAre(5));
}

TEST_F(Writers, APlainPutTakesAPlayerBackBeforeTheLossIsHeard) {
  Restart();
  const auto first = Join(1), second = Join(2);
  first->PutEntity({.id = 5, .position = Vector3{}});
  std::uint64_t generation = 0;
  for (Client* writer : {first.get(), second.get(), first.get()}) {
    writer->PutConnection(
        {.id = 7, .viewers = {{.location = Vector3{}}}, .generation = ++generation});
    const Answer& answer = Play(*writer);
    ASSERT_EQ(answer.deltas.size(), 1);
    EXPECT_THAT(answer.deltas[0].entered, ElementsAre(5));
    EXPECT_TRUE(answer.warnings.empty() && !answer.rebuilt);
  }
  EXPECT_THAT(Play(*second).taken_connections, ElementsAre(7));
}

TEST_F(Writers, ASetLargerThanARequestIsRebuiltInPieces) {
  server_options_.max_request_bytes = 65'536;
  Restart();
  const auto writer = Join(1);
  for (EntityId id = 1; id <= 3'500; ++id) writer->PutEntity({.id = id, .always_relevant = true});
  writer->PutConnection({.id = 7, .viewers = {{.location = Vector3{}}}});
  Play(*writer);
  Restart();
  const Answer& answer = Play(*writer);
  EXPECT_TRUE(answer.rebuilt && answer.deltas.empty());
  EXPECT_EQ(writer->RelevantSet(7).size(), 3'500);
}

TEST_F(Writers, EachClockSaysWhatAnAnswerReflectsEvenAmidARebuild) {
  Restart();
  const auto gateway = Join(2, kScheduled);
  gateway->PutConnection({.id = 7, .viewers = {{.location = Vector3{}}}});
  options_.writer = 1;
  std::atomic<int> calls = 0, checks = 0;
  auto transport =
      std::make_unique<FaultyTransport>(MakeGrpcTransport("w", kScheduled, options_).value(),
                                        Fault::kOther, std::vector{1, 2, 3, 4, 5, 6, 7}, calls);
  transport->set_other_fault([&] {
    const WriterStatus zone = Play(*gateway).writers[0];
    if (zone.state != WriterState::kPlaying) return;
    EXPECT_EQ(gateway->IsRelevant(7, 5), zone.time == 2);
    ++checks;
  });
  const auto zone = OpenOver(std::move(transport), 1);
  zone->PutEntity({.id = 5, .position = Vector3{1e6}});
  Play(*zone, 1);
  Restart();
  zone->MoveEntity(5, {});
  Play(*zone, 2);
  EXPECT_EQ(checks, 3);
}

TEST_F(Writers, AFailoverDoesNotBringBackWhatWasHandedOverAndRemoved) {
  Restart();
  const auto old = Join(1), next = Join(2);
  old->PutEntity({.id = 5, .position = Vector3{}});
  Play(*old);
  next->PutEntity({.id = 5, .position = Vector3{}, .generation = 1});
  Play(*next);
  next->RemoveEntity(5);
  Play(*next);
  Restart();
  Play(*old);
  Play(*next);
  EXPECT_THAT(Play(*old).taken_entities, ElementsAre(5));
}

TEST_F(Writers, OneThatRemovedAPlayerGetsNoDeltaThoughAnotherTookItFirst) {
  Restart();
  const auto old = Join(1), next = Join(2);
  std::vector<EntityId> found;
  old->PutEntity({.id = 5, .always_relevant = true});
  old->PutConnection({.id = 7, .viewers = {{}}});
  old->Commit();
  old->QueryRegion(Sphere{}, Patiently(), found);
  next->PutConnection({.id = 7, .viewers = {{}}, .generation = 1});
  Play(*next);
  old->RemoveConnection(7);
  old->Commit();
  old->QueryRegion(Sphere{}, Patiently(), found);
  EXPECT_THAT(old->Poll()->deltas, IsEmpty());
}

TEST_F(Writers, MayAskAboutWhatOthersHold) {
  Restart();
  const auto gateway = Join(1), zone = Join(2);
  zone->PutEntity({.id = 5, .position = Vector3{}});
  Play(*zone);
  gateway->PutConnection({.id = 7, .viewers = {{.location = Vector3{}}}});
  Play(*gateway);
  Explanation why;
  EXPECT_TRUE(gateway->Explain(7, 5, Patiently(), why).ok());
  EXPECT_TRUE(why.relevant && !why.inexact);
  EXPECT_EQ(gateway->Explain(7, 6, Patiently(), why).code(), StatusCode::kNotFound);
}

TEST_F(Writers, OnlyTheyTakeAConnectionOverAndOnlyWithASoundSet) {
  Restart();
  const std::vector<EntityId> held = {1, 2}, other = {3}, zero = {0};
  EXPECT_EQ(OpenEmbedded({})->TakeConnection({.id = 7}, held, {}).code(),
            StatusCode::kFailedPrecondition);
  const auto writer = Join(1);
  EXPECT_EQ(writer->TakeConnection({.id = 7}, held, other).code(), StatusCode::kInvalidArgument);
  EXPECT_EQ(writer->TakeConnection({.id = 7}, zero, {}).code(), StatusCode::kInvalidArgument);
}

TEST_F(Writers, WaitForAServerThatHasThem) {
  server_options_.features.erase("writers");
  Restart();
  const auto writer = Join(1);
  EXPECT_TRUE(Eventually(
      [&] { return writer->progress().retrying.message().find("writers") != std::string::npos; }));
}

}  // namespace
}  // namespace ambit::client
