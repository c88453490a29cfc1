// The page for a new job. The server reads and rewrites the script; this carries it there and back.
import {ask, parse, patch, PAUSE_IN_TYPING_MS} from './portal.js';

const [form, script, gutter, refusal, queue, discard] = ['draft', 'script', 'gutter', 'refusal', 'queue', 'discard'].map(id => document.getElementById(id));

function post(address, more = {}) {
  return ask(address, {method: 'POST', body: new URLSearchParams([...new FormData(form), ...Object.entries(more)])});
}

function showRefusal(message) {
  refusal.hidden = !message;
  refusal.replaceChildren(Object.assign(document.createElement('p'), {textContent: message}));
}

function numberLines() {
  const marks = new Map([...document.querySelectorAll('[data-line]')].reverse().map(link => [+link.dataset.line, link.closest('li').className]));
  gutter.replaceChildren(...script.value.split('\n', 10000).map((_, index) =>
    Object.assign(document.createElement('div'), {textContent: index + 1, className: marks.get(index + 1) ?? ''})));
  gutter.scrollTop = script.scrollTop;
}

/** What is being typed into a field is left as it is. */
function showFields(markup) {
  const fields = document.getElementById('fields');
  patch(fields, parse(markup).getElementById('fields'));
  fields.querySelectorAll('option').forEach(option => (option.selected = option.defaultSelected));
  for (const input of fields.querySelectorAll('input')) {
    input.checked = input.defaultChecked;
    if (input !== document.activeElement) input.value = input.defaultValue;
  }
}

// A draft outlives a visit to another page, for as long as its tab is open.
const draftKey = `draft ${location.pathname}${location.search}`;
const typedFields = [script, form.elements.folder, form.elements.arguments];
function keepDraft() {
  if (typedFields.every(field => field.value === field.defaultValue)) sessionStorage.removeItem(draftKey);
  else sessionStorage.setItem(draftKey, JSON.stringify(typedFields.map(field => field.value)));
}
function forgetDraft() {
  removeEventListener('pagehide', keepDraft);
  sessionStorage.removeItem(draftKey);
}
/** Returns whether there was one. */
function restoreDraft() {
  const kept = JSON.parse(sessionStorage.getItem(draftKey));
  kept?.forEach((value, index) => (typedFields[index].value = value));
  discard.hidden = !kept;
  return Boolean(kept);
}
addEventListener('pagehide', keepDraft);
discard.addEventListener('click', () => {
  typedFields.forEach(field => (field.value = field.defaultValue));
  discard.hidden = true;
  script.focus();
  edit();
});

// Edits go one after another, each on the script that the last one left.
let edits = Promise.resolve();

function edit(change = {}) {
  edits = edits.then(async () => {
    let before, edited;
    do {
      before = script.value;
      edited = await (await post('/new/edit', change)).json();
    } while (script.value !== before);
    if (edited.script !== before) script.value = edited.script;
    showFields(edited.fields);
    showRefusal('');
  }).catch(failure => showRefusal(failure.message)).then(() => void check());
}

// One check is under way at a time, and its result is shown only if it is of the latest draft.
let checking = false, outdated = false, checked;

async function check() {
  numberLines();
  outdated = true;
  if (checking) return;
  checking = true;
  const card = document.getElementById('check');
  card.ariaBusy = 'true';
  let verdict;
  while (outdated) {
    outdated = false;
    checked = script.value;
    verdict = await post(`${form.action}/check`).then(response => response.text()).then(text => parse(text).getElementById('verdict'), failure =>
      Object.assign(document.createElement('p'), {id: 'verdict', className: 'red', textContent: failure.message}));
  }
  patch(document.getElementById('verdict'), verdict);
  card.ariaBusy = 'false';
  checking = false;
  numberLines();
}

function valueOf(control) {
  if (control.type !== 'checkbox') return control.value;
  return [...document.querySelectorAll('#features :checked')].map(box => box.value).join('&');
}

let typing, typed;

/** Does at once what was waiting for a pause in the typing. */
function flush() {
  clearTimeout(typing);
  if (typed) edit(typed.dataset.field ? {field: typed.dataset.field, value: valueOf(typed)} : {});
  typed = null;
}

form.addEventListener('input', ({target, inputType}) => {
  if (target.dataset.field === 'module') {
    // A choice from the list, as against a word that is still being typed.
    if (!inputType || inputType === 'insertReplacementText') loadModule(target);
    return;
  }
  if (typed !== target) flush();
  typed = target;
  clearTimeout(typing);
  if (target === script) numberLines();
  if (target.matches('select, [type=checkbox]')) flush();
  else typing = setTimeout(flush, PAUSE_IN_TYPING_MS);
});

form.addEventListener('change', ({target}) => target.dataset.field === 'module' && loadModule(target));

function loadModule(input) {
  if (input.value) edit({field: 'module', value: input.value});
  input.value = '';
}

async function submit() {
  if (queue.disabled) return;
  queue.disabled = true;
  flush();
  await edits;
  try {
    const queued = await post(form.action);
    forgetDraft();
    location = queued.url;
  } catch (failure) {
    showRefusal(failure.message);
    if (document.activeElement !== script) refusal.focus();
    queue.disabled = false;
  }
}

queue.addEventListener('click', submit);
form.addEventListener('submit', event => event.preventDefault());
form.addEventListener('keydown', event => {
  if (event.key !== 'Enter') return;
  if (event.ctrlKey || event.metaKey) submit();
  else if (event.target.dataset.field === 'module') loadModule(event.target);
});

document.getElementById('check').addEventListener('click', event => {
  const {start, end, fix} = event.target.dataset;
  if (start) {
    event.preventDefault();
    script.focus();
    script.setSelectionRange(start, end);
  } else if (fix && !checking && script.value === checked) {
    JSON.parse(fix).reverse().forEach(({span, replacement}) => script.setRangeText(replacement, span.start, span.end));
    edit();
  }
});

script.addEventListener('scroll', () => (gutter.scrollTop = script.scrollTop));
if (restoreDraft()) edit();
else check();
ask('/new/modules').then(response => response.text()).then(markup => {
  Object.assign(document.getElementById('modules'), {innerHTML: markup, hidden: !markup});
}, failure => showRefusal(failure.message));
