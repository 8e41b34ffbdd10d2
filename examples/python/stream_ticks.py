"""A player walks past a chest, over StreamTicks with generated stubs.

    protoc -I proto --python_out=STUBS --grpc_out=STUBS \\
        --plugin=protoc-gen-grpc="$(command -v grpc_python_plugin)" ambit/v1/interest.proto
    PYTHONPATH=STUBS python3 stream_ticks.py ADDRESS
"""
import sys
from collections.abc import Iterator

import grpc  # type: ignore
from ambit.v1 import interest_pb2 as pb  # type: ignore
from ambit.v1 import interest_pb2_grpc as rpc  # type: ignore

WORLD = "python-example"
HEADERS = [("ambit-world", WORLD)]  # Lets a load balancer find the world's replica.
PAWN, CHEST, PLAYER = 1, 2, 7


def ticks(epoch: int) -> Iterator[pb.TickRequest]:
    yield pb.TickRequest(
        world=WORLD, epoch=epoch, tick=1,
        put_entities=[
            pb.Entity(id=PAWN, kind=pb.ENTITY_KIND_PAWN, position=pb.Vector3()),
            pb.Entity(id=CHEST, position=pb.Vector3(x=300)),
        ],
        put_connections=[pb.Connection(id=PLAYER, viewers=[pb.Viewer(view_target=PAWN)])])
    for tick in range(2, 61):
        moves = pb.Moves(ids=[PAWN], xyz=[10 * tick, 0, 0])
        yield pb.TickRequest(world=WORLD, epoch=epoch, tick=tick, moves=moves)


def play(address: str) -> None:
    with grpc.insecure_channel(address) as channel:
        ambit = rpc.InterestServiceStub(channel)
        # Metres; sight reaches 150 m.
        config = pb.WorldConfig(up_axis=pb.UP_AXIS_Y, schedule=pb.ScheduleConfig())
        create = pb.CreateWorldRequest(world=WORLD, config=config, replace=True)
        epoch = ambit.CreateWorld(create, metadata=HEADERS, timeout=10).epoch
        for response in ambit.StreamTicks(ticks(epoch), metadata=HEADERS):
            for delta in response.deltas:
                for entity in delta.left:
                    if entity not in delta.left_unsent:
                        print(delta.connection, "despawns", entity)
                for entity in delta.first_updates:
                    print(delta.connection, "spawns", entity)
                # A game would now send the state of each of delta.updates.
        delete = pb.DeleteWorldRequest(world=WORLD, epoch=epoch)
        ambit.DeleteWorld(delete, metadata=HEADERS, timeout=10)


if __name__ == "__main__":
    try:
        play(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051")
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
