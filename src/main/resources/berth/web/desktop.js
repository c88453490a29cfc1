// A job's desktop. It takes the size of this window.
import RFB from '/libraries/novnc/core/rfb.js';
import {copy, keepShowing, say, screen} from './screen.js';

let desktop;

document.getElementById('paste').addEventListener('click', async () => {
  try {
    desktop?.clipboardPasteFrom(await navigator.clipboard.readText());
    desktop?.focus();
  } catch {
    say('warn', 'The browser does not let this page read the clipboard.');
  }
});

keepShowing((address, connected) => new Promise(ended => {
  const isFirst = !desktop;
  desktop = Object.assign(new RFB(screen, address), {resizeSession: true, scaleViewport: true, background: 'none'});
  desktop.addEventListener('connect', () => {
    connected();
    if (isFirst) desktop.focus();
  });
  desktop.addEventListener('clipboard', ({detail}) => copy(detail.text));
  desktop.addEventListener('disconnect', ended);
}));
