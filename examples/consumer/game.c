// A game server's loop in C. Two players share a screen, and an enemy stands behind two gates.
//
// Usage: game_in_c [ADDRESS]    Without an address, the engine runs in this process.

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ambit/client_c.h"

enum { FIRST_PAWN = 1, SECOND_PAWN = 2, ENEMY = 3, PLAYER = 7, GATES = 2 };

static ambit_client* open_world(const char* address) {
  ambit_list doors = {0};
  for (int gate = 1; gate <= GATES; ++gate) {
    const float x = 600.0F * (float)gate;
    const float xyz[] = {x, -900, -500, x, 900, -500, x, 900, 900, x, -900, 900};
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    const ambit_fields mesh =
        AMBIT_FIELDS(ambit_floats_field(AMBIT_MAP_MESH_XYZ, xyz, 12),
                     ambit_indexes_field(AMBIT_MAP_MESH_TRIANGLES, triangles, 6));
    ambit_list_add(&doors, AMBIT_FIELDS(ambit_integer_field(AMBIT_MAP_DOOR_ID, gate),
                                        ambit_record_field(AMBIT_MAP_DOOR_MESH, mesh)));
  }
  const ambit_fields map =
      AMBIT_FIELDS(ambit_list_field(AMBIT_MAP_GEOMETRY_DOORS, doors.data, doors.size));
  const ambit_fields defaults = {0};
  const ambit_fields config =
      AMBIT_FIELDS(ambit_record_field(AMBIT_WORLD_CONFIG_SCHEDULE, defaults),
                   ambit_record_field(AMBIT_WORLD_CONFIG_LINE_OF_SIGHT, defaults));

  const char* name = "game-in-c";
  const ambit_fields embedded = AMBIT_FIELDS(ambit_record_field(AMBIT_EMBEDDED_OPTIONS_MAP, map));
  const ambit_fields remote = AMBIT_FIELDS(ambit_text_field(AMBIT_REMOTE_OPTIONS_ADDRESS, address),
                                           ambit_record_field(AMBIT_REMOTE_OPTIONS_MAP, map));
  ambit_client* world = address ? ambit_open_remote_fields(name, strlen(name), config, remote)
                                : ambit_open_embedded_fields(config, embedded);
  ambit_list_free(&doors);
  return world;
}

static void put_pawn(ambit_client* world, uint64_t id, double x) {
  const ambit_fields bounds = AMBIT_FIELDS(AMBIT_VECTOR_FIELD(AMBIT_BOX_MIN, -40, -40, 0),
                                           AMBIT_VECTOR_FIELD(AMBIT_BOX_MAX, 40, 40, 180));
  const ambit_fields concealment =
      AMBIT_FIELDS(ambit_real_field(AMBIT_CONCEALMENT_HEARD_WITHIN, 500));
  ambit_put_entity_fields(world,
                          AMBIT_FIELDS(ambit_integer_field(AMBIT_ENTITY_ID, id),
                                       AMBIT_VECTOR_FIELD(AMBIT_ENTITY_POSITION, x, 0, 0),
                                       ambit_record_field(AMBIT_ENTITY_BOUNDS, bounds),
                                       ambit_record_field(AMBIT_ENTITY_CONCEALMENT, concealment)));
}

static void put_player(ambit_client* world) {
  ambit_list viewers = {0};
  for (uint64_t pawn = FIRST_PAWN; pawn <= SECOND_PAWN; ++pawn) {
    put_pawn(world, pawn, 100 * (double)pawn);
    ambit_list_add(&viewers, AMBIT_FIELDS(ambit_integer_field(AMBIT_VIEWER_VIEW_TARGET, pawn),
                                          AMBIT_VECTOR_FIELD(AMBIT_VIEWER_EYE_OFFSET, 0, 0, 165)));
  }
  ambit_put_connection_fields(
      world, AMBIT_FIELDS(ambit_integer_field(AMBIT_CONNECTION_ID, PLAYER),
                          ambit_list_field(AMBIT_CONNECTION_VIEWERS, viewers.data, viewers.size)));
  ambit_list_free(&viewers);
}

// Stands for the game's own networking.
static void tell(uint64_t connection, const char* what, uint64_t entity) {
  printf("%" PRIu64 " %s %" PRIu64 "\n", connection, what, entity);
}

static void replicate(ambit_fields delta) {
  const uint64_t to = ambit_find_field(delta, AMBIT_CONNECTION_DELTA_CONNECTION).value.integer;
  const ambit_ids left = ambit_find_ids(delta, AMBIT_CONNECTION_DELTA_LEFT);
  const ambit_ids unsent = ambit_find_ids(delta, AMBIT_CONNECTION_DELTA_LEFT_UNSENT);
  const ambit_ids first = ambit_find_ids(delta, AMBIT_CONNECTION_DELTA_FIRST_UPDATES);
  const ambit_ids updates = ambit_find_ids(delta, AMBIT_CONNECTION_DELTA_UPDATES);
  for (size_t i = 0; i < left.size; ++i) {
    if (!ambit_ids_contain(unsent, left.data[i])) tell(to, "despawns", left.data[i]);
  }
  for (size_t i = 0; i < first.size; ++i) tell(to, "spawns", first.data[i]);
  for (size_t i = 0; i < updates.size; ++i) tell(to, "is sent", updates.data[i]);
}

int main(int argc, char** argv) {
  ambit_client* world = open_world(argc > 1 ? argv[1] : NULL);
  put_player(world);
  put_pawn(world, ENEMY, 2000);

  for (int frame = 0; frame < 4 && ambit_status(world) == AMBIT_OK; ++frame) {
    printf("frame %d\n", frame);
    for (int gate = 1; gate <= GATES; ++gate) ambit_set_door(world, gate, frame == 1 || frame == 2);
    ambit_move_entity(world, ENEMY, 2000, 10 * frame, 0);

    ambit_fields answer;  // A real frame would wait a few milliseconds. Without one, send nothing.
    if (!ambit_end_frame(world, /*timeout_seconds=*/10, &answer)) continue;
    const ambit_list deltas = ambit_find_list(answer, AMBIT_ANSWER_DELTAS);
    for (size_t i = 0; i < deltas.size; ++i) replicate(deltas.data[i]);
    const ambit_list warnings = ambit_find_list(answer, AMBIT_ANSWER_WARNINGS);
    for (size_t i = 0; i < warnings.size; ++i) {  // A call that was refused is among them.
      puts(ambit_find_field(warnings.data[i], AMBIT_WARNING_MESSAGE).value.text);
    }
  }

  const bool ended = ambit_status(world) != AMBIT_OK;
  if (ended) fprintf(stderr, "%s\n", ambit_last_error(world));
  ambit_close(world);
  return ended;
}
