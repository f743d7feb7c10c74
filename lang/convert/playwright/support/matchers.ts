import { expect as baseExpect, test as baseTest } from '@playwright/test';
import type { ExpectMatcherState, Locator, Page, PageScreenshotOptions } from '@playwright/test';
import { cp } from 'node:fs/promises';
import { basename } from 'node:path';
import {
  collapsed, equals, eventually, failWith, holdsFor, isOneSlip, MESSAGE_ROLES, NAMED_BY_CONTENT, settings, waitUntil,
} from '../../internal/jsgen/support';
import { settle } from './events';
import { attrOf, countOf, findAll, is, isNot, js, textOf, textsOf, theOne, type State } from './targets';

// Assertions.

type Waiting = { timeout?: number };

/** Repeats a look until it gives no complaint. A look that fails, fails the matcher whether or not that is negated. */
async function retried({ isNot: negated, timeout }: ExpectMatcherState, options: Waiting | undefined, look: () => Promise<string | false>) {
  const check = async () => {
    const complaint = await look();
    if (complaint) failWith('ASSERT_FAILED', complaint);
  };
  const failure = await eventually(check, { timeout: options?.timeout ?? timeout }).catch((error: Error) => error);
  return { pass: !failure !== negated, message: () => failure?.message ?? '' };
}

function inState(matcher: ExpectMatcherState, target: Locator, state: State, options?: Waiting) {
  const holds = matcher.isNot ? isNot : is;
  return retried(matcher, options, async () => !(await holds(target, state)) && `${target} is ${matcher.isNot ? '' : 'not '}${state}`);
}

function showing(matcher: ExpectMatcherState, target: Locator, wanted: unknown, test: typeof equals, options?: Waiting) {
  return retried(matcher, options, async () => {
    const shown = await (Array.isArray(wanted) ? textsOf(target) : textOf(target));
    const expected = `${matcher.isNot ? 'not ' : ''}${JSON.stringify(wanted)}`;
    return test(shown, collapsed(wanted)) === matcher.isNot && `${target} shows ${JSON.stringify(shown)}; expected ${expected}`;
  });
}

/** Playwright's own matchers ask for a box, and read hidden text too. These ask what a person sees. */
export const expect = baseExpect.extend({
  toBeSeen(target: Locator, options?: Waiting) {
    return inState(this, target, 'visible', options);
  },
  toBeUnseen(target: Locator, options?: Waiting) {
    return inState(this, target, 'hidden', options);
  },
  toShowText(target: Locator, wanted: string | string[], options?: Waiting) {
    return showing(this, target, wanted, equals, options);
  },
  toShowTextContaining(target: Locator, part: string, options?: Waiting) {
    return showing(this, target, part, (shown, wanted) => String(shown).includes(String(wanted)), options);
  },
});

const ENTER_FRAME = 'internal:control=enter-frame';

/** Before a check for absence: fails if the target matches nothing, though the page shows what was surely meant. */
export async function refuseNearMiss(target: Locator): Promise<void> {
  const page = target.page();
  if ((await countOf(target)) > 0) return;
  // Playwright has no public way to take a locator apart.
  const links: string[] = (target as any)._selector.match(/(?:"(?:\\.|[^"\\])*"|(?! >> ).)+/g).map((it: string) => it.replace(/^>> /, ''));
  const count = (chain: string[]) => page.locator(chain.join(' >> ')).count();
  let broken = 0;
  while (broken < links.length - 1 && (links[broken] === ENTER_FRAME || (await count(links.slice(0, broken + 1))) > 0)) broken++;
  for (const meant of await alternatives(page, links[broken])) {
    const chain = [...links.slice(0, broken), meant, ...links.slice(broken + 1), 'seq=visible'];
    if (await count(chain)) failWith('NEAR_MISS', `${target} matches nothing, but the page shows ${meant}`);
  }
  if (links[broken + 1] === ENTER_FRAME) failWith('NEAR_MISS', `${target} matches nothing, and its frame is missing`);
}

/** What a link may have been meant to be: its role with its name as a text, or itself with an id that is one slip away. */
async function alternatives(page: Page, link: string): Promise<string[]> {
  const [, role, states, name] = /^internal:role=(\w+)(.*?)\[name=(".*"[is]|\/.*\/\w*)\]/.exec(link) ?? [];
  if (role && NAMED_BY_CONTENT.includes(role)) return [];
  if (role) return [`internal:role=${role}${states}${MESSAGE_ROLES.includes(role) ? '' : '[name=/^$/]'} >> internal:has-text=${name}`];
  const found = [];
  const ids = /\[\s*([\w-]+)\s*=\s*["']?([\w-]+)["']?s?\s*\]|"[^"]*"|'[^']*'|#([\w-]+)/g;
  for (const { 0: whole, 1: attribute = 'id', 2: value, 3: id = value, index } of link.matchAll(ids)) {
    if (!id || !['id', settings.testIdAttribute].includes(attribute)) continue;
    const used = await page.locator(`[${attribute}]`).evaluateAll((all, key) => all.map((el) => el.getAttribute(key)!), attribute);
    const at = index + whole.lastIndexOf(id);
    const near = used.includes(id) ? [] : used.filter((other) => /^[\w-]+$/.test(other) && isOneSlip(id, other));
    found.push(...near.map((other) => link.slice(0, at) + other + link.slice(at + id.length)));
  }
  return found;
}

export async function screenshotWholePage(page: Page, options: PageScreenshotOptions = {}): Promise<void> {
  await page.screenshot({ ...options, fullPage: true });
}

type Comparison = Waiting & { target?: Locator; fullPage?: boolean; mask?: unknown[]; tolerance?: number; threshold?: number };

/** Compares with the sequence's own baseline, which it first puts where Playwright looks. A missing one fails. */
export async function expectScreenshot(page: Page, baseline: string, comparison: Comparison = {}): Promise<void> {
  const { target, mask = [], tolerance, threshold = 0.1, ...options } = comparison;
  const name = basename(baseline);
  await cp(baseline, baseTest.info().snapshotPath(name, { kind: 'screenshot' }));
  const limits = { ...options, threshold, maxDiffPixelRatio: tolerance, mask: mask.map((part) => findAll(page, part)) };
  await (target ? expect(target).toHaveScreenshot(name, limits) : expect(page).toHaveScreenshot(name, limits));
}

type Assertion = {
  left?: any;
  operator?: string;
  right?: any;
  message?: string;
  selector?: Locator;
  condition?: string;
  attribute?: string;
  timeoutMs?: number;
};

/** The `assert` tool. */
export async function assertThat(assertion: Assertion): Promise<void> {
  const { left, operator, right, message, selector, condition, attribute = '', timeoutMs } = assertion;
  const check = (value: unknown) => {
    expect(holdsFor(value, operator, right), message ?? `${JSON.stringify(value)} ${operator} ${JSON.stringify(right)}`).toBe(true);
  };
  if (!selector) return check(left);
  await settle(selector.page());
  await eventually(async () => {
    if (condition === 'count') check(await countOf(selector));
    else if (condition === 'attribute') check(await attrOf(selector.first(), attribute));
    else if (condition === 'text') check((await (await theOne(selector.first())).textContent())?.trim());
    else expect(await is(selector.first(), condition as State), message ?? `${selector} is ${condition}`).toBe(true);
  }, { timeout: timeoutMs });
}

type WaitTarget = { selector?: Locator; selectorGone?: Locator; expression?: string; timeoutMs?: number };

/** The `wait` tool. */
export function waitFor(page: Page, { selector, selectorGone, expression = '', timeoutMs }: WaitTarget): Promise<void> {
  const holds = async () => {
    if (selector) return is(selector, 'present');
    return selectorGone ? is(selectorGone, 'absent') : Boolean(await js(page, expression));
  };
  return waitUntil(holds, { timeout: timeoutMs });
}
