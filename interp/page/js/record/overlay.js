// The recorder's bar. It holds no state of its own: Go sends that to every document.

import { deepActiveElement } from '../core/index.js';
import { tellObserver } from '../inspect/elements.js';
import { createLayer, drawn, raiseLayer } from '../inspect/layer.js';
import { cancelPick, endPicking } from '../inspect/pick.js';
import { capture, captureExpectation } from './capture.js';

/**
 * @typedef {{overlay: boolean, hovers: boolean, paused: boolean, picking: boolean, steps: number, last: string, startedAt: number}}
 *   RecorderState
 */

const BAR_CSS = `
  .bar { position: fixed; left: 12px; bottom: 12px; max-width: calc(100vw - 24px); padding: 8px; border-radius: 10px;
    background: #0f172a; color: #e2e8f0; box-shadow: 0 4px 16px #0006; pointer-events: auto; user-select: none; }
  .bar.moved { inset: 12px 12px auto auto; }
  .row { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; }
  .status { color: #f87171; font-weight: 700; }
  .paused .status { color: #fbbf24; }
  .last { width: 0; min-width: 100%; margin-top: 6px; overflow: hidden; color: #94a3b8; font-family: ui-monospace, monospace;
    text-overflow: ellipsis; white-space: nowrap; }
  form { margin-top: 6px; }
  input { flex: 1; }
  button, input, select { padding: 3px 8px; border: 0; border-radius: 6px; background: #334155; color: inherit; }
  button { cursor: pointer; }
  button:hover, button[aria-pressed=true] { background: #2563eb; }`;

/** @type {ReturnType<typeof buildBar> | null} */
let recorderBar = null;

function buildBar() {
  const layer = createLayer(BAR_CSS);
  const bar = drawn('div', 'bar');
  /** @param {string} label @param {() => void} act */
  const button = (label, act) => {
    const el = drawn('button', '', label);
    el.addEventListener('mousedown', (event) => event.preventDefault()); // The page keeps its focus.
    el.addEventListener('click', act);
    return el;
  };
  const command = (/** @type {string} */ kind) => () => tellObserver({ kind });
  const [status, progress, last, row] = [drawn('span', 'status'), drawn('span'), drawn('div', 'last'), drawn('div', 'row')];
  const [expect, pause] = [button('Expect', command('pick')), button('Pause', command('pause'))];
  const comment = buildCommentForm();
  const move = button('Move', () => bar.classList.toggle('moved'));
  row.append(status, progress, expect, button('Comment', () => comment.open('comment')), pause,
    button('Reset', command('reset')), button('Finish', command('finish')), button('Cancel', command('cancel')), move);
  bar.append(row, comment.form, last);
  layer.root.append(bar);
  for (const type of ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click', 'keydown', 'keypress', 'keyup', 'input', 'focusin']) {
    layer.host.addEventListener(type, (event) => event.stopPropagation());
  }
  return { layer, bar, status, progress, last, expect, pause, comment, timer: 0 };
}

function buildCommentForm() {
  const form = drawn('form', 'row');
  const category = /** @type {HTMLSelectElement} */ (drawn('select'));
  const text = /** @type {HTMLInputElement} */ (drawn('input'));
  category.append(...['comment', 'bug', 'feature'].map((name) => drawn('option', '', name)));
  text.placeholder = 'About the last step';
  form.append(category, text, drawn('button', '', 'Add'));
  form.hidden = true;
  /** @type {Element | null} */
  let focused = null;
  const close = () => {
    form.hidden = true;
    text.value = '';
    if (focused instanceof HTMLElement) focused.focus();
  };
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (text.value.trim()) tellObserver({ kind: 'comment', category: category.value, value: text.value.trim() });
    close();
  });
  text.addEventListener('keydown', (event) => event.key === 'Escape' && close());
  /** @param {string} kind */
  const open = (kind) => {
    focused = deepActiveElement();
    form.hidden = false;
    category.value = kind;
    text.focus();
  };
  return { form, open };
}

/** Opens the comment form on Control or Command with Shift and C, B or F. @param {KeyboardEvent} event */
export function onShortcut(event) {
  const category = { KeyC: 'comment', KeyB: 'bug', KeyF: 'feature' }[event.code];
  if (!category || !event.shiftKey || !(event.ctrlKey || event.metaKey)) return false;
  event.preventDefault();
  event.stopImmediatePropagation();
  recorderBar?.comment.open(category);
  return true;
}

/** Brings this document in line with the recording; null ends it. @param {RecorderState | null} state */
export function showRecorderState(state) {
  if (recorderBar) clearInterval(recorderBar.timer);
  if (!state?.picking) cancelPick();
  if (!state) {
    capture.listening.abort();
    recorderBar?.layer.host.remove();
    return;
  }
  capture.hovers = state.hovers;
  if (state.picking && !endPicking) captureExpectation();
  if (!state.overlay || window !== top) return;
  const view = (recorderBar ??= buildBar());
  view.bar.classList.toggle('paused', state.paused);
  view.status.textContent = state.paused ? '⏸ PAUSED' : '● REC';
  view.pause.textContent = state.paused ? 'Resume' : 'Pause';
  view.expect.ariaPressed = String(state.picking);
  view.last.textContent = state.picking ? 'Click the element to expect, or press Escape' : state.last;
  // The page may replace its root or open a modal dialog at any time, so the bar is put back on each tick.
  const tick = () => {
    const seconds = Math.max(0, Math.floor((Date.now() - state.startedAt) / 1000));
    const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
    view.progress.textContent = `${state.steps} ${state.steps === 1 ? 'step' : 'steps'} · ${clock}`;
    raiseLayer(view.layer, true);
  };
  tick();
  view.timer = setInterval(tick, 250);
}
