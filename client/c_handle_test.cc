#include <gmock/gmock.h>

#include <cmath>
#include <memory>
#include <vector>

#include "ambit/client_c.h"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Handle = std::unique_ptr<ambit_client, decltype(&ambit_close)>;

std::vector<uint64_t> List(ambit_ids ids) { return {ids.data, ids.data + ids.size}; }

TEST(CInterface, DoesTheMainJob) {
  const ambit_world_config config{.default_cull_distance = 10, .schedule = true};
  const Handle handle(ambit_open_embedded(&config, nullptr), ambit_close);
  ambit_client* world = handle.get();
  const ambit_entity entity{.id = 1, .has_position = true};
  const ambit_viewer viewer{.has_location = true};
  const ambit_connection connection{.id = 7, .viewers = &viewer, .viewer_count = 1};
  ASSERT_EQ(ambit_put_entity(world, &entity), AMBIT_OK);
  ASSERT_EQ(ambit_put_connection(world, &connection), AMBIT_OK);
  ASSERT_EQ(ambit_commit(world), AMBIT_OK);
  const ambit_answer* answer = ambit_wait(world, INFINITY);
  ASSERT_NE(answer, nullptr);
  ASSERT_EQ(answer->delta_count, 1);
  EXPECT_THAT(List(answer->deltas[0].first_updates), ElementsAre(1));
  EXPECT_THAT(List(ambit_relevant_set(world, 7)), ElementsAre(1));

  const uint64_t ids[] = {1, 1, 99};
  const ambit_vector3 to[] = {{NAN, 0, 0}, {50, 0, 0}, {}};
  EXPECT_EQ(ambit_move_entities(world, ids, to, 3), AMBIT_INVALID_ARGUMENT);
  EXPECT_THAT(ambit_last_error(world), HasSubstr("not finite"));
  ASSERT_EQ(ambit_commit_at(world, 5), AMBIT_OK);
  answer = ambit_wait(world, 60);
  ASSERT_NE(answer, nullptr);
  ASSERT_EQ(answer->delta_count, 1);
  EXPECT_THAT(List(answer->deltas[0].left), ElementsAre(1));
  EXPECT_EQ(answer->deltas[0].left_reasons[0], 30);
  ASSERT_EQ(answer->warning_count, 1);
  EXPECT_EQ(answer->warnings[0].id, 99);
  EXPECT_FALSE(ambit_is_relevant(world, 7, 1));
  EXPECT_EQ(ambit_get_progress(world).answered, 2);
  EXPECT_EQ(ambit_wait(world, NAN), nullptr);
}

TEST(CInterface, RefusesNullsAndBadValues) {
  EXPECT_EQ(ambit_commit(nullptr), AMBIT_INVALID_ARGUMENT);
  EXPECT_EQ(ambit_poll(nullptr), nullptr);

  const Handle world(ambit_open_embedded(nullptr, nullptr), ambit_close);
  EXPECT_EQ(ambit_put_entity(world.get(), nullptr), AMBIT_INVALID_ARGUMENT);
  const ambit_connection connection{.id = 7, .viewer_count = 1};
  EXPECT_EQ(ambit_put_connection(world.get(), &connection), AMBIT_INVALID_ARGUMENT);
  EXPECT_STREQ(ambit_last_error(world.get()), "connection.viewers is null");
  EXPECT_EQ(ambit_status(world.get()), AMBIT_OK);

  const ambit_world_config config{.up_axis = 9};
  const Handle bad(ambit_open_embedded(&config, nullptr), ambit_close);
  EXPECT_EQ(ambit_status(bad.get()), AMBIT_INVALID_ARGUMENT);
  EXPECT_THAT(ambit_last_error(bad.get()), HasSubstr("up_axis"));
}

}  // namespace
