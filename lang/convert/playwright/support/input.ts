import type { Locator, Page } from '@playwright/test';
import { keysOfChord, moveFingers, pause, timeLimit, waitLimit } from '../../internal/jsgen/support';
import { controlOf, theOne } from './targets';

// Input.

/** With `compose`, it enters the text as an input method does, which takes Chromium's own protocol. */
export async function typeAtFocus(page: Page, text: string, { delay, compose }: { delay?: number; compose?: boolean } = {}): Promise<void> {
  if (!compose) return page.keyboard.type(text, { delay });
  const session = await page.context().newCDPSession(page);
  let draft = '';
  for (const character of text) {
    draft += character;
    await session.send('Input.imeSetComposition', { text: draft, selectionStart: draft.length, selectionEnd: draft.length });
    await pause(delay ?? 0);
  }
  await session.send('Input.insertText', { text });
}

export async function selectBy(list: Locator, names: string | string[], by: string): Promise<void> {
  const options = [names].flat().map((name) => ({ [by]: by === 'index' ? Number(name) : name }));
  await list.selectOption(options, { timeout: timeLimit(waitLimit()) });
}

/** Gives files to a file input, to the chooser that a button opens, or else to a drop zone. */
export async function uploadFiles(target: Locator, files: string | string[]): Promise<void> {
  const timeout = timeLimit(waitLimit());
  const control = await controlOf(await theOne(target), timeout);
  if (await control.evaluate((el) => el.matches('input[type=file]'))) return control.setInputFiles(files, { timeout });
  const opening = target.page().waitForEvent('filechooser', { timeout }).catch(() => undefined);
  await target.click({ timeout });
  const soon = await Promise.race([opening, pause(1000)]);
  if (soon) return soon.setFiles(files);
  try {
    await target.drop({ files }, { timeout });
  } catch (error) {
    const late = await opening;
    if (!late) throw error;
    await late.setFiles(files);
  }
}

type Point = { x: number; y: number };
type Press = Partial<Point> & { selector?: Locator; at?: Point; button?: 'left' | 'right' | 'middle' };

async function movePointer(page: Page, { selector, at, x, y }: Press): Promise<void> {
  if (selector) await selector.hover({ position: at, timeout: timeLimit(waitLimit()) });
  else if (x !== undefined && y !== undefined) await page.mouse.move(x, y);
}

export async function mouseDown(page: Page, press: Press): Promise<void> {
  await movePointer(page, press);
  await page.mouse.down({ button: press.button });
}

export async function mouseUp(page: Page, press: Press): Promise<void> {
  // A drag follows the pointer only from its second move.
  await movePointer(page, press);
  await movePointer(page, press);
  await page.mouse.up({ button: press.button });
}

export async function keysDown(page: Page, chord: string): Promise<void> {
  for (const key of keysOfChord(chord)) await page.keyboard.down(key);
}

export async function keysUp(page: Page, chord: string): Promise<void> {
  for (const key of keysOfChord(chord)) await page.keyboard.up(key);
}

async function middleOf(target: Locator): Promise<Point & { width: number; height: number }> {
  await target.hover({ trial: true, timeout: timeLimit(waitLimit()) });
  const { x, y, width, height } = (await target.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2, width, height };
}

type Wheel = Partial<Point> & { target?: Locator; deltaX?: number; deltaY?: number };

export async function turnWheel(page: Page, options: Wheel): Promise<void> {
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
  await moveFingers(await page.context().newCDPSession(page), fingers, steps, durationMs);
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

type Swipe = { distance?: number; steps?: number; durationMs?: number };

export async function swipeOn(target: Locator, direction: string, { distance, ...pace }: Swipe = {}): Promise<void> {
  const { x, y, width, height } = await middleOf(target);
  const across = Number(direction === 'right') - Number(direction === 'left');
  const down = Number(direction === 'down') - Number(direction === 'up');
  const far = distance ?? Math.min(96, 0.6 * (across ? width : height));
  await swipeBetween(target.page(), { x, y }, { x: x + across * far, y: y + down * far }, pace);
}

export function pinch(page: Page, scale: number, { x = 400, y = 300 } = {}): Promise<void> {
  return touch(page, [-40, 40].map((gap) => [{ x: x + gap, y }, { x: x + gap * scale, y }]), 10, 100);
}
