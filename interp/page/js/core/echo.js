// A textarea in plain sight that hands its keys on to an editor or a terminal, and stays empty itself.

import { composedParent, isRendered, matchesNative, prop, selectNative } from './dom.js';
import { linesOf, textAround } from './editor.js';
import { expectation, textIn } from './field.js';
import { attempt } from './guard.js';
/** @import { Plan } from './guard.js' */

/** Where the editor of each such textarea has been seen to draw. @type {WeakMap<Element, Element>} */
const drawings = new WeakMap();

/** Whether el has been seen to hand text to an editor. @param {Element} el */
export function frontsEditor(el) {
  return drawings.get(el)?.isConnected === true;
}

/**
 * Whether an empty textarea could stand for the text beside it, which is set as an editor's is. Only a character tells.
 * @param {Element} el
 */
export function mayFrontEditor(el) {
  if (!(el instanceof HTMLTextAreaElement) || el.value !== '' || frontsEditor(el)) return false;
  const isSetAsCode = (/** @type {Element} */ other) => {
    const { whiteSpaceCollapse, fontFamily, cursor } = getComputedStyle(other);
    return /^(preserve|break-spaces)$/.test(whiteSpaceCollapse) || /mono/i.test(fontFamily) || cursor === 'text';
  };
  const parent = composedParent(el);
  const own = parent && (prop(parent, 'childElementCount') === 1 || matchesNative(parent, 'label')) ? [el, parent] : [el];
  return own.flatMap((at) => [prop(at, 'previousElementSibling'), prop(at, 'nextElementSibling')]).some((other) =>
    other && isRendered(other) && !matchesNative(other, 'label, [contenteditable]') && linesIn(other).length > 0 &&
    [other, prop(other, 'firstElementChild')].some((part) => part && isSetAsCode(part)));
}

/** @param {Element} el */
function linesIn(el) {
  return linesOf(/** @type {HTMLElement} */ (el).innerText ?? '');
}

/** The element near el that draws a line with this ending, and the lines that go with it. @param {Element} el @param {string} ending */
function drawingOf(el, ending) {
  const parent = composedParent(el) ?? el;
  const near = composedParent(parent) ?? parent;
  const row = [...selectNative(near, '*')].findLast((inner) => inner !== el && linesIn(inner).some((line) => line.endsWith(ending)));
  const list = row && composedParent(row);
  if (!row || !list || list.contains(el)) return row;
  const isRow = (/** @type {Element} */ other) => other.tagName === row.tagName && other.classList[0] === row.classList[0];
  return [...prop(list, 'children')].every(isRow) ? list : row;
}

/**
 * What a textarea is to hold. If it stays empty, a line near it must have grown by just the text.
 * @param {HTMLTextAreaElement} el
 * @param {string} text
 * @param {string} wanted
 * @param {Plan} plan
 */
export function expectEcho(el, text, wanted, { append }) {
  const lines = linesOf(text);
  const [first] = lines;
  const known = frontsEditor(el) ? drawings.get(el) : undefined;
  if (el.value !== '') return expectation(el, wanted, textIn, (field) => textIn(field) === wanted);
  const before = first ? linesOf(textAround(el)) : [];
  // An editor's old text must go. A prompt stays, as does all that is on a terminal, which takes keys before they edit.
  const isTerminal = (/** @type {string} */ start) => /[$>#%]$/.test(start) || !attempt?.heard.has('edited');
  const startOf = (/** @type {string} */ line) => line.slice(0, -first.length);
  const hasGrown = (/** @type {string} */ start) => start === '' || (before.includes(start) && (append || isTerminal(start)));
  const echoes = (/** @type {string[]} */ drawn) => drawn.filter((line) => line.endsWith(first) && hasGrown(startOf(line)));
  const isOld = (/** @type {string} */ line) => before.includes(line) && !lines.includes(line) && !/^\d+$/.test(line);

  function echoed() {
    const found = echoes(linesOf(textAround(el)));
    if (found.length <= echoes(before).length) return known !== undefined && !append && linesIn(known).join() === lines.join();
    const drawing = found.some((line) => isTerminal(startOf(line))) ? undefined : drawingOf(el, first);
    if (!drawing) return true;
    drawings.set(el, drawing);
    return append === true || !linesIn(drawing).some(isOld);
  }

  const holds = (/** @type {Element} */ field) => {
    if (!first) return textIn(field) === wanted && (!known || append === true || linesIn(known).length === 0);
    return textIn(field) === wanted || (el.value === '' && echoed());
  };
  const shown = (/** @type {Element} */ field) => textIn(field) || (/** @type {HTMLElement} */ (drawings.get(el))?.innerText ?? '');
  return expectation(el, wanted, shown, holds);
}
