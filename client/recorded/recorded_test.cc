#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "ambit/client.h"
#include "client/recorded/tick_file.h"
#include "recording/reader.h"
#include "relevancy/world.h"
#include "spatial/walls/map.h"

namespace ambit::client {
namespace {

class Recorded : public testing::TestWithParam<bool> {
 protected:
  ~Recorded() override { std::filesystem::remove(path_); }

  const std::string path_ = absl::StrCat(testing::TempDir(), "recorded-", getpid(), ".ambit");
};

INSTANTIATE_TEST_SUITE_P(Synchronous, Recorded, testing::Bool());

TEST_P(Recorded, TheFileReplaysToTheSameAnswers) {
  const MapGeometry level{.walls = {{500, -900, -900, 500, 900, -900, 500, 0, 900}, {0, 1, 2}}};
  auto game = OpenRecorded(path_, {.schedule = ScheduleConfig{}, .line_of_sight = LineOfSight{}},
                           {.synchronous = GetParam(), .map = level});
  game->PutEntity({.id = 1, .position = Vector3{}});
  game->PutEntity({.id = 2, .bounds = {{-9, -9, -9}, {9, 9, 9}}, .concealment = Concealment{}});
  game->PutConnection({.id = 7, .viewers = {{.view_target = 1}}});
  const double places[] = {100, 1'000, 200};
  for (const double x : places) {
    game->MoveEntity(2, {x, 0, 0});
    ASSERT_TRUE(game->Commit().ok()) << game->status().message();
    ASSERT_NE(game->Wait(Client::Clock::time_point::max()), nullptr);
  }
  game.reset();

  auto reader = recording::Reader::Open(path_).value();
  const auto world = relevancy::World::Create(
                         reader.config(), {.map = walls::Map::Build(reader.map().value()).value()})
                         .value();
  std::vector<bool> seen;
  for (recording::RecordedTick tick; reader.Next(tick).value();) {
    ASSERT_TRUE(world->Tick(tick.changes).ok());
    EXPECT_EQ(recording::Hashes::OfAnswer(world->result()), tick.hashes);
    seen.push_back(world->IsRelevant(7, 2));
  }
  EXPECT_THAT(seen, testing::ElementsAre(true, false, true));
  EXPECT_EQ(reader.warning(), "");
}

TEST_P(Recorded, TheTickThatDroppedTheWorldIsInItsFile) {
  auto game = OpenRecorded(path_, {}, {.max_pairs = 1, .synchronous = GetParam()});
  game->PutConnection({.id = 7, .viewers = {{.location = Vector3{}}}});
  for (const EntityId id : {1, 2}) game->PutEntity({.id = id, .position = Vector3{}});
  EXPECT_EQ(game->EndFrame(Client::Clock::time_point::max()), nullptr);
  game.reset();

  recording::RecordedTick tick;
  ASSERT_TRUE(recording::Reader::Open(path_)->Next(tick).value());
  EXPECT_TRUE(tick.dropped_world);
  EXPECT_EQ(tick.changes.put_entities.size(), 2);
}

TEST_P(Recorded, ARefusalLeavesNoFileAndNoFileIsReplaced) {
  const EmbeddedOptions options{.synchronous = GetParam()};
  EXPECT_EQ(OpenRecorded(path_, {.tick_rate = -1}, options)->status().code(),
            StatusCode::kInvalidArgument);
  EXPECT_TRUE(OpenRecorded(path_, {}, options)->status().ok());
  EXPECT_EQ(OpenRecorded(path_, {}, options)->status().code(), StatusCode::kAlreadyExists);
}

TEST_P(Recorded, AForkedChildWritesNothing) {
  auto game = OpenRecorded(path_, {}, {.synchronous = GetParam()});
  const auto tick = [&] {
    game->Commit();
    return game->Wait(Client::Clock::now() + std::chrono::seconds(60));
  };
  ASSERT_NE(tick(), nullptr);
  const size_t bytes = std::filesystem::file_size(path_);
  for (const bool ticks : {true, false}) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
      const Answer* const answer = ticks ? tick() : nullptr;
      const bool told =
          !ticks || !game->status().ok() ||
          std::ranges::count(answer->warnings, WarningKind::kRecordingStopped, &Warning::kind) == 1;
      game.reset();
      std::fflush(nullptr);  // As exit does.
      _exit(told ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(std::filesystem::file_size(path_), bytes);
  }
  ASSERT_NE(tick(), nullptr);
  game.reset();

  auto reader = recording::Reader::Open(path_).value();
  recording::RecordedTick last;
  while (reader.Next(last).value()) continue;
  EXPECT_EQ(last.number, 2);
  EXPECT_EQ(reader.warning(), "");
}

TEST_F(Recorded, ALimitOnFileSizeEndsTheRecordingAndNotTheProcess) {
  const auto game = OpenRecorded(path_, {}, {.synchronous = true});
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit tight{std::filesystem::file_size(path_), usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tight), 0);
  game->Commit();
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_THAT(game->Poll()->warnings,
              testing::ElementsAre(testing::Field(&Warning::kind, WarningKind::kRecordingStopped)));
}

TEST_F(Recorded, AFullFileEndsWithOneWarning) {
  TickFile file(/*most_bytes=*/1'000);
  ASSERT_TRUE(file.Begin(path_, {}, {}).ok());
  ReplyLists result;
  for (int tick = 0; tick < 100; ++tick) file.Append({}, &result);
  ASSERT_EQ(result.warnings.size(), 1);
  EXPECT_THAT(result.warnings[0].message, testing::HasSubstr("would pass 1000 bytes"));
  EXPECT_LE(std::filesystem::file_size(path_), 1'000);
}

}  // namespace
}  // namespace ambit::client
