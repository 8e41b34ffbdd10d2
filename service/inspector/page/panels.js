// The words around the map. Each function turns what the server sent into elements.

import {idsOnSpot} from './camera.js';
import {el, idButton, swatch, table} from './dom.js';
import {counted, length, reason, whole} from './words.js';

/** @typedef {import('./api.js').Frame} Frame @typedef {import('./dom.js').Child} Child */

const MOST_IDS = 40;
const KINDS = ['Actor', 'Actor', 'Pawn', 'Player controller'];

/** @param {string} text */
const hint = (text) => el('p.quiet', text);

/** @param {string} text */
const capital = (text) => text[0].toUpperCase() + text.slice(1).replace('_', ' ');

/** @param {[string, ...Child[]][]} rows */
const facts = (rows) =>
  el('dl', ...rows.flatMap(([name, ...value]) => [el('dt', name), el('dd', ...value)]));

/** @param {'entity' | 'connection'} kind @param {string[]} ids */
function idList(kind, ids) {
  const list = el('div.ids', ...ids.slice(0, MOST_IDS).map((id) => idButton(kind, id)));
  if (ids.length > MOST_IDS) list.append(el('span.quiet', `and ${whole(ids.length - MOST_IDS)} more`));
  return list;
}

/** @param {import('./api.js').WorldRow[]} worlds */
export function worldList(worlds) {
  if (worlds.length === 0) {
    return [el('h2', 'No worlds yet'),
      el('p.quiet', 'A world shows here as soon as a game creates it. To play a simulated one, run ',
          el('code', 'ambit-loadtest --target=ADDRESS'), ' with this server\'s gRPC address.')];
  }
  const rows = worlds.map((world) => {
    const link = el('a', world.name);
    link.setAttribute('href', `#${new URLSearchParams({world: world.name})}`);
    return [link,
      ...[world.tick, world.entity_count, world.connection_count, world.pair_count].map(whole)];
  });
  return [el('h2', 'Worlds'),
    table(['Name', 'Tick', 'Entities', 'Connections', 'Relevant pairs'], rows, 1)];
}

/** @param {Frame} frame */
export function connectionOptions(frame) {
  const ids = frame.connections.map(({id}) => id);
  if (frame.connection && !ids.includes(frame.connection.id)) ids.push(frame.connection.id);
  return [new Option(ids.length > 0 ? 'Pick one' : 'None', ''),
    ...ids.map((id) => new Option(`Connection ${id}`, id))];
}

/** @param {Frame} frame */
function setByReason(frame) {
  /** @type {Map<number, string[]>} */
  const groups = new Map();
  for (let i = frame.first_member; i < frame.dot_count; ++i) {
    const ids = groups.get(frame.reasons[i]) || [];
    ids.push(String(frame.ids[i]));
    groups.set(frame.reasons[i], ids);
  }
  return [...groups].sort(([a], [b]) => a - b).map(([number, ids]) => {
    const {look, label} = reason(number);
    const details = el('details',
        el('summary', swatch(look), capital(label), el('span.number', whole(ids.length))),
        idList('entity', ids));
    details.dataset.reason = String(number);
    return details;
  });
}

/** @param {Frame} frame */
export function connectionPanel(frame) {
  const connection = frame.connection;
  if (!connection) {
    if (frame.connection_id) {
      return [el('p.warning', `Connection ${frame.connection_id} is not in the world.`)];
    }
    if (frame.connection_count === 0) return [hint('This world has no connections.')];
    const sizes = frame.connections.slice(0, MOST_IDS).map(
        ({id, set_size: size}) => [idButton('connection', id), whole(size)]);
    return [hint('Pick one to see what it is sent, and why.'),
      el('h3', frame.connection_count > MOST_IDS ? `The first ${MOST_IDS}` : 'In this world'),
      table(['Id', 'Relevant entities'], sizes, 1)];
  }
  /** @type {[string, ...Child[]][]} */
  const rows = [];
  for (const viewer of connection.viewers) {
    /** @type {[string, ...Child[]]} */
    const row = ['Viewer', viewer.real_viewer ? idButton('entity', viewer.real_viewer) : 'a camera'];
    if (viewer.view_target) row.push(', watching ', idButton('entity', viewer.view_target));
    if (viewer.range_scale !== 1) row.push(`, range × ${viewer.range_scale}`);
    if (!viewer.place) row.push(', with no viewpoint');
    rows.push(row);
  }
  if (rows.length === 0) rows.push(['Viewer', 'None, so nothing is relevant']);
  if (connection.budget_bytes !== null) {
    rows.push(['Budget', `${whole(connection.budget_bytes)} bytes a tick`]);
  }
  const shown = frame.dot_count - frame.first_member;
  const cut = shown < connection.set_size ? `, of which ${whole(shown)} are shown` : '';
  return [facts(rows),
    el('h3', counted(connection.set_size, 'relevant entity', 'relevant entities') + cut),
    el('div', ...setByReason(frame))];
}

/** @param {Frame} frame */
export function eventList(frame) {
  if (!frame.connection) return [];
  const rows = frame.events.map((event) => [whole(event.tick), event.entered ? '+ in' : '− out',
    idButton('entity', event.entity), reason(event.reason).label]);
  return [el('h3', 'Latest enters and leaves'),
    rows.length > 0 ? table(['Tick', '', 'Entity', 'Reason'], rows, 4) :
                      hint('None since you picked it.')];
}

/** @param {Frame} frame */
function verdict({explanation, connection_id: connection}) {
  if (!explanation) return [hint('Pick a connection to learn whether it is sent this entity.')];
  const steps = explanation.steps.map((step) =>
    el('li', 'Entity ', idButton('entity', step.entity), ` ${reason(step.reason).predicate}.`));
  const heading = `${explanation.relevant ? 'Relevant' : 'Not relevant'} to connection ${connection}`;
  return [
    el(explanation.relevant ? 'p.verdict.relevant' : 'p.verdict', el('strong', heading),
        explanation.summary.replace(/ m\)/g, '\u00a0m)')),
    el('h3', 'Steps'), el('ol', ...steps)];
}

/** @param {Frame} frame @param {import('./api.js').Entity} entity */
function record(frame, entity) {
  const cull = length(entity.cull_distance / frame.units_per_meter);
  const digits = frame.units_per_meter < 100 ? 2 : 0;
  /** @type {[string, ...Child[]][]} */
  const rows = [
    ['Kind', KINDS[entity.kind]],
    ['Position', entity.position ? entity.position.map((x) => x.toFixed(digits)).join(', ') : 'None'],
    ['Cull distance', cull, el('span.quiet', entity.culled_by_distance ? '' : ' (not used)')]];
  for (const link of entity.links) {
    rows.push([capital(link.field), link.present ? idButton('entity', link.entity) :
      el('span.warning', `${link.entity}, not in the world`)]);
  }
  if (entity.flags.length > 0) rows.push(['Flags', entity.flags.join(', ')]);
  if (entity.layer) rows.push(['Layer', entity.layer]);
  if (entity.groups.length > 0) rows.push(['Groups', entity.groups.join(', ')]);
  if (entity.private_to) rows.push(['Private to', idButton('connection', entity.private_to)]);

  const watchers = frame.connections.filter(({viewers}) =>
    viewers.some((viewer) => [viewer.real_viewer, viewer.view_target].includes(frame.entity_id)));
  if (watchers.length > 0) {
    rows.push(['Connection', idList('connection', watchers.map(({id}) => id))]);
  }
  return facts(rows);
}

/** @param {Frame} frame */
export function entityPanel(frame) {
  const {entity, entity_id: id} = frame;
  if (!id) return [hint('Click an entity on the map, or type its id.')];
  if (!entity) return [el('p.warning', `Entity ${id} is not in the world.`)];
  const nodes = [el('div', ...verdict(frame)), el('h3', 'Record'), record(frame, entity)];
  const others = entity.place ? idsOnSpot(frame, entity.place).filter((other) => other !== id) : [];
  if (others.length > 0) nodes.push(el('h3', 'On the same spot'), idList('entity', others));
  return nodes;
}

/**
 * What the map leaves out, or ''.
 * @param {Frame} frame
 */
export function mapNote(frame) {
  if (frame.entity_count === 0) return 'This world has no entities.';
  const notes = [];
  if (frame.one_in > 1) notes.push(`Showing 1 entity in ${frame.one_in}; zoom in for more.`);
  if (frame.cells_cut) notes.push('Zoom in for all the cells.');
  return notes.join(' ');
}
