// Draws one frame from above.

import {freshContext} from './dom.js';
import {LOOKS, isByDistance, length, reason, roundUp} from './words.js';

/**
 * @typedef {import('./api.js').Frame} Frame
 * @typedef {import('./api.js').Place} Place
 * @typedef {import('./api.js').Entity} Entity
 * @typedef {import('./camera.js').Camera} Camera
 */

const GROUND = '#0d1117';
const INK = '#e6ebf2';
const QUIET = '#97a3b4';
const PAWN = '#c3ccd9';
const DOT_ABGR = 0xff786655;
// More marks than this are drawn as pixels, which is many times faster.
const MOST_SHAPES = 4000;

/**
 * The corners of each glyph that has any.
 * @type {Record<string, number[][]>}
 */
const CORNERS = {
  '◆': [[0, -1.3], [1.3, 0], [0, 1.3], [-1.3, 0]],
  '▲': [[0, -1.3], [1.2, 0.9], [-1.2, 0.9]],
  '▼': [[0, 1.3], [1.2, -0.9], [-1.2, -0.9]],
  '■': [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
};

/** @type {?ImageData} */
let image = null;

class Painter {
  /** @param {Camera} camera @param {Frame} frame */
  constructor(camera, frame) {
    this.camera = camera;
    this.frame = frame;
    this.context = freshContext(camera.canvas);
    this.width = camera.canvas.clientWidth;
    this.height = camera.canvas.clientHeight;
    // How large the usual cull distance looks decides how large a dot should.
    this.dotRadius = Math.min(3, 0.5 + frame.default_cull_distance * camera.scale / 70);
  }

  /**
   * @param {number} begin
   * @param {number} end
   * @param {(i: number, x: number, y: number) => void} visit Gets each dot in view.
   */
  eachDot(begin, end, visit) {
    const {camera: {x: centreX, y: centreY, scale}, frame: {places}, width, height} = this;
    for (let i = begin; i < end; ++i) {
      const x = (places[2 * i] - centreX) * scale + width / 2;
      const y = (places[2 * i + 1] - centreY) * scale + height / 2;
      if (x >= 0 && x < width && y >= 0 && y < height) visit(i, x, y);
    }
  }

  /** @param {string} glyph @param {string} colour @param {Place} pixel @param {number} radius */
  mark(glyph, colour, [x, y], radius) {
    const context = this.context;
    context.beginPath();
    if (glyph in CORNERS) {
      for (const [dx, dy] of CORNERS[glyph]) context.lineTo(x + dx * radius, y + dy * radius);
      context.closePath();
    } else {
      context.arc(x, y, radius, 0, 2 * Math.PI);
    }
    context.fillStyle = context.strokeStyle = colour;
    context.lineWidth = 1.5;
    if (glyph === '○') context.stroke(); else context.fill();
  }

  /** @param {string} text @param {Place} pixel @param {string} colour */
  label(text, [x, y], colour) {
    const context = this.context;
    const width = context.measureText(text).width + 10;
    context.fillStyle = `${GROUND}e0`;
    context.fillRect(x - width / 2, y - 9, width, 18);
    context.fillStyle = colour;
    context.textAlign = 'center';
    context.fillText(text, x, y);
  }

  /** @param {string} colour @param {number[]} dashes */
  stroke(colour, dashes) {
    this.context.strokeStyle = colour;
    this.context.lineWidth = 1.25;
    this.context.setLineDash(dashes);
    this.context.stroke();
    this.context.setLineDash([]);
  }

  /**
   * Labels it if it is long enough.
   * @param {Place} from
   * @param {Place} to
   * @param {string} text
   * @param {string} colour
   */
  line(from, to, text, colour) {
    const [[x1, y1], [x2, y2]] = [this.camera.toScreen(from), this.camera.toScreen(to)];
    const pixels = Math.hypot(x2 - x1, y2 - y1);
    this.context.beginPath();
    this.context.moveTo(x1, y1);
    this.context.lineTo(x2, y2);
    this.stroke(colour, []);
    const along = Math.min(0.5, 200 / pixels);
    if (pixels > 80) this.label(text, [x1 + (x2 - x1) * along, y1 + (y2 - y1) * along], colour);
  }

  entities() {
    const {context, frame, camera: {canvas: {width, height}}} = this;
    if (!image || image.width !== width || image.height !== height) {
      image = new ImageData(width, height);
    }
    const pixels = new Uint32Array(image.data.buffer).fill(0);
    const ratio = devicePixelRatio;
    const size = Math.max(1, Math.round(Math.min(3, 1.5 * this.dotRadius) * ratio));
    this.eachDot(0, frame.first_member, (_, x, y) => {
      const left = Math.min(width - size, Math.max(0, Math.round(x * ratio - size / 2)));
      const top = Math.min(height - size, Math.max(0, Math.round(y * ratio - size / 2)));
      for (let row = top; row < top + size; ++row) {
        for (let column = left; column < left + size; ++column) {
          pixels[row * width + column] = DOT_ABGR;
        }
      }
    });
    context.putImageData(image, 0, 0);

    let pawns = 0;
    this.eachDot(0, frame.first_member, (i, x, y) => {
      if (!frame.pawns[i] || ++pawns > MOST_SHAPES) return;
      this.mark('●', GROUND, [x, y], this.dotRadius + 3.5);
      this.mark('●', PAWN, [x, y], this.dotRadius + 2.5);
    });
  }

  cells() {
    this.context.beginPath();
    for (const [left, top, right, bottom] of this.frame.cells) {
      const [x, y] = this.camera.toScreen([left, top]);
      this.context.rect(x, y, (right - left) * this.camera.scale, (bottom - top) * this.camera.scale);
    }
    this.stroke('#56b4e938', []);
  }

  // Pawns are larger and go underneath, so that what they carry shows on top.
  members() {
    const {context, frame} = this;
    const crowded = frame.dot_count - frame.first_member > MOST_SHAPES;
    for (const pawn of [1, 0]) {
      this.eachDot(frame.first_member, frame.dot_count, (i, x, y) => {
        if (frame.pawns[i] !== pawn) return;
        const {glyph, colour} = reason(frame.reasons[i]).look;
        const radius = this.dotRadius + (pawn ? 4 : 0.5);
        if (crowded) {
          context.fillStyle = colour;
          context.fillRect(x - 1.5, y - 1.5, 3, 3);
          return;
        }
        if (glyph !== '●') this.mark(glyph === '○' ? '●' : glyph, GROUND, [x, y], radius + 1);
        this.mark(glyph, colour, [x, y], radius);
      });
    }
  }

  /** @param {Entity} entity @param {number} scale The viewer's range scale. */
  cullCircle(entity, scale) {
    if (!entity.place || !entity.culled_by_distance) return;
    const [x, y] = this.camera.toScreen(entity.place);
    const range = entity.cull_distance * scale;
    const radius = range * this.camera.scale;
    if (radius > 1e5) return; // Dashing a circle so far past the canvas would take seconds.
    /** @param {number} pixels */
    const circle = (pixels) => {
      this.context.beginPath();
      this.context.arc(x, y, pixels, 0, 2 * Math.PI);
    };
    circle(radius);
    this.context.fillStyle = '#ffffff0a';
    if (radius < Math.max(this.width, this.height)) this.context.fill();
    this.stroke('#e6ebf2a0', [6, 4]);
    if (this.frame.leave_margin > 0) {
      circle(Math.min(1e5, radius * (1 + this.frame.leave_margin)));
      this.stroke(`${LOOKS.hysteresis.colour}a0`, [2, 4]);
    }
    const text = `cull distance ${length(range / this.frame.units_per_meter)}`;
    if (radius > 40) this.label(text, y - radius > 50 ? [x, y - radius] : [x - radius, y], INK);
  }

  selection() {
    const {entity, connection, explanation, decider, units_per_meter: meter} = this.frame;
    const viewers = (connection ? connection.viewers : []).flatMap(
        ({place, range_scale: scale}) => place ? [{place, scale}] : []);
    const anchor = decider || entity;
    if (anchor && anchor.place) {
      const from = anchor.place;
      /** @param {Place} to */
      const gap = (to) => Math.hypot(to[0] - from[0], to[1] - from[1]);
      /** @param {{place: Place, scale: number}} viewer */
      const excess = (viewer) => gap(viewer.place) - anchor.cull_distance * viewer.scale;
      const [nearest] = [...viewers].sort((a, b) => excess(a) - excess(b));
      this.cullCircle(anchor, nearest ? nearest.scale : 1);
      const last = explanation && explanation.steps[explanation.steps.length - 1];
      if (nearest && last && isByDistance(last.reason)) {
        this.line(from, nearest.place, length(gap(nearest.place) / meter), INK);
      }
    }
    for (const {place} of viewers) {
      const [x, y] = this.camera.toScreen(place);
      this.mark('○', LOOKS.viewer.colour, [x, y], 14);
      this.label(`connection ${this.frame.connection_id}`, [x, y + 27], LOOKS.viewer.colour);
    }
    if (!entity || !entity.place) return;
    for (const link of entity.links) {
      if (!link.place) continue;
      const fields = entity.links.filter((other) => other.entity === link.entity);
      const text = fields.map(({field}) => field.replace('_', ' ')).join(', ');
      this.line(entity.place, link.place, text, LOOKS.follows.colour);
    }
    const [x, y] = this.camera.toScreen(entity.place);
    this.mark('○', INK, [x, y], 11);
    this.label(`entity ${this.frame.entity_id}`, [x, y - 25], INK);
  }

  scaleBar() {
    const pixelsPerMeter = this.camera.scale * this.frame.units_per_meter;
    const meters = roundUp(60 / pixelsPerMeter);
    const pixels = meters * pixelsPerMeter;
    const y = this.height - 16;
    this.context.beginPath();
    for (const [dx, dy] of [[0, -4], [0, 0], [pixels, 0], [pixels, -4]]) {
      this.context.lineTo(14 + dx, y + dy);
    }
    this.stroke(INK, []);
    this.label(length(meters), [14 + pixels / 2, y - 12], INK);
    this.label(`x →   ${this.frame.y_up ? 'z' : 'y'} ↓`, [58 + pixels, y - 4], QUIET);
  }
}

/** @param {Camera} camera @param {?Frame} frame */
export function drawMap(camera, frame) {
  if (!frame || camera.scale === 0) {
    freshContext(camera.canvas);
    return;
  }
  const painter = new Painter(camera, frame);
  painter.entities();
  painter.cells();
  painter.members();
  painter.selection();
  painter.scaleBar();
}
