// The first page: the worlds and the recordings.

import {el, hint, table} from './dom.js';
import {bytes, whole} from './words.js';

/** @param {string} text @param {Record<string, string>} fields */
function link(text, fields) {
  const anchor = el('a', text);
  anchor.setAttribute('href', `#${new URLSearchParams(fields)}`);
  return anchor;
}

/** @param {import('./api.js').WorldRow[]} worlds @param {string} targetFlags */
function worldList(worlds, targetFlags) {
  if (worlds.length === 0) {
    // A server that listens on every address is at the one that this page came from.
    const flags = targetFlags.replace(/=(0\.0\.0\.0|\[::\]):/, `=${location.hostname}:`);
    return [el('h2', 'No worlds yet'),
      hint('A world shows here as soon as a game creates it. To play a simulated one for an hour:'),
      el('p.command', el('code', `ambit-loadtest ${flags} --ticks=108000 --budget_bytes=1500`))];
  }
  return [el('h2', 'Live worlds'),
    table(['Name', 'Tick', 'Entities', 'Connections', 'Relevant pairs'], worlds.map((world) => [
      world.name, link(world.name, {world: world.name, live: '1'}),
      ...[world.tick, world.entity_count, world.connection_count, world.pair_count].map(whole)]), 1)];
}

/** @param {import('./api.js').WorldRow[]} worlds @param {import('./api.js').Server} server */
export function home(worlds, {target_flags: targetFlags, recordings, more_recordings: more}) {
  const sections = [el('section', ...worldList(worlds, targetFlags))];
  if (recordings.length === 0) return sections;
  const title = more ? `Recordings (the latest ${recordings.length})` : 'Recordings';
  return [...sections, el('section', el('h2', title),
      table(['File', 'World', 'Size'], recordings.map((one) =>
        [one.name, link(one.name, {recording: one.name, tick: '1'}), one.world, bytes(one.bytes)]), 2))];
}
