// What the server adds to a world with writers: tick numbers, epochs, draining, and what it shows.
#include "service/testing/operations_fixture.h"
#include "service/worlds/silences.h"

namespace ambit::service {
namespace {

class WritersTest : public OperationsTest {
 protected:
  std::string Join(WriterId writer) {
    v1::CreateWorldResponse response;
    EXPECT_THAT(Call(&Stub::CreateWorld, "world: 'w' writer: " + std::to_string(writer), &response),
                Succeeds());
    return "writer: " + std::to_string(writer) + " epoch: " + std::to_string(response.epoch()) +
           " ";
  }
};

TEST_F(WritersTest, DoNotMixWithASoleGameServer) {
  StartWithWorld();
  EXPECT_THAT(Create("w", "writer: 1"), Refused(grpc::FAILED_PRECONDITION, "has no writers"));
  EXPECT_THAT(Create("w", "writer: 1 replace: true"), Succeeds());
  EXPECT_THAT(Create("w"), Refused(grpc::FAILED_PRECONDITION, "has writers"));
  EXPECT_THAT(Tick(""), Refused(grpc::FAILED_PRECONDITION, "has writers"));
  EXPECT_THAT(Tick("writer: 2"), Refused(grpc::FAILED_PRECONDITION, "has not joined"));
}

TEST_F(WritersTest, ARefusalTellsAProxyWhetherTheWorldIsHere) {
  options_.max_worlds = options_.limits.max_writers = 1;
  Start();
  Join(1);
  for (const std::string world : {"w", "other"}) {
    grpc::ClientContext context;
    v1::CreateWorldResponse response;
    const auto request = FromText<v1::CreateWorldRequest>("writer: 2 world: '" + world + "'");
    EXPECT_THAT(stub_->CreateWorld(&context, request, &response),
                Refused(grpc::RESOURCE_EXHAUSTED, ""));
    EXPECT_EQ(context.GetServerTrailingMetadata().contains("ambit-has-world"), world == "w");
  }
}

TEST_F(WritersTest, EachMayRepeatItsLastTickUntilItJoinsAgain) {
  Start();
  const std::string gateway = Join(1), zone = Join(2);
  ASSERT_THAT(Tick(zone + "tick: 1 put_entities { id: 5 position {} }"), Succeeds());
  const std::string first = gateway + "tick: 1 put_connections { id: 7 viewers { location {} } }";
  v1::TickResponse answer, again;
  ASSERT_THAT(Tick(first, &answer), Succeeds());
  ASSERT_THAT(Tick(zone + "tick: 2 remove_entities: 5"), Succeeds());
  ASSERT_THAT(Tick(first, &again), Succeeds());
  EXPECT_THAT(answer.deltas(0).entered(), testing::ElementsAre(5));
  EXPECT_EQ(again.SerializeAsString(), answer.SerializeAsString());

  const std::string later = Join(1);
  EXPECT_THAT(Tick(gateway + "tick: 1"), Refused(grpc::FAILED_PRECONDITION, "last join"));
  EXPECT_THAT(Tick(later + "tick: 1"), Succeeds());
}

TEST_F(WritersTest, OneThatDoesNotReadItsAnswerDelaysNobody) {
  Start();
  Join(1);
  const std::string other = Join(2);
  v1::TickRequest load = Crowd(20'000, 40, /*id_offset=*/std::uint64_t{1} << 60);
  load.set_writer(1);
  const auto stream = Open();
  ASSERT_TRUE(stream->call->Write(load));
  v1::TickResponse part;
  ASSERT_TRUE(stream->call->Read(&part) && part.more());
  for (int tick = 0; tick < 3; ++tick) ASSERT_THAT(Tick(other), Succeeds());

  size_t entered = 0;
  do {
    for (const v1::ConnectionDelta& delta : part.deltas()) entered += delta.entered_size();
  } while (part.more() && stream->call->Read(&part));
  EXPECT_EQ(entered, 20'000 * 40);
}

TEST_F(WritersTest, AnAnswerEndsWhenItsWriterJoinsAgain) {
  Start();
  Join(1);
  v1::TickRequest load = Crowd(20'000, 40, /*id_offset=*/std::uint64_t{1} << 60);
  load.set_writer(1);
  const auto stream = Open();
  v1::TickResponse part;
  ASSERT_TRUE(stream->call->Write(load) && stream->call->Read(&part) && part.more());
  ASSERT_THAT(Tick(Join(1)), Succeeds());
  while (stream->call->Read(&part)) ASSERT_TRUE(part.more());
  EXPECT_THAT(stream->call->Finish(), Refused(grpc::FAILED_PRECONDITION, "last join"));
}

TEST(SilencesTest, AWaitCountsOnlyWhileSomeonePlaysAndAReturnEndsIt) {
  using Writers = std::vector<relevancy::WriterCounts>;
  constexpr std::chrono::seconds kTimeout{10};
  Silences silences;
  silences.Follow(Writers{{{1, WriterState::kAwaited}}, {{2, WriterState::kAwaited}}});
  for (const WriterId writer : {1, 2}) silences.NoteCall(writer, /*begins=*/true);
  const auto wait = [&] {
    silences.Pass(kTimeout, kTimeout);
    return silences.Pass(kTimeout, kTimeout);
  };
  EXPECT_THAT(wait(), testing::IsEmpty());
  silences.Follow(Writers{{{1, WriterState::kPlaying}}, {{2, WriterState::kAwaited}}});
  EXPECT_THAT(wait(), testing::ElementsAre(2));
  silences.Follow(Writers{{{1, WriterState::kPlaying}}, {{2, WriterState::kPlaying}}});
  EXPECT_FALSE(silences.IsOverdue(2));
}

TEST_F(WritersTest, AreShownAndMayJoinADrainingServerUpToTheirLimit) {
  options_.http_listen = "127.0.0.1:0";
  options_.limits.max_writers = 2;
  Start();
  ASSERT_THAT(Tick(Join(1) + "put_entities { id: 5 }"), Succeeds());
  server_->Drain();
  Join(2);
  EXPECT_THAT(Create("w", "writer: 3"), Refused(grpc::RESOURCE_EXHAUSTED, "--max_writers"));
  EXPECT_THAT(Create("other", "writer: 1"), Refused(grpc::UNAVAILABLE, "draining"));

  v1::ListWorldsResponse list;
  ASSERT_THAT(Call(&Stub::ListWorlds, "", &list), Succeeds());
  ASSERT_EQ(list.worlds(0).writers_size(), 2);
  EXPECT_EQ(list.worlds(0).writers(0).entity_count(), 1);
  EXPECT_EQ(list.worlds(0).writers(1).status().state(), v1::WRITER_STATE_LOADING);
  EXPECT_THAT(Get(server_->http_address(), "/metrics"),
              testing::HasSubstr("\nambit_writers{state=\"playing\"} 1"));

  for (const char* writer : {"writer: 1", "writer: 2"})
    EXPECT_THAT(Call(&Stub::DeleteWorld, std::string("world: 'w' ") + writer), Succeeds());
  EXPECT_EQ(server_->world_count(), 0);
}

}  // namespace
}  // namespace ambit::service
