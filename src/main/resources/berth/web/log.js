// Follows a job's output from its end, and reads further back on demand.
import {ask, pause, whenVisible} from './portal.js';

const BETWEEN_LOOKS_MS = 1000;
const MOST_BYTES_KEPT = 2 << 20;
/** A cluster's file server may show the last lines some seconds after the job's end. */
const LOOKS_AFTER_THE_END = 5;

const [log, lines, open, earlier, remark, toEnd] = ['log', 'lines', 'open', 'earlier', 'log-remark', 'to-end'].map(id => document.getElementById(id));

/** The bytes that `lines` shows. */
let start, end;

async function read(parameters) {
  const address = new URL(log.dataset.source, location);
  Object.entries(parameters).forEach(parameter => address.searchParams.set(...parameter));
  return (await ask(address)).json();
}

/** The server has escaped the log's own text. */
function block(chunk) {
  return Object.assign(document.createElement('span'), {innerHTML: chunk.lines, start: chunk.start});
}

const isAtTheEnd = () => log.scrollHeight - log.scrollTop - log.clientHeight < 40;

function append(chunk) {
  const following = isAtTheEnd();
  if (chunk.start !== end) {
    // Someone who is reading keeps their place, until they scroll to the end again.
    if (!following && chunk.start > end) return;
    lines.replaceChildren();
    start = chunk.start;
  }
  if (chunk.lines) lines.append(block(chunk));
  if (open.shown !== chunk.open) open.innerHTML = open.shown = chunk.open;
  end = chunk.end;
  while (following && end - start > MOST_BYTES_KEPT && lines.children.length > 1) {
    lines.firstChild.remove();
    start = lines.firstChild.start;
  }
  earlier.hidden = start === 0;
  if (following) log.scrollTop = log.scrollHeight;
}

async function prepend() {
  const before = start;
  const {chunk} = await read({before});
  if (!chunk || before !== start) return;
  const fromTheEnd = log.scrollHeight - log.scrollTop;
  lines.prepend(block(chunk));
  start = chunk.start;
  earlier.hidden = start === 0;
  log.scrollTop = log.scrollHeight - fromTheEnd;
}

async function follow() {
  for (let looksLeft = LOOKS_AFTER_THE_END; looksLeft > 0; ) {
    await whenVisible();
    try {
      const answer = await read(end === undefined ? {} : {from: end});
      remark.textContent = answer.remark;
      if (answer.chunk) append(answer.chunk);
      if (answer.chunk?.more) continue;
      const behind = answer.chunk && answer.chunk.end !== end;
      looksLeft = answer.over && !behind ? looksLeft - 1 : LOOKS_AFTER_THE_END;
    } catch (failure) {
      remark.textContent = failure.message;
    }
    await pause(BETWEEN_LOOKS_MS);
  }
}

if (log) {
  earlier.addEventListener('click', () => prepend().catch(failure => (remark.textContent = failure.message)));
  log.addEventListener('scroll', () => (toEnd.hidden = isAtTheEnd()));
  toEnd.addEventListener('click', () => {
    log.scrollTop = log.scrollHeight;
    log.focus();
  });
  follow();
}
