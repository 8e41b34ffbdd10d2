// A Colyseus room whose clients get only what is within 100 units of them.
import { Room } from '@colyseus/core';
import { schema, t } from '@colyseus/schema';
import { Interest } from 'ambit/colyseus';

// Only a thing's own player gets its gold.
const Thing = schema({ x: t.float64(), y: t.float64(), gold: t.uint32().view() }, 'Thing');
const State = schema({ things: t.map(Thing).view() }, 'State');

export class Field extends Room {
  state = new State();

  async onCreate() {
    this.interest = await Interest.open(this, { defaultCullDistance: 100 });
    this.setTimestep((deltaMs) => this.simulate(deltaMs), 1000 / 30);
  }

  simulate() {} // The game moves, spawns and despawns things here, or in any handler.

  spawn(name, x, y) {
    const thing = new Thing({ x, y });
    this.state.things.set(name, thing);
    this.interest.add(thing);
    return thing;
  }

  despawn(name) {
    this.interest.remove(this.state.things.get(name));
    this.state.things.delete(name);
  }

  onJoin(client) {
    this.interest.join(client, this.spawn(client.sessionId, 0, 0));
  }

  onDrop(client) {
    return this.allowReconnection(client, 30).catch(() => {}); // If it stays away, onLeave follows.
  }

  onLeave(client) {
    this.interest.leave(client);
    this.despawn(client.sessionId);
  }
}
