// The Node player of README.md.
import { createInterface } from 'node:readline';

import { ConnectionDelta, openEmbedded, openRemote } from 'ambit';

const deltaFields = Object.getOwnPropertyNames(ConnectionDelta.prototype).slice(1);
const parse = (line) => JSON.parse(line.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase()));
const spell = (value) => (ArrayBuffer.isView(value) ? `[${value}]` : `${value}`);

function makeCalls(world, tick, ids, xyz) {
  tick.removeEntities?.forEach((id) => world.removeEntity(id));
  tick.putEntities?.forEach((entity) => world.putEntity(entity));
  world.moveEntities(ids, xyz);
  tick.removeConnections?.forEach((id) => world.removeConnection(id));
  tick.putConnections?.forEach((connection) => world.putConnection(connection));
  tick.viewerMoves?.forEach((move) => world.moveViewer(move));
  tick.changed?.forEach((id) => world.markChanged(id));
  tick.forced?.forEach((id) => world.forceUpdate(id));
  tick.losses?.forEach((loss) => world.reportLoss(loss.connection, loss.entities));
  tick.signals?.forEach((signal) => world.sendSignal(signal));
  tick.openDoors?.forEach((id) => world.setDoor(id, true));
  tick.closeDoors?.forEach((id) => world.setDoor(id, false));
  world.commit(tick.time);
}

function open({ config, map }) {
  const address = process.argv[2];
  return address ? openRemote('node', config, { address, map }) : openEmbedded(config, { map });
}

const spoiler = new Float64Array(1 << 20);
let world;

async function play(tick) {
  const ids = BigUint64Array.from(tick.moves?.ids ?? [], BigInt);
  const xyz = new Float64Array(tick.moves?.xyz ?? []);
  for (let i = 0; i < spoiler.length; ++i) ++spoiler[i];

  const start = process.hrtime.bigint();
  makeCalls(world, tick, ids, xyz);
  const answer = world.poll() ?? await world.wait(60_000);
  let events = 0;
  for (const delta of answer.deltas) events += delta.left.length + delta.entered.length;
  const frame = process.hrtime.bigint() - start;

  const rows = answer.deltas.map((delta) => `[${deltaFields.map((name) => spell(delta[name]))}]`);
  console.log(`${frame} ${events} [${rows}]`);
}

for await (const line of createInterface({ input: process.stdin })) {
  if (world) await play(parse(line));
  else world = await open(parse(line));
}
await world.close();
