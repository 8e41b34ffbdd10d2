// Keeps the page up to date, and says when it cannot.

import {Refusal, getTrace, getWorlds, token} from './api.js';
import {bindControls} from './controls.js';
import {byId, el, patch, setText} from './dom.js';
import {worldList} from './panels.js';
import {View} from './view.js';

// loadtest/bench/observer_bench.cc asks as often.
const FRAME_PERIOD_MS = 150;
const SLOW_PERIOD_MS = 1000;
const STILL_MS = 3000;

const view = new View();
let paused = false;
let locked = false; // The server wants a token.
let wanted = true; // A refresh is due now, even while paused.
let wake = () => {};

function refreshNow() {
  wanted = true;
  wake();
}

function showScreen() {
  byId('login').hidden = !locked;
  byId('worlds').hidden = locked || Boolean(view.world);
  byId('world').hidden = byId('tools').hidden = locked || !view.world;
  setText('title', view.world);
  setText('pause', paused ? 'Resume' : 'Pause');
  document.title = view.world ? `${view.world} · Ambit inspector` : 'Ambit inspector';
}

/** @param {string} status @param {string} notice */
function showStatus(status, notice = '') {
  setText('status', status);
  byId('status').classList.toggle('live', status.startsWith('●'));
  setText('notice-text', notice);
  byId('notice').hidden = !notice;
}

/** @param {unknown} error */
function showFailure(error) {
  if (!(error instanceof Refusal)) {
    showStatus('○ Disconnected', 'The server does not answer. This page will keep trying.');
  } else if (error.status === 401) {
    locked = true;
    showScreen();
    showStatus('');
    byId('refused').hidden = !token.get();
    byId('token').focus();
  } else if (error.status === 404) {
    showStatus('○ No such world', `World "${view.world}" has ended, or has not begun. ` +
        'It will show here if it is created.');
  } else {
    showStatus('○ Refused', `The server says: ${error.message}.`);
  }
}

/** Returns how long to wait before the next one. */
async function refresh() {
  try {
    if (view.world) await view.refresh(); else patch(byId('worlds'), worldList(await getWorlds()));
  } catch (error) {
    showFailure(error);
    return SLOW_PERIOD_MS;
  }
  const still = view.world && view.frame && performance.now() - view.tickedAt > STILL_MS;
  showStatus(paused ? '‖ Paused' : `● ${still ? 'No new ticks' : 'Live'}`);
  return view.world ? FRAME_PERIOD_MS : SLOW_PERIOD_MS;
}

async function keepFresh() {
  for (;;) {
    const due = !locked && (wanted || (!paused && !document.hidden));
    wanted = false;
    const delay = due ? await refresh() : FRAME_PERIOD_MS;
    if (wanted) continue;
    await new Promise((resolve) => {
      wake = () => resolve(undefined);
      setTimeout(wake, delay);
    });
  }
}

let keptLink = '';

function openLink() {
  keptLink = location.hash;
  view.open(location.hash.slice(1));
  paused = false;
  showScreen();
  refreshNow();
}

// Not at every move, since browsers limit how often the address may change.
function keepLink() {
  if (!view.world || location.hash !== keptLink || view.link() === keptLink) return;
  history.replaceState(null, '', view.link());
  keptLink = location.hash;
}

byId('login').addEventListener('submit', (event) => {
  event.preventDefault();
  token.set(/** @type {HTMLInputElement} */ (byId('token')).value.trim());
  locked = false;
  showScreen();
  refreshNow();
});

byId('pause').addEventListener('click', () => {
  paused = !paused;
  ++view.version;
  showScreen();
  if (paused && byId('notice').hidden) showStatus('‖ Paused');
  if (!paused) refreshNow();
});

byId('copy').addEventListener('click', async () => {
  keepLink();
  try {
    await navigator.clipboard.writeText(location.href);
    setText('copy', 'Copied');
  } catch (error) {
    setText('copy', 'Copy the address bar'); // Plain HTTP has a clipboard only on loopback.
  }
  setTimeout(() => setText('copy', 'Copy link'), 2000);
});

byId('trace').addEventListener('click', async () => {
  try {
    const href = URL.createObjectURL(await getTrace(view.world));
    Object.assign(el('a'), {href, download: `${view.world}.trace.json`}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch (error) {
    showFailure(error);
  }
});

bindControls(view, refreshNow);
addEventListener('hashchange', openLink);
setInterval(keepLink, 500);
openLink();
keepFresh();
