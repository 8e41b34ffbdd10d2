"""A game server's loop: a player walks past a chest, which spawns and despawns.

Usage: game_loop.py [ADDRESS]    Without an address, the engine runs in this process.
"""

import sys

import ambit

PAWN, CHEST, PLAYER = 1, 2, 7


def open_world() -> ambit.World:
    # Metres; sight reaches 150 m.
    config = ambit.WorldConfig(up_axis=ambit.UpAxis.Y, schedule=ambit.ScheduleConfig())
    if sys.argv[1:]:
        return ambit.open_remote("game-loop", config, ambit.RemoteOptions(address=sys.argv[1]))
    return ambit.open_embedded(config)


def send_state(connection: int, entity: int) -> None:
    """A game would write the entity into that connection's packet."""


def replicate(delta: ambit.ConnectionDelta) -> None:
    unsent = set(delta.left_unsent)
    for entity in delta.left:
        if entity not in unsent:
            print(delta.connection, "despawns", entity)
    for entity in delta.first_updates:
        print(delta.connection, "spawns", entity)
    for entity in delta.updates:
        send_state(delta.connection, entity)


with open_world() as world:
    world.put_entity(ambit.Entity(id=PAWN, kind=ambit.EntityKind.PAWN, position=(0, 0, 0)))
    world.put_entity(ambit.Entity(id=CHEST, position=(300, 0, 0)))
    world.put_connection(ambit.Connection(id=PLAYER, viewers=[ambit.Viewer(view_target=PAWN)]))

    for frame in range(61):
        world.move_entity(PAWN, (10 * frame, 0, 0))
        # A real frame would wait a few milliseconds. Without an answer, it sends nothing.
        if answer := world.end_frame(timeout=10):
            for delta in answer.deltas:
                replicate(delta)
            for warning in answer.warnings:
                print(warning.message, file=sys.stderr)
