import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { after, test as nodeTest } from 'node:test';
import puppeteer from 'puppeteer-core';
import {
  absolute, current, deferTeardowns, eventually, failWith, masked, pageKey, refuseIfUnchecked, refusePageErrors, resetState,
  runDeferredTeardowns, runTeardowns, settings, take, unsupported, vars, within,
} from '../../jsgen/support/index.js';
import { emulationOf, inAllTabs, refuseIfBlocked, settle, watch } from './events.js';

// A test: its browsers and tabs, and what it must do when it ends.

/** @typedef {import('puppeteer-core').Page} Page */

const newRun = () => ({
  /** @type {Map<string, Page>} */ named: new Map(),
  /** @type {Page[]} */ pages: [],
  /** @type {Page[]} */ popups: [],
  /** @type {string[]} */ requiredSockets: [],
  /** @type {{url: string, open: boolean}[]} */ sockets: [],
  /** @type {string[]} */ brokenSockets: [],
  /** @type {Error[]} */ failures: [],
});
export let run = newRun();

const suite = {
  viewport: { width: 1280, height: 720 },
  /** @type {Promise<import('puppeteer-core').Browser> | undefined} */ browser: undefined,
  /** @type {Map<string, ReturnType<typeof prepare>>} */ givens: new Map(),
  /** @type {Parameters<typeof runDeferredTeardowns>[0]} */ teardowns: [],
};

/**
 * Takes over the settings of seq.toml. The environment wins.
 * @param {Partial<typeof settings> & {width?: number, height?: number}} from
 */
export function configure({ width = 1280, height = 720, ...from }) {
  Object.assign(settings, from);
  suite.viewport = { width, height };
}

function launch() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const names = ['chromium-headless-shell', 'chromium', 'google-chrome'];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const executablePath = process.env.PUPPETEER_EXECUTABLE_PATH || process.env.SEQ_BROWSER || onPath;
  // The feature gives elements their computedRole and computedName. Chrome has no sandbox for root, nor on most CI machines.
  const sandbox = process.getuid?.() === 0 || process.env.CI ? ['--no-sandbox'] : [];
  return puppeteer.launch({
    args: ['--enable-blink-features=ComputedAccessibilityInfo', ...sandbox],
    defaultViewport: suite.viewport,
    protocolTimeout: 30_000,
    ...(executablePath ? { executablePath } : { channel: 'chrome' }),
  });
}

/** A page with cookies and storage of its own. @returns {Promise<Page>} */
async function newUser() {
  const browser = await (suite.browser ??= launch());
  return watch(await (await browser.createBrowserContext()).newPage());
}

after(() => runDeferredTeardowns(suite.teardowns).finally(() => suite.browser?.then((browser) => browser.close(), () => {})));

const SKIPPED = 'Test is skipped: ';

export function skip(reason = '') {
  throw new Error(SKIPPED + reason);
}

/** @typedef {(page: Page) => Promise<unknown>} Steps */
/** @typedef {{timeout?: number, retries?: number, fails?: string}} Declared */

/** @param {string} name @param {[Steps] | [Declared, Steps]} rest */
export function test(name, ...rest) {
  const [{ timeout, retries = 0, fails }, steps] = rest.length === 1 ? [/** @type {Declared} */ ({}), rest[0]] : rest;
  nodeTest(name, async (t) => {
    for (let attempt = 0; ; attempt++) {
      const failure = await failureOf(steps, timeout, (text) => t.diagnostic(`teardown failed: ${text}`));
      if (failure?.message.startsWith(SKIPPED)) return t.skip(failure.message.slice(SKIPPED.length));
      if (Boolean(failure) === Boolean(fails)) return;
      if (attempt < retries) continue;
      if (!failure) failWith('UNEXPECTED_PASS', `the test passed, though it is known to fail: ${fails}`);
      throw masked(failure.stack ?? '') === failure.stack ? failure : new Error(masked(failure.message));
    }
  });
}

/** Runs a test once. @param {Steps} steps @param {number | undefined} timeout @param {(text: string) => void} warn */
async function failureOf(steps, timeout, warn) {
  const movedTo = process.env.SEQ_BASE_URL ?? '';
  Object.assign(settings, { root: fileURLToPath(new URL('.', import.meta.url)), movedTo, baseUrl: movedTo || settings.baseUrl });
  run = newRun();
  resetState(warn);
  const page = await newUser();
  const play = async () => {
    current.waitLimit = undefined;
    await steps(page);
    await checkEnding();
  };
  await (timeout ? within(timeout, play) : play()).catch((error) => current.failures.push(error));
  run.failures = [];
  await runTeardowns();
  for (const context of new Set(run.pages.map((each) => each.browserContext()))) await context.close();
  return /** @type {Error | undefined} */ (current.failures[0]);
}

async function checkEnding() {
  for (const page of run.pages.filter((each) => !each.isClosed())) {
    await settle(page);
    refuseIfBlocked(page);
  }
  refusePageErrors();
  refuseIfUnchecked();
  for (const url of run.requiredSockets) {
    if (run.brokenSockets.some((broken) => broken.includes(url))) failWith('SOCKET_FAILED', `a WebSocket to ${url} broke`);
    const isOpen = () => run.sockets.some((socket) => socket.open && socket.url.includes(url));
    await eventually(() => isOpen() || failWith('SOCKET_FAILED', `no WebSocket to ${url} is open`));
  }
}

/** @param {string} url */
export function requireSocket(url) {
  run.requiredSockets.push(url);
}

/**
 * Runs `setUp` once for this file, in a browser of its own, and starts from a copy of what it left.
 * @param {Page} page @param {(page: Page, args: any) => Promise<unknown>} setUp
 */
export async function given(page, setUp, args = {}) {
  const key = `${setUp} ${JSON.stringify(args)}`;
  const prepared = suite.givens.get(key) ?? prepare((own) => setUp(own, args));
  suite.givens.set(key, prepared);
  const { cookies, origin, entries, variables, emulation } = await prepared;
  for (const apply of emulation) await inAllTabs(page, 'emulation', apply);
  await page.browserContext().setCookie(...cookies);
  Object.assign(vars, variables);
  if (!entries.length) return;
  const blank = await page.browserContext().newPage();
  await blank.setRequestInterception(true);
  await blank.on('request', (request) => request.respond({ contentType: 'text/html', body: '' })).goto(origin);
  await blank.evaluate((pairs) => pairs.forEach(([name, value]) => localStorage.setItem(name, value)), entries);
  await blank.close();
}

/** @param {Steps} setUp */
async function prepare(setUp) {
  const [page, { lacksCheck }] = [await newUser(), current];
  run.pages.pop(); // It outlives this test.
  await deferTeardowns(suite.teardowns, () => setUp(page));
  await settle(page);
  refusePageErrors();
  current.lacksCheck = lacksCheck;
  const { origin } = new URL(page.url());
  const hasDatabase = origin !== 'null' && await page.evaluate(async () => (await indexedDB.databases()).length);
  if (hasDatabase) unsupported('Puppeteer cannot copy the IndexedDB that this given left');
  const entries = origin === 'null' ? [] : await page.evaluate(() => Object.entries(localStorage));
  return { cookies: await page.browserContext().cookies(), origin, entries, variables: { ...vars }, emulation: emulationOf(page) };
}

/** Sets where relative URLs lead, and opens that page unless a step is about to open another. @param {Page} page @param {string} url */
export async function startAt(page, url, { open = true } = {}) {
  current.start = absolute(page, url);
  return open ? page.goto(current.start) : null;
}

/** @param {string} name @returns {Page} */
export function pageNamed(name) {
  return run.named.get(pageKey(name)) ?? failWith('NOT_FOUND', `no browser or tab is named ${name}`);
}

/** @param {string} name @param {(page: Page) => Promise<void>} steps */
export function onPage(name, steps) {
  return steps(pageNamed(name));
}

/** Another user. @param {Page} from @param {string} name @param {{url?: string, given?: Steps}} options */
export async function openBrowser(from, name, { url = current.start, given: setUp } = {}) {
  const page = await newUser();
  run.named.set(pageKey(name), page);
  await setUp?.(page);
  if (url) await page.goto(absolute(from, url));
}

/** @param {Page} from @param {string} name */
export async function openTab(from, name, { url = '' } = {}) {
  const page = await watch(await from.browserContext().newPage());
  run.named.set(pageKey(name), page);
  return url ? page.goto(absolute(from, url)) : null;
}

/** @param {string} name */
export async function adoptTab(name, { url = '', title = '' } = {}) {
  const hasTitle = async (/** @type {Page} */ page) => !title || (await page.title().catch(() => '')).includes(title);
  const fits = async (/** @type {Page} */ page) => page.url().includes(url) && hasTitle(page);
  run.named.set(pageKey(name), await take('popup', run.popups, fits));
}

/** @param {string} name */
export async function closeTab(name) {
  await pageNamed(name).close();
  run.named.delete(pageKey(name));
}

/** @param {string} name @param {string} newName */
export async function renameTab(name, newName) {
  const page = pageNamed(name);
  run.named.delete(pageKey(name));
  run.named.set(pageKey(newName), page);
}

/** @param {string} name */
export function switchTab(name) {
  return pageNamed(name).bringToFront();
}
