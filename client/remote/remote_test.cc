#include <climits>
#include <fstream>

#include "client/testing/relay.h"
#include "client/testing/remote_fixture.h"

namespace ambit::client {
namespace {

using testing::HasSubstr;

TEST_F(Remote, GivesTheSameDeltasAsEmbeddedAndDeletesItsWorld) {
  Restart();
  auto remote = OpenRemote("w", kScheduled, options_);
  const auto embedded = OpenEmbedded(kScheduled);
  TestGame far(*remote, kScheduled, 1);
  TestGame near(*embedded, kScheduled, 1);
  far.Play(100);
  near.Play(100);
  EXPECT_GT(far.history().size(), 100);
  EXPECT_EQ(far.history(), near.history());
  remote.reset();
  EXPECT_TRUE(Eventually([&] { return server_->world_count() == 0; }));
}

TEST_F(Remote, AnswersQuestionsAsEmbeddedDoes) {
  Restart();
  const auto remote = Open();
  const auto embedded = OpenEmbedded(kScheduled);
  for (Client* world : {remote.get(), embedded.get()}) TestGame(*world, kScheduled, 1).Play(3);
  int explained = 0;
  for (EntityId id = 1; id <= 30; ++id) {
    Explanation far, near;
    const Status status = remote->Explain(1, id, Patiently(), far);
    EXPECT_EQ(status.code(), embedded->Explain(1, id, Patiently(), near).code());
    EXPECT_EQ(far, near);
    explained += status.ok() ? 1 : 0;
  }
  EXPECT_GT(explained, 10);
  std::vector<EntityId> far, near;
  ASSERT_TRUE(remote->QueryRegion(Sphere{{}, 25'000}, Patiently(), far).ok());
  ASSERT_TRUE(embedded->QueryRegion(Sphere{{}, 25'000}, Patiently(), near).ok());
  EXPECT_FALSE(far.empty());
  EXPECT_EQ(far, near);
}

TEST_F(Remote, AQuestionThatFailsLeavesTheClientWorking) {
  Restart();
  const auto world = Open();
  TestGame game(*world, kScheduled, 1);
  game.Play(1);
  std::vector<EntityId> ids;
  Restart();
  EXPECT_EQ(world->QueryRegion(Sphere{}, Patiently(), ids).code(), StatusCode::kUnavailable);
  server_.reset();
  game.Commit();
  EXPECT_EQ(world->QueryRegion(Sphere{}, Client::Clock::now() + 20ms, ids).code(),
            StatusCode::kDeadlineExceeded);
  Restart();
  EXPECT_TRUE(world->QueryRegion(Sphere{}, Patiently(), ids).ok());
  game.Settle();
}

TEST_F(Remote, NeverPlaysOnWithoutAFeatureThatItUses) {
  server_options_.features.erase("Entity.crowd");
  Restart();
  const auto world = Open();
  world->PutEntity({.id = 1, .position = Vector3{}});
  world->PutConnection({.id = 7, .viewers = {{.location = Vector3{}}}});
  world->Commit();
  ASSERT_NE(world->Wait(Patiently()), nullptr);

  world->UpdateEntity(1, [](Entity& entity) {
    entity.hidden = true;
    entity.crowd = 1;
  });
  world->Commit();
  ASSERT_TRUE(Eventually([&] {
    return world->progress().retrying.message().find("feature \"Entity.crowd\"") !=
           std::string::npos;
  }));
  EXPECT_EQ(world->Poll(), nullptr);

  server_options_.features.insert("Entity.crowd");
  Restart();
  ASSERT_NE(world->Wait(Patiently()), nullptr);
  EXPECT_FALSE(world->IsRelevant(7, 1));
}

TEST_F(Remote, SetsConvergeWhereverTheSocketIsCut) {
  constexpr int kTicks = 8;
  Restart();
  options_.address = "unix:" + Path("relay");
  for (const auto side : {TestRelay::kClient, TestRelay::kServer}) {
    int cuts = 0;
    for (bool cut = true; cut && !HasFailure(); cuts += cut) {
      SCOPED_TRACE(testing::Message() << "side " << side << ", after burst " << cuts + 1);
      const TestRelay relay(Path("relay"), Path("socket"), side, cuts + 1);
      const auto world =
          OpenRemote("w" + std::to_string(side) + "-" + std::to_string(cuts), kScheduled, options_);
      TestGame(*world, kScheduled, 2).Play(kTicks);
      cut = relay.has_cut();
    }
    EXPECT_GT(cuts, kTicks);
  }
}

TEST_F(Remote, ARepeatAppliesOnceWhicheverMessageIsLost) {
  Restart();
  const Outcome whole = PlayScript(2, kAnyRequest, {}, {});
  for (const Fault fault : {Fault::kRequestLost, Fault::kAnswerLost, Fault::kAnswerCutShort}) {
    for (int at = 0; at < whole.calls; ++at) {
      const Outcome cut = PlayScript(2, kAnyRequest, fault, {at});
      EXPECT_EQ(cut.history, whole.history) << static_cast<int>(fault) << " at " << at;
      EXPECT_EQ(cut.rebuilds, 0);
    }
  }
}

TEST_F(Remote, SetsConvergeAfterAnyFault) {
  Restart();
  unsigned seed = 0;
  for (const Fault fault : {Fault::kRequestLost, Fault::kAnswerLost, Fault::kAnswerCutShort,
                            Fault::kWorldLost, Fault::kAnswerWrong}) {
    for (int at = 0; at < 16 && !HasFailure(); ++at) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(fault) << " at " << at);
      // The second fault strikes during the recovery from the first.
      PlayScript(++seed, kAnyRequest, fault, {at, at + 2});
      PlayScript(++seed, kSmallRequest, fault, {at, at + 3});
    }
  }
  EXPECT_EQ(PlayScript(2, kAnyRequest, Fault::kWorldLost, {4}).rebuilds, 1);
  EXPECT_EQ(PlayScript(2, kAnyRequest, Fault::kAnswerWrong, {4}).rebuilds, 1);
}

// The world is lost at the fourth tick, and a second fault follows each message of its load.
TEST_F(Remote, SetsConvergeWhereverALoadIsCut) {
  Restart();
  for (const WriterId writer : {0, 1}) {
    options_.writer = writer;
    const int lost_at = PlayScript(3, kSmallRequest, {}, {}).calls / 2;
    const int calls = PlayScript(3, kSmallRequest, Fault::kWorldLost, {lost_at}).calls;
    ASSERT_GT(calls, 2 * lost_at + 4);
    for (const Fault fault : {Fault::kRequestLost, Fault::kAnswerLost, Fault::kWorldLost}) {
      for (int at = 0; at < calls && !HasFailure(); ++at) {
        SCOPED_TRACE(testing::Message()
                     << writer << ", " << static_cast<int>(fault) << " at " << at);
        std::atomic<int> inner = 0, outer = 0;
        auto losing = std::make_unique<FaultyTransport>(
            MakeGrpcTransport("w", kScheduled, options_).value(), Fault::kWorldLost,
            std::vector{lost_at}, inner, kSmallRequest);
        const auto world = OpenOver(
            std::make_unique<FaultyTransport>(std::move(losing), fault, std::vector{at}, outer),
            writer);
        TestGame(*world, kScheduled, 3).Play(8);
      }
    }
  }
}

TEST_F(Remote, AFrameEndsWithOneCurrentAnswerThroughOutages) {
  Restart();
  for (unsigned seed = 0; seed < 6 && !HasFailure(); ++seed) {
    const auto world = Open();
    TestGame game(*world, kScheduled, seed);
    for (int frame = 0; frame < 40; ++frame) {
      if (frame % 13 == 12) Restart();
      game.EndFrame(/*waits=*/frame % 5 == 4);
      std::this_thread::sleep_for(frame % 3 * 1ms);
    }
  }
}

TEST_F(Remote, ListsThatAreTooLongForAFrameAreSpreadOverSeveral) {
  constexpr EntityId kCount = 20'000;
  Restart();
  internal::Encoder config, options;
  ambit_client* const handle =
      ambit_open_remote_fields("w", 1, config.Encode(kScheduled), options.Encode(options_));
  const auto world = std::make_unique<internal::CClient>(handle);
  for (EntityId id = 1; id <= kCount; ++id) world->PutEntity({.id = id, .always_relevant = true});
  world->PutConnection({.id = 7, .viewers = {{}}});
  std::vector<EntityId> spawned;
  for (int missed = 0; missed < 5; ++missed) {
    ASSERT_EQ(ambit_commit_frame(handle, nullptr), AMBIT_OK);
    world->QueryRegion(Sphere{}, Patiently(), spawned);  // So that it is not merged.
  }
  for (int frame = 0; frame < 20; ++frame) {
    for (const ConnectionDelta& delta : world->EndFrame(Patiently())->deltas) {
      EXPECT_LT(delta.updates.size(), frame == 0 ? kCount / 4 : kCount);
      spawned.insert(spawned.end(), delta.first_updates.begin(), delta.first_updates.end());
    }
  }
  EXPECT_EQ(spawned.size(), kCount);
}

TEST_F(Remote, CommitsMergeWhileTheServiceIsAwayAndNothingRespawns) {
  Restart();
  const auto world = Open();
  TestGame game(*world, kScheduled, 3);
  game.Play(10);
  for (const int missed : {1, 3, 200}) {
    const auto before = world->RelevantSet(1);
    server_.reset();
    for (int i = 0; i < missed; ++i) game.Commit();
    ASSERT_TRUE(Eventually([&] { return !world->progress().retrying.ok(); }));
    EXPECT_EQ(world->Wait(Client::Clock::now() + 5ms), nullptr);
    EXPECT_EQ(world->RelevantSet(1), before);
    EXPECT_GE(world->progress().age, 5ms);
    Restart();
    game.Settle();
    game.Play(10);
  }
  EXPECT_EQ(world->progress().rebuilds, 3);
  EXPECT_TRUE(world->progress().retrying.ok());
}

TEST_F(Remote, TheFirstRetryAfterARestartReachesTheServer) {
  server_options_.listen = "127.0.0.1:0";
  Restart();
  server_options_.listen = options_.address = server_->address();
  const auto transport = MakeGrpcTransport("w", {}, options_).value();
  for (const int refusals : {2, 8}) {
    server_.reset();
    for (int i = 0; i < refusals; ++i)
      EXPECT_TRUE(absl::IsUnavailable(transport->Create({}).status()));
    Restart();
    EXPECT_EQ(transport->Create({}).status(), absl::OkStatus());
  }
}

TEST_F(Remote, JoinsASplitLoadAndItsSplitAnswerIntoOne) {
  Restart();
  constexpr EntityId kCount = 90'000;
  const auto world = OpenRemote("w", {}, options_);
  for (EntityId i = 1; i <= kCount; ++i) world->PutEntity({.id = i << 40, .always_relevant = true});
  for (const ConnectionId id : {7, 8}) world->PutConnection({.id = id, .viewers = {{}}});
  world->Commit();
  const Answer* answer = world->Wait(Patiently());
  ASSERT_NE(answer, nullptr);
  EXPECT_GT(answer->bytes_received, 1 << 20);
  EXPECT_GT(answer->bytes_sent, 9 * kCount);
  EXPECT_FALSE(answer->rebuilt);
  ASSERT_EQ(answer->deltas.size(), 2);
  for (const ConnectionDelta& delta : answer->deltas) EXPECT_EQ(delta.entered.size(), kCount);
}

TEST_F(Remote, OutlastsAServerThatNeverAnswers) {
  // As with a frozen process, the kernel takes the connection and nobody reads from it.
  const int frozen = OpenSocket(Path("socket"), /*listening=*/true);
  ASSERT_GE(frozen, 0);

  options_.answer_timeout = 500ms;
  const auto world = Open();
  TestGame game(*world, kScheduled, 6);
  for (int i = 0; i < 100; ++i) game.Commit();
  EXPECT_TRUE(Eventually(
      [&] { return world->progress().retrying.code() == StatusCode::kDeadlineExceeded; }));
  close(frozen);
  Restart();
  game.Settle();
}

TEST_F(Remote, WaitsOutADrainingServer) {
  Restart();
  server_->Drain();
  const auto world = Open();
  TestGame game(*world, kScheduled, 4);
  game.Commit();
  ASSERT_TRUE(Eventually([&] { return !world->progress().retrying.ok(); }));
  EXPECT_EQ(world->progress().retrying.code(), StatusCode::kUnavailable);
  Restart();
  game.Settle();
}

TEST_F(Remote, NeverRebuildsAWorldThatALimitDropped) {
  server_options_.limits.max_pairs = 1;
  Restart();
  const auto world = Open();
  for (const EntityId id : {1, 2}) world->PutEntity({.id = id, .always_relevant = true});
  world->PutConnection({.id = 7, .viewers = {{}}});
  world->Commit();
  EXPECT_EQ(world->Wait(Patiently()), nullptr);
  EXPECT_EQ(world->status().code(), StatusCode::kResourceExhausted);
  EXPECT_THAT(world->status().message(), HasSubstr("max_pairs"));
}

TEST_F(Remote, HearsAServerThatIsAlwaysSlowerThanItsTimeout) {
  server_options_.limits.max_pairs = 1;
  Restart();
  const TestRelay relay(Path("relay"), Path("socket"), TestRelay::kServer, INT_MAX, 100ms);
  options_.address = "unix:" + Path("relay");
  options_.answer_timeout = 20ms;
  const auto world = Open();
  world->PutEntity({.id = 1, .always_relevant = true});
  world->PutConnection({.id = 7, .viewers = {{}}});
  world->Commit();
  ASSERT_NE(world->Wait(Patiently()), nullptr);

  world->PutEntity({.id = 2, .always_relevant = true});
  world->Commit();
  EXPECT_EQ(world->Wait(Patiently()), nullptr);
  EXPECT_EQ(world->status().code(), StatusCode::kResourceExhausted);
}

TEST_F(Remote, KeepsAnIdleWorldAlive) {
  server_options_.world_idle_timeout = 2s;
  options_.idle_interval = 50ms;
  Restart();
  const auto world = Open();
  TestGame game(*world, kScheduled, 5);
  game.Play(1);
  const auto neglected = MakeGrpcTransport("neglected", {}, options_).value();
  ASSERT_TRUE(neglected->Create({}).ok());
  ASSERT_TRUE(Eventually([&] { return server_->world_count() < 2; }));
  game.Play(1);
  EXPECT_EQ(world->progress().rebuilds, 0);
}

TEST_F(Remote, PresentsItsTokenAndCertificate) {
  MakeCertificate("cert", "key");
  std::ofstream(Path("tokens")) << "a-long-enough-secret\n";
  std::ofstream(Path("saved")) << "\xEF\xBB\xBF\r\n a-long-enough-secret \r\nanother\r\n";
  server_options_.tls_cert_file = server_options_.tls_client_ca_file = Path("cert");
  server_options_.tls_key_file = Path("key");
  server_options_.token_file = Path("tokens");
  Restart();

  options_.tls = {Path("cert"), Path("cert"), Path("key"), "ambit.test"};
  EXPECT_EQ(FinalCode(), StatusCode::kUnauthenticated);
  options_.token = "a-long-enough-secret";
  EXPECT_EQ(FinalCode(), StatusCode::kOk);
  options_.token.clear();
  options_.token_file = Path("saved");
  EXPECT_EQ(FinalCode(), StatusCode::kOk);

  options_.tls = {.ca_file = Path("cert"), .server_name = "ambit.test"};
  const auto anonymous = Open();
  EXPECT_TRUE(Eventually([&] { return !anonymous->progress().retrying.ok(); }));
}

TEST_F(Remote, OutlivesItsTokensRotationButNotItsWithdrawal) {
  server_options_.token_file = Path("accepted");
  options_.token_file = Path("presented");
  const auto accept_only = [&](const char* token) {
    std::ofstream(Path("accepted")) << token;
    const auto probe = MakeGrpcTransport(std::string("probe-") + token, {},
                                         {.address = options_.address, .token = token});
    return Eventually([&] { return (*probe)->Create({}).ok(); });
  };
  for (const char* file : {"accepted", "presented"}) std::ofstream(Path(file)) << "first";
  Restart();
  const auto world = Open();
  TestGame game(*world, kScheduled, 7);
  game.Play(2);

  std::ofstream(Path("presented")) << "second";
  ASSERT_TRUE(accept_only("second"));
  game.Play(2);
  EXPECT_TRUE(world->status().ok());
  EXPECT_EQ(world->progress().rebuilds, 0);

  ASSERT_TRUE(accept_only("third"));
  world->Commit();
  EXPECT_EQ(world->Wait(Patiently()), nullptr);
  EXPECT_EQ(world->status().code(), StatusCode::kUnauthenticated);
}

TEST_F(Remote, NamesABadOption) {
  std::ofstream(Path("empty")) << "\n";
  MakeCertificate("cert", "key");
  MakeCertificate("other-cert", "other-key");
  const std::string& address = options_.address;
  const auto presenting = [&](const char* certificate, const char* key) {
    return RemoteOptions{address,
                         TlsOptions{.cert_file = Path(certificate), .key_file = Path(key)}};
  };
  const std::pair<RemoteOptions, const char*> cases[] = {
      {{}, "address"},
      {{.address = address, .token = "a\nb"}, "token"},
      {{.address = address, .token = "a", .token_file = "b"}, "both"},
      {{.address = address, .token_file = Path("missing")}, "cannot read"},
      {{.address = address, .token_file = Path("empty")}, "no token"},
      {{.address = address, .tls = TlsOptions{.ca_file = Path("empty")}}, "in PEM form"},
      {{.address = address, .tls = TlsOptions{.cert_file = Path("empty")}}, "go together"},
      {{.address = address, .tls = TlsOptions{.ca_file = Path("key")}}, "no certificate"},
      {presenting("key", "cert"), "no certificate"},
      {presenting("cert", "cert"), "no unencrypted key"},
      {presenting("cert", "other-key"), "not the key"},
      {{.address = address, .answer_timeout = 0ms}, "answer_timeout"}};
  for (const auto& [options, words] : cases) {
    EXPECT_THAT(OpenRemote("w", {}, options)->Commit().message(), HasSubstr(words));
  }
  EXPECT_EQ(OpenRemote("a b", {}, options_)->status().code(), StatusCode::kInvalidArgument);
}

}  // namespace
}  // namespace ambit::client
