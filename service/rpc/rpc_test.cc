#include <atomic>
#include <set>

#include "absl/strings/str_cat.h"
#include "service/testing/server_fixture.h"

namespace ambit::service {
namespace {

using enum grpc::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

constexpr std::uint64_t kWideIds = std::uint64_t{1} << 63;  // Ten bytes each on the wire.

TEST_F(ServerTest, WorldsAreNamedAndFenced) {
  Start();
  v1::CreateWorldResponse first;
  ASSERT_THAT(Call(&Stub::CreateWorld, "world: 'w'", &first), Succeeds());
  EXPECT_EQ(first.config().default_cull_distance(), 15'000);
  EXPECT_THAT(Create("w"), Refused(ALREADY_EXISTS, "replace"));
  EXPECT_THAT(Create("a b"), Refused(INVALID_ARGUMENT, "world"));
  EXPECT_THAT(Create("x", "config { index: 9 }"), Refused(INVALID_ARGUMENT, "index"));
  ASSERT_THAT(Create("w", "replace: true"), Succeeds());
  const std::string stale = absl::StrCat("epoch: ", first.epoch());
  EXPECT_THAT(Tick(stale), Refused(FAILED_PRECONDITION, "epoch"));
  EXPECT_THAT(Call(&Stub::DeleteWorld, "world: 'w' " + stale),
              Refused(FAILED_PRECONDITION, "epoch"));

  ASSERT_THAT(Tick(Crowd(3, 2)), Succeeds());
  v1::ListWorldsResponse list;
  ASSERT_THAT(Call(&Stub::ListWorlds, "", &list), Succeeds());
  ASSERT_THAT(list.worlds(), SizeIs(1));
  EXPECT_EQ(list.worlds(0).tick(), 1);
  EXPECT_EQ(list.worlds(0).entity_count(), 3);
  EXPECT_EQ(list.worlds(0).connection_count(), 2);
  EXPECT_THAT(Call(&Stub::DeleteWorld, "world: 'w'"), Succeeds());
  EXPECT_THAT(Tick(""), Refused(NOT_FOUND, "\"w\""));
}

TEST_F(ServerTest, ARefusalsDetailsHaveItsCauseAndLimit) {
  options_.max_worlds = options_.limits.max_entities = 1;
  Start();
  ASSERT_THAT(Create("w", "holder: 1"), Succeeds());
  const auto refusal_of = [](const grpc::Status& status) {
    v1::RefusalStatus details;
    EXPECT_TRUE(details.ParseFromString(status.error_details()));
    EXPECT_EQ(details.code(), status.error_code());
    EXPECT_EQ(details.details().at(0).type_url(), "type.googleapis.com/ambit.v1.Refusal");
    return details.details(0).value().ShortDebugString();
  };
  EXPECT_EQ(refusal_of(Create("x")),
            "cause: REFUSAL_CAUSE_SERVER_FULL limit_name: \"max_worlds\" limit: 1");
  EXPECT_EQ(refusal_of(Tick(Crowd(2, 0))),
            "cause: REFUSAL_CAUSE_OVER_LIMIT limit_name: \"max_entities\" limit: 1");
  EXPECT_EQ(refusal_of(Tick("tick: 9")), "cause: REFUSAL_CAUSE_WORLD_LOST");
  ASSERT_THAT(Tick(""), Succeeds());
  EXPECT_EQ(refusal_of(Create("w", "holder: 2")), "cause: REFUSAL_CAUSE_NAME_HELD");
  EXPECT_THAT(Create("w", "holder: 1"), Succeeds());
}

TEST_F(ServerTest, ATickInPartsIsJudgedOnceAndWhole) {
  StartWithWorld();
  ASSERT_THAT(Tick(Crowd(1, 1)), Succeeds());
  v1::TickResponse response;
  ASSERT_THAT(Tick("load: LOAD_PART put_entities { id: 2 always_relevant: true }", &response),
              Succeeds());
  EXPECT_THAT(response.deltas(), IsEmpty());
  EXPECT_THAT(Tick("load: LOAD_PART put_entities { id: 0 }"), Refused(INVALID_ARGUMENT, "id is 0"));
  ASSERT_THAT(Tick("load: LOAD_LAST put_entities { id: 3 always_relevant: true }", &response),
              Succeeds());
  ASSERT_THAT(response.deltas(), SizeIs(1));
  EXPECT_THAT(response.deltas(0).entered(), ElementsAre(2, 3));
}

TEST_F(ServerTest, ARefusedTickChangesNothing) {
  StartWithWorld();
  ASSERT_THAT(Tick(Crowd(2, 1)), Succeeds());
  for (const auto& [fields, words] :
       {std::pair{"put_entities { id: 77 position { y: nan } }", "entity 77: position.y"},
        {"put_entities { id: 77 kind: 300 }", "kind"},
        {"put_connections { id: 77 viewers { range_scale: -1 } }", "connection 77"},
        {"moves { ids: 1 xyz: 1 }", "xyz"},
        {"time: 0", "time"}}) {
    EXPECT_THAT(Tick(absl::StrCat("remove_entities: 2 ", fields)),
                Refused(INVALID_ARGUMENT, words));
  }
  v1::GetRelevantSetResponse set;
  ASSERT_THAT(Call(&Stub::GetRelevantSet, "world: 'w' connection: 1", &set), Succeeds());
  EXPECT_EQ(set.tick(), 1);
  EXPECT_THAT(set.entities(), ElementsAre(1, 2));
}

TEST_F(ServerTest, ARepeatIsAnsweredAgainOnAnyCall) {
  StartWithWorld();
  v1::TickRequest request = Crowd(2'000, 1);
  request.set_tick(1);
  v1::TickResponse answer;
  ASSERT_THAT(Tick(request, &answer), Succeeds());
  EXPECT_THAT(Tick("tick: 2 remove_entities: 0"), Refused(INVALID_ARGUMENT, "id 0"));
  EXPECT_EQ(Open()->Tick(request).at(0).DebugString(), answer.DebugString());
  request.mutable_put_entities(0)->set_hidden(true);
  EXPECT_THAT(Tick(request), Refused(FAILED_PRECONDITION, "other content"));
  EXPECT_THAT(Tick("tick: 3"), Refused(FAILED_PRECONDITION, "next one is 2"));
}

TEST_F(ServerTest, AnswersQuestions) {
  StartWithWorld();
  ASSERT_THAT(Tick(Crowd(1, 1)), Succeeds());
  ASSERT_THAT(Tick("put_entities { id: 5 position { x: 3 y: 4 } hidden: true }"), Succeeds());
  v1::ExplainResponse why;
  ASSERT_THAT(Call(&Stub::Explain, "world: 'w' connection: 1 entity: 5", &why), Succeeds());
  EXPECT_EQ(why.reason(), v1::REASON_HIDDEN);
  EXPECT_THAT(why.steps(), SizeIs(1));
  v1::QueryRegionResponse inside;
  ASSERT_THAT(Call(&Stub::QueryRegion, "world: 'w' sphere { radius: 5 }", &inside), Succeeds());
  EXPECT_THAT(inside.entities(), ElementsAre(5));
  EXPECT_THAT(Call(&Stub::QueryRegion, "world: 'w'"), Refused(INVALID_ARGUMENT, "region"));
  EXPECT_THAT(Call(&Stub::GetRelevantSet, "world: 'w' connection: 42"), Refused(NOT_FOUND, "42"));
  v1::GetObserversResponse observers;
  ASSERT_THAT(Call(&Stub::GetObservers, "world: 'w' entity: 1", &observers), Succeeds());
  EXPECT_THAT(observers.connections(), ElementsAre(1));
  EXPECT_THAT(Call(&Stub::GetObservers, "world: 'w' entity: 42"), Refused(NOT_FOUND, "42"));
}

TEST_F(ServerTest, AStreamAnswersInOrderAndEndsAtARefusal) {
  StartWithWorld();
  const auto stream = Open();
  for (const int tick : {1, 2, 3, 9}) {
    stream->call->Write(FromText<v1::TickRequest>(absl::StrCat("world: 'w' tick: ", tick)));
  }
  std::vector<std::uint64_t> answered;
  for (v1::TickResponse part; stream->call->Read(&part);) answered.push_back(part.tick());
  EXPECT_THAT(answered, ElementsAre(1, 2, 3));
  EXPECT_THAT(stream->call->Finish(), Refused(FAILED_PRECONDITION, "tick"));
  EXPECT_THAT(Tick("tick: 4"), Succeeds());
}

TEST_F(ServerTest, ALargeAnswerComesInPartsWithTheWarningsLast) {
  StartWithWorld();
  v1::TickRequest request = Crowd(4'000, 60, kWideIds);
  request.add_changed(12);
  const std::vector<v1::TickResponse> parts = Open()->Tick(request);
  ASSERT_GT(parts.size(), 2);
  std::map<std::uint64_t, std::set<std::uint64_t>> sets;
  for (const v1::TickResponse& part : parts) {
    EXPECT_LE(part.ByteSizeLong(), 1 << 20);
    EXPECT_EQ(part.warnings().empty(), part.more());
    for (const v1::ConnectionDelta& piece : part.deltas()) {
      EXPECT_EQ(piece.set_size(), 4'000);
      sets[piece.connection()].insert(piece.entered().begin(), piece.entered().end());
    }
  }
  ASSERT_EQ(sets.size(), 60);
  for (const auto& [connection, set] : sets) EXPECT_EQ(set.size(), 4'000);
}

TEST_F(ServerTest, LimitsOnAWorldHoldAtTheirValueAndRefuseOnePast) {
  options_.limits = {.max_entities = 4,
                     .max_connections = 3,
                     .max_viewers = 2,
                     .max_list_length = 2,
                     .max_polygon_corners = 3};
  StartWithWorld();
  EXPECT_THAT(Tick(Crowd(4, 3)), Succeeds());
  EXPECT_THAT(Tick(Crowd(5, 3)), Refused(RESOURCE_EXHAUSTED, "max_entities"));
  EXPECT_THAT(Tick(Crowd(4, 4)), Refused(RESOURCE_EXHAUSTED, "max_connections"));
  EXPECT_THAT(Tick("put_connections { id: 1 viewers: [{}, {}] shown: [1, 2] }"), Succeeds());
  EXPECT_THAT(Tick("put_connections { id: 1 viewers: [{}, {}, {}] }"),
              Refused(RESOURCE_EXHAUSTED, "max_viewers"));
  EXPECT_THAT(Tick("put_connections { id: 1 shown: [1, 2, 3] }"),
              Refused(RESOURCE_EXHAUSTED, "max_list_length"));
  const std::string corners = "world: 'w' polygon { points: [{}, {x: 9}, {x: 9 y: 9}";
  EXPECT_THAT(Call(&Stub::QueryRegion, corners + "] }"), Succeeds());
  EXPECT_THAT(Call(&Stub::QueryRegion, corners + ", {y: 9}] }"),
              Refused(RESOURCE_EXHAUSTED, "max_polygon_corners"));
}

TEST_F(ServerTest, TooManyPairsDropOnlyThatWorld) {
  options_.limits.max_pairs = 12;
  StartWithWorld();
  ASSERT_THAT(Create("other"), Succeeds());
  EXPECT_THAT(Tick(Crowd(12, 1)), Succeeds());
  EXPECT_THAT(Tick(Crowd(13, 1)), testing::AllOf(Refused(RESOURCE_EXHAUSTED, "max_pairs"),
                                                 Refused(RESOURCE_EXHAUSTED, "dropped")));
  EXPECT_THAT(Tick(""), Refused(NOT_FOUND, "w"));
  EXPECT_EQ(server_->world_count(), 1);
}

TEST_F(ServerTest, LimitsOnTheServerHoldAtTheirValueAndRefuseOnePast) {
  options_.max_worlds = options_.max_streams = 1;
  options_.max_request_bytes = 1'024;
  StartWithWorld();
  EXPECT_THAT(Create("second"), Refused(RESOURCE_EXHAUSTED, "--max_worlds"));
  EXPECT_THAT(Create("w", "replace: true"), Succeeds());

  v1::TickRequest request = Crowd(0, 0);
  while (request.ByteSizeLong() < 1'024) request.add_remove_entities(1);
  const auto first = Open();
  EXPECT_THAT(first->Tick(request), SizeIs(1));
  const auto second = Open();
  EXPECT_THAT(second->call->Finish(), Refused(RESOURCE_EXHAUSTED, "--max_streams"));
  request.add_remove_entities(1);
  EXPECT_THAT(first->Tick(request), IsEmpty());
  EXPECT_THAT(first->call->Finish(), Refused(RESOURCE_EXHAUSTED, "--max_request_bytes"));
  EXPECT_THAT(Open()->Tick(Crowd(0, 0)), SizeIs(1));
}

TEST_F(ServerTest, RefusesASmallRequestOfTooManyRecords) {
  options_.max_request_bytes = 1 << 20;
  StartWithWorld();
  v1::TickRequest request = Crowd(0, 0);
  for (int i = 0; i < 65'536; ++i) request.add_viewer_moves()->set_connection(1);
  EXPECT_THAT(Tick(request), Succeeds());
  request.add_viewer_moves();
  EXPECT_THAT(Tick(request), Refused(RESOURCE_EXHAUSTED, "over 65536 records"));
}

TEST_F(ServerTest, RefusesNewWorldsPastTheMemoryLimit) {
  options_.max_memory_bytes = 1;
  Start();
  EXPECT_THAT(Create("w"), Refused(RESOURCE_EXHAUSTED, "--max_memory_bytes"));
}

TEST_F(ServerTest, AStreamThatIsNotReadHoldsUpNobody) {
  StartWithWorld();
  const auto stalled = Open();
  stalled->call->Write(Crowd(4'000, 300, kWideIds));
  v1::TickResponse part;
  ASSERT_TRUE(stalled->call->Read(&part));
  EXPECT_THAT(Tick("tick: 2"), Succeeds());
  while (stalled->call->Read(&part)) EXPECT_TRUE(part.more());
  EXPECT_THAT(stalled->call->Finish(), Refused(FAILED_PRECONDITION, "another caller"));
}

TEST_F(ServerTest, OfTwoWritersOneWinsEachTickWhileQuestionsPourIn) {
  StartWithWorld();
  std::atomic<int> applied = 0;
  const auto write = [&](int id) {
    for (int tick = 1; tick <= 50; ++tick) {
      applied += Tick(absl::StrCat("tick: ", tick, " put_entities { id: ", id, " }")).ok();
    }
  };
  const auto ask = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      EXPECT_THAT(Call(&Stub::QueryRegion, "world: 'w' sphere {}"), Succeeds());
    }
  };
  const std::jthread askers[] = {std::jthread(ask), std::jthread(ask)};
  std::jthread rival(write, 1);
  write(2);
  rival.join();
  EXPECT_EQ(applied, 50);
}

TEST_F(ServerTest, AWorldCanBeDeletedWhileItTicks) {
  StartWithWorld();
  const auto stream = Open();
  const v1::TickRequest request = Crowd(2'000, 5);
  ASSERT_THAT(stream->Tick(request), SizeIs(1));
  const std::jthread deleter(
      [&] { EXPECT_THAT(Call(&Stub::DeleteWorld, "world: 'w'"), Succeeds()); });
  ASSERT_TRUE(Eventually([&] { return stream->Tick(request).empty(); }));
  EXPECT_THAT(stream->call->Finish(), Refused(NOT_FOUND, "w"));
}

TEST_F(ServerTest, AnIdleWorldExpires) {
  options_.world_idle_timeout = std::chrono::milliseconds(20);
  StartWithWorld();
  EXPECT_TRUE(Eventually([&] { return server_->world_count() == 0; }));
}

}  // namespace
}  // namespace ambit::service
