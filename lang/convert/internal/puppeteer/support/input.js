import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  absolute, eventually, failWith, keysOfChord, mismatchOf, moveFingers, refuseMismatch, stateOfField, timeLimit, waitLimit, withWaitLimit,
} from '../../jsgen/support/index.js';
import { act, look, settle } from './events.js';
import { elementOf, readOf } from './look.js';

/** @typedef {import('puppeteer-core').Page} Page */
/** @typedef {import('./look.js').Target} Target */

// Actions. Each waits until a person could do it.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {import('puppeteer-core').KeyInput} Key */

/** Gives the response to a navigation. @param {Page} page @param {() => Promise<unknown>} go */
async function navigate(page, go) {
  let response;
  await settle(page);
  await act(page, async () => (response = await go()));
  return response;
}

/** @param {Page} page @param {string} url @param {import('puppeteer-core').WaitForOptions} [options] */
export function visit(page, url, options) {
  return navigate(page, () => page.goto(absolute(page, url), options));
}

/** @param {Page} page @param {import('puppeteer-core').ReloadOptions} [options] */
export function reload(page, options) {
  return navigate(page, () => page.reload(options));
}

/** Goes back by -1 or forward by 1. With nowhere to go, it stays. @param {Page} page @param {number} step */
export function travel(page, step) {
  const move = () => (step < 0 ? page.goBack() : page.goForward());
  return navigate(page, () => move().catch((error) => /History entry/.test(error.message) || Promise.reject(error)));
}

/**
 * Where the pointer can act on a target, in the window.
 * @param {Page} page @param {Target | Point} target @param {{enabled?: boolean, position?: Point}} needs
 */
async function pointOf(page, target, needs = {}) {
  if (typeof target === 'object' && 'x' in target) return { ...target, width: 0, height: 0 };
  let point = { x: 0, y: 0, width: 0, height: 0 };
  await eventually(async () => {
    const offset = await readOf(page, target, 'aim', needs, false);
    if (typeof offset === 'string') failWith('NOT_ACTIONABLE', `${target} is ${offset}`);
    const element = await elementOf(page, target, 'element');
    const box = await element.boundingBox() ?? failWith('NOT_ACTIONABLE', `${target} is hidden`);
    point = { ...box, x: box.x + offset.x, y: box.y + offset.y };
    const inFrame = element.frame !== page.mainFrame();
    const showsFrame = () => page.evaluate(({ x, y }) => document.elementFromPoint(x, y)?.matches('iframe, frame'), point);
    if (inFrame && !(await showsFrame())) failWith('NOT_ACTIONABLE', `the frame of ${target} is covered`);
  }, { timeout: waitLimit() });
  return point;
}

/** @param {string} key */
const keyOf = (key) => /** @type {Key} */ (key === 'ControlOrMeta' ? (process.platform === 'darwin' ? 'Meta' : 'Control') : key);

/** @param {Page} page @param {string[]} keys @param {() => Promise<unknown>} action */
async function holding(page, keys, action) {
  for (const key of keys) await page.keyboard.down(keyOf(key));
  await action();
  for (const key of keys.toReversed()) await page.keyboard.up(keyOf(key));
}

/**
 * Moves the pointer onto a target. What appears under it there may cover the target, so it looks again.
 * @param {Parameters<typeof pointOf>} args
 */
async function moveTo(...args) {
  const [[page], first] = [args, await pointOf(...args)];
  await page.mouse.move(first.x, first.y);
  return pointOf(...args);
}

/**
 * @param {Page} page @param {Target | Point} target
 * @param {{clickCount?: number, button?: import('puppeteer-core').MouseButton, modifiers?: string[], position?: Point,
 *   delay?: number, allowErrors?: boolean}} options
 */
export async function click(page, target, { clickCount = 1, button, modifiers = [], position, delay, allowErrors = false } = {}) {
  const { x, y } = await moveTo(page, target, { enabled: true, position });
  const watched = typeof target === 'object' && 'x' in target ? null : target;
  const receipt = watched && await (await elementOf(page, watched, 'element')).evaluateHandle(noteClicks);
  await act(page, () => holding(page, modifiers, () => page.mouse.click(x, y, { count: clickCount, button, delay })), { allowErrors });
  // A page that has left, or that shows a dialog, has heard the click. One that acts on the press takes the target away.
  const heard = receipt && await look(page, () => receipt.jsonValue(), { settled: false }).catch(() => null);
  if (!heard || heard.clicked) return;
  if (heard.pressed && !(await withWaitLimit(0, () => readOf(page, watched, 'hittable', null, false)).catch(() => false))) return;
  failWith('NOT_DELIVERED', `the click never reached ${watched}`);
}

/** Runs in the page. @param {Element} el */
function noteClicks(el) {
  const heard = { pressed: false, clicked: false };
  el.addEventListener('pointerdown', () => (heard.pressed = true), { capture: true, once: true });
  for (const type of ['click', 'auxclick', 'contextmenu']) {
    el.addEventListener(type, () => (heard.clicked = true), { capture: true, once: true });
  }
  return heard;
}

/** @param {Page} page @param {Target | Point} target */
export async function hover(page, target) {
  const { x, y } = await pointOf(page, target);
  await act(page, () => page.mouse.move(x, y));
}

/** @param {Page} page @param {Target | Point} source @param {Target | Point} target */
export async function drag(page, source, target, { steps = 10 } = {}) {
  const from = await moveTo(page, source);
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  const to = await pointOf(page, target);
  await act(page, async () => {
    await page.mouse.move(to.x, to.y, { steps });
    await page.mouse.move(to.x, to.y);
    await page.mouse.up();
  });
}

/** @param {Page} page @param {{target?: Target, x?: number, y?: number, deltaX?: number, deltaY?: number}} options */
export async function scroll(page, { target, x, y, ...delta }) {
  if (target && !Object.keys(delta).length) return act(page, async () => (await elementOf(page, target)).scrollIntoView());
  if (target || (x !== undefined && y !== undefined)) await hover(page, target ?? { x: x ?? 0, y: y ?? 0 });
  await act(page, () => page.mouse.wheel(delta));
}

/** @param {Page} page @param {[Point, Point][]} fingers */
function touch(page, fingers, steps = 0, durationMs = 0) {
  return act(page, async () => moveFingers(await page.createCDPSession(), fingers, steps, durationMs));
}

/** @param {Page} page @param {Target | Point} target */
export async function tap(page, target) {
  const point = await pointOf(page, target, { enabled: true });
  await touch(page, [[point, point]]);
}

/**
 * @param {Page} page @param {Target | Point} target
 * @param {{to?: Point, direction?: string, distance?: number, steps?: number, durationMs?: number}} options
 */
export async function swipe(page, target, { to, direction, distance, steps = 10, durationMs = 300 }) {
  const from = await pointOf(page, target);
  const across = Number(direction === 'right') - Number(direction === 'left');
  const down = Number(direction === 'down') - Number(direction === 'up');
  const far = distance ?? Math.min(96, 0.6 * (across ? from.width : from.height));
  await touch(page, [[from, to ?? { x: from.x + across * far, y: from.y + down * far }]], steps, durationMs);
}

/** @param {Page} page @param {number} scale */
export function pinch(page, scale, { x = 400, y = 300 } = {}) {
  return touch(page, [-40, 40].map((gap) => [{ x: x + gap, y }, { x: x + gap * scale, y }]), 10, 100);
}

/** @param {Page} page @param {Target} target @param {string[]} states */
async function ready(page, target, ...states) {
  await eventually(async () => {
    for (const state of states) {
      if (!(await readOf(page, target, state, null, false))) failWith('NOT_ACTIONABLE', `${target} is not ${state}`);
    }
  }, { timeout: waitLimit() });
  return elementOf(page, target);
}

/** @param {Page} page @param {Target} target */
export async function focus(page, target) {
  const element = await ready(page, target, 'rendered', 'enabled');
  await act(page, () => element.focus());
}

/**
 * Presses a key or a chord, such as Control+A.
 * @param {Page} page @param {string} chord @param {{target?: Target, count?: number}} options
 */
export async function press(page, chord, { target, count = 1 } = {}) {
  if (target) await focus(page, target);
  const keys = keysOfChord(chord);
  const key = keyOf(keys.pop() ?? '');
  while (count-- > 0) await act(page, () => holding(page, keys, () => page.keyboard.press(key)));
}

/**
 * Fails unless a field comes to hold what it was given.
 * @param {Page} page @param {import('puppeteer-core').ElementHandle<any>} field @param {(held: any) => boolean} holds
 */
function verifyField(page, field, holds) {
  const state = (/** @type {any} */ el) => (
    el.isConnected && { text: el.value ?? el.innerText, checked: el.checked ?? el.ariaChecked === 'true' });
  return eventually(async () => {
    const held = await look(page, () => field.evaluate(state).catch(() => false), { settled: false });
    // A field that has left the page took its input with it.
    if (held && !holds(held)) failWith('VALUE_MISMATCH', `the field holds ${JSON.stringify(held)}`);
  }, { timeout: waitLimit() });
}

/**
 * Runs in the page. It selects what is to be replaced, or sets a control that takes no typed text.
 * @param {any} el @param {string | null} text @param {boolean} append
 */
function prepareField(el, text, append) {
  el.focus();
  if (text !== null && /^(date|time|datetime-local|month|week|range|color)$/.test(el.type)) {
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(el), 'value')?.set?.call(el, text);
    for (const type of ['input', 'change']) el.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return false;
  }
  if (el.select) el.select();
  else getSelection()?.selectAllChildren(el);
  if (append) getSelection()?.modify('move', 'forward', 'documentboundary');
  return true;
}

/**
 * @param {Page} page @param {Target} target @param {string} text
 * @param {{byKeys?: boolean, append?: boolean, delay?: number, verify?: boolean}} options
 */
export async function fill(page, target, text, { byKeys = false, append = false, delay, verify = true } = {}) {
  const field = await ready(page, target, 'rendered', 'editable');
  const state = await field.evaluate(stateOfField);
  if (state.isList && !byKeys) return select(page, target, text, { verify });
  await act(page, async () => {
    if (!(await field.evaluate(prepareField, byKeys ? null : text, append))) return;
    // A textarea may front an editor with a selection of its own, which only keys change.
    if (state.isTextarea && !append) await holding(page, ['ControlOrMeta'], () => page.keyboard.press('a'));
    if (!text && !append) await page.keyboard.press('Delete');
    else await (byKeys ? page.keyboard.type(text, { delay }) : page.keyboard.sendCharacter(text));
  });
  if (!verify) return;
  const read = () => field.evaluate(mismatchOf, { text, append, typed: byKeys, ...state }).catch(() => null);
  await eventually(async () => refuseMismatch(target, text, await look(page, read, { settled: false })), { timeout: waitLimit() });
}

/** @param {Page} page @param {Target} target @param {string} text */
export function type(page, target, text, options = {}) {
  return fill(page, target, text, { ...options, byKeys: true });
}

/** Chooses options by their labels or values. @param {Page} page @param {Target} target @param {string | string[]} wanted */
export async function select(page, target, wanted, { verify = true } = {}) {
  const field = await ready(page, target, 'rendered', 'enabled');
  const valuesFor = (/** @type {HTMLSelectElement} */ el, /** @type {string[]} */ names) => (
    names.map((name) => {
      const options = [...el.options].filter((it) => !it.disabled);
      return (options.find((it) => it.label.trim() === name) ?? options.find((it) => it.value === name))?.value ?? null;
    }));
  let values = /** @type {any[]} */ ([]);
  await eventually(async () => {
    values = await field.evaluate(valuesFor, [wanted].flat());
    if (values.includes(null)) failWith('NOT_FOUND', `${target} has no option ${wanted}`);
  }, { timeout: waitLimit() });
  await act(page, () => field.select(...values));
  if (verify && values.length) await verifyField(page, field, (held) => values.includes(held.text));
}

/** @param {Page} page @param {Target} target @param {boolean} checked */
export async function setChecked(page, target, checked, { verify = true } = {}) {
  if (await readOf(page, target, 'checked', null, false) === checked) return;
  const field = await ready(page, target, 'enabled');
  // A styled checkbox is often hidden, and worked through its label.
  const isHittable = await readOf(page, target, 'hittable', null, false);
  const label = isHittable ? null : (await field.evaluateHandle((el) => el.labels?.[0])).asElement();
  await (label ? act(page, () => /** @type {typeof field} */ (label).click()) : click(page, target));
  if (verify) await verifyField(page, field, (held) => held.checked === checked);
}

/**
 * Gives files to a file input, or to the chooser that a button opens.
 * @param {Page} page @param {Target} target @param {string | string[]} paths
 */
export async function upload(page, target, paths) {
  const files = [paths].flat();
  const field = await ready(page, target, 'enabled');
  if (await field.evaluate((el) => el.type === 'file')) return act(page, () => field.uploadFile(...files));
  const [chooser] = await Promise.all([page.waitForFileChooser({ timeout: timeLimit(waitLimit()) }), click(page, target)]);
  await act(page, () => chooser.accept(files));
}

/** @param {Page} page @param {{saveToDisk?: string, selector?: Target, fullPage?: boolean}} options */
export async function screenshot(page, { saveToDisk: path, selector, fullPage } = {}) {
  await settle(page);
  if (path) mkdirSync(dirname(path), { recursive: true });
  await (selector ? (await ready(page, selector, 'rendered')).screenshot({ path }) : page.screenshot({ path, fullPage }));
}
