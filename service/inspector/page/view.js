// One world on the screen: what is selected, where the camera is, and the link that keeps both.

import {getFrame, getProfile} from './api.js';
import {Camera} from './camera.js';
import {byId, patch, setText} from './dom.js';
import {drawMap} from './map.js';
import {connectionOptions, connectionPanel, entityPanel, eventList, mapNote} from './panels.js';
import {Profiler} from './profiler.js';
import {counted, parseId, whole} from './words.js';

/** @typedef {import('./api.js').Frame} Frame @typedef {import('./api.js').Place} Place */

const PROFILE_PERIOD_MS = 1000;

/** @param {Frame} frame @returns {?Place} */
function viewpointOf({connection}) {
  const viewer = connection && connection.viewers.find(({place}) => place);
  return viewer ? viewer.place : null;
}

export class View {
  constructor() {
    this.camera = new Camera(/** @type {HTMLCanvasElement} */ (byId('map')));
    this.profiler = new Profiler();
    this.world = '';
    this.selection = {connection: '', entity: ''};
    this.cells = false;
    this.following = false;
    /**
     * What the camera should do once the next frame is here.
     * @type {?('fit' | 'viewer' | 'entity')}
     */
    this.aim = null;
    /** @type {?Frame} */
    this.frame = null;
    // Counts the changes that make a frame that is on its way out of date.
    this.version = 0;
    this.profiledAt = -Infinity;
    this.tickedAt = 0; // When a frame last brought a new tick.
    this.drawing = false;
    new ResizeObserver(() => this.redraw()).observe(this.camera.canvas);
  }

  /** @param {string} link The part after "#". */
  open(link) {
    const fields = new URLSearchParams(link);
    this.world = fields.get('world') || '';
    this.cells = fields.has('cells');
    this.frame = null;
    this.profiledAt = -Infinity;
    this.select('connection', parseId(fields.get('connection')));
    this.select('entity', parseId(fields.get('entity')));

    const [x, y, scale] = (fields.get('view') || '').split('_').map(Number);
    const placed = [x, y, scale].every(Number.isFinite) && scale > 0;
    Object.assign(this.camera, placed ? {x, y, scale} : {scale: 0});
    this.camera.zoom(1);
    this.following = placed ? fields.has('follow') : Boolean(this.selection.connection);
    this.aim = placed ? null : 'viewer';
    for (const id of ['connection', 'events', 'entity', 'counts']) patch(byId(id), []);
    this.profiler.show(null);
    this.redraw();
  }

  link() {
    const {x, y, scale} = this.camera;
    const view = [x.toPrecision(12), y.toPrecision(12), scale.toPrecision(5)].map(Number).join('_');
    const fields = {world: this.world, ...this.selection, cells: this.cells ? '1' : '',
      follow: this.following ? '1' : '', view: scale > 0 ? view : ''};
    return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
  }

  /** @param {'entity' | 'connection'} kind @param {string} id */
  select(kind, id) {
    this.selection[kind] = id;
    ++this.version;
    const input = /** @type {HTMLInputElement} */ (byId(`${kind}-id`));
    input.value = kind === 'entity' ? id : '';
    input.setCustomValidity('');
  }

  async refresh() {
    const version = this.version;
    /** @type {Record<string, string>} */
    const query = {world: this.world, ...this.selection, cells: this.cells ? '1' : ''};
    if (this.camera.scale > 0 && this.aim !== 'fit') {
      const [left, top, right, bottom] = this.camera.bounds(150).map(String);
      Object.assign(query, {left, top, right, bottom});
    }
    const frame = await getFrame(query);
    if (version !== this.version) return;
    this.show(frame);

    if (performance.now() - this.profiledAt < PROFILE_PERIOD_MS) return;
    const profile = await getProfile(this.world);
    if (query.world !== this.world) return;
    this.profiledAt = performance.now();
    this.profiler.show(profile);
  }

  /** @param {Frame} frame */
  show(frame) {
    const sameConnection = this.frame && this.frame.connection_id === frame.connection_id;
    if (!this.frame || this.frame.tick !== frame.tick) this.tickedAt = performance.now();
    this.frame = frame;
    this.moveCamera(frame);
    setText('counts', [`tick ${whole(frame.tick)}`,
      counted(frame.entity_count, 'entity', 'entities'),
      counted(frame.connection_count, 'connection', 'connections'),
      counted(frame.pair_count, 'relevant pair', 'relevant pairs')].join(' · '));

    const list = /** @type {HTMLSelectElement} */ (byId('connection-list'));
    patch(list, connectionOptions(frame));
    const chosen = frame.connection ? frame.connection.id : '';
    if (list.value !== chosen) list.value = chosen;
    patch(byId('connection'), connectionPanel(frame));
    // Rows that kept moving could not be clicked.
    const held = byId('events').matches(':hover') || byId('events').querySelector(':focus-visible');
    if (!held || !sameConnection) patch(byId('events'), eventList(frame));
    patch(byId('entity'), entityPanel(frame));

    setText('cells', frame.index === 'grid' ? 'Grid cells' : 'Quadtree nodes');
    setText('map-note', mapNote(frame));
    byId('map-note').hidden = !mapNote(frame);
    this.redraw();
  }

  /** @param {Frame} frame */
  moveCamera(frame) {
    const camera = this.camera;
    const viewpoint = viewpointOf(frame);
    const place = frame.entity && frame.entity.place;
    const subject = viewpoint || place;
    const side = 5 * frame.default_cull_distance;
    if (this.aim === 'viewer' && subject) {
      if (camera.scale * side < camera.canvas.clientHeight / 3) camera.aim(subject, side, side);
      [camera.x, camera.y] = subject;
    } else if (this.aim === 'fit' || camera.scale === 0) {
      camera.fit(frame);
    } else if (this.aim === 'entity' && place && !camera.shows(place)) {
      const [x, y] = subject || place;
      camera.aim([x, y], Math.max(side, 2.4 * Math.abs(place[0] - x)),
          Math.max(side, 2.4 * Math.abs(place[1] - y)));
    }
    this.aim = null;
    if (this.following && subject) [camera.x, camera.y] = subject;
  }

  redraw() {
    byId('cells').setAttribute('aria-pressed', String(this.cells));
    byId('follow').setAttribute('aria-pressed', String(this.following));
    byId('follow').toggleAttribute('disabled', !this.selection.connection && !this.selection.entity);
    if (this.drawing) return;
    this.drawing = true;
    requestAnimationFrame(() => {
      this.drawing = false;
      drawMap(this.camera, this.frame);
    });
  }
}
