// The timeline of ticks, and what the schedule spends.

import {byId, el, freshContext, idButton, patch, setText, swatch, table} from './dom.js';
import {counted, duration, roundUp, whole} from './words.js';

/** @typedef {import('./api.js').Profile} Profile */

// The columns of a tick.
const [NUMBER, START, LENGTH, ENTERED, LEFT, UPDATES, FIRST_PHASE] = [0, 1, 2, 3, 4, 5, 6];
const PHASES = [['validate', '#f0e442'], ['apply', '#2f7fc1'], ['distance', '#8fd3f7'],
  ['deltas', '#e69f00'], ['schedule', '#c9739f']];
const QUIET = '#97a3b4';
const AXIS_WIDTH = 58;
const BAR_WIDTH = 3;

/** @param {number[]} values @param {number} share */
const percentile = (values, share) =>
  Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(values.length * share))];

/** @param {number[]} tick */
const eventsOf = (tick) => tick[ENTERED] + tick[LEFT];

export class Profiler {
  constructor() {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
    /** @type {?Profile} */
    this.profile = null;
    this.pointedBar = -1;
    this.canvas.addEventListener('pointermove', (event) =>
      this.point(Math.floor((event.offsetX - AXIS_WIDTH) / BAR_WIDTH)));
    this.canvas.addEventListener('pointerleave', () => this.point(-1));
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /** @param {?Profile} profile */
  show(profile) {
    this.profile = profile;
    byId('costs').hidden = !profile || !profile.scheduled;
    if (profile && !byId('costs').matches(':hover')) patch(byId('costs'), costTables(profile));
    this.draw();
  }

  /** @param {number} bar */
  point(bar) {
    this.pointedBar = bar;
    this.draw();
  }

  draw() {
    const context = freshContext(this.canvas);
    const ticks = this.profile ? this.profile.ticks : [];
    if (ticks.length === 0) {
      setText('tick-summary', 'None yet.');
      patch(byId('phases'), []);
      return;
    }
    const span = Math.min(60e9, 2e9 * Math.ceil((1 + ticks[ticks.length - 1][START]) / 2e9));
    const bars = this.slowestOfEachBar(ticks, span);
    const pointed = bars[this.pointedBar];
    this.drawBars(context, bars, span);
    describe(pointed ? [pointed] : ticks, Boolean(this.profile && this.profile.scheduled));
  }

  /**
   * Several ticks may share a bar, which must not hide a spike. Some bars have none.
   * @param {number[][]} ticks
   * @param {number} span
   */
  slowestOfEachBar(ticks, span) {
    const count = Math.max(1, Math.floor((this.canvas.clientWidth - AXIS_WIDTH) / BAR_WIDTH));
    const last = ticks[ticks.length - 1][START];
    /** @type {number[][]} */
    const bars = [];
    for (const tick of ticks) {
      const bar = Math.max(0, count - 1 - Math.floor((last - tick[START]) / span * count));
      if (!bars[bar] || tick[LENGTH] > bars[bar][LENGTH]) bars[bar] = tick;
    }
    return bars;
  }

  /** @param {CanvasRenderingContext2D} context @param {number[][]} bars @param {number} span */
  drawBars(context, bars, span) {
    const {clientWidth: width, clientHeight: height} = this.canvas;
    const [top, timeFloor, eventTop, eventFloor] = [6, height - 50, height - 38, height - 16];
    const present = bars.filter(Boolean);
    // One load would flatten all the rest, so the tallest few are cut off, and get a cap.
    const longest = roundUp(1 + percentile(present.map((tick) => tick[LENGTH]), 0.95));
    const most = roundUp(Math.max(1, percentile(present.map(eventsOf), 0.95)));

    context.textAlign = 'right';
    /** @type {[string, number][]} */
    const rules = [[duration(longest), top], [duration(longest / 2), (top + timeFloor) / 2],
      ['', timeFloor], [whole(most), eventTop], ['events', eventFloor]];
    for (const [text, y] of rules) {
      context.fillStyle = '#2b3544';
      context.fillRect(AXIS_WIDTH, Math.round(y), width, 1);
      context.fillStyle = QUIET;
      context.fillText(text, AXIS_WIDTH - 6, y === eventFloor ? y - 5 : y);
    }
    context.fillText('last tick', width, height - 6);
    context.textAlign = 'left';
    context.fillText(`${duration(span)} earlier`, AXIS_WIDTH, height - 6);

    bars.forEach((tick, bar) => {
      /** @param {string} colour @param {number} from @param {number} to */
      const fill = (colour, from, to) => {
        context.fillStyle = colour;
        context.fillRect(AXIS_WIDTH + bar * BAR_WIDTH, to, BAR_WIDTH - 1, from - to);
      };
      if (bar === this.pointedBar) fill('#ffffff50', eventFloor, 0);
      const scale = (timeFloor - top) / Math.max(longest, tick[LENGTH]);
      let y = timeFloor;
      PHASES.forEach(([, colour], phase) => fill(colour, y, y -= tick[FIRST_PHASE + phase] * scale));
      if (tick[LENGTH] > longest) fill('#ffffff', top - 2, top - 5);
      const share = Math.min(1, eventsOf(tick) / most);
      fill(QUIET, eventFloor, eventFloor - share * (eventFloor - eventTop));
    });
  }
}

/**
 * Fills the lines above and below the timeline with one tick's figures, or the medians of many.
 * @param {number[][]} ticks
 * @param {boolean} scheduled
 */
function describe(ticks, scheduled) {
  /** @param {number} column */
  const at = (column, share = 0.5) => percentile(ticks.map((tick) => tick[column]), share);
  const parts = ticks.length === 1 ?
      [`tick ${whole(at(NUMBER))}`, duration(at(LENGTH)), `${whole(at(ENTERED))} entered`,
        `${whole(at(LEFT))} left`] :
      [`median ${duration(at(LENGTH))}`, `p99 ${duration(at(LENGTH, 0.99))}`,
        `max ${duration(at(LENGTH, 1))}`,
        `${counted(percentile(ticks.map(eventsOf), 0.5), 'event', 'events')} a tick`];
  if (scheduled) parts.push(counted(at(UPDATES), 'update', 'updates'));
  setText('tick-summary', parts.join(' · '));
  patch(byId('phases'), PHASES.slice(0, scheduled ? 5 : 4).map(([name, colour], phase) =>
    el('span', swatch({colour, glyph: '■'}), `${name} ${duration(at(FIRST_PHASE + phase))}`)));
}

/** @param {Profile} profile */
function costTables(profile) {
  /**
   * @param {string} title
   * @param {string[]} heads
   * @param {import('./dom.js').Child[][]} rows
   * @param {number} ids How many of the columns hold ids.
   */
  const box = (title, heads, rows, ids) => el('div', el('h3', title),
      rows.length > 0 ? table(heads, rows, ids) : el('p.quiet', 'None'));
  /** @param {'entity' | 'connection'} kind @param {import('./api.js').Cost[]} costs */
  const costRows = (kind, costs) =>
    costs.map((cost) => [idButton(kind, cost.id), whole(cost.bytes_per_tick)]);
  const waitRows = profile.waits.map((wait) => [idButton('connection', wait.connection),
    idButton('entity', wait.entity), duration(wait.seconds * 1e9), whole(wait.owed)]);
  return [
    box('Costliest connections', ['Id', 'Bytes a tick'], costRows('connection', profile.connections), 1),
    box('Costliest entities', ['Id', 'Bytes a tick'], costRows('entity', profile.entities), 1),
    box('Longest waits', ['Connection', 'Entity', 'Unsent for', 'Owed'], waitRows, 2)];
}
