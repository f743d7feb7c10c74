import type { ElementHandle, FrameLocator, Locator, Page } from '@playwright/test';
import {
  asData, asScript, collapsed, eventually, failWith, keepElement, locatorsIn, pageSight, waitLimit, pause, readRecord, withHoles,
} from '../../internal/jsgen/support';
import { settle } from './events';
import { fitsRole } from './roles';

// Targets and what is read of them.

const TEXT_TEST = /:(has-text|text-is|text)\(\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')\s*\)/;

/** Every match of a selector outside shadow roots, whose text test also reads aria-label and title; or a locator, on this page. */
export function findAll(page: Page, target: any): Locator {
  if (typeof target === 'function') return target;
  // Playwright has no public way to move a locator to another page.
  if (typeof target !== 'string') return target.page() === page ? target : page.locator(target._selector);
  const [textTest, kind, quoted] = TEXT_TEST.exec(target) ?? [];
  if (!textTest) return page.locator(`css:light=${target}`);
  const text = quoted.slice(1, -1).replace(/\\(.)/g, '$1');
  const literal = (it: string) => `concat("", "${it.split('"').join(`", '"', "`)}")`;
  const places = ['.', '@aria-label', '@title'];
  const [lower, upper] = [text.toLowerCase(), text.toUpperCase()];
  const holds = kind === 'has-text'
    ? places.map((place) => `contains(translate(${place}, ${literal(upper)}, ${literal(lower)}), ${literal(lower)})`)
    : places.map((place) => `normalize-space(${place}) = normalize-space(${literal(text)})`);
  const css = target.replace(textTest, '').trim().replace(/(^|[>+~,])$/, '$1*');
  return page.locator(`css:light=${css}`).locator(`xpath=self::*[${holds.join(' or ')}]`);
}

/** As findAll, but a selector means its first match. */
export function find(page: Page, target: any): Locator {
  return typeof target === 'string' ? findAll(page, target).first() : findAll(page, target);
}

const frames = new WeakSet<Locator>();

/** The element of a frame, in which a chain may go on later. */
export function frameElement(frame: FrameLocator): Locator {
  const element = frame.owner();
  frames.add(element);
  return element;
}

/** Where a chain goes on: inside the frame if the locator is that of one. */
export function inside(target: Locator): Pick<Locator, Extract<keyof Locator, `getBy${string}` | 'locator' | 'frameLocator'>> {
  return frames.has(target) ? target.contentFrame() : target;
}

export function having(held: any, { exact = false } = {}): { has?: Locator; hasText?: string | RegExp } {
  if (typeof held !== 'string') return held instanceof RegExp ? { hasText: held } : { has: held };
  const source = collapsed(held).replace(/[^\w ]/g, '\\$&').replace(/ /g, '\\s+');
  return { hasText: exact ? new RegExp(`^\\s*${source}\\s*$`) : held };
}

export function without(held: any, options?: { exact?: boolean }): { hasNot?: Locator; hasNotText?: string | RegExp } {
  const { has, hasText } = having(held, options);
  return { hasNot: has, hasNotText: hasText };
}

/** The one match. A missing element is never an empty value. */
export async function theOne(target: Locator): Promise<Locator> {
  await settle(target.page());
  await eventually(async () => (await target.count()) || failWith('NOT_FOUND', `nothing matches ${target}`), { timeout: waitLimit() });
  return target;
}

/** The element that a target means, which for a label is its control. */
export async function controlOf(target: Locator, timeout: number): Promise<ElementHandle<any>> {
  return (await target.evaluateHandle((el: any) => el.control ?? el, null, { timeout })).asElement()!;
}

async function every(target: Locator): Promise<Locator> {
  await settle(target.page());
  return target;
}

function documentText(element: Element): string {
  const read = (node: Node): string => {
    if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? '';
    if (node !== element && /^(script|style|noscript)$/i.test(node.nodeName)) return '';
    if (node instanceof HTMLInputElement && /^(submit|button)$/.test(node.type)) return node.value;
    const { shadowRoot } = node as Element;
    return Array.from(node.childNodes, read).join('') + (shadowRoot ? read(shadowRoot) : '');
  };
  return read(element);
}

/** The selector `seq=visible` keeps the matches that a person could see. With JSON after `seq=`, it keeps those that fit a role. */
export const SELECTOR_ENGINE = () => `({
  sight: (${pageSight})(),
  fits(el, body) { return body === 'visible' ? this.sight.canBeSeen(el) : (${fitsRole})(el, JSON.parse(body)); },
  query(root, body) { return this.queryAll(root, body)[0]; },
  queryAll(root, body) { return root instanceof Element && this.fits(root, body) ? [root] : []; },
})`;

/** A function for evaluateAll that asks pageSight about each match. */
function asking(question: keyof ReturnType<typeof pageSight>, ...args: unknown[]): (elements: Element[]) => any[] {
  const body = `const sight = (${pageSight})(); return elements.map((el) => sight.${question}(el, ...${JSON.stringify(args)}));`;
  return new Function('elements', body) as any;
}

function justOne<T>(target: Locator, answers: T[]): T | undefined {
  return answers.length > 1 ? failWith('AMBIGUOUS', `${answers.length} elements match ${target}`) : answers[0];
}

/** The text that the one match shows. It waits for that to be rendered. */
export async function textOf(target: Locator): Promise<string> {
  await settle(target.page());
  let text = '';
  await eventually(async () => {
    const shown = justOne(target, await target.evaluateAll(asking('shownText', true)));
    text = shown ?? failWith('NOT_FOUND', `nothing that is rendered matches ${target}`);
  }, { timeout: waitLimit() });
  return text;
}

export async function textsOf(target: Locator): Promise<string[]> {
  return (await (await every(target)).evaluateAll(asking('shownText', false))).filter((text) => text !== null);
}

export async function contentOf(target: Locator): Promise<string> {
  return collapsed(await (await theOne(target)).evaluate(documentText));
}

export async function contentsOf(target: Locator): Promise<string[]> {
  return collapsed(await (await every(target)).allTextContents());
}

export async function countOf(target: Locator): Promise<number> {
  return (await every(target)).count();
}

export async function htmlOf(target: Locator): Promise<string> {
  return (await theOne(target)).evaluate((element) => element.outerHTML);
}

export async function attrOf(target: Locator, name: string): Promise<any> {
  return (await theOne(target)).getAttribute(name);
}

export async function styleOf(target: Locator, name: string): Promise<string> {
  const dashed = name.startsWith('--') ? name : name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return (await theOne(target)).evaluate((element, property) => getComputedStyle(element).getPropertyValue(property).trim(), dashed);
}

export async function allOf(target: Locator): Promise<any[]> {
  return (await every(target)).evaluateAll((elements) => elements.map((element, index) => ({
    index,
    text: element.textContent?.trim() ?? '',
    id: element.id || null,
    className: element.getAttribute('class') ?? '',
    href: element.getAttribute('href'),
    ...(element.matches('input, textarea, select, option, button, output') && { value: (element as HTMLInputElement).value }),
  })));
}

/** Gives the value of a cookie or a storage entry in a list, which is empty if there is none. */
type Entry = () => Promise<any[]>;

export function stored(page: Page, area: 'cookie' | 'localStorage' | 'sessionStorage' | 'indexedDB', ...path: any[]): Entry {
  return async () => {
    await settle(page);
    if (area === 'indexedDB') return page.evaluate(readRecord, path);
    const [key] = path;
    if (area === 'cookie') return (await page.context().cookies(page.url())).filter((it) => it.name === key).map((it) => it.value);
    return page.evaluate((entry) => [window[entry.area].getItem(entry.key)].filter((value) => value !== null), { area, key });
  };
}

export async function valueOf(target: Locator | Entry): Promise<any> {
  if (typeof target !== 'function') return (await theOne(target)).inputValue();
  for (const deadline = Date.now() + waitLimit(); ; await pause(50)) {
    const found = await target();
    if (found.length) return found[0];
    if (Date.now() >= deadline) failWith('NOT_FOUND', 'there is no such cookie or storage entry');
  }
}

function isReachable(element: Element): boolean {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains((element.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2));
}

function hasFocus(element: Element): boolean {
  return (element.getRootNode() as Document).activeElement === element;
}

const STATES = {
  present: async (target: Locator) => (await countOf(target)) > 0,
  absent: async (target: Locator) => (await countOf(target)) === 0,
  rendered: async (target: Locator) => (await every(target)).isVisible(),
  visible: async (target: Locator) => justOne(target, await (await every(target)).evaluateAll(asking('isSeenWhenReached'))) === true,
  hidden: async (target: Locator) => !(await (await every(target)).evaluateAll(asking('canBeSeen'))).includes(true),
  hittable: async (target: Locator) => (await theOne(target)).evaluate(isReachable),
  enabled: async (target: Locator) => (await theOne(target)).isEnabled(),
  disabled: async (target: Locator) => (await theOne(target)).isDisabled(),
  checked: async (target: Locator) => (await theOne(target)).isChecked(),
  editable: async (target: Locator) => (await theOne(target)).isEditable(),
  focused: async (target: Locator) => (await theOne(target)).evaluate(hasFocus),
};

export type State = keyof typeof STATES;

export async function is(target: Locator | Entry, state: State): Promise<boolean> {
  return typeof target === 'function' ? (await target()).length > 0 === (state === 'present') : STATES[state](target);
}

export async function isNot(target: Locator | Entry, state: State): Promise<boolean> {
  return state === 'visible' ? is(target, 'hidden') : !(await is(target, state));
}

export function pathOf(page: Page): string {
  return new URL(page.url()).pathname;
}

export async function clipboardOf(page: Page): Promise<string> {
  await settle(page);
  await page.bringToFront();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Runs code in the page, with the holes as variables, and gives the value of its last expression. A locator arrives as its element. */
export async function js(page: Page, code: string, holes: Record<string, any> = {}): Promise<any> {
  await settle(page);
  const elements = locatorsIn(holes, (value) => typeof value?.elementHandle === 'function');
  let frame = page.mainFrame();
  for (const [locator, place] of elements) {
    const element = (await (await theOne(findAll(page, locator))).elementHandle())!;
    await element.evaluate(keepElement, place);
    frame = (await element.ownerFrame()) ?? frame;
  }
  return asData(await frame.evaluate(withHoles(asScript(code), holes, elements)));
}

export async function initScript(page: Page, code: string, holes: object = {}): Promise<void> {
  await page.context().addInitScript(withHoles(code, holes));
}

export const evaluate = js;
export const evaluateText = js;
