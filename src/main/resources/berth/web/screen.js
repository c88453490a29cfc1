// What a terminal and a desktop share: showing the job once it is ready, and connecting again whenever that is lost.
import {ask, pause, whenVisible} from './portal.js';

const BETWEEN_LOOKS_MS = 100;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 15000;

const [viewer, connection, enlarge, state] = ['viewer', 'connection', 'enlarge', 'state'].map(id => document.getElementById(id));
export const screen = document.getElementById('screen');

const isReady = () => 'ready' in state.dataset;
const showIfReady = () => (viewer.hidden = !isReady());
new MutationObserver(showIfReady).observe(state, {attributes: true});
showIfReady();

export function say(tone, words) {
  Object.assign(connection, {className: tone, textContent: words});
}

/** A browser may refuse, as when the tab is not in front. */
export const copy = text => navigator.clipboard?.writeText(text).catch(() => {});

/** `show` is given the WebSocket's address and what to call once it is connected, and returns when that has ended. */
export async function keepShowing(show) {
  for (let wait = FIRST_RETRY_MS; ; wait = Math.min(2 * wait, LAST_RETRY_MS)) {
    while (!isReady()) await pause(BETWEEN_LOOKS_MS);
    if (!connection.textContent) say('busy', 'Connecting…');
    try {
      await ask(`${viewer.dataset.address}/reach`, {method: 'POST'});
      await show(`ws://${location.host}${viewer.dataset.address}/screen`, () => {
        say('good', 'Connected');
        wait = FIRST_RETRY_MS;
      });
      say('warn', 'The connection was lost. Trying again…');
    } catch (failure) {
      say('bad', failure.message);
    }
    await pause(wait);
    await whenVisible();
  }
}

// In full screen, a browser may hand over the keys that it otherwise keeps, such as Ctrl+W.
enlarge.addEventListener('click', async () => {
  if (document.fullscreenElement) return document.exitFullscreen();
  await viewer.requestFullscreen();
  navigator.keyboard?.lock().catch(() => {});
  screen.querySelector('textarea, canvas')?.focus();
});
viewer.addEventListener('fullscreenchange', () => (enlarge.textContent = document.fullscreenElement ? 'Leave full screen' : 'Full screen'));

// Tab belongs to the program, so the keyboard needs another way out.
screen.addEventListener('keydown', event => {
  if (event.key !== 'F6' || !event.ctrlKey) return;
  event.preventDefault();
  event.stopPropagation();
  enlarge.focus();
}, {capture: true});
