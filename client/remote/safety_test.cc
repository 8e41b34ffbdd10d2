// Under default settings nothing leaks, nothing is lost, and no match ends. These tests use only
// the public interface.
#include <csignal>
#include <cstdlib>

#include "client/testing/remote_fixture.h"

namespace ambit::client {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::IsEmpty;

class Safety : public Remote {
 protected:
  std::unique_ptr<Client> Join(WriterId writer) {
    RemoteOptions options = options_;
    options.writer = writer;
    return OpenRemote("w", {}, options);
  }

  static Connection Player(std::uint64_t generation = 0) {
    return {.id = 7, .viewers = {{.location = Vector3{}}}, .generation = generation};
  }
  static Entity Chest(EntityId id, std::uint64_t generation = 0, ConnectionId private_to = 0) {
    return {.id = id, .position = Vector3{}, .private_to = private_to, .generation = generation};
  }

  static void PlayRounds(std::initializer_list<Client*> writers, int rounds = 8) {
    for (int round = 0; round < rounds; ++round) {
      for (Client* writer : writers) Play(*writer);
    }
  }
  static void PlayUntilOneIsMissing(std::initializer_list<Client*> writers) {
    ASSERT_TRUE(Eventually([&] {
      PlayRounds(writers, 1);
      return std::ranges::none_of(
          writers, [](Client* writer) { return writer->progress().missing_writers.empty(); });
    }));
  }

  void Listen(Client& world) {
    for (const ConnectionDelta& delta : Play(world).deltas)
      heard_.insert(heard_.end(), delta.signals.begin(), delta.signals.end());
  }
  static void Shout(Client& world, std::uint64_t id) {
    world.SendSignal({.id = id, .range = 1});
    Play(world);
  }

  std::vector<std::uint64_t> heard_;
};

TEST_F(Safety, NoSecretOfALargeHandoverEntersAfterARestart) {
  constexpr EntityId kCount = 70'000;
  Restart();
  const auto first = Join(1), second = Join(2), gateway = Join(3);
  for (EntityId id = 1; id <= kCount; ++id) first->PutEntity(Chest(id, 1));
  PlayRounds({first.get(), second.get(), gateway.get()}, 2);
  for (EntityId id = 1; id <= kCount; ++id) second->PutEntity(Chest(id, 2, /*private_to=*/9));
  gateway->PutConnection(Player());
  PlayRounds({second.get(), gateway.get()}, 3);

  Restart();
  PlayRounds({first.get(), gateway.get()}, 2);
  EXPECT_EQ(gateway->RelevantSet(7).size(), 0);
}

TEST_F(Safety, NorDoesOneThatWasAdoptedFromAMissingWriter) {
  server_options_.writer_timeout = 300ms;
  Restart();
  const auto first = Join(1), second = Join(2), gateway = Join(3);
  first->PutEntity(Chest(5, 1));
  gateway->PutConnection(Player());
  Play(*first);
  PlayUntilOneIsMissing({second.get(), gateway.get()});
  second->PutEntity(Chest(5, 2, /*private_to=*/9));
  PlayRounds({second.get(), gateway.get()});

  server_options_.writer_timeout = {};
  Restart();
  PlayRounds({first.get(), gateway.get()}, 2);
  EXPECT_THAT(gateway->RelevantSet(7), IsEmpty());
}

TEST_F(Safety, WhileAWriterIsAwaitedOnlyWhatItCouldBringBackStays) {
  server_options_.writer_timeout = {};
  Restart();
  const auto awaited = Join(1), zone = Join(2);
  zone->PutConnection(Player());
  for (EntityId id = 1; id <= 7; ++id) zone->PutEntity(Chest(id));
  awaited->PutEntity(Chest(8));
  PlayRounds({awaited.get(), zone.get()}, 2);
  Restart();
  for (const EntityId id : {4, 5, 6}) zone->MoveEntity(id, {1e6});
  PlayRounds({zone.get()}, 2);

  for (const EntityId id : {1, 4}) zone->UpdateEntity(id, [](Entity& e) { e.private_to = 9; });
  zone->UpdateEntity(2, [](Entity& e) { e.layer = 3; });
  zone->UpdateEntity(3, [](Entity& e) { e.hidden = true; });
  zone->RemoveEntity(5);
  // Its owner may turn out to be the player's.
  zone->PutEntity({.id = 7, .only_relevant_to_owner = true, .owner = 8});
  Play(*zone);
  EXPECT_THAT(zone->RelevantSet(7), ElementsAre(6, 7, 8));
}

TEST_F(Safety, APutThatAStricterServerCannotTakeRemovesItsRecord) {
  for (const WriterId writer : {0, 1}) {
    server_options_.limits = {};
    Restart();
    const auto world = Join(writer);
    world->PutEntity(Chest(1));
    world->PutEntity(Chest(2));
    world->PutConnection(Player());
    world->PutConnection({.id = 8, .viewers = {{.location = Vector3{}}}});
    Play(*world);
    server_options_.limits.max_list_length = 1;
    Restart();
    world->PutEntity({.id = 1, .position = Vector3{}, .groups = {1, 2}, .private_to = 9});
    world->UpdateConnection(8, [](Connection& c) { c.blocked = {1, 2}; });
    EXPECT_THAT(Play(*world).removed_connections, ElementsAre(8));
    EXPECT_THAT(world->RelevantSet(7), ElementsAre(2));
    EXPECT_THAT(world->RelevantSet(8), IsEmpty());
  }
}

TEST_F(Safety, ANewcomerIsRefusedTheNameOfALiveMatch) {
  Restart();
  const auto lone = Join(0);
  RemoteOptions as_writer = options_;
  as_writer.writer = 1;
  const auto writer = OpenRemote("shared", {}, as_writer);
  PlayRounds({lone.get(), writer.get()}, 1);

  // The matches are idle meanwhile.
  for (const auto& newcomer : {Join(0), OpenRemote("shared", {}, options_)}) {
    newcomer->Commit();
    EXPECT_EQ(newcomer->Wait(Patiently()), nullptr);
    EXPECT_EQ(newcomer->status().code(), StatusCode::kAlreadyExists);
  }
  for (Client* world : {lone.get(), writer.get()}) EXPECT_FALSE(Play(*world).rebuilt);
}

TEST_F(Safety, AQuestionNeverReadsAnotherMatchOfThatName) {
  Restart();
  const auto first = Join(0);
  Play(*first);
  Restart();
  const auto second = Join(0);
  second->PutEntity(Chest(5));
  Play(*second);
  std::vector<EntityId> found;
  EXPECT_EQ(first->QueryRegion(Sphere{{}, 1}, Patiently(), found).code(), StatusCode::kUnavailable);
  EXPECT_THAT(found, IsEmpty());
}

TEST_F(Safety, AGameThatCrashedGetsItsNameBack) {
  // The game runs this test anew in a process of its own, since gRPC does not survive a fork.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  constexpr char kAddress[] = "AMBIT_TEST_ADDRESS";
  Restart();
  setenv(kAddress, options_.address.c_str(), /*overwrite=*/0);
  const auto crash = [&] {
    std::filesystem::remove_all(folder_);
    options_.address = getenv(kAddress);
    const auto world = Join(0);
    Play(*world);
    raise(SIGKILL);
  };
  EXPECT_EXIT(crash(), testing::KilledBySignal(SIGKILL), "");
  unsetenv(kAddress);
  ASSERT_EQ(server_->world_count(), 1);
  const auto world = Join(0);
  world->Commit();
  EXPECT_NE(world->Wait(Patiently()), nullptr);
}

TEST_F(Safety, WhatWasAdoptedAndRemovedNeverComesBack) {
  for (const int restart_at : {0, 1, 2}) {
    SCOPED_TRACE(restart_at);
    server_options_.writer_timeout = 300ms;
    Restart();
    const auto stalled = Join(1), other = Join(2);
    stalled->PutEntity(Chest(5, 1));
    other->PutConnection(Player());
    PlayRounds({stalled.get(), other.get()}, 2);
    if (restart_at == 1) Restart();
    PlayUntilOneIsMissing({other.get()});
    other->PutEntity(Chest(5, 2));
    Play(*other);
    other->RemoveEntity(5);
    PlayRounds({other.get()}, 20);
    if (restart_at == 2) Restart();

    PlayRounds({stalled.get(), other.get()});
    EXPECT_THAT(other->RelevantSet(7), IsEmpty());
    Entity record;
    EXPECT_EQ(stalled->GetEntity(5, record).code(), StatusCode::kNotFound);
  }
}

TEST_F(Safety, SignalsFollowAPlayerWhoIsTakenOverWithASet) {
  for (const bool with_set : {true, false}) {
    Restart();
    heard_.clear();
    const auto zone = Join(1), from = Join(2), to = Join(3);
    from->PutConnection(Player(1));
    PlayRounds({zone.get(), from.get(), to.get()}, 1);
    for (std::uint64_t id = 0; id < 10; ++id) {
      Shout(*zone, id);
      if (id == 2) Listen(*from);
      if (id == 6) with_set ? to->TakeConnection(Player(2), {}, {}) : to->PutConnection(Player(2));
      if (id >= 6) Listen(*to);
    }
    Listen(*from);
    EXPECT_THAT(heard_, ElementsAreArray(with_set ? std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
                                                  : std::vector{0, 1, 2, 7, 8, 9}));
  }
}

TEST_F(Safety, SignalsWaitForAWriterThatIsAwaited) {
  server_options_.writer_timeout = {};
  Restart();
  const auto zone = Join(1), gateway = Join(2);
  gateway->PutConnection(Player());
  PlayRounds({zone.get(), gateway.get()}, 2);
  Restart();
  Play(*zone);
  for (const std::uint64_t id : {1, 2}) Shout(*zone, id);
  Listen(*gateway);
  Shout(*zone, 3);
  Listen(*gateway);
  EXPECT_THAT(heard_, ElementsAre(1, 2, 3));
}

// As 1,000 players, 30 signals a tick and 25 s are to the default limit.
TEST_F(Safety, ABacklogOfSignalsDropsNoWorldAndLosesNone) {
  server_options_.limits.max_pairs = 20'000;
  Restart();
  const auto world = Join(0);
  for (ConnectionId id = 1; id <= 100; ++id)
    world->PutConnection({.id = id, .viewers = {{.location = Vector3{}}}});
  Play(*world);
  server_.reset();
  std::vector<std::uint64_t> sent;
  for (int tick = 0; tick < 75; ++tick) {
    for (int i = 0; i < 10; ++i)
      world->SendSignal({.id = sent.emplace_back(sent.size()), .range = 1});
    world->Commit();
  }
  Restart();
  while (const Answer* answer = world->Wait(Patiently())) {
    ASSERT_EQ(answer->deltas.size(), 100);
    heard_.insert(heard_.end(), answer->deltas[99].signals.begin(),
                  answer->deltas[99].signals.end());
  }
  EXPECT_EQ(world->status().message(), "");
  EXPECT_EQ(heard_, sent);
}

}  // namespace
}  // namespace ambit::client
