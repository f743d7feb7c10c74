// Shows a run's input to someone who is watching: a cursor, a ripple for each press, and the keys.

import { createLayer, drawn, raiseLayer } from './layer.js';
/** @import { Layer } from './layer.js' */

const CURSOR_CSS = `
  .cursor, .ripple { position: fixed; left: -10px; top: -10px; width: 20px; height: 20px; border-radius: 50%; }
  .cursor { border: 2px solid #fff; background: #0f172aaa; box-shadow: 0 0 4px #000; transition: translate 120ms ease-out; }
  .ripple { background: #22c55e; animation: ripple 500ms ease-out forwards; }
  .keys { position: fixed; left: 50%; bottom: 32px; translate: -50%; padding: 6px 14px; border-radius: 8px; background: #0f172a;
    color: #fff; font-size: 18px; white-space: pre; animation: fade 300ms 1200ms forwards; }
  @keyframes ripple { to { scale: 4; opacity: 0; } }
  @keyframes fade { to { opacity: 0; } }`;

/** @type {Layer | undefined} */
let cursorLayer;

/** @param {HTMLElement} el */
function addToCursorLayer(el) {
  cursorLayer ??= createLayer(CURSOR_CSS);
  if (!cursorLayer.host.isConnected) raiseLayer(cursorLayer);
  cursorLayer.root.append(el);
  el.addEventListener('animationend', () => el.remove());
  return el;
}

/** @param {MouseEvent} event */
function drawPointer(event) {
  const translate = `${event.clientX}px ${event.clientY}px`;
  const cursor = /** @type {HTMLElement | null | undefined} */ (cursorLayer?.root.querySelector('.cursor')) ??
    addToCursorLayer(drawn('div', 'cursor'));
  cursor.style.translate = translate;
  if (event.type === 'pointerdown') addToCursorLayer(drawn('div', 'ripple')).style.translate = translate;
}

/** Shows named keys and shortcuts. Typed text shows as dots, since it may be a secret. @param {KeyboardEvent} event */
function drawKey({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (/^(Shift|Control|Alt|Meta)$/.test(key)) return;
  const shown = cursorLayer?.root.querySelector('.keys');
  const isText = [...key].length === 1 && !ctrlKey && !metaKey && !altKey;
  const chord = [ctrlKey && 'Control', metaKey && 'Meta', altKey && 'Alt', shiftKey && 'Shift', key].filter(Boolean).join('+');
  const dots = shown?.textContent?.startsWith('•') ? shown.textContent.slice(-20) : '';
  shown?.remove();
  addToCursorLayer(drawn('div', 'keys', isText ? `${dots}•` : chord));
}

export function showInput() {
  addEventListener('pointermove', drawPointer, true);
  addEventListener('pointerdown', drawPointer, true);
  addEventListener('keydown', drawKey, true);
}
