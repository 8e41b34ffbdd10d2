// The C# player of ../README.md.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text.Json;
using Ambit;

var json = new JsonSerializerOptions {
    IncludeFields = true,
    PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
};
Start start = JsonSerializer.Deserialize<Start>(Console.ReadLine(), json);
using World world = args.Length > 0
    ? World.OpenRemote("csharp", start.Config, new RemoteOptions { Address = args[0], Map = start.Map })
    : World.OpenEmbedded(start.Config, new EmbeddedOptions { Map = start.Map });
var spoiler = new ulong[1 << 20];

while (Console.ReadLine() is string line) {
    Tick tick = JsonSerializer.Deserialize<Tick>(line, json);
    for (int i = 0; i < spoiler.Length; ++i) ++spoiler[i];

    long began = Stopwatch.GetTimestamp();
    tick.MakeCalls(world);
    Answer answer = world.Wait(TimeSpan.FromMinutes(1));
    int events = 0;
    foreach (ConnectionDelta delta in answer.Deltas) events += delta.Left.Length + delta.Entered.Length;
    long frame = Stopwatch.GetElapsedTime(began).Ticks * 100;

    IEnumerable<object[]> rows = answer.Deltas.ToArray().Select(d => new object[] {
        d.Connection, d.Left.ToArray(), d.LeftReasons.ToArray(), d.Entered.ToArray(), d.SetSize,
        d.SetChecksum, d.Updates.ToArray(), d.FirstUpdates.ToArray(), d.LeftUnsent.ToArray(),
        d.Signals.ToArray(), d.Occluded.ToArray(), d.OccludedChanged,
    });
    Console.WriteLine($"{frame} {events} {JsonSerializer.Serialize(rows)}");
}

internal readonly record struct Start(WorldConfig Config, MapGeometry? Map);
internal readonly record struct Moves(ulong[] Ids, double[] Xyz);
internal readonly record struct Loss(ulong Connection, ulong[] Entities);

internal readonly record struct Tick(
    double? Time, ulong[] RemoveEntities, Entity[] PutEntities, Moves Moves, ulong[] RemoveConnections,
    Connection[] PutConnections, ViewerMove[] ViewerMoves, ulong[] Changed, ulong[] Forced, Loss[] Losses,
    Signal[] Signals, ulong[] OpenDoors, ulong[] CloseDoors) {
    public void MakeCalls(World world) {
        foreach (ulong id in RemoveEntities.AsSpan()) world.RemoveEntity(id);
        foreach (Entity entity in PutEntities.AsSpan()) world.PutEntity(entity);
        world.MoveEntities(Moves.Ids, MemoryMarshal.Cast<double, Vector3d>(Moves.Xyz));
        foreach (ulong id in RemoveConnections.AsSpan()) world.RemoveConnection(id);
        foreach (Connection connection in PutConnections.AsSpan()) world.PutConnection(connection);
        foreach (ViewerMove move in ViewerMoves.AsSpan()) world.MoveViewer(move);
        foreach (ulong id in Changed.AsSpan()) world.MarkChanged(id);
        foreach (ulong id in Forced.AsSpan()) world.ForceUpdate(id);
        foreach (Loss loss in Losses.AsSpan()) world.ReportLoss(loss.Connection, loss.Entities);
        foreach (Signal signal in Signals.AsSpan()) world.SendSignal(signal);
        foreach (ulong id in OpenDoors.AsSpan()) world.SetDoor(id, true);
        foreach (ulong id in CloseDoors.AsSpan()) world.SetDoor(id, false);
        world.Commit(Time);
    }
}
