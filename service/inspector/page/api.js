// What the server sends, as service/inspector/encode.cc writes it. An id is always a string.

/**
 * @typedef {[number, number]} Place
 * @typedef {{name: string, tick: number, entity_count: number, connection_count: number,
 *            pair_count: number}} WorldRow
 * @typedef {{real_viewer: ?string, view_target: ?string, place: ?Place,
 *            range_scale: number}} Viewer
 * @typedef {{id: string, set_size: number, budget_bytes: ?number, viewers: Viewer[]}} Connection
 * @typedef {{field: string, entity: string, present: boolean, place: ?Place}} Link
 * @typedef {{kind: number, position: ?number[], place: ?Place, cull_distance: number,
 *            culled_by_distance: boolean, flags: string[], links: Link[], layer: ?string,
 *            private_to: ?string, groups: string[]}} Entity
 * @typedef {{relevant: boolean, summary: string,
 *            steps: {entity: string, reason: number}[]}} Explanation
 * @typedef {{id: string, bytes_per_tick: number}} Cost
 */

/**
 * The dots are four arrays. Those from `first_member` on are the connection's set.
 * @typedef {{epoch: string, tick: number, index: string, y_up: boolean, units_per_meter: number,
 *            default_cull_distance: number, leave_margin: number, entity_count: number,
 *            connection_count: number, pair_count: number, dot_count: number,
 *            first_member: number, one_in: number, cells: number[][], cells_cut: boolean,
 *            connections: Connection[], connection_id: ?string, connection: ?Connection,
 *            events: {tick: number, entity: string, entered: boolean, reason: number}[],
 *            entity_id: ?string, entity: ?Entity, explanation: ?Explanation, decider: ?Entity,
 *            ids: BigUint64Array, places: Float64Array, pawns: Uint8Array,
 *            reasons: Uint8Array}} Frame
 */

/**
 * A tick is its number, start, length, entered, left, updates and phases. Times are nanoseconds.
 * @typedef {{ticks: number[][], scheduled: boolean, sampled_ticks: number, connections: Cost[],
 *            entities: Cost[],
 *            waits: {connection: string, entity: string, seconds: number, owed: number}[]}} Profile
 */

const PATIENCE_MS = 10000;

/** The server answered, and said no. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const token = {
  get: () => sessionStorage.getItem('ambit-token'),
  /** @param {string} text */
  set: (text) => sessionStorage.setItem('ambit-token', text),
};

/** @param {string} route @param {Record<string, string>} query */
async function get(route, query) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS);
  const response = await fetch(`inspector/${route}?${new URLSearchParams(query)}`, {
    headers: token.get() ? {Authorization: `Bearer ${token.get()}`} : {},
    signal: patience.signal,
  });
  if (!response.ok) throw new Refusal(response.status, (await response.text()).trim());
  return response;
}

/** @returns {Promise<WorldRow[]>} */
export const getWorlds = async () => (await get('worlds', {})).json();

/** @param {string} world @returns {Promise<Profile>} */
export const getProfile = async (world) => (await get('profile', {world})).json();

/** @param {string} world */
export const getTrace = async (world) => (await get('trace', {world})).blob();

/** @param {Record<string, string>} query @returns {Promise<Frame>} */
export async function getFrame(query) {
  const bytes = await (await get('frame', query)).arrayBuffer();
  const length = new DataView(bytes).getUint32(0, true);
  const head = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 8, length)));
  const start = 8 + length;
  const count = head.dot_count;
  return {
    ...head,
    ids: new BigUint64Array(bytes, start, count),
    places: new Float64Array(bytes, start + 8 * count, 2 * count),
    pawns: new Uint8Array(bytes, start + 24 * count, count),
    reasons: new Uint8Array(bytes, start + 25 * count, count),
  };
}
