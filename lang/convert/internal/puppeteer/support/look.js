import assert from 'node:assert/strict';
import {
  asData, asScript, eventually, failWith, holdsFor, keepElement, locatorsIn, waitLimit, readRecord, settings, waitUntil, withHoles,
} from '../../jsgen/support/index.js';
import { inAllTabs, look } from './events.js';
import { inPage } from './inpage.js';

/** @typedef {import('puppeteer-core').Page} Page */
/** @typedef {import('./inpage.js').Link} Link */

// Targets, and what is read of them.

/** @typedef {string | Locator} Target A string is CSS, and means its first match. A locator must have just one. */

/** @param {string | RegExp | undefined} text */
const asPattern = (text) => (text instanceof RegExp ? { source: text.source, flags: text.flags } : text);

export class Locator {
  /** @param {Link[]} links */
  constructor(links) { this.links = links; }
  /** @param {Link} link */
  #then(link) { return new Locator([...this.links, link]); }
  /** @param {string} kind @param {Target | RegExp} held @param {object} [options] */
  #holding(kind, held, options) {
    return this.#then(held instanceof Locator ? { kind, inner: held.links } : { kind, text: asPattern(held), options });
  }
  /** @param {string} role @param {{name?: string | RegExp}} options */
  role(role, { name, ...options } = {}) { return this.#then({ kind: 'role', value: role, text: asPattern(name), options }); }
  /** @typedef {[text: string | RegExp, options?: {exact?: boolean}]} ByText */
  label(/** @type {ByText} */ ...args) { return this.#holding('label', ...args); }
  placeholder(/** @type {ByText} */ ...args) { return this.#holding('placeholder', ...args); }
  text(/** @type {ByText} */ ...args) { return this.#holding('text', ...args); }
  alt(/** @type {ByText} */ ...args) { return this.#holding('alt', ...args); }
  title(/** @type {ByText} */ ...args) { return this.#holding('title', ...args); }
  testid(/** @type {string | RegExp} */ id) { return this.#holding(settings.testIdAttribute, id, { exact: true }); }
  css(/** @type {string} */ value) { return this.#then({ kind: 'css', value }); }
  xpath(/** @type {string} */ value) { return this.#then({ kind: 'xpath', value }); }
  frame(value = '') { return this.#then({ kind: 'frame', value }); }
  nth(/** @type {number} */ value) { return this.#then({ kind: 'nth', value }); }
  first() { return this.nth(0); }
  last() { return this.nth(-1); }
  visible() { return this.#then({ kind: 'visible' }); }
  having(/** @type {Target | RegExp} */ held, options = {}) { return this.#holding('having', held, options); }
  without(/** @type {Target | RegExp} */ held, options = {}) { return this.#holding('without', held, options); }
  or(/** @type {Locator} */ other) { return this.#holding('or', other); }
  and(/** @type {Locator} */ other) { return this.#holding('and', other); }
  toString() {
    const spelled = (/** @type {unknown[]} */ ...args) => args.filter((it) => it !== undefined).map((it) => JSON.stringify(it));
    return this.links.map(({ kind, value, text }) => `${kind}(${spelled(value, text)})`).join('.');
  }
}

/** Starts a locator: by.role('row', { name: 'Ada' }).label('Email'). */
export const by = new Locator([]);

/** Lets a chain go on from a target. @param {Target} target */
export function inside(target) {
  return typeof target === 'string' ? by.css(target) : target;
}

/** Enters the frames that a target names. The frame is null if one is not there. @param {Page} page @param {Target} target */
async function scopeOf(page, target) {
  /** @type {import('puppeteer-core').Frame | null} */
  let frame = page.mainFrame();
  let links = typeof target === 'string' ? [{ kind: 'selector', value: target }] : target.links;
  while (frame) {
    let end = links.findIndex(({ kind }) => kind === 'frame') + 1;
    while (end && links[end]?.kind === 'nth') end++;
    if (!end || end === links.length) break;
    /** @type {import('puppeteer-core').JSHandle} */
    const owner = await frame.evaluateHandle(inPage, links.slice(0, end), 'element', null);
    [frame, links] = [await owner.asElement()?.contentFrame() ?? null, links.slice(end)];
  }
  return { frame, links };
}

/** @param {Page} page @param {Target} target @param {string} what @returns {Promise<{count: number, value: any}>} */
function ask(page, target, what, /** @type {unknown} */ arg = null, settled = true) {
  return look(page, async () => {
    const { frame, links } = await scopeOf(page, target);
    return frame ? frame.evaluate(inPage, links, what, arg) : page.evaluate(inPage, [{ kind: 'css', value: ':not(*)' }], what, arg);
  }, { settled });
}

/** @param {Target} target @param {{count: number, value: any}} answer */
function ofJustOne(target, { count, value }) {
  return count > 1 && typeof target !== 'string' ? failWith('AMBIGUOUS', `${count} elements match ${target}`) : value;
}

/**
 * Reads the one match, waiting for it. A missing element is never an empty value.
 * @param {Page} page @param {Target} target @param {string} what
 */
export async function readOf(page, target, what, /** @type {unknown} */ arg = null, settled = true) {
  let answer = { count: 0, value: /** @type {any} */ (null) };
  await eventually(async () => {
    answer = await ask(page, target, what, arg, settled);
    if (!answer.count) failWith('NOT_FOUND', `nothing matches ${target}`);
  }, { timeout: waitLimit() });
  return ofJustOne(target, answer);
}

/**
 * The one match; by default, for a label, its control.
 * @param {Page} page @param {Target} target @returns {Promise<import('puppeteer-core').ElementHandle<any>>}
 */
export async function elementOf(page, target, what = 'control') {
  await readOf(page, target, 'rendered', null, false);
  const { frame, links } = await scopeOf(page, target);
  return (await frame?.evaluateHandle(inPage, links, what, null))?.asElement() ?? failWith('NOT_FOUND', `${target} has left the page`);
}

/** @typedef {[page: Page, target: Target]} Place */
export const contentOf = (/** @type {Place} */ ...place) => readOf(...place, 'content');
export const contentsOf = async (/** @type {Place} */ ...place) => (await ask(...place, 'contents')).value;
export const htmlOf = (/** @type {Place} */ ...place) => readOf(...place, 'html');
export const textsOf = async (/** @type {Place} */ ...place) => (await ask(...place, 'texts')).value;
export const countOf = async (/** @type {Place} */ ...place) => (await ask(...place, 'count')).value;
export const allOf = async (/** @type {Place} */ ...place) => (await ask(...place, 'all')).value;

/** The text that the one match shows. It waits for that to be rendered. @param {Page} page @param {Target} target */
export async function textOf(page, target) {
  let text = '';
  const read = async () => (text = (await readOf(page, target, 'text')) ?? failWith('NOT_FOUND', `${target} is not rendered`));
  await eventually(read, { timeout: waitLimit() });
  return text;
}

/** Before a check for absence: fails if the page shows what was surely meant. @param {Page} page @param {Target} target */
export async function refuseNearMiss(page, target) {
  const links = inside(target).links;
  const { value: miss } = await look(page, () => page.evaluate(inPage, links, 'nearMiss', settings.testIdAttribute));
  if (miss) failWith('NEAR_MISS', `${target} matches nothing, and ${miss}`);
}

/** @param {Page} page @param {Target} target @param {string} name */
export function attrOf(page, target, name) {
  return readOf(page, target, 'attr', name);
}

/** @param {Page} page @param {Target} target @param {string} name */
export function styleOf(page, target, name) {
  return readOf(page, target, 'style', name.startsWith('--') ? name : name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));
}

/**
 * @typedef {(page: Page) => Promise<any[]>} Entry
 * Gives the value of a cookie or a storage entry in a list, which is empty if there is none.
 */

/** @param {'cookie' | 'localStorage' | 'sessionStorage' | 'indexedDB'} area @param {any[]} path @returns {Entry} */
export function stored(area, ...path) {
  return (page) => look(page, async () => {
    if (area === 'cookie') return (await page.cookies()).filter(({ name }) => name === path[0]).map(({ value }) => value);
    if (area !== 'indexedDB') {
      return page.evaluate((from, key) => [window[from].getItem(key)].filter((value) => value !== null), area, path[0]);
    }
    const found = await page.evaluate(readRecord, path);
    return found.length || !/^\d+$/.test(path[2]) ? found : page.evaluate(readRecord, path.with(2, Number(path[2])));
  });
}

/** @param {Page} page @param {Target | Entry} target */
export async function valueOf(page, target) {
  if (typeof target !== 'function') return readOf(page, target, 'value');
  let found = /** @type {any[]} */ ([]);
  await eventually(async () => {
    found = await target(page);
    if (!found.length) failWith('NOT_FOUND', 'there is no such cookie or storage entry');
  }, { timeout: waitLimit() });
  return found[0];
}

/** @param {Page} page @param {Target | Entry} target @param {string} state @returns {Promise<boolean>} */
export async function is(page, target, state) {
  if (typeof target === 'function') return (await target(page)).length > 0 === (state === 'present');
  if (state === 'present' || state === 'absent') return (await countOf(page, target)) > 0 === (state === 'present');
  if (state === 'hidden') return (await ask(page, target, state)).value;
  return ['visible', 'rendered'].includes(state) ? !!ofJustOne(target, await ask(page, target, state)) : readOf(page, target, state);
}

/** @param {Page} page @param {Target | Entry} target @param {string} state */
export async function isNot(page, target, state) {
  return state === 'visible' ? is(page, target, 'hidden') : !(await is(page, target, state));
}

/** @param {Page} page */
export function pageInfo(page) {
  return look(page, () => page.evaluate(() => ({ url: location.href, title: document.title })));
}

export const urlOf = async (/** @type {Page} */ page) => (await pageInfo(page)).url;
export const titleOf = async (/** @type {Page} */ page) => (await pageInfo(page)).title;
export const pathOf = async (/** @type {Page} */ page) => new URL(await urlOf(page)).pathname;

/**
 * Runs code in the page, with the holes as variables, and gives the value of its last expression. A locator arrives as its element.
 * @param {Page} page @param {string} code @param {Record<string, unknown>} holes
 */
export async function js(page, code, holes = {}) {
  const elements = locatorsIn(holes, (value) => value instanceof Locator);
  let frame = page.mainFrame();
  for (const [locator, place] of elements) {
    const element = await elementOf(page, locator, 'element');
    await element.evaluate(keepElement, place);
    frame = element.frame;
  }
  return asData(await look(page, () => frame.evaluate(withHoles(asScript(code), holes, elements))));
}

export const evaluate = js;
export const evaluateText = js;

/** @param {Page} page @param {string} code */
export async function initScript(page, code, holes = {}) {
  const source = withHoles(code, holes);
  await inAllTabs(page, 'script', (tab) => tab.evaluateOnNewDocument(source));
}

/** The `wait` tool. @param {Page} page @param {{selector?: Target, selectorGone?: Target, expression?: string, timeout?: number}} wanted */
export function waitFor(page, { selector, selectorGone, expression = '', timeout }) {
  const holds = async () => {
    if (selector) return is(page, selector, 'present');
    return selectorGone ? is(page, selectorGone, 'absent') : Boolean(await js(page, expression));
  };
  return waitUntil(holds, { timeout });
}

/**
 * The `assert` tool.
 * @param {Page} page
 * @param {{left?: any, operator?: string, right?: any, message?: string, selector?: Target, condition?: string, attribute?: string,
 *   timeout?: number}} wanted
 */
export async function assertThat(page, { left, operator, right, message, selector, condition = '', attribute = '', timeout }) {
  const compareWith = (/** @type {unknown} */ value) => {
    assert.ok(holdsFor(value, operator, right), message ?? `${JSON.stringify(value)} ${operator} ${JSON.stringify(right)}`);
  };
  if (!selector) return compareWith(left);
  await eventually(async () => {
    if (condition === 'count') compareWith(await countOf(page, selector));
    else if (condition === 'attribute') compareWith(await attrOf(page, selector, attribute));
    else if (condition === 'text') compareWith(await readOf(page, selector, 'textContent'));
    else assert.ok(await is(page, selector, condition), message ?? `${selector} is ${condition}`);
  }, { timeout });
}
