// Sends each client of a Colyseus room what its connection's answers list, and nothing else.
import { logger, type Room } from '@colyseus/core';
import { type Root, StateView } from '@colyseus/schema';

import { withFields } from '../encoder.js';
import * as c from '../layouts.js';
import type { Answer, Connection, Entity, Replication, Vector3, WorldConfig } from '../records.js';
import { openEmbedded, type World } from '../world.js';
import { Copy } from './copy.js';
import { checkPlace, nameOf, type Tree, treeOf, type Viewable } from './items.js';
import { type Change, Parts } from './parts.js';
import { PatchedRoom } from './room.js';

/** What the adapter needs of a Colyseus Client. One that reconnects is the same client. */
export interface ViewClient {
  readonly sessionId: string;
  view?: StateView;
}

export interface InterestOptions<Item> {
  /** Opens the world with the config that it is given. The default is `openEmbedded`. */
  open?: (config: WorldConfig) => Promise<World>;
  /** Where an item is. By default, at its own x, y and z, of which a missing one is 0. */
  position?: (item: Item) => Vector3;
  /** Gets each answer just before its patch, for its signals and warnings. */
  onAnswer?: (answer: Answer) => void;
  /** Told of a bad position, and of an error that ends the room. By default Colyseus logs it. */
  onError?: (error: unknown) => void;
}

interface Tracked<Item> extends Vector3 {
  readonly item: Item;
  readonly id: bigint;
  readonly copies: Map<Viewer<Item>, Copy>;
  /** Its position is one that the world refused. */
  isAstray: boolean;
  /** The session that first joined with it. */
  owner?: string;
}

interface Viewer<Item> {
  readonly id: bigint;
  readonly sessionId: string;
  readonly view: StateView;
  readonly items: Set<Tracked<Item>>; // Those of which it has a copy.
}

type Changed<Item> = Map<Tracked<Item>, Change>;

// A late answer is as good as a prompt one, since what changes meanwhile is withheld. So this only
// bounds how long the world goes without a commit.
const ANSWER_TIMEOUT_MS = 1000;
const EVERY_PATCH_HZ = 1e6; // The schedule's default would hold back a patch that soon follows another.
const NOWHERE = { x: NaN, y: NaN, z: NaN };

function ownPosition(item: object): Vector3 {
  const { x = 0, y = 0, z = 0 } = item as Partial<Vector3>;
  return { x, y, z };
}

function isAt(a: Vector3, b: Vector3): boolean {
  return Object.is(a.x, b.x) && Object.is(a.y, b.y) && Object.is(a.z, b.z);
}

/**
 * An item is a schema object in a `view` collection of the room's state. The adapter numbers the
 * items and clients from 1, and never reuses a number. At the room's `patchRate` it ends a frame of
 * the world, and sends a patch if that has an answer.
 */
export class Interest<Item extends Viewable = Viewable> {
  readonly #room: Room;
  readonly #patches: PatchedRoom;
  readonly #position: (item: Item) => Vector3;
  readonly #onAnswer: ((answer: Answer) => void) | undefined;
  readonly #onError: (error: unknown) => void;
  readonly #items = new Map<object, Tracked<Item>>();
  readonly #itemsById = new Map<bigint, Tracked<Item>>();
  readonly #parts = new Parts((object) => this.#items.has(object));
  readonly #viewers = new Map<string, Viewer<Item>>();
  readonly #viewersById = new Map<bigint, Viewer<Item>>();
  readonly #openedAt = performance.now();
  #lastId = 0n;
  // The ids of what was put or moved after the last commit, so that its answer may not hold for them.
  #late = new Set<bigint>();
  #lateBefore = new Set<bigint>();

  /** Call it in `onCreate`. The world is closed after the room's `onDispose`. */
  static async open<Item extends Viewable = Viewable>(
    room: Room, config: WorldConfig = {}, options: InterestOptions<Item> = {},
  ): Promise<Interest<Item>> {
    // Only a schedule tells what lingers from what is in sight.
    const scheduled = withFields(c.WorldConfig, config, 'config', { schedule: config.schedule ?? {} });
    return new Interest(room, await (options.open ?? openEmbedded)(scheduled), options);
  }

  private constructor(room: Room, readonly world: World, options: InterestOptions<Item>) {
    if (typeof room.broadcastPatch !== 'function') throw new TypeError('use `await Interest.open(room, config)`');
    this.#room = room;
    this.#position = options.position ?? ownPosition;
    this.#onAnswer = options.onAnswer;
    this.#onError = options.onError ?? ((error) => void logger.error(error));
    this.#patches = new PatchedRoom(room, () => this.#patchOrEndRoom());
    world.onPut = (id) => this.#late.add(id);
    const onDispose = room.onDispose?.bind(room);
    room.onDispose = async () => {
      try {
        await onDispose?.();
      } finally {
        await world.close();
      }
    };
  }

  /** Call it once the item is in the state. Adding one again replaces its fields. Gives its id. */
  add(item: Item, fields: Omit<Entity, 'id' | 'position'> = {}): bigint {
    checkPlace(item, (object) => this.#items.has(object));
    this.#parts.check(item);
    const known = this.#items.get(item);
    const tracked: Tracked<Item> =
      known ?? { item, id: ++this.#lastId, copies: new Map(), isAstray: false, ...NOWHERE };
    const position = known && this.world.getEntity(known.id).position;
    const replication = withFields<Replication>(c.Replication, fields.replication ?? {}, 'fields.replication',
      { updateFrequency: fields.replication?.updateFrequency ?? EVERY_PATCH_HZ });
    this.world.putEntity(withFields<Entity>(c.Entity, fields, 'fields', { id: tracked.id, position, replication }));
    if (!known) this.#parts.add(item);
    this.#items.set(item, tracked);
    this.#itemsById.set(tracked.id, tracked);
    this.#move(tracked);
    return tracked.id;
  }

  /** Call it when the item leaves the state, or should be seen by nobody. */
  remove(item: Item): void {
    const tracked = this.#items.get(item);
    if (!tracked) return;
    this.#items.delete(item);
    this.#itemsById.delete(tracked.id);
    for (const viewer of tracked.copies.keys()) this.#despawn(viewer, tracked);
    this.#parts.remove(item);
    if (!this.world.closed) this.world.removeEntity(tracked.id);
  }

  /**
   * Has the client see from `item`, or through `fields.viewers`. The first to join with an item owns
   * it, and alone gets its fields that have a bare `view()`. Joining again replaces the connection's
   * fields, as for a respawn. Gives its id.
   */
  join(client: ViewClient, item?: Item, fields: Omit<Connection, 'id'> = {}): bigint {
    const { sessionId } = client;
    const viewer: Viewer<Item> = this.#viewers.get(sessionId) ??
      { id: ++this.#lastId, sessionId, view: client.view ?? new StateView(), items: new Set() };
    const viewers = fields.viewers ?? (item ? [{ viewTarget: this.idOf(item) }] : []);
    this.world.putConnection(withFields<Connection>(c.Connection, fields, 'fields', { id: viewer.id, viewers }));
    client.view = viewer.view;
    this.#viewers.set(sessionId, viewer);
    this.#viewersById.set(viewer.id, viewer);
    const tracked = item && this.#items.get(item);
    if (tracked && tracked.owner === undefined) {
      tracked.owner = sessionId;
      if (tracked.copies.has(viewer)) this.world.reportLoss(viewer.id, [tracked.id]);
    }
    return viewer.id;
  }

  /** It may stay in the room, and join again. Do not call it for a client that may yet reconnect. */
  leave(client: ViewClient): void {
    const viewer = this.#viewers.get(client.sessionId);
    if (!viewer) return;
    for (const tracked of viewer.items) this.#despawn(viewer, tracked);
    this.#viewers.delete(viewer.sessionId);
    this.#viewersById.delete(viewer.id);
    if (!this.world.closed) this.world.removeConnection(viewer.id);
  }

  /** For links such as `owner`, and for calls on `world`. */
  idOf(itemOrClient: Item | ViewClient): bigint {
    const isItem = treeOf(itemOrClient) !== undefined;
    const found = isItem ? this.#items.get(itemOrClient) : this.#viewers.get((itemOrClient as ViewClient).sessionId);
    if (!found) throw new TypeError(isItem ? 'that item has not been added' : 'that client has not joined');
    return found.id;
  }

  // ---- A patch ----

  async #patchOrEndRoom(): Promise<void> {
    try {
      await this.#patch();
      // A timer of the game that always fires during the wait would keep what it moves withheld.
      const isStarved = [...this.#late].some((id) => this.#lateBefore.has(id));
      this.#lateBefore = this.#late;
      if (isStarved) await this.#patch();
    } catch (error) {
      this.#onError(error);
      await this.#patches.endRoom();
    }
  }

  async #patch(): Promise<void> {
    if (this.world.closed) return;
    this.#sendMoves();
    const marked = this.#findChanged();
    for (const { id } of marked) this.world.markChanged(id);
    this.#late = new Set();
    const answer = await this.world.endFrame(ANSWER_TIMEOUT_MS, (performance.now() - this.#openedAt) / 1000);
    if (!answer || this.world.closed) return;
    this.#onAnswer?.(answer);

    // The game went on during the wait.
    for (const tracked of this.#items.values()) {
      if (!treeOf(tracked.item).root) this.remove(tracked.item);
      else if (!isAt(this.#locate(tracked.item), tracked)) this.#late.add(tracked.id);
    }
    const changed: Changed<Item> = new Map();
    for (const tracked of this.#findChanged()) {
      if (!marked.has(tracked)) this.world.markChanged(tracked.id);
      changed.set(tracked, this.#parts.inspect(tracked.item));
    }
    this.#send(answer, changed);
  }

  #send(answer: Answer, changed: Changed<Item>): void {
    const traders = new Set([...changed.values()].flatMap((change) => [...change.traders]));
    for (const item of traders) this.#items.get(item)?.copies.forEach((copy) => copy.outdate());

    const sent = new Set<Copy>();
    const respawns: [Viewer<Item>, Tracked<Item>][] = [];
    for (const delta of answer.deltas) {
      const viewer = this.#viewersById.get(delta.connection);
      if (!viewer) continue;
      for (const id of delta.left) {
        const tracked = this.#itemsById.get(id);
        if (tracked) this.#despawn(viewer, tracked);
      }
      for (const id of delta.updates) {
        const tracked = this.#itemsById.get(id);
        if (!tracked) continue;
        const isOwner = tracked.owner === viewer.sessionId;
        const copy = tracked.copies.get(viewer);
        if (!isOwner && (tracked.isAstray || this.#late.has(id) || this.#late.has(viewer.id))) {
          this.world.reportLoss(viewer.id, [id]); // So that it is listed again, if it may be.
        } else if (!copy && !traders.has(tracked.item)) {
          sent.add(this.#spawn(viewer, tracked));
        } else if (copy?.canCatchUp && copy.isOwners === isOwner) {
          copy.catchUp();
          for (const arrival of changed.get(tracked)?.arrivals ?? []) copy.include(arrival);
          sent.add(copy);
        } else {
          this.#despawn(viewer, tracked);
          respawns.push([viewer, tracked]);
        }
      }
    }

    this.#undoGamesAdds(changed);
    const releases = [];
    for (const [tracked, { trees }] of changed) {
      for (const copy of tracked.copies.values()) {
        if (!sent.has(copy)) releases.push(copy.withhold(trees));
      }
    }
    this.#patches.sendPatch();
    for (const release of releases) release();

    // A client forgets an object only at the end of a patch.
    for (const [viewer, tracked] of respawns) this.#spawn(viewer, tracked);
    if (respawns.length > 0) this.#patches.sendPatch();

    this.#patches.sendFullStates((client) => this.#prepareFullState(client));
  }

  // To give a client a tag, the game calls view.add. That must not show it an item that is not relevant.
  #undoGamesAdds(changed: Changed<Item>): void {
    const fresh = [...changed.keys()].map(({ item }) => treeOf(item)).filter((tree) => tree.isNew);
    const trees: Record<number, Tree | undefined> = this.#root?.changeTrees ?? {};
    for (const viewer of this.#viewers.values()) {
      for (const tree of [...fresh, ...Array.from(viewer.view.changes.keys(), (id) => trees[id])]) {
        const tracked = tree && this.#items.get(tree.ref);
        if (tracked && !tracked.copies.has(viewer) && viewer.view.has(tracked.item)) viewer.view.remove(tracked.item);
      }
    }
  }

  // A full state has the present values of all that is in the view.
  #prepareFullState(client: ViewClient): void {
    const viewer = this.#viewers.get(client.sessionId);
    if (!viewer) return;
    for (const tracked of viewer.items) {
      if (!tracked.copies.get(viewer)?.isBehind) continue;
      this.#despawn(viewer, tracked);
      this.world.reportLoss(viewer.id, [tracked.id]);
    }
    viewer.view.changes.clear();
  }

  #spawn(viewer: Viewer<Item>, tracked: Tracked<Item>): Copy {
    const copy = new Copy(tracked.item, viewer.view, tracked.owner === viewer.sessionId);
    tracked.copies.set(viewer, copy);
    viewer.items.add(tracked);
    return copy;
  }

  #despawn(viewer: Viewer<Item>, tracked: Tracked<Item>): void {
    tracked.copies.get(viewer)?.remove();
    tracked.copies.delete(viewer);
    viewer.items.delete(tracked);
  }

  get #root(): Root | undefined {
    return this.#room.state && treeOf(this.#room.state).root;
  }

  #findChanged(): Set<Tracked<Item>> {
    const changed = new Set<Tracked<Item>>();
    for (const item of this.#root ? this.#parts.changedItems(this.#root) : []) {
      const tracked = this.#items.get(item);
      if (tracked) changed.add(tracked);
    }
    return changed;
  }

  // ---- Positions ----

  #locate(item: Item): Vector3 {
    try {
      const { x, y, z } = this.#position(item);
      return { x, y, z };
    } catch {
      return NOWHERE; // #move calls it again, and reports why.
    }
  }

  #sendMoves(): void {
    const movers = [];
    const xyz = [];
    for (const tracked of this.#items.values()) {
      const at = this.#locate(tracked.item);
      if (isAt(at, tracked)) continue;
      movers.push(tracked);
      xyz.push((tracked.x = at.x), (tracked.y = at.y), (tracked.z = at.z));
    }
    try {
      this.world.moveEntities(movers.map(({ id }) => id), xyz);
      for (const tracked of movers) tracked.isAstray = false;
    } catch {
      for (const tracked of movers) this.#move(tracked);
    }
  }

  // An item with a bad position stays where it was, and only its owner hears of it until that is mended.
  #move(tracked: Tracked<Item>): void {
    Object.assign(tracked, NOWHERE);
    try {
      const { x, y, z } = this.#position(tracked.item);
      Object.assign(tracked, { x, y, z });
      this.world.moveEntity(tracked.id, tracked);
      tracked.isAstray = false;
    } catch (cause) {
      const wasAstray = tracked.isAstray;
      tracked.isAstray = true;
      const name = `the ${nameOf(treeOf(tracked.item))} with id ${tracked.id}`;
      if (!wasAstray) this.#onError(new RangeError(`${name} has a bad position, and is withheld`, { cause }));
    }
  }
}
