// A job's terminal. tmux keeps the screen and its history in the job, so a new connection is shown all of it again.
import {Terminal} from '/libraries/xterm/xterm.mjs';
import {FitAddon} from '/libraries/xterm-fit/addon-fit.mjs';
import {copy, keepShowing, screen} from './screen.js';

const LARGEST_MESSAGE_BYTES = 32768;
const SET_CLIPBOARD = 52;

await new Promise(loaded => document.head.append(
  Object.assign(document.createElement('link'), {rel: 'stylesheet', href: '/libraries/xterm/xterm.css', onload: loaded})));

const look = getComputedStyle(screen);
const terminal = new Terminal({
  fontFamily: look.fontFamily,
  fontSize: 14,
  lineHeight: 1.15,
  scrollback: 0,
  minimumContrastRatio: 4.5,
  theme: {background: look.backgroundColor, foreground: look.color},
});
const fit = new FitAddon();
terminal.loadAddon(fit);

// What the user selects. tmux lets no program's own request through.
terminal.parser.registerOscHandler(SET_CLIPBOARD, request => {
  copy(new TextDecoder().decode(bytesOf(atob(request.split(';')[1]))));
  return true;
});

const bytesOf = binary => Uint8Array.from(binary, character => character.charCodeAt(0));
const size = () => `${terminal.cols}x${terminal.rows}`;
let socket;

function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(message);
}

function type(bytes) {
  for (let at = 0; at < bytes.length; at += LARGEST_MESSAGE_BYTES) send(bytes.subarray(at, at + LARGEST_MESSAGE_BYTES));
}

terminal.onData(text => type(new TextEncoder().encode(text)));
terminal.onBinary(binary => type(bytesOf(binary)));
terminal.onResize(() => send(size()));
new ResizeObserver(() => screen.offsetParent && fit.fit()).observe(screen);

keepShowing((address, connected) => new Promise(ended => {
  if (!terminal.element) {
    terminal.open(screen);
    terminal.focus();
  }
  fit.fit();
  socket = Object.assign(new WebSocket(`${address}?size=${size()}`), {binaryType: 'arraybuffer', onclose: ended});
  socket.addEventListener('message', () => {
    terminal.reset();
    send(size());
    connected();
  }, {once: true});
  socket.addEventListener('message', ({data}) => terminal.write(new Uint8Array(data)));
}));
