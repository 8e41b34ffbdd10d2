#include "client/testing/game.h"

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include <functional>

namespace ambit::client {
namespace {

using Lie = std::function<void(OwnedDelta&)>;

// An embedded world whose deltas each pass through a lie. But for Observers, it has only the
// functions of the first release, as a game's own stand-in for a Client may.
class LyingClient : public Client {
 public:
  LyingClient(const WorldConfig& config, Lie lie)
      : real_(OpenEmbedded(config)), lie_(std::move(lie)) {}

  const Answer* Wait(Clock::time_point deadline) override {
    const Answer* truth = real_->Wait(deadline);
    if (truth == nullptr) return nullptr;
    owned_.assign(truth->deltas.size(), {});
    views_.clear();
    for (size_t i = 0; i < owned_.size(); ++i) {
      owned_[i].Append(truth->deltas[i]);
      lie_(owned_[i]);
      views_.push_back(owned_[i].View());
    }
    answer_ = *truth;
    answer_.deltas = views_;
    return &answer_;
  }
  const Answer* Poll() override { return Wait({}); }

  Status PutEntity(const Entity& entity) override { return real_->PutEntity(entity); }
  Status MoveEntity(EntityId id, const Vector3& to) override { return real_->MoveEntity(id, to); }
  Status RemoveEntity(EntityId id) override { return real_->RemoveEntity(id); }
  Status PutConnection(const Connection& c) override { return real_->PutConnection(c); }
  Status MoveViewer(const ViewerMove& move) override { return real_->MoveViewer(move); }
  Status RemoveConnection(ConnectionId id) override { return real_->RemoveConnection(id); }
  Status MarkChanged(EntityId id) override { return real_->MarkChanged(id); }
  Status ForceUpdate(EntityId id) override { return real_->ForceUpdate(id); }
  Status Commit(std::optional<double> time) override { return real_->Commit(time); }
  bool IsRelevant(ConnectionId c, EntityId id) const override { return real_->IsRelevant(c, id); }
  std::vector<EntityId> RelevantSet(ConnectionId c) const override { return real_->RelevantSet(c); }
  std::vector<ConnectionId> Observers(EntityId id) const override { return real_->Observers(id); }
  Progress progress() const override { return real_->progress(); }
  Status status() const override { return real_->status(); }

 private:
  std::unique_ptr<Client> real_;
  Lie lie_;
  std::vector<OwnedDelta> owned_;
  std::vector<ConnectionDelta> views_;
  Answer answer_;
};

// All that TestGame says of such a world.
std::string Complaints(const Lie& lie) {
  const WorldConfig config{.schedule = ScheduleConfig{}};
  testing::TestPartResultArray failures;
  const testing::ScopedFakeTestPartResultReporter intercept(&failures);
  LyingClient world(config, lie);
  TestGame(world, config, 1).Play(60);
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

TEST(Client, AStandInNeedsOnlyTheFunctionsOfTheFirstRelease) {
  LyingClient world({}, {});
  Entity entity;
  EXPECT_EQ(world.GetEntity(1, entity).code(), StatusCode::kUnimplemented);
  const EntityId id = 0;
  const Vector3 to;
  EXPECT_THAT(world.MoveEntities({&id, 1}, {&to, 1}).message(), testing::HasSubstr("id 0"));
}

}  // namespace
}  // namespace ambit::client
