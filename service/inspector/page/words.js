// How reasons and numbers read and look. The colours stay apart without red and green, and each
// has a shape of its own as well.

/** @typedef {{colour: string, glyph: string}} Look */

export const LOOKS = {
  range: {colour: '#56b4e9', glyph: '●'},
  hysteresis: {colour: '#b9a6ff', glyph: '○'},
  viewer: {colour: '#f0e442', glyph: '◆'},
  follows: {colour: '#e69f00', glyph: '▲'},
  rule: {colour: '#e58bbd', glyph: '■'},
  always: {colour: '#ffffff', glyph: '▼'},
  absent: {colour: '#97a3b4', glyph: '×'},
};

/**
 * By the numbers of the proto's Reason: a look, a label, and the end of a sentence.
 * @type {Record<number, [Look, string, string]>}
 */
const REASONS = {
  1: [LOOKS.always, 'always relevant', 'is always relevant'],
  2: [LOOKS.viewer, 'the viewer', 'is the viewer or its view target'],
  3: [LOOKS.viewer, 'controlled by viewer', 'is controlled by the viewer'],
  4: [LOOKS.viewer, 'owned by viewer', 'is owned by the viewer or its view target'],
  5: [LOOKS.viewer, 'instigated', 'was instigated by the view target'],
  6: [LOOKS.viewer, 'based on view target', 'is based on the view target'],
  7: [LOOKS.viewer, 'carries view target', 'carries the view target'],
  8: [LOOKS.range, 'in range', 'is in range'],
  9: [LOOKS.range, 'no distance culling', 'is in a world without distance culling'],
  10: [LOOKS.hysteresis, 'in leave margin', 'is still within the leave margin'],
  11: [LOOKS.hysteresis, 'lingering', 'was in range lately and lingers'],
  12: [LOOKS.rule, 'shown', 'is shown to this connection'],
  13: [LOOKS.rule, 'shares a group', 'shares a group with this connection'],
  14: [LOOKS.rule, 'private', 'is private to this connection'],
  20: [LOOKS.follows, 'follows owner', 'follows its owner'],
  21: [LOOKS.follows, 'follows parent', 'follows its attach parent'],
  22: [LOOKS.follows, 'follows base', 'follows its movement base'],
  30: [LOOKS.absent, 'out of range', 'is out of range'],
  31: [LOOKS.absent, 'owner only', 'is relevant only to its owner'],
  32: [LOOKS.absent, 'hidden', 'is hidden and not solid'],
  33: [LOOKS.absent, 'no position', 'has no position'],
  34: [LOOKS.absent, 'other controller', 'is another player\'s controller'],
  35: [LOOKS.absent, 'link limit', 'is still following after 64 links'],
  36: [LOOKS.absent, 'no viewer', 'cannot be seen by a connection without viewers'],
  37: [LOOKS.absent, 'blocked', 'is blocked for this connection'],
  38: [LOOKS.absent, 'other layer', 'is on a layer that this connection lacks'],
  39: [LOOKS.absent, 'private to another', 'is private to another connection'],
  40: [LOOKS.absent, 'missing leader', 'follows an entity that is not in the world'],
  41: [LOOKS.absent, 'removed', 'is not in the world'],
};

/** @param {number} number */
export function reason(number) {
  const [look, label, predicate] = REASONS[number] || [LOOKS.absent, 'unknown', 'is unexplained'];
  return {look, label, predicate};
}

/** @param {number} number */
export const isByDistance = (number) => [8, 10, 11, 30].includes(number);

const WHOLE = new Intl.NumberFormat('en', {maximumFractionDigits: 0});
const ROUGH = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});

/** @param {number} number */
export const whole = (number) => WHOLE.format(number);

/** @param {number} number @param {string} one @param {string} many */
export const counted = (number, one, many) => `${whole(number)} ${number === 1 ? one : many}`;

/** @param {number} meters */
export const length = (meters) =>
  meters < 999.5 ? `${ROUGH.format(meters)} m` : `${ROUGH.format(meters / 1e3)} km`;

/** @param {number} nanoseconds */
export function duration(nanoseconds) {
  if (nanoseconds < 999.5e3) return `${ROUGH.format(nanoseconds / 1e3)} µs`;
  if (nanoseconds < 999.5e6) return `${ROUGH.format(nanoseconds / 1e6)} ms`;
  return `${ROUGH.format(nanoseconds / 1e9)} s`;
}

/**
 * The least of 1, 2 or 5 times a power of ten that is at least `number`.
 * @param {number} number
 */
export function roundUp(number) {
  const power = 10 ** Math.floor(Math.log10(number));
  return power * ([1, 2, 5].find((step) => step * power >= number) || 10);
}

/**
 * The id in its usual spelling, or '' if `text` is none.
 * @param {?string} text
 */
export function parseId(text) {
  const digits = (text || '').replace(/[\s,_]/g, '');
  if (!/^(\d{1,20}|0x[\da-f]{1,16})$/i.test(digits)) return '';
  const id = BigInt(digits);
  return id > 0 && id === BigInt.asUintN(64, id) ? String(id) : '';
}
