// Editors that keep their own model of the text: what to focus, which keys select, and how to read what they draw.
//
// They come in two kinds. One draws into an editable element, perhaps only the lines in view. The other takes its input
// through a proxy (an unseen textarea, or an EditContext) and draws beside it. Terminals are of the second kind.

import {
  attrOf, boxOf, composedClosest, composedParent, controlOf, deepActiveElement, isRendered, matchesNative, prop, selectDeep,
  selectNative,
} from './dom.js';
import { frontsEditor } from './echo.js';
import { expectation, focusHolderOf, isTextControl, takesText, textIn } from './field.js';
import { attempt, attemptWith, isTimeUp, struckBy } from './guard.js';
import { ancestorsOf } from './hit.js';
/** @import { Plan } from './guard.js' */

/** A proxy is no wider or higher than a caret or a character. */
const PROXY_SIZE = 12;
/** A piece of a wrapped line is known by at least this many characters. */
const WRAPPED_PIECE = 16;
/** A line of code is no higher than this, even if it is wrapped once. */
const ROW_HEIGHT = 50;
/** A code editor indents or closes these even in one insertion, but not in a paste. */
const PROVOKES_EDITS = /[\n([{<"'`]/;
const CLOSERS = /[)\]}>"'`]+$/;

/** @typedef {EventTarget & {text: string, updateSelection: (start: number, end: number) => void}} EditContext */

/** How many characters have been entered on each terminal's current line. @type {WeakMap<Element, number>} */
const terminalLines = new WeakMap();

/** @param {EventTarget} el @returns {EditContext | null} */
export function editContextOf(el) {
  return el instanceof HTMLElement && !(el instanceof HTMLFormElement) ? (Reflect.get(el, 'editContext') ?? null) : null;
}

/** Whether el takes input for an editor that draws the text elsewhere. @param {Element} el */
export function isProxy(el) {
  const context = editContextOf(el);
  if (context ? prop(el, 'childNodes').length > 0 : !(el instanceof HTMLTextAreaElement)) return false;
  const { position, opacity, zIndex } = getComputedStyle(el);
  const { width, height, right } = boxOf(el);
  if (position !== 'absolute' && position !== 'fixed') return !context && width < PROXY_SIZE && height > 0;
  const parent = composedParent(el);
  const isClipped = parent !== null && getComputedStyle(parent).overflow !== 'visible' && boxOf(parent).height < 1;
  return Math.min(width, height) < PROXY_SIZE || opacity === '0' || Number(zIndex) < 0 || right + scrollX < 0 || isClipped;
}

/** The element in which a proxy's editor is drawn. @param {Element} proxy */
export function frameOfEditor(proxy) {
  const isFrame = (/** @type {Element} */ el) =>
    prop(el, 'childElementCount') > 1 && Math.min(boxOf(el).width, boxOf(el).height) >= PROXY_SIZE;
  return ancestorsOf(proxy).find(isFrame) ?? prop(document, 'documentElement');
}

/** @param {Element} el */
function isTerminal(el) {
  return isProxy(el) && (composedClosest(el, '.xterm, .terminal') !== null || /terminal/i.test(attrOf(el, 'aria-label') ?? ''));
}

/** The field that el is, labels, or is the frame of. A person aims at an editor, and not at its proxy. @param {Element} el */
export function fieldIn(el) {
  const control = controlOf(el);
  if (takesText(control) || matchesNative(control, 'html, body, input, select, button, a[href]')) return control;
  const editors = selectDeep(el, 'textarea, [contenteditable], [role=textbox]').filter(
    (inner) => isRendered(inner) && !matchesNative(inner, '[aria-hidden=true], [tabindex="-1"]') &&
      (isProxy(inner) || (takesText(inner) && !isTextControl(inner) && focusHolderOf(inner) === inner)),
  );
  return editors.length === 1 ? editors[0] : control;
}

/**
 * What Go must press before the text, in an editor whose selection a script cannot set: see `editorKeys` there.
 * @param {Element} el
 * @param {Plan} plan
 */
export function editorKeysFor(el, plan) {
  if (isTerminal(el)) {
    const entered = terminalLines.get(el) ?? 0;
    if (!plan.append) terminalLines.delete(el);
    return { terminal: true, erase: plan.append ? 0 : entered };
  }
  if (el instanceof HTMLInputElement || focusHolderOf(el) !== el) return undefined;
  // An empty textarea may stand for an editor that has text; but one that is typed into may be a terminal, to which any key is input.
  if (!isProxy(el) && !frontsEditor(el) && textIn(el).trim() === '' && (plan.typed || !isTextControl(el))) return undefined;
  const isMac = /Mac|iPhone|iPad/.test(navigator.platform);
  const lags = !isTextControl(el) || isProxy(el);
  if (plan.append) return { chord: isMac ? ['Meta', 'ArrowDown'] : ['Control', 'End'], lags };
  return { chord: [isMac ? 'Meta' : 'Control', 'a'], lags, pastes: isProxy(el) && PROVOKES_EDITS.test(plan.text ?? '') };
}

/** Offers the text to an editor as a paste, with no use of the clipboard, and says whether it took it. @param {number} id */
export function pasteText(id) {
  const current = attemptWith(id);
  const { target, plan } = current;
  if (!target || target !== deepActiveElement() || isTimeUp(current)) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', plan.text ?? '');
  const paste = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  paste.clipboardData?.setData('text/plain', plan.text ?? ''); // Firefox gives the event an empty one of its own.
  return !target.dispatchEvent(paste);
}

/** Keeps count of a terminal's line, which only Backspace can be trusted to empty. @param {KeyboardEvent} event */
export function noteTerminalKey(event) {
  const el = struckBy(event);
  if (!(el instanceof HTMLTextAreaElement) || !isTerminal(el)) return;
  const entered = terminalLines.get(el) ?? 0;
  if (event.key === 'Enter' || event.ctrlKey) terminalLines.delete(el);
  else if (event.key === 'Backspace') terminalLines.set(el, Math.max(0, entered - 1));
  else if ([...event.key].length === 1) terminalLines.set(el, entered + 1);
}

/** The text of an editable element, without its placeholder. @param {Element} el */
export function editorText(el) {
  let text = /** @type {HTMLElement} */ (el).innerText;
  for (const hint of selectNative(el, '[contenteditable=false]:is([aria-hidden=true], [data-slate-placeholder])')) {
    text = text.replace(/** @type {HTMLElement} */ (hint).innerText, '');
  }
  return text;
}

/** @param {Element} el */
export function textAround(el) {
  return /** @type {HTMLElement | undefined} */ (ancestorsOf(el).slice(0, 2).at(-1))?.innerText ?? '';
}

/** The lines that are not blank, without their spaces: an editor is free to choose those. @param {string} text */
export function linesOf(text) {
  return text.split('\n').map((line) => line.replace(/[\s\u200b\u200c\ufeff]/g, '')).filter(Boolean);
}

/** Whether a drawn line is the given one, or the first piece of it. @param {string} drawn @param {string} line */
function beginsLine(drawn, line) {
  return drawn.replace(CLOSERS, '') === line.replace(CLOSERS, '') || (drawn.length >= WRAPPED_PIECE && line.startsWith(drawn));
}

/** Text without what a rich text editor turns into formatting, or a code editor adds, as it is typed. @param {string} text */
function withoutTypingAids(text) {
  const unmarked = text.replace(/^\s*(#{1,6}|[-*+>]|\d+\.) /gm, '').replace(/[*_`~]/g, '');
  return linesOf(unmarked).join('').replace(CLOSERS, '');
}

/** @param {Element} el @param {string} text @param {Plan} plan */
export function expectEditorText(el, text, { append, typed }) {
  const wanted = (append ? textIn(el).replace(/\n+$/, '') : '') + text;
  const plain = (/** @type {string} */ value) => value.replace(/[\u200b\ufeff]/g, '').replace(/\s+/g, ' ').trim();
  const before = textIn(el);
  const context = editContextOf(el);
  const model = (append ? (context?.text ?? '') : '') + text;
  // An element with an EditContext need not draw the text itself.
  const isDrawnElsewhere = () => el instanceof HTMLCanvasElement || linesOf(textAround(el)).includes(linesOf(model).at(-1) ?? '');
  return expectation(el, wanted, textIn, (field) => {
    const shown = textIn(field);
    if (plain(shown) === plain(wanted) || (context?.text === model && isDrawnElsewhere())) return true;
    if (shown === before && append) return false;
    const bare = typed ? withoutTypingAids(wanted) : '';
    return (bare !== '' && withoutTypingAids(shown) === bare) || drawsPartOf(field, wanted);
  });
}

/**
 * Whether el draws some of the wanted lines, the last among them, and leaves room for the others.
 * @param {Element} el
 * @param {string} wanted
 */
function drawsPartOf(el, wanted) {
  const [shown, lines] = [linesOf(textIn(el)), linesOf(wanted)];
  if (shown.length === 0 || shown.length >= lines.length || shown.at(-1) !== lines.at(-1)) return false;
  let next = 0;
  const inOrder = shown.every((line) => (next = lines.indexOf(line, next) + 1) > 0);
  const boxes = [el, ...ancestorsOf(el).slice(0, 2)].filter((at) => !matchesNative(at, 'html, body'));
  const heights = boxes.map((at) => prop(at, 'scrollHeight'));
  const overflows = boxes.some((at) => prop(at, 'scrollHeight') > Math.min(prop(at, 'clientHeight'), innerHeight) + 1);
  // Empty space below the text is no room for lines above it.
  const content = new Range();
  content.selectNodeContents(el);
  const room = overflows ? Math.max(...heights) : content.getBoundingClientRect().height;
  return inOrder && room >= lines.length * parseFloat(getComputedStyle(el).fontSize);
}

/**
 * What a proxy's editor is to show. Its lines stand in any order among line numbers, so the caret's line is looked for.
 * @param {Element} proxy
 * @param {string} text
 * @param {Plan} plan
 */
export function expectDrawnText(proxy, text, { append, typed }) {
  const frame = frameOfEditor(proxy);
  const shown = () => /** @type {HTMLElement} */ (frame).innerText;
  const before = shown();
  const [wanted, terminal] = [linesOf(text), isTerminal(proxy)];
  const old = linesOf(before).filter((line) => !/^\d+$/.test(line));
  const last = wanted.at(-1) ?? '';
  const hasTaken = () => attempt?.heard.has('aimed') === true;

  function holdsInTerminal() {
    // What is drawn on a canvas cannot be read, and a command may wipe the screen.
    if (!last || (linesOf(shown()).length === 0 && selectNative(frame, 'canvas').length > 0)) return hasTaken();
    const echoed = shown() !== before && (text.includes('\n') || linesOf(shown()).join('').includes(last));
    return hasTaken() && (echoed || (!append && linesOf(before).at(-1)?.endsWith(last) === true));
  }

  /** @param {string} line */
  function isLastLine(line) {
    const typedLine = typed && line.startsWith(last) && line.slice(last.length).replace(CLOSERS, '') === '' ? last : line;
    if (typedLine === last || (append && wanted.length === 1 && line.replace(CLOSERS, '').endsWith(last.replace(CLOSERS, '')))) return true;
    return line.length >= WRAPPED_PIECE && last.includes(line) && !old.includes(line);
  }

  /** The old text may end as the new one does, so the last line alone proves nothing. @param {string[]} lines */
  function showsNewText(lines) {
    const drawn = lines.filter((line) => !/^\d+$/.test(line));
    if (drawn.toSorted().join() !== old.toSorted().join()) return true;
    const rows = Math.floor(boxOf(frame).height / ROW_HEIGHT);
    return linesOf(text.split('\n').slice(-rows - 1).join('\n')).every((line) => lines.some((piece) => beginsLine(piece, line)));
  }

  function holds() {
    const lines = linesOf(shown());
    const keptOld = old.length > 0 && old.every((line) => lines.includes(line)) && !old.every((line) => wanted.join('').includes(line));
    if (!hasTaken() || (append ? shown() === before : keptOld && !matchesNative(frame, 'html, body'))) return false;
    const copies = (/** @type {string[]} */ list) => list.filter((line) => line === last && !/^\d+$/.test(line)).length;
    if (last) return lines.some(isLastLine) && (append || (showsNewText(lines) && (typed || copies(lines) <= copies(wanted))));
    // Where nothing was selected, a character is deleted and the rest of its line stays.
    const isRemnant = (/** @type {string} */ line) => !old.includes(line) && old.some((was) => was.length === line.length + 1);
    return old.length === 0 || (shown() !== before && !lines.some((line) => !/^\d+$/.test(line) && isRemnant(line)));
  }

  /** @param {Element} _ @param {boolean} used */
  function isUndone(_, used) {
    // A command may wipe a terminal. An editor that draws only some lines may scroll to those that both texts have.
    const differs = append || old.length === 0 || !old.every((line) => wanted.join('').includes(line));
    if (terminal || !differs || (old.length === 0 && used) || holds()) return false;
    return linesOf(shown()).toSorted().join() === linesOf(before).toSorted().join();
  }

  return { ...expectation(proxy, text, shown, terminal ? holdsInTerminal : holds), before: before || ' ', isUndone };
}
