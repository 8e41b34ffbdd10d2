// A checker that cannot fail proves nothing, so each of its faults is shown here once.
#include "relevancy/testing/checker.h"

#include <gmock/gmock.h>

#include <functional>

#include "model/owned_delta.h"
#include "model/testing/panels.h"
#include "relevancy/testing/match.h"

namespace ambit::relevancy {
namespace {

// In tick 1 the player gets truck 3, its turret 4, and items 5 and 6, but can be sent only 3 and 4.
// In tick 2 item 5 is removed and 6 lingers. In tick 3 the truck is hidden, and 6 has gone.
class BrokenHistory : public testing::Test {
 protected:
  using Basis = AnswerChecker::Basis;
  using Deltas = std::vector<OwnedDelta>;
  using Lie = std::function<void(Deltas&)>;
  using Judge = std::function<std::string(const Changes&, const World&, Answer)>;

  // All that `judge` says, if `lie` changes the deltas of that tick.
  std::string Play(std::uint64_t tick, const Lie& lie, const Judge& judge) {
    const auto world = World::Create(config_, OptionsOf({.map = map_})).value();
    std::string faults;
    for (size_t i = 0; i < ticks_.size(); ++i) {
      EXPECT_EQ(world->Tick(i == 0 && first_in_world_ ? *first_in_world_ : ticks_[i]),
                absl::OkStatus());
      Deltas owned;
      for (const ConnectionDelta& delta : world->result().deltas)
        owned.emplace_back().Append(delta);
      if (world->tick() == tick) lie(owned);
      std::vector<ConnectionDelta> deltas;
      for (const OwnedDelta& delta : owned) deltas.push_back(delta.View());
      faults += judge(ticks_[i], *world, {.commit = i + 1, .deltas = deltas});
    }
    return faults;
  }

  std::string FaultsOfAnswers(std::uint64_t tick = 0, const Lie& lie = {}) {
    AnswerChecker checker(config_, options_);
    const auto faults = Play(tick, lie, [&](const Changes& changes, const World&, Answer answer) {
      checker.Apply(changes);
      amend_(checker, answer);
      return Words(checker.Check(answer, basis_));
    });
    return faults + Words(checker.Finish());
  }

  std::string FaultOfWorld(std::uint64_t tick = 0, const Lie& lie = {}) {
    Checker checker(config_);
    std::string fault;
    Play(tick, lie, [&](const Changes& changes, const World& world, Answer answer) {
      if (fault.empty())
        fault = checker.Check(changes, world, {answer.deltas.begin(), answer.deltas.end()});
      return "";
    });
    return fault;
  }

  void ExpectFault(const char* words, std::uint64_t tick = 0, const Lie& lie = {}) {
    EXPECT_THAT(FaultsOfAnswers(tick, lie), testing::HasSubstr(words));
  }

  static std::string Words(const Verdict& verdict) {
    return verdict.mismatches == 0 ? "" : testing::PrintToString(verdict.examples);
  }

  WorldConfig config_{.linger_seconds = 0.05, .schedule = ScheduleConfig{}};
  std::vector<Changes> ticks_{
      {.put_entities = {{.id = 3, .position = kHere, .replication = {.priority = 9}},
                        {.id = 4, .use_owner_relevancy = true, .owner = 3},
                        {.id = 5, .position = kClose},
                        {.id = 6, .position = kClose},
                        {.id = 9, .position = kAway}},
       .put_connections = {{.id = kPlayer, .viewers = {{.location = kHere}}, .budget_bytes = 64}}},
      {.remove_entities = {5}, .moves = Moving({6}, kAway)},
      {.put_entities = {{.id = 3, .hidden = true}}}};
  std::optional<Changes> first_in_world_;  // If the world is given another first tick.
  std::optional<MapGeometry> map_;
  AnswerChecker::Options options_;
  Basis basis_ = Basis::kOneTick;
  std::function<void(AnswerChecker&, Answer&)> amend_ = [](AnswerChecker&, Answer&) {};
};

TEST_F(BrokenHistory, TheTrueOneHasNoFault) {
  EXPECT_EQ(FaultOfWorld(), "");
  EXPECT_EQ(FaultsOfAnswers(), "");
  options_.pairs_per_answer = 1;
  for (const Basis basis : {Basis::kOneTick, Basis::kNet, Basis::kWriters, Basis::kRejoined}) {
    basis_ = basis;
    EXPECT_EQ(FaultsOfAnswers(), "");
  }
}

TEST_F(BrokenHistory, OfTheAnswer) {
  ExpectFault("do not ascend", 1, [](Deltas& d) { d.push_back(d[0]); });
  ExpectFault("does not exist", 1, [](Deltas& d) { d[0].connection = 8; });
  ExpectFault("no news", 1, [](Deltas& d) { d[0] = {.connection = kPlayer}; });
  ExpectFault("3 is relevant, but not in the set", 1, [](Deltas& d) { d.clear(); });
  ExpectFault("3 is in the set, but not relevant", 3, [](Deltas& d) { d.clear(); });
  ExpectFault("checksums match", 1, [](Deltas& d) { ++d[0].set_size; });
  ExpectFault("checksums match", 1, [](Deltas& d) { ++d[0].set_checksum; });
  amend_ = [](AnswerChecker&, Answer& answer) { answer.commit = 1; };
  ExpectFault("an answer repeats");
}

TEST_F(BrokenHistory, OfRemovedConnections) {
  ticks_[2] = {.remove_connections = {kPlayer}};
  ExpectFault("not in removed_connections");
  amend_ = [](AnswerChecker&, Answer& answer) { answer.removed_connections = {&kPlayer, 1}; };
  ExpectFault("tick 2, connection 7: is in removed_connections");
  amend_ = [](AnswerChecker& checker, Answer& answer) {
    if (answer.commit == 2) checker.Withdraw(kPlayer, 3);
    if (answer.commit == 3) answer.removed_connections = {&kPlayer, 1};
  };
  EXPECT_EQ(FaultsOfAnswers(2, [](Deltas& d) { d.clear(); }), "");
  ExpectFault("was since removed or replaced");
}

TEST_F(BrokenHistory, OfEnters) {
  ExpectFault("3 entered, but was in the set", 2, [](Deltas& d) { d[0].entered = {3}; });
  ExpectFault("5 entered, but is not relevant", 2, [](Deltas& d) { d[0].entered = {5}; });
  ExpectFault("9 entered, but is not relevant", 2, [](Deltas& d) { d[0].entered = {9}; });
  ExpectFault("4 entered before its leader", 1, [](Deltas& d) { d[0].entered = {4, 3, 5, 6}; });
}

TEST_F(BrokenHistory, OfLeaves) {
  ExpectFault("differ in size", 2, [](Deltas& d) { d[0].left_reasons.clear(); });
  ExpectFault("9 left, but was not in the set", 2, [](Deltas& d) { d[0].left = {9}; });
  ExpectFault("left_unsent", 2, [](Deltas& d) { d[0].left_unsent.clear(); });
  ExpectFault("5 was removed, but stayed", 2, [](Deltas& d) { d.clear(); });
  ExpectFault("4 left after its leader", 3, [](Deltas& d) { d[0].left = {3, 4, 6}; });
  ExpectFault("reasons are true", 3, [](Deltas& d) { d[0].left_reasons[0] = Reason::kBlocked; });
  basis_ = Basis::kNet;
  ExpectFault("reasons are true", 2, [](Deltas& d) { d[0].left_reasons = {Reason::kHidden}; });
  ExpectFault("reasons are true", 3, [](Deltas& d) { d[0].left_reasons[0] = Reason::kRemoved; });
  ExpectFault("3 left, but is relevant", 2, [](Deltas& d) { d[0].left = d[0].entered = {3}; });
  basis_ = Basis::kIncomplete;
  const WriterStatus awaited{.writer = 2, .state = WriterState::kAwaited};
  amend_ = [&](AnswerChecker&, Answer& answer) { answer.writers = {&awaited, 1}; };
  ExpectFault("failover is invisible: tick 3, connection 7: entity 6");
}

TEST_F(BrokenHistory, OfUpdates) {
  ExpectFault("listed twice", 1, [](Deltas& d) { d[0].updates = {3, 3}; });
  ExpectFault("9 is in updates, but not in the set", 1, [](Deltas& d) { d[0].updates = {9}; });
  ExpectFault("6 is sent while it lingers", 2, [](Deltas& d) { d[0].updates = {6}; });
  ExpectFault("4 was sent before its leader", 1, [](Deltas& d) { d[0].updates = {4, 3}; });
  ExpectFault("first_updates", 1, [](Deltas& d) { d[0].first_updates = {3}; });
  ExpectFault("no budget is exceeded", 1, [](Deltas& d) { d[0].updates = {3, 4, 5}; });
  ticks_[0].put_connections[0].budget_bytes = 0;
  ExpectFault("no budget is exceeded", 1, [](Deltas& d) { d[0].updates = {3}; });
  config_.schedule.reset();
  ExpectFault("with no schedule", 1, [](Deltas& d) { d[0].updates = {3}; });
}

TEST_F(BrokenHistory, OfARiderThatIsSentBeforeItsNewVehicle) {
  config_.linger_seconds = 0;
  ticks_[1].put_entities = {{.id = 8, .position = kHere},
                            {.id = 3, .position = kHere, .attach_parent = {8, true}}};
  ExpectFault("3 was sent before its leader", 2, [](Deltas& d) { d[0].updates = {3, 8}; });
}

TEST_F(BrokenHistory, OfWhatIsOwed) {
  ticks_[0].put_connections[0].viewers[0].view_target = 3;
  ticks_[1] = ticks_[2] = {.changed = {3}};
  ticks_[1].put_connections = ticks_[0].put_connections;
  ticks_[1].put_connections[0].budget_bytes = 32;
  EXPECT_THAT(FaultsOfAnswers(), testing::Not(testing::HasSubstr("nothing starves")));
  ExpectFault("no last change is lost");
  ExpectFault("nothing starves: tick 3, connection 7: entity 5", 3, [](Deltas& d) {
    d[0].updates = {3};
    d[0].first_updates.clear();
  });
}

TEST_F(BrokenHistory, OfSignals) {
  ticks_[1].signals = {{.id = 5, .range = 10}, {.id = 6, .position = kClose, .range = 10}};
  for (const Basis basis : {Basis::kOneTick, Basis::kWriters}) {
    basis_ = basis;
    EXPECT_EQ(FaultsOfAnswers(), "");
    ExpectFault("signals arrive once", 2, [](Deltas& d) { d[0].signals.clear(); });
    ExpectFault("signals arrive once", 3, [](Deltas& d) { d[0].signals = {5}; });
  }
}

TEST_F(BrokenHistory, OfWalls) {
  ExpectFault("occluded was not asked for", 1, [](Deltas& d) { d[0].occluded_changed = true; });
  config_.line_of_sight = {.report_occluded = true};
  ticks_[0].put_entities.push_back({.id = 8,
                                    .position = Vector3{1'050, 0, 0},
                                    .bounds = {{0, -20, 0}, {0, 20, 0}},
                                    .concealment = Concealment{}});
  options_.map = &map_.emplace(MapGeometry{Panels({WallBetween(-999, 999)})});
  EXPECT_EQ(FaultsOfAnswers(), "");
  ExpectFault("occluded is not", 1, [](Deltas& d) { d[0].occluded.clear(); });
  const MapGeometry with_a_gap{Panels({WallBetween(-999, 15)})};
  options_.map = &with_a_gap;
  ExpectFault("nothing visible is hidden: tick 1");
}

TEST_F(BrokenHistory, MergedCommitsAreOneTick) {
  AnswerChecker checker({.leave_margin = 0.1}, {});
  checker.Apply({.put_entities = {{.id = 3, .position = kHere}},
                 .put_connections = ticks_[0].put_connections});
  checker.Apply({.moves = Moving({3}, {15'500, 0, 0})});
  EXPECT_EQ(Words(checker.Check({.commit = 2})), "");
}

TEST_F(BrokenHistory, ASampledConnectionIsBelievedOnlyAsFarAsSomePastExplainsIt) {
  ticks_[0].put_connections.push_back({.id = 8, .viewers = {{.location = kHere}}});
  ticks_[1] = {.moves = Moving({6}, {15'500, 0, 0})};
  ticks_.pop_back();
  options_.pairs_per_answer = 1;
  config_ = {.leave_margin = 0.1};
  EXPECT_EQ(FaultsOfAnswers(), "");
  config_.leave_margin = 0.01;
  ExpectFault("tick 2, connection 8: entity 6 is in the set, but not", 2,
              [](Deltas& d) { d.pop_back(); });
}

TEST_F(BrokenHistory, OfTheWorld) {
  const auto expect = [&](const char* words, std::uint64_t tick = 0, const Lie& lie = {}) {
    EXPECT_THAT(FaultOfWorld(tick, lie), testing::HasSubstr(words));
  };
  expect("checksums match", 1, [](Deltas& d) { ++d[0].set_size; });
  expect("but the schedule gives {3 4}", 1,
         [](Deltas& d) { d[0].updates = d[0].first_updates = {3, 5}; });
  config_.schedule.reset();
  first_in_world_ = ticks_[0];
  first_in_world_->put_entities.push_back({.id = 10});
  expect("the counts or the clock");
  first_in_world_ = ticks_[0];
  first_in_world_->time = 1;
  expect("the counts or the clock");

  first_in_world_ = ticks_[0];
  first_in_world_->put_entities.back().hidden = true;
  expect("Explain gives 9:32, and the rules 9:30");
  first_in_world_->put_entities.back() = {.id = 9, .position = kHere};
  expect("RelevantSet is wrong", 1, [](Deltas& d) {
    std::erase(d[0].entered, 9);
    --d[0].set_size;
    d[0].set_checksum -= ChecksumTerm(9);
  });
}

}  // namespace
}  // namespace ambit::relevancy
