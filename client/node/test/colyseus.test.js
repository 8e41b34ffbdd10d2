// The example's room, on a real server with real clients.
import assert from 'node:assert/strict';
import { stat } from 'node:fs/promises';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { matchMaker, Server } from '@colyseus/core';
import { Encoder, schema, t } from '@colyseus/schema';
import { Client } from '@colyseus/sdk';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { openEmbedded, openRemote, StatusCode } from 'ambit';
import { Interest } from 'ambit/colyseus';

import { Field } from '../../../examples/node/colyseus_room.js';
import { startServer } from './server.js';

Encoder.BUFFER_SIZE = 1 << 17;
const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
await server.listen(0, '127.0.0.1');
after(() => server.gracefullyShutdown(false));
const sdk = new Client(`ws://127.0.0.1:${transport.server.address().port}`);

let seed = 1;
const random = (below) => ((seed = (seed * 48271) % 2147483647) / 2147483647) * below;
const place = () => [random(1000) - 500, random(1000) - 500];

async function until(condition) {
  for (let tries = 0; !condition(); ++tries) {
    assert.ok(tries < 3000, `it never held that ${condition}`);
    await sleep(10);
  }
}

const TEAM = 2;
const Stats = schema({ level: t.uint8(), secret: t.string().view() }, 'Stats');
const Unit = schema({
  x: t.float64(), y: t.float64(), title: t.string(), stats: t.ref(Stats), scars: t.array('uint8'),
  bag: t.map(Stats), diary: t.array('string').view(), plan: t.string().view(TEAM),
}, 'Unit');
const Units = schema({ frame: t.uint32(), things: t.map(Unit).view() }, 'Units');

// The example's room with richer things, which counts the patches that it sends.
class Stage extends Field {
  state = new Units({ frame: 0 });
  errors = [];
  config = {};
  options = {};

  async onCreate() {
    this.patchRate = 15;
    this.interest = await Interest.open(this, { defaultCullDistance: 100, ...this.config },
      { onError: (error) => this.errors.push(error), ...this.options });
  }

  onBeforePatch() {
    ++this.state.frame;
  }

  spawn(name, x, y, fields) {
    const unit = new Unit({ x, y, stats: new Stats({ level: 1 }) });
    this.state.things.set(name, unit);
    this.interest.add(unit, fields);
    return unit;
  }
}

// Gives the room, `count` players, and a function that waits until they have had some more patches.
async function play(context, count, members = {}, Base = Stage) {
  const name = crypto.randomUUID();
  server.define(name, class extends Base {
    constructor() {
      super();
      Object.assign(this, members);
    }
  });
  const players = [];
  for (let i = 0; i < count; ++i) players.push(await sdk.joinOrCreate(name));
  const room = matchMaker.getLocalRoomById(players[0].roomId);
  context.after(() => room.disconnect());
  const settle = (patches = 3) => {
    const frame = room.state.frame + patches;
    return until(() => players.every((player) => player.state.frame >= frame));
  };
  if (Base === Stage) await settle();
  return { room, players, settle };
}

// Each x at which the player is ever shown that thing.
function watch(player, name) {
  const xs = new Set();
  const look = () => xs.add(player.state.things?.get(name)?.x);
  look();
  player.onStateChange(look);
  return xs;
}

function giveGem(from, to, key = '1') {
  const gem = from.bag.get(key);
  if (!gem || !to || to === from) return;
  from.bag.delete(key);
  to.bag.set(key, gem);
}

const clientOf = (room, player) => room.clients.getById(player.sessionId);
const remotely = (address) => (config) => openRemote(crypto.randomUUID(), config, { address });

class Churning extends Field {
  framesLeft = 0;
  born = 0;

  spawnOne() {
    this.spawn(`thing${this.born++}`, ...place());
  }

  simulate() {
    if (this.framesLeft === 0) return;
    --this.framesLeft;
    for (const [name, thing] of [...this.state.things]) {
      const roll = random(1);
      if (roll < 0.01 && name.startsWith('thing')) {
        this.despawn(name);
        if (roll < 0.005) this.spawn(name, thing.x + 5, thing.y); // A new thing under the old name.
        else this.spawnOne();
      } else if (roll < 0.03) {
        [thing.x, thing.y] = place();
      } else if (roll < 0.5) {
        [thing.x, thing.y] = [thing.x + random(30) - 15, thing.y + random(30) - 15];
      }
    }
  }
}

const spell = (things) => [...things].map(([name, { x, y }]) => `${name} ${x} ${y}`).sort();

function bruteForce(room, session) {
  const me = room.state.things.get(session);
  return spell([...room.state.things].filter(([, { x, y }]) => (x - me.x) ** 2 + (y - me.y) ** 2 < 100 ** 2));
}

// Patches are on their way for a while after the room comes to rest.
async function expectExactStates(room, players) {
  const held = () => players.map((player) => spell(player.state.things ?? []));
  const expected = () => players.map((player) => bruteForce(room, player.sessionId));
  for (let tries = 0; tries < 1000; ++tries) {
    await sleep(20);
    if (room.framesLeft === 0 && `${held()}` === `${expected()}`) break;
  }
  assert.deepEqual(held(), expected());
  return held().flat().length;
}

const ways = {
  synchronous: undefined,
  threaded: (config) => openEmbedded(config, { synchronous: false }),
  remote: remotely(process.env.AMBIT_TEST_ADDRESS),
};
for (const [way, open] of Object.entries(ways)) {
  test(`each client's state is what brute force gives: ${way}`, async () => {
    server.define(way, !open ? Churning : class extends Churning {
      async onCreate() {
        this.interest = await Interest.open(this, { defaultCullDistance: 100 }, { open });
        this.setTimestep(() => this.simulate(), 1000 / 30);
      }
    });
    const players = [];
    for (let i = 0; i < 8; ++i) players.push(await sdk.joinOrCreate(way));
    const room = matchMaker.getLocalRoomById(players[0].roomId);
    for (let i = 0; i < 2000; ++i) room.spawnOne();

    let seen = 0;
    for (const frames of [0, 1, 1, 2, 3, 5, 8, 13]) {
      room.framesLeft = frames;
      await players.shift().leave();
      players.push(await sdk.joinOrCreate(way));
      seen += await expectExactStates(room, players);
    }
    // One that joins anew from far away loses all that it saw.
    const client = room.clients.getById(players[0].sessionId);
    const pawn = room.state.things.get(client.sessionId);
    room.interest.leave(client);
    pawn.x += 300;
    room.interest.join(client, pawn);
    await expectExactStates(room, players);

    assert.ok(seen > 2000, `the clients saw only ${seen} things`);
    await Promise.all(players.map((player) => player.leave()));
  });
}

test('a field with a bare view() reaches only its owner, and a tagged one only who has the tag', async (context) => {
  const { room, players: [owner, other], settle } = await play(context, 2);
  const name = owner.sessionId;
  const unit = room.state.things.get(name);
  const secrets = (player) => {
    const { stats, diary, bag, plan } = player.state.things.get(name);
    return [stats.secret, diary?.[0], bag.get('gem')?.secret, plan];
  };
  unit.stats.secret = 'a';
  unit.diary.push('b');
  unit.bag.set('gem', new Stats({ level: 2, secret: 'c' }));
  unit.plan = 'd';
  await settle();
  assert.deepEqual(secrets(owner), ['a', 'b', 'c', undefined]);
  assert.deepEqual(secrets(other), [undefined, undefined, undefined, undefined]);

  // Neither watching through its eyes nor meeting it anew gives more than the tag does.
  const client = clientOf(room, other);
  room.interest.join(client, unit);
  client.view.add(unit, TEAM);
  await settle();
  assert.deepEqual(secrets(other), [undefined, undefined, undefined, 'd']);
  room.interest.join(client, room.state.things.get(other.sessionId));
  unit.x = 500;
  await until(() => !other.state.things.has(name));
  const xs = watch(other, name);
  client.view.add(unit, TEAM);
  await settle();
  unit.plan = 'e';
  unit.x = 1;
  await settle();
  assert.deepEqual(secrets(other), [undefined, undefined, undefined, 'e']);
  assert.deepEqual([...xs], [undefined, 1]);
});

test('a part that goes to another item takes the audience of that one', async (context) => {
  const { room, players, settle } = await play(context, 2);
  const [giver, taker] = players.map((player) => room.state.things.get(player.sessionId));
  const gem = new Stats({ level: 1, secret: 'a' });
  giver.bag.set('1', gem);
  await settle();
  giveGem(giver, taker);
  gem.secret = 'b';
  await settle();
  const [forGiver, forTaker] = players.map((player) => player.state.things.get(players[1].sessionId).bag.get('1'));
  assert.deepEqual([forGiver.level, forGiver.secret, forTaker.secret], [1, undefined, 'b']);
});

test('items may share a part', async (context) => {
  const { room, players: [player], settle } = await play(context, 1);
  const units = ['a', 'b'].map((name) => room.spawn(name, 1, 0));
  units[1].stats = units[0].stats;
  await settle();
  const copies = ['a', 'b'].map((name) => player.state.things.get(name));
  units[0].stats.level = units[0].x = units[1].x = 7;
  await settle();
  assert.deepEqual(copies.map(({ x, stats }) => [x, stats.level]), [[7, 7], [7, 7]]);
});

test('a unit that lingers stays as it was last seen, and catches up when it is back', async (context) => {
  const { room, players: [player], settle } = await play(context, 1, { config: { lingerSeconds: 1000 } });
  const enemy = room.spawn('enemy', 50, 0).assign({ title: 'scout' });
  await settle();
  const [xs, copy] = [watch(player, 'enemy'), player.state.things.get('enemy')];
  [enemy.x, enemy.title] = [500, undefined];
  enemy.stats.level = 9;
  await settle();
  assert.deepEqual([copy.x, copy.title, copy.stats.level], [50, 'scout', 1]);
  enemy.x = 60;
  await settle();
  assert.deepEqual([copy.x, copy.title, copy.stats.level], [60, undefined, 9]);
  assert.deepEqual([...xs], [50, 60]);
});

test('a frequency, dormancy and a budget decide what a patch carries', async (context) => {
  const { room, players: [player], settle } = await play(context, 1);
  const slow = room.spawn('slow', 1, 0, { replication: { updateFrequency: 0.001 } });
  const asleep = room.spawn('asleep', 1, 0, { replication: { dormant: true } });
  await settle();
  const xs = () => ['slow', 'asleep', 'late'].map((name) => player.state.things.get(name)?.x);
  const { world } = room.interest;
  const connection = room.interest.idOf(clientOf(room, player));
  slow.x = asleep.x = 2;
  await settle();
  assert.deepEqual(xs(), [1, 1, undefined]);

  world.updateConnection(connection, { budgetBytes: 0 });
  for (const unit of [slow, asleep]) world.forceUpdate(room.interest.idOf(unit));
  room.spawn('late', 3, 0);
  await settle();
  assert.deepEqual(xs(), [1, 1, undefined]);
  world.updateConnection(connection, { budgetBytes: 32 });
  await until(() => `${xs()}` === '2,2,3');
});

for (const [way, open] of Object.entries(ways)) {
  test(`under lingers, tiers and a budget, nothing far is shown and what is near ends exact: ${way}`, async (context) => {
    const config = { lingerSeconds: 0.1, schedule: { tiers: [{ beyond: 40, maxFrequency: 10 }] } };
    const { room, players, settle } = await play(context, 2, { config, options: { open } });
    room.interest.world.updateConnection(room.interest.idOf(clientOf(room, players[0])), { budgetBytes: 320 });
    const complaints = context.mock.method(console, 'error'); // As of a patch that a client cannot decode.
    const names = Array.from({ length: 30 }, (_, i) => `unit${i}`);
    const watched = players.flatMap((player) => names.map((name) => watch(player, name)));
    const whole = (below) => Math.floor(random(below));
    const edits = [
      (unit) => (unit.x = whole(200)), (unit) => (unit.x = whole(99)), (unit) => (unit.title = `${whole(99)}`),
      (unit) => (unit.title = undefined), (unit) => (unit.stats.level = whole(99)),
      (unit) => (unit.stats = new Stats({ level: whole(99) })), (unit) => unit.scars.push(whole(99)),
      (unit) => unit.scars.shift(), (unit) => unit.bag.set(`${whole(3)}`, new Stats({ level: whole(99) })),
      (unit) => unit.bag.has('0') && unit.bag.delete('0'), (unit) => unit.bag.forEach((gem) => ++gem.level),
      (unit) => giveGem(unit, room.state.things.get(names[whole(names.length)])),
      (_, name) => room.despawn(name), (_, name) => room.state.things.delete(name),
    ];
    for (let step = 0; step < 300; ++step) {
      for (let i = 0; i < 5; ++i) {
        const name = names[whole(names.length)];
        const unit = room.state.things.get(name);
        if (unit) edits[whole(edits.length)](unit, name);
        else room.spawn(name, whole(200), 0);
      }
      await sleep(2);
    }
    const describe = (things) => [...things].filter(([, { x }]) => x < 100).sort(([a], [b]) => a.localeCompare(b))
      .map(([name, { x, title, stats, scars, bag }]) => `${name} ${x} ${title} ${stats.level} [${[...scars]}] ` +
        [...bag].map(([key, gem]) => `${key}:${gem.level}`).sort());
    const held = () => players.map((player) => describe(player.state.things));
    const expected = players.map(() => describe(room.state.things));
    for (let tries = 0; tries < 100 && `${held()}` !== `${expected}`; ++tries) await settle();
    assert.deepEqual(held(), expected);
    assert.deepEqual(watched.flatMap((xs) => [...xs]).filter((x) => x >= 100), []);
    assert.deepEqual([room.errors, complaints.mock.callCount()], [[], 0]);
  });
}

test('items may be in an array', async (context) => {
  const Herd = schema({ frame: t.uint32(), things: t.array(Unit).view() }, 'Herd');
  function onJoin(client) {
    this.interest.join(client, undefined, { viewers: [{ location: { x: 0, y: 0, z: 0 } }] });
  }
  const { room, players: [player], settle } =
    await play(context, 1, { state: new Herd({ frame: 0 }), config: { lingerSeconds: 0.05 }, onJoin, onLeave() {} });
  const { things } = room.state;
  for (let step = 0; step < 300; ++step) {
    const at = Math.floor(random(20));
    if (at >= things.length) {
      things.push(new Unit({ x: random(200), title: `${step}` }));
      room.interest.add(things.at(-1));
    } else if (random(3) < 1) {
      room.interest.remove(things[at]);
      things.splice(at, 1);
    } else {
      things[at].x = random(200);
    }
    await sleep(2);
  }
  const describe = (units) => units.map(({ title, x }) => `${title} ${x}`).sort();
  const [held, expected] = [() => describe([...player.state.things]), describe([...things].filter(({ x }) => x < 100))];
  for (let tries = 0; tries < 50 && `${held()}` !== `${expected}`; ++tries) await settle();
  assert.deepEqual(held(), expected);
});

test('a client that drops and reconnects keeps its connection and its enemies', async (context) => {
  const { room, players, settle } = await play(context, 2, { config: { lingerSeconds: 1000 } });
  const [player] = players;
  const [near, fled] = [room.spawn('near', 10, 0), room.spawn('fled', 20, 0)];
  room.spawn('dead', 30, 0);
  room.state.things.get(player.sessionId).stats.secret = 'mine';
  await settle();
  const [nearXs, fledXs] = [watch(player, 'near'), watch(player, 'fled')];
  const id = room.interest.idOf(clientOf(room, player));

  let comeBack;
  room.onReconnect = () => new Promise((resolve) => (comeBack = resolve));
  Object.assign(player.reconnection, { minUptime: 0, delay: 1, minDelay: 1 });
  clientOf(room, player).ref.terminate();
  await until(() => comeBack);
  [near.x, fled.x] = [11, 500];
  room.despawn('dead');
  room.spawn('born', 40, 0);
  await until(() => players[1].state.things.has('born'));
  near.x = 12;
  comeBack();
  await settle();

  assert.equal(room.interest.idOf(clientOf(room, player)), id);
  assert.deepEqual([...player.state.things.keys()].sort(), [...players.map((p) => p.sessionId), 'born', 'near'].sort());
  assert.equal(player.state.things.get(player.sessionId).stats.secret, 'mine');
  assert.deepEqual([[...nearXs], [...fledXs]], [[10, 12], [20, undefined]]);
  fled.x = 21;
  await until(() => player.state.things.get('fled')?.x === 21);

  await player.leave();
  await until(() => !room.state.things.has(player.sessionId));
  assert.throws(() => room.interest.world.getConnection(id), { code: StatusCode.NotFound });
});

test('a bad position withholds that item, is reported once, and stops nothing else', async (context) => {
  const { room, players: [player], settle } = await play(context, 1);
  const [bad, good] = [room.spawn('bad', 10, 0), room.spawn('good', 10, 0)];
  await settle();
  const xs = watch(player, 'bad');
  for (const x of [NaN, Infinity, 1e300]) {
    [bad.x, good.x] = [x, good.x + 1];
    await settle();
    assert.equal(player.state.things.get('good').x, good.x);
  }
  const stillborn = room.spawn('stillborn', NaN, 0);
  await settle();
  assert.equal(player.state.things.has('stillborn'), false);
  bad.x = stillborn.x = 20;
  await settle();
  assert.deepEqual([[...xs], player.state.things.get('stillborn').x], [[10, 20], 20]);
  assert.deepEqual(room.errors.map(({ message }) => /^the Unit with id \d+ has a bad position/.test(message)), [true, true]);
});

for (const order of ['patchRate, open, timestep', 'open, patchRate, timestep', 'open, timestep, patchRate']) {
  test(`a null patchRate stops neither time nor patches: ${order}`, async (context) => {
    const deltas = [];
    async function onCreate() {
      const steps = {
        patchRate: () => (this.patchRate = null),
        open: async () => (this.interest = await Interest.open(this)),
        timestep: () => this.setTimestep((delta) => deltas.push(delta), 50),
      };
      for (const step of order.split(', ')) await steps[step]();
    }
    await play(context, 1, { onCreate });
    await until(() => deltas.length > 6);
    assert.ok(deltas.slice(1, 7).reduce((a, b) => a + b) > 250, `the steps were ${deltas} ms`);
  });
}

test('what the game does while an answer is awaited reaches no stale view', async (context) => {
  const ambit = await startServer(context);
  const { room, players: [player], settle } = await play(context, 1, { options: { open: remotely(ambit.address) } });
  const [jumper, chest] = [room.spawn('jumper', 10, 0), room.spawn('chest', 10, 0)];
  await settle();
  const [xs, copy] = [watch(player, 'jumper'), player.state.things.get('chest')];
  await ambit.freeze();
  await until(() => !room.interest.world.caughtUp);
  jumper.x = 500;
  room.interest.world.updateEntity(room.interest.idOf(chest), { privateTo: 999 });
  chest.title = 'full of gold';
  room.broadcastPatch();
  ambit.thaw();
  await until(() => player.state.things.size === 1);
  assert.deepEqual([[...xs], copy.title], [[10, undefined], undefined]);
});

test('an item that moves during every wait is still sent', async (context) => {
  const { room, players: [player] } = await play(context, 1, { options: { open: ways.threaded } });
  const runner = room.spawn('runner', 0, 0);
  room.onBeforePatch = () => queueMicrotask(() => (runner.x = (runner.x + 1) % 90));
  const xs = watch(player, 'runner');
  await until(() => xs.size > 10);
});

test('what the adapter cannot keep secret is refused by name', async (context) => {
  const Pet = schema({ x: t.float64() }, 'Pet');
  const Hero = schema({ pets: t.map(Pet).view(), friend: t.ref(Pet) }, 'Hero');
  const Vault = schema({ code: t.string().view(), pets: t.map(Pet).view() }, 'Vault');
  const Zoo = schema({
    open: t.map(Pet), tagged: t.map(Pet).view(TEAM), streamed: t.map(Pet).stream(), vault: t.ref(Vault),
    heroes: t.map(Hero).view(), pets: t.map(Pet).view(),
  }, 'Zoo');
  class Place extends Stage { onJoin() {} onLeave() {} onBeforePatch() {} }
  const { room } = await play(context, 1, { state: new Zoo({ vault: new Vault() }) }, Place);
  const { state, interest } = room;
  const add = (collection, item = new Pet()) => interest.add(collection.set('it', item).get('it'));
  assert.throws(() => interest.add(new Pet()), /in the room's state/);
  assert.throws(() => add(state.open), /Pet is not in a collection marked view/);
  assert.throws(() => add(state.tagged), /Pet is not in a collection marked view/);
  assert.throws(() => add(state.streamed), /Pet is in a stream/);
  assert.throws(() => add(state.vault.pets), /Vault.code would reach all/);
  const hero = new Hero();
  add(state.heroes, hero);
  assert.throws(() => add(hero.pets), /Pet is inside another item/);
  assert.throws(() => interest.add(hero, new Map([['hidden', true]])), /fields must be an object/);
  const id = interest.add(hero, new (class { get privateTo() { return 5; } })());
  assert.equal(interest.world.getEntity(id).privateTo, 5n);

  add(state.pets);
  hero.friend = state.pets.get('it');
  await until(() => interest.world.closed);
  assert.match(room.errors[0].message, /Hero.friend holds another item/);
});

for (const [way, open] of Object.entries(ways)) {
  test(`a last patch arrives though the room disconnects at once: ${way}`, async (context) => {
    const { room, players: [player] } = await play(context, 1, { options: { open } });
    const xs = watch(player, 'prize');
    const prize = room.spawn('prize', 4, 0);
    room.broadcastPatch();
    await sleep(1);
    prize.x = 5;
    room.broadcastPatch();
    void room.disconnect();
    await until(() => xs.has(5));
  });
}

test('an error that ends the world ends its room, and not the process', async (context) => {
  const open = (config) => openEmbedded(config, { maxEntities: 1 });
  const { room } = await play(context, 1, { options: { open } });
  room.spawn('one too many', 0, 0);
  await until(() => room.interest.world.closed);
  assert.equal(room.errors[0].code, StatusCode.ResourceExhausted);
});

test('300 rooms play in one process, and fs.stat stays quick even while the server is frozen', async (context) => {
  const ambit = await startServer(context);
  server.define('many', class extends Stage {
    options = { open: remotely(ambit.address) };
    async onCreate() {
      await super.onCreate();
      this.patchRate = 60_000; // Until all have joined.
    }
  });
  const players = [];
  while (players.length < 300) players.push(await sdk.create('many')); // Together, seats could expire.
  const rooms = players.map((player) => matchMaker.getLocalRoomById(player.roomId));
  context.after(() => Promise.all(rooms.map((room) => room.disconnect())));
  for (const room of rooms) room.patchRate = 200;
  const showAll = async (x) => {
    for (const room of rooms) room.spawn(`at ${x}`, x, 0);
    await until(() => players.every((player) => player.state.things?.has(`at ${x}`)));
  };
  const medianStatMs = async () => {
    const times = [];
    for (let i = 0; i < 21; ++i) {
      await sleep(7);
      const start = performance.now();
      await stat('.');
      times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b)[10];
  };

  await showAll(1);
  const playing = await medianStatMs();
  await ambit.freeze();
  const frozen = await medianStatMs();
  ambit.thaw();
  await showAll(2);
  context.diagnostic(`fs.stat: ${playing.toFixed(2)} ms, and ${frozen.toFixed(2)} ms while frozen`);
  assert.ok(frozen < 100);
  assert.deepEqual(rooms.flatMap((room) => room.errors), []);
});
