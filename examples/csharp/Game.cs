// A game server's loop: a player walks past a chest, which spawns and despawns.
//
//   Game [ADDRESS]    Without an address, the engine runs in this process.
using System;
using Ambit;

const ulong Pawn = 1, Chest = 2, Player = 7;

// Metres; sight reaches 150 m.
var config = new WorldConfig { UpAxis = UpAxis.Y, Schedule = new ScheduleConfig() };
using World world = args.Length > 0
    ? World.OpenRemote("game-loop", config, new RemoteOptions { Address = args[0] })
    : World.OpenEmbedded(config);

world.PutEntity(new Entity { Id = Pawn, Kind = EntityKind.Pawn, Position = new Vector3d(0, 0, 0) });
world.PutEntity(new Entity { Id = Chest, Position = new Vector3d(300, 0, 0) });
world.PutConnection(new Connection { Id = Player, Viewers = new[] { new Viewer { ViewTarget = Pawn } } });

for (int frame = 0; frame <= 60; ++frame) {
    world.MoveEntity(Pawn, new Vector3d(10 * frame, 0, 0));
    // A real frame would wait only a few milliseconds. Without an answer, it sends nothing.
    if (world.EndFrame(TimeSpan.FromSeconds(10)) is not Answer answer) continue;
    foreach (ConnectionDelta delta in answer.Deltas) Replicate(delta);
    foreach (Warning warning in answer.Warnings) Console.Error.WriteLine(warning.Message);
}

static void Replicate(ConnectionDelta delta) {
    foreach (ulong id in delta.Left) {
        if (delta.LeftUnsent.IndexOf(id) < 0) Console.WriteLine($"{delta.Connection} despawns {id}");
    }
    foreach (ulong id in delta.FirstUpdates) Console.WriteLine($"{delta.Connection} spawns {id}");
    foreach (ulong id in delta.Updates) SendState(delta.Connection, id);
}

// A game would write the entity into that connection's packet.
static void SendState(ulong connection, ulong entity) { }
