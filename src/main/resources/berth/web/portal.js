// What every page does: keep its live parts up to date, and ask before an action that cannot be undone.

const BETWEEN_REFRESHES_MS = 2000;
const BETWEEN_ACTIONS_MS = 5000;
const BETWEEN_RETRIES_MS = 5000;
const SERVICE_UNAVAILABLE = 503;
export const PAUSE_IN_TYPING_MS = 300;

export const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

/** A tab that nobody sees asks nothing of the cluster. */
export async function whenVisible() {
  while (document.hidden) {
    await new Promise(resolve => document.addEventListener('visibilitychange', resolve, {once: true}));
  }
}

export const parse = text => new DOMParser().parseFromString(text, 'text/html');

/** The response, or else an error in words for the user. */
export async function ask(address, options = {}) {
  const response = await fetch(address, {headers: {'Berth-Refresh': '1'}, ...options}).catch(() => {
    throw new Error('The portal does not answer. If it has stopped, start berth portal again, and open its new address.');
  });
  if (!response.ok) {
    const text = await response.text();
    throw new Error(parse(text).getElementById('problem')?.textContent ?? text);
  }
  return response;
}

/** Makes a node like another, and leaves alone what is the same, so that focus and selection stay. */
export function patch(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (node.nodeName !== wanted.nodeName) return node.replaceWith(wanted);
  if (node.nodeType !== Node.ELEMENT_NODE) return void (node.nodeValue = wanted.nodeValue);
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const {name, value} of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  const children = [...wanted.childNodes];
  const ids = new Set(children.map(child => child.id));
  [...node.children].filter(child => child.id && !ids.has(child.id)).forEach(child => child.remove());
  const byId = new Map([...node.children].map(child => [child.id, child]));
  children.forEach((child, index) => {
    const here = node.childNodes[index] ?? null;
    const match = child.id ? byId.get(child.id) : here?.id ? null : here;
    if (!match || match !== here) node.insertBefore(match ?? child, here);
    if (match) patch(match, child);
  });
  while (node.childNodes.length > children.length) node.lastChild.remove();
}

function showStale(message) {
  const strip = document.getElementById('stale');
  strip.hidden = !message;
  strip.textContent = message ? `This page is out of date. ${message[0].toUpperCase()}${message.slice(1)}` : '';
}

async function refresh() {
  const address = location.href;
  try {
    const fresh = parse(await (await ask(address)).text());
    if (address !== location.href) return;
    for (const part of document.querySelectorAll('[data-live]')) {
      const wanted = fresh.getElementById(part.id);
      if (wanted) patch(part, wanted);
    }
    showStale('');
  } catch (failure) {
    showStale(failure.message);
  }
}

// A filter shows its result as it is filled in, and the address keeps it.
let filtering;
document.addEventListener('input', ({target}) => {
  if (!target.form?.matches('[data-filter]')) return;
  clearTimeout(filtering);
  filtering = setTimeout(() => {
    const fields = [...new FormData(target.form)].filter(([, value]) => value);
    history.replaceState(null, '', `?${new URLSearchParams(fields)}`);
    refresh();
  }, PAUSE_IN_TYPING_MS);
});

// A click while the last one is still being answered would queue a job twice.
let lastSent = -Infinity;
document.addEventListener('submit', event => {
  const form = event.target;
  if (form.method !== 'post') return;
  if (!form.dataset.confirm) {
    if (event.timeStamp - lastSent < BETWEEN_ACTIONS_MS) event.preventDefault();
    else lastSent = event.timeStamp;
    return;
  }
  event.preventDefault();
  // The page may change under the dialog, so it is a copy of the form that is sent.
  const copy = Object.assign(form.cloneNode(true), {hidden: true});
  const dialog = document.getElementById('confirm');
  dialog.querySelector('p').textContent = form.dataset.confirm;
  dialog.querySelector('.danger').textContent = form.dataset.yes;
  dialog.returnValue = '';
  dialog.onclose = () => dialog.returnValue && document.body.appendChild(copy).submit();
  dialog.showModal();
});

document.addEventListener('keydown', event => {
  const search = document.querySelector('input[type=search]');
  if (event.key === '/' && search && !event.target.matches('input, textarea, select')) {
    event.preventDefault();
    search.focus();
  }
});

/** For the page that says that the cluster does not answer. */
async function reloadOnceItAnswers() {
  for (;;) {
    await pause(BETWEEN_RETRIES_MS);
    await whenVisible();
    const response = await fetch(location.href, {headers: {'Berth-Refresh': '1'}}).catch(() => null);
    if (response && response.status !== SERVICE_UNAVAILABLE) return location.reload();
  }
}
if (document.querySelector('[data-retry]')) reloadOnceItAnswers();

(async () => {
  if (document.querySelector('[data-live][aria-busy]')) await refresh();
  while (document.querySelector('[data-live]')) {
    await pause(BETWEEN_REFRESHES_MS);
    await whenVisible();
    await refresh();
  }
})();
