// Getting a field ready for text or a choice, and reading it afterwards.

import { nextFrame, report } from './bridge.js';
import { armChangeSignal } from './changes.js';
import { chooseOptions } from './choice.js';
import { isLikePlaywright } from './conventions.js';
import { describe } from './describe.js';
import {
  attrOf, boxOf, composedClosest, composedContains, composedParent, controlOf, deepActiveElement, isDisabled,
  isEditable, isEditableKind, isRendered, isVisible, matchesNative, namedError, prop, selectDeep, stateOwnerOf,
} from './dom.js';
import { expectEcho, mayFrontEditor } from './echo.js';
import { editContextOf, editorKeysFor, editorText, expectDrawnText, expectEditorText, fieldIn, frameOfEditor, isProxy } from './editor.js';
import { arm, attempt, attemptWith, disarm, isTimeUp, note } from './guard.js';
import { bringIntoView, hasArea, overlap, surfacesOf, windowBox } from './hit.js';
import { locate } from './locate.js';
import { lookUp } from './lookup.js';
import {
  MASKED_TYPES, blanksAfterCaret, holdAcrossBoxes, holdsUnderMask, holdsWithUnits, isCaretBeforeUnit, isMaskPattern,
} from './mask.js';
import { failureOf, obstacle } from './pointer.js';
import { isGoneOrCovered } from './reaction.js';
import { animationOf, centreOf, isSamePlace } from './rest.js';
import { watchForRevert } from './revert.js';
import { untilSeen } from './startup.js';
import { askWatcher, awaitFreshWork, markAction, nextFrameAndTimers, pendingWork } from './work.js';
/** @import { Attempt, Plan } from './guard.js' */
/** @import { Links } from './lookup.js' */

/**
 * What a field is to hold after an action.
 * @typedef {object} Expectation
 * @property {(el: Element) => boolean} holds
 * @property {(el: Element) => string} shown What the field holds, for a message.
 * @property {string} wanted
 * @property {string} before
 * @property {string} neighbourhood The text around the field, which tells a redrawn twin from the next in a list.
 * @property {() => void} [set] For a control that takes no inserted text.
 * @property {boolean} [isText]
 * @property {boolean} [drawn] Whether the page draws the text from a model of its own, so that the field does not hold it.
 * @property {boolean} [fleeting] Whether it is enough that the field held it once.
 * @property {(el: Element, used: boolean) => boolean} [isUndone] Whether the page has gone back to how it was, where no value tells.
 */

const SET_BY_SCRIPT = ['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range'];
const TAKES_NO_TEXT = ['checkbox', 'radio', 'file', 'button', 'submit', 'reset', 'image'];

/** @param {Element} el */
function neighbourhoodOf(el) {
  for (let at = composedParent(el); at; at = composedParent(at)) {
    if (matchesNative(at, 'html, body')) break;
    const text = prop(at, 'textContent')?.trim();
    if (text) return text;
  }
  return '';
}

/**
 * @param {Element} el
 * @param {string} wanted
 * @param {(el: Element) => string} shown
 * @param {(el: Element) => boolean} holds
 * @returns {Expectation}
 */
export function expectation(el, wanted, shown, holds) {
  return { wanted, shown, holds, before: shown(el), neighbourhood: neighbourhoodOf(el) };
}

/** @param {Element} el @returns {el is HTMLInputElement | HTMLTextAreaElement} */
export function isTextControl(el) {
  return el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement;
}

/** @param {Element | null} el */
export function isPassword(el) {
  return el instanceof HTMLInputElement && el.type === 'password';
}

/** @param {Element} el */
export function textIn(el) {
  return isTextControl(el) ? el.value : editorText(el);
}

/** @param {Element} el */
export function takesText(el) {
  if (el instanceof HTMLInputElement) return !TAKES_NO_TEXT.includes(el.type);
  return isTextControl(el) || prop(/** @type {HTMLElement} */ (el), 'isContentEditable') || editContextOf(el) !== null;
}

/** @param {Element} el @param {Plan} plan @returns {Expectation} */
function expectText(el, plan) {
  const text = (plan.text ?? '').replace(/\r\n?/g, '\n');
  // Playwright selects nothing in such an editor, so its old text may stay.
  const drawnPlan = isLikePlaywright() && !plan.typed ? { ...plan, append: true } : plan;
  if (isProxy(el)) return { ...expectDrawnText(el, text, drawnPlan), isText: true, drawn: true };
  if (el instanceof HTMLInputElement) return { ...expectLine(el, text, plan), isText: true };
  if (!(el instanceof HTMLTextAreaElement)) return { ...expectEditorText(el, text, plan), isText: true };
  const wanted = (plan.append ? el.value : '') + text;
  return { ...expectEcho(el, text, wanted, plan), isText: true };
}

/** @param {HTMLInputElement} el @param {string} text @param {Plan} plan */
function expectLine(el, text, { append, typed }) {
  const before = el.value;
  const added = typed ? text.replaceAll('\n', '') : text.replace(/\n+$/, '').replaceAll('\n', ' ');
  const wanted = (append ? before.slice(0, before.length - blanksAfterCaret(el).length) : '') + added;
  const plain = (/** @type {string} */ value) => (el.type === 'email' || el.type === 'url' ? value.trim() : value);
  const isMasked = (/** @type {string} */ value) => {
    if (!MASKED_TYPES.includes(el.type) || (append && value === before)) return false;
    return (wanted === '' ? isMaskPattern(value) : holdsUnderMask(value, wanted)) || holdsWithUnits(el, value, before, added, append);
  };
  const isSpread = () => typed === true && holdAcrossBoxes([...(attempt?.typedInto ?? [])], wanted);
  const holds = (/** @type {Element} */ field) => plain(textIn(field)) === plain(wanted) || isMasked(textIn(field)) || isSpread();
  const expected = expectation(el, wanted, textIn, holds);
  // Enter hands a line over to the page, which may then empty it.
  expected.fleeting = typed && text.includes('\n');
  return expected;
}

/** @param {HTMLInputElement} el @param {string} text */
function expectSetValue(el, text) {
  const wanted = el.type === 'color' ? text.trim().toLowerCase() : text.trim();
  /** @param {string} value */
  const fits = (value) =>
    value === wanted || (el.type === 'range' && wanted !== '' && Number(value) === Number(wanted)) ||
    (el.type === 'datetime-local' && value === wanted.replace(' ', 'T').replace(/(T\d\d:\d\d):00$/, '$1'));
  const trial = /** @type {HTMLInputElement} */ (Document.prototype.createElement.call(document, 'input'));
  for (const name of ['type', 'min', 'max', 'step']) {
    if (el.hasAttribute(name)) trial.setAttribute(name, el.getAttribute(name) ?? '');
  }
  trial.value = wanted;
  if (!fits(trial.value)) return null;
  return { ...expectation(el, wanted, textIn, (field) => fits(textIn(field))), set: () => void (el.value = wanted) };
}

/**
 * What el is to hold, or what stands in the way.
 * @param {Element} el
 * @param {Plan} plan
 * @returns {{expected?: Expectation, obstacle?: object}}
 */
function expectationFor(el, plan) {
  if (plan.options) return chooseOptions(el, plan.options, plan);
  if (plan.text === undefined) return {};
  // A recording does not say whether a field is a list, so fill chooses too.
  if (el instanceof HTMLSelectElement) return plan.typed ? obstacle(el, 'is a list') : chooseOptions(el, [plan.text], plan);
  if (!takesText(el)) {
    return obstacle(el, isEditableKind(el) && !(el instanceof HTMLInputElement) ? 'is read-only' : 'takes no text');
  }
  if (editContextOf(el) ? attrOf(el, 'aria-readonly') === 'true' : !isEditable(el)) return obstacle(el, 'is read-only');
  if (!(el instanceof HTMLInputElement && SET_BY_SCRIPT.includes(el.type))) return { expected: expectText(el, plan) };
  const expected = expectSetValue(el, plan.text);
  return expected ? { expected } : obstacle(el, 'refuses the value', [`type=${el.type}`]);
}

/** The element that has the focus while el is being typed into. @param {Element} el */
export function focusHolderOf(el) {
  let host = el;
  const isInEditor = (/** @type {Element | null} */ at) => at instanceof HTMLElement && prop(at, 'isContentEditable');
  while (!isTextControl(host) && isInEditor(host) && isInEditor(composedParent(host))) host = composedParent(host) ?? host;
  return host;
}

/** Scrolls a field into view, and lets the page notice: it may only then ask for the field's code. @param {Element} el */
async function revealField(el) {
  if (hasArea(overlap(boxOf(el), windowBox())) && window === top) return;
  const before = centreOf(el);
  bringIntoView(el, window === top ? 'center' : 'nearest');
  if (isSamePlace(before, centreOf(el))) return;
  report('scrolled');
  await untilSeen(el);
}

/**
 * Waits while a field lies under something, such as a spinner, and the page still has work to do: its content may be on the way.
 * A cover that stays is no obstacle, since Tab reaches a field under a floating label or a banner.
 * @param {Element} el
 */
async function outlastCover(el) {
  const LONGEST_MS = 2000;
  const deadline = performance.now() + LONGEST_MS;
  while (askWatcher('state')?.owed && performance.now() < deadline && prop(el, 'isConnected') && isGoneOrCovered(el)) {
    await nextFrame();
  }
}

/**
 * Waits while an animation carries a field. A dialog that slides in may take the focus when it arrives, and with it the next keys.
 * @param {Element} el
 */
async function outlastEntrance(el) {
  const LONGEST_MS = 2000;
  const deadline = performance.now() + LONGEST_MS;
  if (animationOf(el) !== 'moving') return;
  while (performance.now() < deadline && animationOf(el) === 'moving') await nextFrame();
  await nextFrameAndTimers();
}

/** Gives el the focus, and says whether it has kept it. @param {Element} el @param {Plan} plan */
async function takeFocus(el, plan) {
  const has = () => composedContains(el, deepActiveElement());
  markAction(plan);
  prop(/** @type {HTMLElement} */ (el), 'focus')?.call(el, { preventScroll: true });
  await undefined; // The page's handlers may have left microtasks.
  if (has()) await awaitFreshWork();
  return has();
}

/** @param {Element} el */
function inertness(el) {
  const modal = [...selectDeep(document, 'dialog:modal')].pop();
  if (modal && !composedContains(modal, el)) return obstacle(el, 'is covered', [describe(modal)]);
  return composedClosest(el, '[inert]') ? obstacle(el, 'is inert') : null;
}

/** @param {Element} el */
function lostFocus(el) {
  const holder = deepActiveElement();
  return obstacle(el, 'does not keep the focus', holder && !matchesNative(holder, 'body') ? [`the focus is on ${describe(holder)}`] : []);
}

/** Selects all of a field's text, or puts the caret after it. @param {Element} el @param {Plan} plan */
function placeCaret(el, { append, text = '' }) {
  if (append && (blanksAfterCaret(el) || (/^[\d.,]+$/.test(text) && isCaretBeforeUnit(el)))) return;
  const context = editContextOf(el);
  context?.updateSelection(append ? context.text.length : 0, context.text.length);
  const selection = getSelection();
  if (isTextControl(el)) el.select();
  else selection?.selectAllChildren(el);
  if (!append) return;
  if (isTextControl(el) || focusHolderOf(el) === el) selection?.modify('move', 'forward', 'documentboundary');
  else selection?.collapseToEnd();
  // In Firefox the document's selection does not reach into a field, or into a shadow root.
  if (!isTextControl(el)) {
    if (selection?.type === 'Range') selection.collapse(el, prop(el, 'childNodes').length);
  } else if (el.selectionStart !== null) {
    el.setSelectionRange(el.value.length, el.value.length);
  }
}

/** Playwright does not wait for an element to become a field. @param {Element} el @param {Plan} plan */
function refuseOtherKinds(el, { options, text = '' }) {
  if (options ? !(el instanceof HTMLSelectElement) : !takesText(el)) {
    throw namedError('BadArgs', `${describe(el)} ${options ? 'is not a list' : 'takes no text'}`);
  }
  if (el instanceof HTMLInputElement && el.type === 'number' && Number.isNaN(Number(text))) {
    throw namedError('BadArgs', `${describe(el)} takes only a number`);
  }
}

/** Finds the target, gives it the focus, and arms the guard for keys or for a script's change. @param {Links} links @param {Plan} plan */
export async function aimField(links, plan) {
  const { seen, elements } = lookUp(links, plan.strict);
  if (!elements?.length) return seen;
  // Playwright fills or chooses in the field itself, as it is, and presses no key first.
  const isDirect = isLikePlaywright() && !plan.typed && (plan.text ?? plan.options) !== undefined;
  const el = isDirect ? controlOf(elements[0]) : fieldIn(elements[0]);
  const frame = isProxy(el) && !isDirect ? frameOfEditor(el) : el;
  const isShown = isDirect ? isVisible(elements[0]) : surfacesOf(frame).some(isVisible) && isRendered(el);
  if (!isShown) return { ...seen, ...obstacle(el, 'is hidden') };
  if (isDisabled(el)) return { ...seen, ...obstacle(el, 'is disabled') };
  if (isDirect) refuseOtherKinds(el, plan);
  const early = expectationFor(el, plan);
  // Some fields are read-only until they get the focus, to keep the browser's autofill out.
  if (early.obstacle && (isDirect || !(isTextControl(el) && el.readOnly))) return { ...seen, ...early };
  const holder = focusHolderOf(el);
  await revealField(frame === el ? holder : frame);
  if (plan.text !== undefined) {
    await outlastCover(frame);
    await outlastEntrance(frame);
  }
  if (isDirect && plan.options) {
    if (composedClosest(el, '[inert]')) return { ...seen, ...obstacle(el, 'is inert') };
    markAction(plan);
  } else if (!(await takeFocus(holder, plan))) {
    if (!prop(el, 'isConnected')) return { ...seen, ...obstacle(el, 'keeps being replaced'), again: true };
    // What is set by script needs no focus, only to be within a person's reach.
    const barred = inertness(el) ?? (early.expected?.set ? null : lostFocus(el));
    if (barred) return { ...seen, ...barred };
  }
  // The focus may have changed the field: a mask puts in its pattern, a text field becomes a date.
  const { expected, obstacle: late } = expectationFor(el, plan);
  if (late) return { ...seen, obstacle: late };
  if (expected && !expected.set && frame === el) placeCaret(el, plan);
  arm(expected?.set ? { ...plan, gesture: 'script', proof: ['input', 'change'] } : plan, links, el, [holder]).expected = expected;
  // An empty textarea may stand for an editor that has text.
  const mayHoldMore = el instanceof HTMLTextAreaElement || (el instanceof HTMLInputElement && el.validity.badInput);
  const empty = expected?.before === '' && !mayHoldMore;
  const password = isPassword(el);
  // Firefox lets no script move the caret of an email or a number field.
  const needsEndKey = plan.append && !empty && isTextControl(el) && el.selectionStart === null && 'mozInnerScreenX' in window;
  const editor = expected?.isText && !isDirect ? (needsEndKey ? { chord: ['End'] } : editorKeysFor(el, plan)) : undefined;
  const unread = plan.text === '' && !isDirect && frame === el && mayFrontEditor(el);
  return { ...seen, byScript: expected?.set !== undefined, empty, password, editor, unread };
}

/** Lets an editor take in the selection that keys have made. @param {number} id */
export async function awaitSelection(id) {
  const current = attemptWith(id);
  const { target, plan } = current;
  await nextFrameAndTimers();
  // The end of a long text is drawn only once the caret is there.
  if (target && plan.append) current.expected = expectText(target, plan);
}

/** Sets a control that takes no inserted text, as the browser's own picker would. @param {number} id */
export function setByScript(id) {
  const current = attemptWith(id);
  const { target, expected } = current;
  if (!target || !prop(target, 'isConnected') || isDisabled(target) || isTimeUp(current)) return note(current, 'missed');
  note(current, 'aimed');
  expected?.set?.();
  target.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  target.dispatchEvent(new Event('change', { bubbles: true }));
}

/** The field of an attempt, or its twin if the page has redrawn it. @param {Attempt} current */
export function fieldOf({ target, links, expected, plan }) {
  if (!target || !links || prop(target, 'isConnected')) return target;
  const [found] = locate(links).elements;
  if (!found) return null;
  const twin = plan.checked === undefined ? fieldIn(found) : stateOwnerOf(found);
  const byPlace = !plan.strict || links.some((link) => link.kind === 'nth');
  return byPlace && neighbourhoodOf(twin) !== expected?.neighbourhood ? null : twin;
}

/**
 * Reads the field until nothing is about to undo its value.
 * @param {number} id
 * @param {boolean} first Whether the input has only just gone in.
 */
export async function readField(id, first) {
  const current = attemptWith(id);
  const { expected, heard } = current;
  if (first) disarm();
  const holds = () => {
    // A menu may have closed after its item showed the tick.
    const field = fieldOf(current) ?? (current.plan.checked === undefined ? null : current.target);
    return (field !== null && expected?.holds(field)) || ((fieldOf(current) === null || expected?.fleeting) && heard.has('held')) || false;
  };
  const work = pendingWork();
  if (holds() && (!first || work.freshTasks > 0 || work.frames > 0 || fieldOf(current) !== current.target)) {
    markAction(current.plan);
    await nextFrameAndTimers();
    if (holds()) await awaitFreshWork();
  } else if (first && current.plan.defers) {
    await nextFrameAndTimers();
  }
  if (holds()) {
    watchForRevert(current);
    return { holds: true };
  }
  armChangeSignal(performance.now());
  const field = fieldOf(current);
  const shown = field && expected?.shown(field);
  const changed = field !== null && shown !== expected?.before;
  return { ...failureOf(current), wanted: expected?.wanted, shown, changed, drawn: expected?.drawn };
}
