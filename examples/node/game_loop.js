// A game server's loop: a player walks past a chest, which spawns and despawns.
//
//   node game_loop.js [ADDRESS]    Without an address, the engine runs in this process.
import { EntityKind, openEmbedded, openRemote, UpAxis } from 'ambit';

const [pawn, chest, player] = [1n, 2n, 7n];

const address = process.argv[2];
const config = { upAxis: UpAxis.Y, schedule: {} }; // Metres; sight reaches 150 m.
const world = await (address ? openRemote('game-loop', config, { address }) : openEmbedded(config));

world.putEntity({ id: pawn, kind: EntityKind.Pawn, position: { x: 0, y: 0, z: 0 } });
world.putEntity({ id: chest, position: { x: 300, y: 0, z: 0 } });
world.putConnection({ id: player, viewers: [{ viewTarget: pawn }] });

// A game would write to the player's socket here.
const despawn = (connection, id) => console.log(`${connection} despawns ${id}`);
const spawn = (connection, id) => console.log(`${connection} spawns ${id}`);
const sendState = () => {};

for (let frame = 0; frame <= 60; ++frame) {
  world.moveEntity(pawn, { x: 10 * frame, y: 0, z: 0 });
  const answer = await world.endFrame(10_000); // A real frame would wait a few milliseconds.
  if (!answer) continue; // Send nothing now. The next answer makes up for it.
  for (const { connection, left, leftUnsent, firstUpdates, updates } of answer.deltas) {
    const neverSpawned = new Set(leftUnsent);
    for (const id of left) if (!neverSpawned.has(id)) despawn(connection, id);
    for (const id of firstUpdates) spawn(connection, id);
    for (const id of updates) sendState(connection, id);
  }
}
await world.close();
