// Signals and losses on their way through merges, retries and rebuilds.
#include "client/testing/remote_fixture.h"

namespace ambit::client {
namespace {

using Labels = std::vector<std::uint64_t>;

// Connection 7 is at the origin, and each signal reaches it.
class Signals : public Remote {
 protected:
  static void Load(Client& world) {
    world.PutConnection({.id = 7, .viewers = {{.location = Vector3{}}}});
    for (EntityId id = 1; id <= 60; ++id) world.PutEntity({.id = id, .position = Vector3{}});
  }

  void Commit(Client& world, int signals) {
    for (int i = 0; i < signals; ++i) {
      EXPECT_TRUE(world.SendSignal({.id = sent_.emplace_back(sent_.size()), .range = 1}).ok());
    }
    EXPECT_TRUE(world.Commit().ok());
  }

  void Listen(Client& world) {
    while (const Answer* answer = world.Wait(Patiently())) {
      for (const ConnectionDelta& delta : answer->deltas) {
        heard_.insert(heard_.end(), delta.signals.begin(), delta.signals.end());
      }
      warnings_.insert(warnings_.end(), answer->warnings.begin(), answer->warnings.end());
    }
  }

  Labels sent_, heard_;
  std::vector<Warning> warnings_;
};

TEST_F(Signals, ArriveOnceAndInOrderAfterAnyFault) {
  Restart();
  for (const Fault fault : {Fault::kRequestLost, Fault::kAnswerLost, Fault::kAnswerCutShort,
                            Fault::kWorldLost, Fault::kAnswerWrong}) {
    for (int at = 0; at < 20 && !HasFailure(); ++at) {
      std::atomic<int> calls = 0;
      const auto world = OpenOver(std::make_unique<FaultyTransport>(
          MakeGrpcTransport("w", kScheduled, options_).value(), fault,
          std::vector{at / 2, at / 2 + 2}, calls, at % 2 == 0 ? kAnyRequest : kSmallRequest));
      Load(*world);
      for (const int count : {3, 0, 100, 1, 5}) {
        Commit(*world, count);
        Listen(*world);
      }
      EXPECT_EQ(heard_, sent_) << static_cast<int>(fault) << " at " << at;
    }
  }
}

TEST_F(Signals, WaitForAServerThatTakesOnlySmallRequests) {
  server_options_.max_request_bytes = 4'096;
  const auto world = Open();
  Load(*world);
  for (int i = 0; i < 100; ++i) Commit(*world, 10);
  Restart();
  Listen(*world);
  Commit(*world, 2'000);
  Listen(*world);
  EXPECT_EQ(heard_, sent_);
  EXPECT_THAT(warnings_, testing::IsEmpty());
}

TEST_F(Signals, ThatPileUpLoseTheOldestWithAWarning) {
  const auto world = Open();
  Load(*world);
  Commit(*world, 0);
  for (int i = 0; i < 4; ++i) Commit(*world, 50'000);
  Restart();
  Listen(*world);
  ASSERT_GE(heard_.size(), kMostSignals);
  EXPECT_TRUE(std::ranges::equal(std::span(heard_).last(kMostSignals),
                                 std::span(sent_).last(kMostSignals)));
  size_t dropped = 0;
  for (const Warning& warning : warnings_) {
    dropped += warning.kind == WarningKind::kSignalsDropped ? warning.count : 0;
  }
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(heard_.size() + dropped, sent_.size());
}

}  // namespace
}  // namespace ambit::client
