#include <gmock/gmock.h>

#include <future>
#include <semaphore>
#include <thread>
#include <vector>

#include "ambit/client_c.h"
#include "ambit/internal/encoder.h"

namespace ambit::client {
namespace {

using testing::ElementsAre;

class CRuntimes : public testing::TestWithParam<bool> {
 protected:
  CRuntimes() {
    const EmbeddedOptions options{.synchronous = GetParam()};
    world_ = ambit_open_embedded_fields({}, encoder_.Encode(options));
    const Entity pawn{.id = 1, .position = Vector3{}};
    const Connection player{.id = 7, .viewers = {{.view_target = 1}}};
    ambit_put_entity_fields(world_, encoder_.Encode(pawn));
    ambit_put_connection_fields(world_, encoder_.Encode(player));
  }
  ~CRuntimes() override { ambit_close(world_); }

  ambit_code PollUntilSettled(ambit_fields* explanation, ambit_ids* entities) {
    for (;; std::this_thread::yield()) {
      const ambit_code code = ambit_poll_question(world_, explanation, entities);
      if (code != AMBIT_PENDING) return code;
    }
  }

  internal::Encoder encoder_;
  ambit_client* world_;
};

INSTANTIATE_TEST_SUITE_P(Synchronous, CRuntimes, testing::Bool());

TEST_P(CRuntimes, AnotherThreadAwaitsAnAnswerAndLeavesIt) {
  auto awaited = std::async(std::launch::async, ambit_await_answer, world_, 1e6);
  ambit_commit(world_);
  awaited.get();
  ambit_fields answer;
  ASSERT_TRUE(ambit_wait_fields(world_, 0, &answer));
  EXPECT_EQ(ambit_find_field(answer, AMBIT_ANSWER_COMMIT).value.integer, 1);
}

TEST_P(CRuntimes, TheGameGoesOnWhileAQuestionIsOpen) {
  ambit_commit(world_);
  ASSERT_EQ(ambit_begin_explain(world_, 7, 1, 60), AMBIT_OK);
  ambit_move_entity(world_, 1, 5, 0, 0);
  ambit_commit(world_);
  ambit_fields why;
  ASSERT_EQ(PollUntilSettled(&why, nullptr), AMBIT_OK);
  EXPECT_EQ(ambit_find_field(why, AMBIT_EXPLANATION_REASON).value.integer, AMBIT_REASON_IS_VIEWER);
  EXPECT_EQ(ambit_poll_question(world_, &why, nullptr), AMBIT_FAILED_PRECONDITION);

  ASSERT_EQ(ambit_begin_explain(world_, 7, 2, 60), AMBIT_OK);
  EXPECT_EQ(PollUntilSettled(&why, nullptr), AMBIT_NOT_FOUND);
}

TEST_P(CRuntimes, ANewQuestionDropsTheOneBefore) {
  ambit_commit(world_);
  const Region everywhere = Sphere{.radius = 100};
  ASSERT_EQ(ambit_begin_explain(world_, 7, 2, 60), AMBIT_OK);
  ASSERT_EQ(ambit_begin_query_region(world_, encoder_.Encode(everywhere), 60), AMBIT_OK);
  ambit_fields why;
  ambit_ids found;
  ASSERT_EQ(PollUntilSettled(&why, &found), AMBIT_OK);
  EXPECT_EQ(why.size, 0);
  EXPECT_THAT(std::vector(found.data, found.data + found.size), ElementsAre(1));
}

TEST(CWaker, IsCalledForAnAnswerAnOutcomeAndAFailure) {
  internal::Encoder encoder;
  const EmbeddedOptions options{.max_entities = 1, .synchronous = false};
  ambit_client* world = ambit_open_embedded_fields({}, encoder.Encode(options));
  std::counting_semaphore<> woken(0);
  ambit_set_waker(
      world, [](void* woken) { static_cast<std::counting_semaphore<>*>(woken)->release(); },
      &woken);
  constexpr std::chrono::seconds kPatience(30);

  ambit_commit(world);
  EXPECT_TRUE(woken.try_acquire_for(kPatience));
  ambit_fields answer;
  EXPECT_TRUE(ambit_wait_fields(world, 0, &answer));

  ambit_begin_explain(world, 7, 1, 60);
  EXPECT_TRUE(woken.try_acquire_for(kPatience));
  EXPECT_EQ(ambit_poll_question(world, nullptr, nullptr), AMBIT_NOT_FOUND);

  for (const EntityId id : {1, 2}) ambit_put_entity_fields(world, encoder.Encode(Entity{.id = id}));
  ambit_commit(world);
  EXPECT_TRUE(woken.try_acquire_for(kPatience));
  EXPECT_EQ(ambit_status(world), AMBIT_RESOURCE_EXHAUSTED);
  ambit_close(world);
}

TEST(CopyTable, HasACellForEachKeyAndThenTheLists) {
  const std::uint64_t ids[] = {UINT64_MAX, 9};
  const Reason reasons[] = {Reason::kHidden, Reason::kRemoved};
  const ConnectionDelta deltas[] = {
      {.connection = 7, .left = ids, .left_reasons = reasons, .set_size = 1}, {.connection = 8}};
  const Answer answer{.deltas = deltas};
  internal::Encoder encoder;
  const ambit_field list = ambit_find_field(encoder.Encode(answer), AMBIT_ANSWER_DELTAS);

  std::vector<std::uint64_t> block(9, 0);
  block[5] = 123;
  EXPECT_EQ(ambit_copy_table(list.value.list, list.size, 3, block.data(), 8), 9);
  EXPECT_THAT(block, ElementsAre(0, 0, 0, 0, 0, 123, 0, 0, 0));
  EXPECT_EQ(ambit_copy_table(list.value.list, list.size, 3, block.data(), 9), 9);
  constexpr std::uint64_t kTwo = std::uint64_t{2} << 32;
  EXPECT_THAT(block, ElementsAre(7, kTwo | 6, kTwo | 8, 8, 0, 0, UINT64_MAX, 9, 32 | 41 << 8));
}

}  // namespace
}  // namespace ambit::client
