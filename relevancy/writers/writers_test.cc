// What the property tests leave out: refusals, limits, and the parts of a failover.
#include "relevancy/testing/match.h"

namespace ambit::relevancy {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The player is at the origin, and writer 1 holds its connection.
class SharedWorld : public testing::Test {
 protected:
  static Connection Watcher() { return {.id = kPlayer, .viewers = {{.location = kHere}}}; }

  void Start(const Limits& limits = {}) { world_ = World::Create({}, {.limits = limits}).value(); }
  void StartWith(WriterId writers) {
    Start();
    for (WriterId writer = 1; writer <= writers; ++writer) ASSERT_TRUE(world_->Join(writer).ok());
    Tick(1, {.put_connections = {Watcher()}});
  }

  News Tick(WriterId writer, Changes changes = {}) {
    changes.writer = writer;
    EXPECT_EQ(world_->Tick(changes), absl::OkStatus());
    if (result().deltas.empty()) return {};
    const ConnectionDelta& delta = result().deltas[0];
    return {{delta.left.begin(), delta.left.end()}, {delta.entered.begin(), delta.entered.end()}};
  }

  // Joins a world that had writers 1 to 3, and loads `changes`.
  News Rebuild(WriterId writer, Changes changes) {
    const WriterStatus known[] = {
        {1, WriterState::kPlaying}, {2, WriterState::kPlaying}, {3, WriterState::kPlaying}};
    EXPECT_EQ(world_->Join(writer, known), absl::OkStatus());
    changes.load = Load::kLast;
    changes.by_generation = true;
    return Tick(writer, changes);
  }
  News RebuildWatcher(const Ids& held, std::vector<Tombstone> handovers = {}) {
    return Rebuild(1, {.put_connections = {Watcher()},
                       .held_sets = {{kPlayer, held}},
                       .handovers = std::move(handovers)});
  }

  const TickResult& result() const { return world_->result(); }

  std::unique_ptr<World> world_;
};

TEST_F(SharedWorld, TakesTicksOnlyFromThoseWhoJoined) {
  StartWith(1);
  for (const WriterId writer : {0, 2})
    EXPECT_TRUE(absl::IsFailedPrecondition(world_->Tick({.writer = writer})));
  Start();
  Tick(0);
  EXPECT_TRUE(absl::IsFailedPrecondition(world_->Join(1)));
}

TEST_F(SharedWorld, LimitsItsWritersButNotHowManyComeAndGo) {
  Start({.max_writers = 2});
  ASSERT_TRUE(world_->Join(1).ok());
  for (WriterId writer = 2; writer < 10; ++writer) {
    ASSERT_TRUE(world_->Join(writer).ok());
    EXPECT_THAT(world_->Join(99).message(), HasSubstr("--max_writers"));
    ASSERT_TRUE(world_->Leave(writer, /*missing=*/true).ok());
  }
}

TEST_F(SharedWorld, WarnsOfChangesToWhatAnotherHolds) {
  StartWith(2);
  Tick(2, {.put_entities = {{.id = 5, .position = kClose}}});
  EXPECT_EQ(Tick(1, {.remove_entities = {5}, .moves = Moving({5}, kAway), .changed = {5}}),
            Entered({5}));
  EXPECT_THAT(result().warnings,
              ElementsAre(FieldsAre(WarningKind::kOtherWriter, 5, 3, testing::_)));
}

TEST_F(SharedWorld, ExplainSaysWhenItMayBeInexact) {
  StartWith(2);
  Tick(1, {.put_entities = {{.id = 5, .position = kClose}}});
  EXPECT_FALSE(world_->Explain(kPlayer, 5)->inexact);
  Tick(2);
  EXPECT_TRUE(world_->Explain(kPlayer, 5)->inexact);
}

TEST_F(SharedWorld, APlayerWhoComesWithASetRespawnsNothing) {
  StartWith(2);
  Tick(1, {.put_entities = {{.id = 5, .position = kClose},
                            {.id = 6, .position = kAway},
                            {.id = 8, .position = kClose}}});
  Connection player = Watcher();
  player.generation = 1;
  EXPECT_EQ(Tick(2, {.put_connections = {player}, .held_sets = {{kPlayer, {5, 6}}}}),
            (News{{6}, {8}}));
  EXPECT_EQ(Tick(1), News{});
  EXPECT_THAT(result().taken_connections, ElementsAre(kPlayer));
}

TEST_F(SharedWorld, WhatPilesUpForASilentWriterIsBounded) {
  StartWith(2);
  size_t early_bytes = 0;
  for (EntityId id = 10; id < 30'000; ++id) {
    Tick(2, {.remove_entities = {id - 1},
             .put_entities = {{.id = id, .position = kClose}},
             .signals = {{.id = id, .range = 100}}});
    if (id == 10'000) early_bytes = world_->peak_bytes();
  }
  EXPECT_EQ(world_->peak_bytes(), early_bytes);
  EXPECT_EQ(Tick(1), Entered({29'999}));
  EXPECT_EQ(result().deltas[0].signals.size(), kMostWaitingSignals);
  EXPECT_EQ(result().deltas[0].signals.back(), 29'999);
  EXPECT_THAT(result().warnings, ElementsAre(FieldsAre(WarningKind::kSignalsDropped, kPlayer,
                                                       29'990 - kMostWaitingSignals, testing::_)));
}

TEST_F(SharedWorld, NothingLeavesUntilAllAreBackOrTimedOut) {
  Start();
  EXPECT_EQ(RebuildWatcher({5, 6, 7}), News{});
  Rebuild(2, {.put_entities = {{.id = 5, .position = kClose},
                               {.id = 6, .position = kAway},
                               {.id = 8, .position = kClose}}});
  EXPECT_EQ(Tick(1), Entered({8}));
  EXPECT_THAT(world_->RelevantSet(kPlayer).value(), ElementsAre(5, 6, 7, 8));
  EXPECT_EQ(Tick(1, {}), News{});
  Tick(2, {.remove_entities = {8}});
  EXPECT_EQ(Tick(1), Left({8})) << "a removal is certain";

  ASSERT_TRUE(world_->Leave(3, /*missing=*/true).ok());
  EXPECT_EQ(Tick(1), Left({7, 6}));
  EXPECT_EQ(result().writers[2].state, WriterState::kMissing);
}

TEST_F(SharedWorld, OneIsAwaitedThoughItsNewProcessJoinedFirst) {
  Start();
  ASSERT_TRUE(world_->Join(2).ok());
  Rebuild(3, {});
  EXPECT_EQ(RebuildWatcher({5}), News{});
  Tick(2, {.put_entities = {{.id = 5, .position = kClose}}});
  EXPECT_EQ(Tick(1), News{});
}

TEST_F(SharedWorld, OneIsAwaitedThoughAnotherRemembersItAsMissing) {
  Start();
  const WriterStatus stale[] = {{2, WriterState::kMissing}};
  ASSERT_TRUE(world_->Join(3, stale).ok());
  Tick(3);
  EXPECT_EQ(RebuildWatcher({5}), News{});
  EXPECT_EQ(result().writers[1].state, WriterState::kAwaited);
}

TEST_F(SharedWorld, OneIsAwaitedIfItHasPlayedElsewhereSince) {
  StartWith(2);
  Tick(2, {.time = 3, .put_entities = {{.id = 5, .position = kAway}}});
  for (const double time : {3, 8}) {
    const WriterStatus known[] = {{2, WriterState::kPlaying, /*tick=*/1, time}};
    ASSERT_TRUE(world_->Join(1, known).ok());
    EXPECT_EQ(Tick(1, {.put_connections = {Watcher()}, .held_sets = {{kPlayer, {5}}}}),
              time == 3 ? Left({5}) : News{});
  }
}

// Elsewhere, writer 2 made entity 5 private, and writer 3 made 7 so and then left.
TEST_F(SharedWorld, NothingEntersFromAHalfThatWasLeftBehind) {
  for (const bool watcher_first : {false, true}) {
    StartWith(3);
    Tick(2, {.put_entities = {{.id = 5, .position = kClose}, {.id = 6, .position = kClose}}});
    Tick(3, {.put_entities = {{.id = 7, .position = kClose}}});
    const WriterStatus known[] = {{1, WriterState::kPlaying, /*tick=*/1, /*time=*/8},
                                  {2, WriterState::kPlaying, /*tick=*/1, /*time=*/8}};
    ASSERT_TRUE(world_->Join(watcher_first ? 1 : 2, known).ok());
    ASSERT_TRUE(world_->Join(watcher_first ? 2 : 1, known).ok());
    EXPECT_EQ(Tick(1, {.put_connections = {Watcher()}, .held_sets = {{kPlayer, {6}}}}), News{});
    Tick(2, {.put_entities = {{.id = 5, .position = kClose, .private_to = 9},
                              {.id = 6, .position = kClose}},
             .load = Load::kLast});
    ASSERT_TRUE(world_->Leave(3, /*missing=*/true).ok());
    EXPECT_EQ(Tick(1), News{});
  }
}

TEST_F(SharedWorld, OneThatOnlySeemedToBeBehindLosesAndRepeatsNothing) {
  StartWith(3);
  Tick(1, {.put_entities = {{.id = 5, .position = kClose},
                            {.id = 6, .position = kClose},
                            {.id = 7, .position = kAway}}});
  const WriterStatus known[] = {{1, WriterState::kPlaying, /*tick=*/1, /*time=*/8}};
  ASSERT_TRUE(world_->Join(2, known).ok());
  Tick(2, {.signals = {{.id = 4, .range = 1}}});
  EXPECT_EQ(Tick(1, {.remove_entities = {6}, .moves = {{7}, {0, 0, 0}}}), (News{{6}, {7}}));
  EXPECT_THAT(result().deltas.at(0).signals, ElementsAre(4));
}

TEST_F(SharedWorld, HalfOfARebuildMakesNothingLeave) {
  StartWith(2);
  Tick(2, {.put_entities = {{.id = 5, .position = kClose}}});
  Tick(1);
  ASSERT_TRUE(world_->Join(2, std::vector(result().writers)).ok());
  Tick(2,
       {.put_entities = {{.id = 5, .use_owner_relevancy = true, .owner = 6}}, .load = Load::kPart});
  EXPECT_EQ(Tick(1), News{});
  Tick(2, {.put_entities = {{.id = 6, .position = kClose}}, .load = Load::kLast});
  EXPECT_EQ(Tick(1), Entered({6}));
}

TEST_F(SharedWorld, SignalsForASilentWriterDoNotDropTheWorld) {
  Start({.max_pairs = 100'000});
  for (const WriterId writer : {1, 2}) ASSERT_TRUE(world_->Join(writer).ok());
  Changes players, shots;
  for (ConnectionId id = 1; id <= 100; ++id)
    players.put_connections.push_back({.id = id, .viewers = {{.location = kHere}}});
  shots.signals.assign(500, {.id = 1, .range = 100});
  Tick(1, players);
  for (int tick = 0; tick < 4; ++tick) Tick(2, shots);
  Tick(1);
  size_t heard = 0;
  for (const ConnectionDelta& delta : result().deltas) heard += delta.signals.size();
  EXPECT_EQ(heard, kMostSignals);
  EXPECT_EQ(result().warnings.at(0).count, 100 * 2'000 - heard);
}

// Writer 3 had taken entity 5 from writer 2, and moved it out of sight.
TEST_F(SharedWorld, ACopyFromBeforeAHandoverDoesNotReturn) {
  for (const bool watcher_first : {false, true}) {
    Start();
    const auto watcher = [&] { EXPECT_EQ(RebuildWatcher({}, {{5, 2}}), News{}); };
    if (watcher_first) watcher();
    Rebuild(2, {.put_entities = {{.id = 5, .position = kClose, .generation = 1}}});
    if (!watcher_first) watcher();
    EXPECT_EQ(Tick(1), News{});
    Rebuild(3, {.put_entities = {{.id = 5, .position = kAway, .generation = 2}}});
    EXPECT_EQ(Tick(1), News{});
  }
}

TEST_F(SharedWorld, NorDoesDroppingThatCopyMakeItLeave) {
  Start();
  Rebuild(2, {.put_entities = {{.id = 5, .position = kClose, .generation = 1}}});
  RebuildWatcher({5});
  ASSERT_TRUE(world_->Join(4).ok());
  Tick(4, {.handovers = {{5, 2}}});
  Rebuild(3, {.put_entities = {{.id = 5, .position = kClose, .generation = 2}}});
  EXPECT_EQ(Tick(1), News{});
  Tick(2);
  EXPECT_THAT(result().taken_entities, ElementsAre(5));
}

TEST_F(SharedWorld, ALateMessageDoesNotBringBackWhatItsNewHolderRemoved) {
  StartWith(3);
  Tick(3, {.put_entities = {{.id = 5, .position = kClose, .generation = 2}}});
  Tick(3, {.remove_entities = {5}});
  Tick(2,
       {.put_entities = {{.id = 5, .position = kClose, .generation = 1}}, .by_generation = true});
  EXPECT_THAT(result().taken_entities, ElementsAre(5));
  EXPECT_EQ(Tick(1), News{});
}

// Writer 3 adopted entity 5 and made it private. Then it closes, or seems to be left behind.
TEST_F(SharedWorld, NoOldCopyTakesThePlaceOfWhatWentWithItsWriter) {
  for (const bool closes : {true, false}) {
    StartWith(3);
    Tick(2, {.put_entities = {{.id = 5, .position = kAway, .generation = 1}}});
    ASSERT_TRUE(world_->Leave(2, /*missing=*/true).ok());
    Tick(3, {.put_entities = {{.id = 5, .position = kClose, .private_to = 9, .generation = 2}},
             .by_generation = true});
    if (closes) {
      ASSERT_TRUE(world_->Leave(3).ok());
    }
    const WriterStatus known[] = {{3, WriterState::kPlaying, /*tick=*/1, /*time=*/8}};
    ASSERT_TRUE(world_->Join(2, known).ok());
    Tick(2, {.put_entities = {{.id = 5, .position = kClose, .generation = 1}},
             .load = Load::kLast,
             .by_generation = true});
    EXPECT_THAT(result().taken_entities, ElementsAre(5));
    EXPECT_EQ(Tick(1), News{});
  }
}

TEST_F(SharedWorld, ALoadIsByGenerationIfAnyPartIs) {
  StartWith(3);
  Tick(3, {.put_connections = {{.id = 8, .generation = 2}}});
  Tick(3, {.remove_connections = {8}});
  Tick(2, {.put_connections = {{.id = 8, .generation = 1}},
           .load = Load::kPart,
           .by_generation = true});
  Tick(2, {.load = Load::kLast});
  EXPECT_THAT(result().taken_connections, ElementsAre(8));
}

TEST_F(SharedWorld, OnlyTheLastPartHasNewsThoughItsWriterIsAwaited) {
  StartWith(2);
  const WriterStatus known[] = {{1, WriterState::kPlaying, /*tick=*/1, /*time=*/8}};
  ASSERT_TRUE(world_->Join(2, known).ok());
  Tick(2, {.put_entities = {{.id = 5, .position = kClose}}});
  EXPECT_EQ(Tick(1, {.load = Load::kPart}), News{});
  EXPECT_EQ(Tick(1, {.load = Load::kLast}), Entered({5}));
}

TEST_F(SharedWorld, APlayerWhoIsTakenOverInARebuildHearsASignalOnce) {
  Start();
  RebuildWatcher({});
  Rebuild(2, {.signals = {{.id = 4, .range = 1}}});
  Connection taken = Watcher();
  taken.generation = 1;
  Rebuild(3, {.put_connections = {taken}, .held_sets = {{kPlayer}}});
  EXPECT_THAT(result().deltas.at(0).signals, ElementsAre(4));
}

TEST_F(SharedWorld, PartsOutlastARefusalAndComeInTheirOrder) {
  Start({.max_list_length = 1});
  ASSERT_TRUE(world_->Join(1).ok());
  Tick(1, {.load = Load::kPart});
  Tick(1, {.time = 0.001,
           .put_entities = {{.id = 5, .position = kClose}},
           .put_connections = {Watcher()},
           .load = Load::kLast});
  Tick(1, {.put_entities = {{.id = 5, .private_to = 9}, {.id = 6, .position = kClose}},
           .load = Load::kPart});
  EXPECT_FALSE(
      world_
          ->Tick({.put_entities = {{.id = 7, .groups = {1, 2}}}, .writer = 1, .load = Load::kLast})
          .ok());
  EXPECT_EQ(Tick(1, {.remove_entities = {6}, .load = Load::kLast}), Left({5}));
}

TEST_F(SharedWorld, ALoadRemovesWhatItsWriterNoLongerPuts) {
  StartWith(2);
  Tick(2, {.put_entities = {{.id = 5, .position = kClose}, {.id = 6, .position = kClose}}});
  Tick(1);
  ASSERT_TRUE(world_->Join(2).ok());
  Tick(2, {.put_entities = {{.id = 5, .position = kClose}}, .load = Load::kPart});
  EXPECT_EQ(Tick(1), News{});
  Tick(2, {.load = Load::kLast});
  EXPECT_THAT(result().warnings, IsEmpty());
  EXPECT_EQ(Tick(1), Left({6}));
}

}  // namespace
}  // namespace ambit::relevancy
