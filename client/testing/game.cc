#include "client/testing/game.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

namespace ambit::client {
namespace {

constexpr EntityId kEntities = 24;
constexpr ConnectionId kConnections = 4;

}  // namespace

TestGame::TestGame(Client& client, const WorldConfig& config, unsigned seed)
    : client_(client), random_(seed), checker_(config, {}), called_(config) {}

Vector3 TestGame::Somewhere() {
  return {static_cast<double>(Pick(30'000)), static_cast<double>(Pick(30'000)), 0};
}

Entity TestGame::SomeEntity() {
  Entity entity{.id = Pick(kEntities), .position = Somewhere()};
  // Leaders have ids on both sides of their followers', and never form a loop.
  const auto rank = [](EntityId id) { return id * 7 % (kEntities + 1); };
  const EntityId leader = Pick(kEntities);
  if (rank(leader) >= rank(entity.id)) return entity;
  switch (Pick(3)) {
    case 1:
      entity.owner = leader;
      entity.use_owner_relevancy = true;
      break;
    case 2:
      entity.attach_parent = {leader, true};
      break;
    default:
      entity.kind = EntityKind::kPawn;
      entity.movement_base = {leader, true};
  }
  return entity;
}

Changes TestGame::Call() {
  Changes call;
  Status status;
  if (const auto roll = Pick(40); roll <= 14) {
    status = client_.PutEntity(call.put_entities.emplace_back(SomeEntity()));
  } else if (roll <= 26) {
    const EntityId id = Pick(kEntities);
    call.moves.Add(id, Somewhere());
    status = client_.MoveEntity(id, call.moves.position(0));
  } else if (roll <= 29) {
    status = client_.RemoveEntity(call.remove_entities.emplace_back(Pick(kEntities)));
  } else if (roll <= 33) {
    status = client_.PutConnection(call.put_connections.emplace_back(Connection{
        .id = Pick(kConnections), .viewers = {{.location = Somewhere()}}, .budget_bytes = 64}));
  } else if (roll <= 37) {
    status = client_.MoveViewer(
        call.viewer_moves.emplace_back(ViewerMove{Pick(kConnections), 0, Somewhere()}));
  } else if (roll == 38) {
    const ConnectionId id = call.remove_connections.emplace_back(Pick(kConnections));
    status = client_.RemoveConnection(id);
    checker_.Withdraw(id, answered_ + unanswered_.size() + 1);
  } else {
    status =
        roll == 39 ? client_.MarkChanged(Pick(kEntities)) : client_.ForceUpdate(Pick(kEntities));
  }
  EXPECT_TRUE(status.ok()) << status.message();
  return call;
}

void TestGame::MakeCalls() {
  std::vector<Changes> calls(client_.progress().committed == 0 ? 80 : 12);
  std::ranges::generate(calls, [this] { return Call(); });
  unanswered_.push_back(std::move(calls));
  CheckRecords();
}

void TestGame::Commit() {
  MakeCalls();
  EXPECT_TRUE(client_.Commit().ok());
}

void TestGame::EndFrame(bool waits) {
  MakeCalls();
  const Answer* const answer = client_.EndFrame(waits ? Patiently() : Client::Clock::time_point());
  ASSERT_TRUE(answer != nullptr || !waits) << client_.status().message();
  if (answer == nullptr) return;
  EXPECT_EQ(answer->commit, answered_ + unanswered_.size()) << "a frame's answer is current";
  Check(*answer);
}

void TestGame::Settle() {
  while (const Answer* answer = client_.Wait(Patiently())) Check(*answer);
  EXPECT_TRUE(unanswered_.empty())
      << client_.status().message() << client_.progress().retrying.message();
}

void TestGame::Play(int ticks) {
  for (int i = 0; i < ticks && !testing::Test::HasFailure(); ++i) {
    Commit();
    Settle();
  }
}

void TestGame::CheckRecords() {
  for (const Changes& call : unanswered_.back()) called_.Apply(call);
  for (EntityId id = 1; id <= kEntities; ++id) {
    Entity entity;
    client_.GetEntity(id, entity);
    const auto known = called_.entities().find(id);
    EXPECT_EQ(entity, known == called_.entities().end() ? Entity{} : known->second) << id;
  }
  for (ConnectionId id = 1; id <= kConnections; ++id) {
    Connection connection;
    client_.GetConnection(id, connection);
    const auto known = called_.connections().find(id);
    EXPECT_EQ(connection, known == called_.connections().end() ? Connection{} : known->second)
        << id;
  }
}

void TestGame::Check(const Answer& answer) {
  using Basis = relevancy::AnswerChecker::Basis;
  const bool one_tick = answer.commit == answered_ + 1 && !answer.rebuilt;
  ASSERT_LE(answer.commit, answered_ + unanswered_.size());
  for (; answered_ < answer.commit; ++answered_, unanswered_.pop_front()) {
    for (const Changes& call : unanswered_.front()) checker_.Apply(call);
  }
  const auto verdict = checker_.Check(answer, one_tick ? Basis::kOneTick : Basis::kNet);
  for (const std::string& fault : verdict.examples) ADD_FAILURE() << fault;
  for (const ConnectionDelta& delta : answer.deltas) history_.emplace_back().Append(delta);
  // The first question about observers finds sets that are not empty.
  CheckHeldSets(/*with_observers=*/answer.commit > 2);
}

void TestGame::CheckHeldSets(bool with_observers) {
  SCOPED_TRACE(testing::Message() << "the held sets follow the answers: commit " << answered_);
  const auto withdrawn = [&](ConnectionId id) { return checker_.IsWithdrawn(id); };
  for (ConnectionId id = 1; id <= kConnections; ++id) {
    if (withdrawn(id)) continue;
    const std::vector<EntityId> told = checker_.SetOf(id);
    EXPECT_EQ(client_.RelevantSet(id), told);
    for (EntityId entity = 1; entity <= kEntities; ++entity)
      EXPECT_EQ(client_.IsRelevant(id, entity), std::ranges::binary_search(told, entity));
  }
  for (EntityId entity = 1; entity <= kEntities && with_observers; ++entity) {
    std::vector<ConnectionId> told, given = client_.Observers(entity);
    checker_.AddObservers(entity, told);
    for (auto* list : {&told, &given}) std::erase_if(*list, withdrawn);
    EXPECT_EQ(given, told);
  }
}

}  // namespace ambit::client
