import { expect } from '@playwright/test';
import type { FrameLocator, Locator, Page } from '@playwright/test';
import { collapsed, eventually, holdsFor, patience, pause, readRecord, unsupported } from '../../internal/jsgen/values';
import { settle, waitUntil } from './run';

// Targets and what is read of them.

const TEXT_TEST = /:(has-text|text-is|text)\(\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')\s*\)/;

/** Every match of a selector, whose text test also reads aria-label and title; or a locator, on this page. */
export function findAll(page: Page, target: any): any {
  if (typeof target === 'function') return target;
  // Playwright has no public way to move a locator to another page.
  if (typeof target !== 'string') return target.page() === page ? target : page.locator(target._selector);
  const [textTest, kind, quoted] = TEXT_TEST.exec(target) ?? [];
  if (!textTest) return page.locator(`css=${target}`);
  const text = quoted.slice(1, -1).replace(/\\(.)/g, '$1');
  const literal = (it: string) => `concat("", "${it.split('"').join(`", '"', "`)}")`;
  const places = ['.', '@aria-label', '@title'];
  const [lower, upper] = [text.toLowerCase(), text.toUpperCase()];
  const holds = kind === 'has-text'
    ? places.map((place) => `contains(translate(${place}, ${literal(upper)}, ${literal(lower)}), ${literal(lower)})`)
    : places.map((place) => `normalize-space(${place}) = normalize-space(${literal(text)})`);
  const css = target.replace(textTest, '').trim().replace(/(^|[>+~,])$/, '$1*');
  return page.locator(`css=${css}`).locator(`xpath=self::*[${holds.join(' or ')}]`);
}

/** As findAll, but a selector means its first match. */
export function find(page: Page, target: any): any {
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
  return { hasText: exact ? new RegExp(`^\\s*${collapsed(held).replace(/[^\w ]/g, '\\$&').replace(/ /g, '\\s+')}\\s*$`) : held };
}

export function without(held: any, options?: { exact?: boolean }): { hasNot?: Locator; hasNotText?: string | RegExp } {
  const { has, hasText } = having(held, options);
  return { hasNot: has, hasNotText: hasText };
}

/** The one match. A missing element is never an empty value. */
async function theOne(target: Locator): Promise<Locator> {
  await settle(target.page());
  if (patience() > 0) await target.waitFor({ state: 'attached', timeout: patience() });
  return (await target.count()) > 0 ? target : unsupported(`nothing matches ${target}`);
}

async function every(target: Locator): Promise<Locator> {
  await settle(target.page());
  return target;
}

function shownText(element: Element): string {
  const read = (node: Node): string => {
    if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? '';
    if (node !== element && /^(script|style|noscript)$/i.test(node.nodeName)) return '';
    if (node instanceof HTMLInputElement && /^(submit|button)$/.test(node.type)) return node.value;
    const { shadowRoot } = node as Element;
    return Array.from(node.childNodes, read).join('') + (shadowRoot ? read(shadowRoot) : '');
  };
  return read(element);
}

export async function textOf(target: Locator): Promise<string> {
  return collapsed(await (await theOne(target)).evaluate(shownText));
}

export async function textsOf(target: Locator): Promise<string[]> {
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
    if (area === 'cookie') return (await page.context().cookies(page.url())).filter(({ name }) => name === path[0]).map(({ value }) => value);
    return page.evaluate(({ from, key }) => [window[from].getItem(key)].filter((value) => value !== null), { from: area, key: path[0] });
  };
}

export async function valueOf(target: Locator | Entry): Promise<any> {
  if (typeof target !== 'function') return (await theOne(target)).inputValue();
  for (const deadline = Date.now() + patience(); ; await pause(50)) {
    const found = await target();
    if (found.length) return found[0];
    if (Date.now() >= deadline) unsupported('there is no such cookie or storage entry');
  }
}

function isReachable(element: Element): boolean {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains((element.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2));
}

const STATES = {
  present: async (target: Locator) => (await countOf(target)) > 0,
  absent: async (target: Locator) => (await countOf(target)) === 0,
  visible: async (target: Locator) => (await every(target)).isVisible(),
  hidden: async (target: Locator) => (await countOf(target.filter({ visible: true }))) === 0,
  hittable: async (target: Locator) => (await theOne(target)).evaluate(isReachable),
  enabled: async (target: Locator) => (await theOne(target)).isEnabled(),
  disabled: async (target: Locator) => (await theOne(target)).isDisabled(),
  checked: async (target: Locator) => (await theOne(target)).isChecked(),
  editable: async (target: Locator) => (await theOne(target)).isEditable(),
  focused: async (target: Locator) => (await theOne(target)).evaluate((element) => (element.getRootNode() as Document).activeElement === element),
};

export async function is(target: Locator | Entry, state: keyof typeof STATES): Promise<boolean> {
  return typeof target === 'function' ? (await target()).length > 0 === (state === 'present') : STATES[state](target);
}

export async function isNot(target: Locator | Entry, state: keyof typeof STATES): Promise<boolean> {
  return !(await is(target, state));
}

export function pathOf(page: Page): string {
  return new URL(page.url()).pathname;
}

/** Runs code in the page, with the holes as variables, and gives the value of its last expression. */
export async function js(page: Page, code: string, holes: object = {}): Promise<any> {
  const compiles = (body: string) => {
    try {
      return !!new Function(body);
    } catch {
      return false;
    }
  };
  const inner = [`(${code}\n)`, code, `(async () => (${code}\n))()`].find(compiles) ?? `(async () => {${code}\n})()`;
  await settle(page);
  const value = await page.evaluate(withHoles(inner, holes));
  return JSON.parse(JSON.stringify(value) ?? 'null');
}

export async function initScript(page: Page, code: string, holes: object = {}): Promise<void> {
  await page.context().addInitScript(withHoles(code, holes));
}

function withHoles(code: string, holes: object): string {
  const names = Object.keys(holes).join(', ');
  return names ? `{ const { ${names} } = JSON.parse(${JSON.stringify(JSON.stringify(holes))});\n${code}\n}` : code;
}

export const evaluate = js;
export const evaluateText = js;

// Input.

export async function typeInto(field: Locator, text: string, { append, delay }: { append?: boolean; delay?: number } = {}): Promise<void> {
  const timeout = patience();
  if (append) {
    await expect(field).toBeEditable({ timeout });
    await field.press(process.platform === 'darwin' ? 'Meta+ArrowDown' : 'Control+End', { timeout });
  } else {
    await field.clear({ timeout });
  }
  await field.page().keyboard.type(text, { delay });
}

/** Gives files to a file input, or to the chooser that a button opens. */
export async function uploadFiles(target: Locator, files: string | string[]): Promise<void> {
  const isInput = (element: Element) => (element instanceof HTMLLabelElement ? element.control : element)?.matches('input[type=file]');
  if (await (await theOne(target)).evaluate(isInput)) return target.setInputFiles(files);
  const [chooser] = await Promise.all([target.page().waitForEvent('filechooser', { timeout: patience() }), target.click()]);
  await chooser.setFiles(files);
}

type Point = { x: number; y: number };

async function middleOf(target: Locator): Promise<Point & { width: number; height: number }> {
  await target.hover({ trial: true, timeout: patience() });
  const { x, y, width, height } = (await target.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2, width, height };
}

export async function turnWheel(page: Page, options: Partial<Point> & { target?: Locator; deltaX?: number; deltaY?: number }): Promise<void> {
  const { x, y } = options.target ? await middleOf(options.target) : options;
  if (x !== undefined && y !== undefined) await page.mouse.move(x, y);
  await page.mouse.wheel(options.deltaX ?? 0, options.deltaY ?? 0);
}

export async function dragBetween(page: Page, from: Point, to: Point, { steps = 10 } = {}): Promise<void> {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps });
  await page.mouse.up();
}

export async function focusNext(page: Page, { count = 1 } = {}): Promise<void> {
  while (count-- > 0) await page.keyboard.press('Tab');
}

export async function focusPrevious(page: Page, { count = 1 } = {}): Promise<void> {
  while (count-- > 0) await page.keyboard.press('Shift+Tab');
}

/** Touches go through Chromium's own protocol, since Playwright has no swipe, and taps only in a touch context. */
async function touch(page: Page, fingers: [Point, Point][], steps: number, durationMs: number): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const at = (share: number) => fingers.map(([from, to], id) => ({ id, x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }));
  await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
  for (let step = 1; step <= steps; step++) {
    await pause(durationMs / steps);
    await session.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(step / steps) });
  }
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

export function tapAt(page: Page, x: number, y: number): Promise<void> {
  return touch(page, [[{ x, y }, { x, y }]], 0, 0);
}

export async function tapOn(target: Locator): Promise<void> {
  const { x, y } = await middleOf(target);
  await tapAt(target.page(), x, y);
}

export function swipeBetween(page: Page, from: Point, to: Point, { steps = 10, durationMs = 300 } = {}): Promise<void> {
  return touch(page, [[from, to]], steps, durationMs);
}

export async function swipeOn(target: Locator, direction: string, { distance, ...pace }: { distance?: number; steps?: number; durationMs?: number } = {}): Promise<void> {
  const { x, y, width, height } = await middleOf(target);
  const [across, down] = [Number(direction === 'right') - Number(direction === 'left'), Number(direction === 'down') - Number(direction === 'up')];
  const far = distance ?? Math.min(96, 0.6 * (across ? width : height));
  await swipeBetween(target.page(), { x, y }, { x: x + across * far, y: y + down * far }, pace);
}

export function pinch(page: Page, scale: number, { x = 400, y = 300 } = {}): Promise<void> {
  return touch(page, [-40, 40].map((gap) => [{ x: x + gap, y }, { x: x + gap * scale, y }]), 10, 100);
}

// devharness's own checks and waits.

type Assertion = { left?: any; operator?: string; right?: any; message?: string; selector?: Locator; condition?: string; attribute?: string; timeoutMs?: number };

export async function assertThat({ left, operator, right, message, selector, condition, attribute = '', timeoutMs }: Assertion): Promise<void> {
  const check = (value: unknown) => expect(holdsFor(value, operator, right), message ?? `${JSON.stringify(value)} ${operator} ${JSON.stringify(right)}`).toBe(true);
  if (!selector) return check(left);
  await eventually(async () => {
    if (condition === 'count') check(await countOf(selector));
    else if (condition === 'attribute') check(await attrOf(selector.first(), attribute));
    else if (condition === 'text') check((await (await theOne(selector.first())).textContent())?.trim());
    else expect(await is(selector.first(), condition as keyof typeof STATES), message ?? `${selector} is ${condition}`).toBe(true);
  }, { timeout: timeoutMs });
}

export function waitFor(page: Page, wanted: { selector?: Locator; selectorGone?: Locator; expression?: string; timeoutMs?: number }): Promise<void> {
  const { selector, selectorGone, expression = '', timeoutMs } = wanted;
  const holds = async () => (selector ? is(selector, 'present') : selectorGone ? is(selectorGone, 'absent') : !!(await js(page, expression)));
  return waitUntil(holds, { timeout: timeoutMs });
}
