import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, test as nodeTest } from 'node:test';
import puppeteer from 'puppeteer-core';
import { eventually, masked, resetValues, take, unsupported, vars, withLentParams } from '../../internal/jsgen/values.js';
import { settle, watch } from './events.js';

// A test: its browsers and tabs, and what it must do when it ends.

/** @typedef {import('puppeteer-core').Page} Page */
/** @typedef {() => Promise<unknown>} Job */

export const settings = { baseUrl: process.env.SEQ_BASE_URL ?? '', allowErrors: false };

const newRun = () => ({
  start: '',
  /** @type {Map<string, Page>} */ named: new Map(),
  /** @type {Page[]} */ pages: [],
  /** @type {Page[]} */ popups: [],
  /** @type {string[]} */ requiredSockets: [],
  /** @type {{url: string, open: boolean}[]} */ sockets: [],
  /** @type {Job[]} */ teardowns: [],
  /** @type {Job[]} */ ownTeardown: [],
  /** @type {Error[]} */ failures: [],
  note: (/** @type {string} */ text) => console.warn(text),
});
export let run = newRun();

const suite = {
  /** @type {Promise<import('puppeteer-core').Browser> | undefined} */ browser: undefined,
  /** @type {Map<string, ReturnType<typeof prepare>>} */ givens: new Map(),
  /** @type {Job[]} */ teardowns: [],
};

/** Takes over the settings of seq.toml. The environment wins. @param {Partial<typeof settings> & {params?: Record<string, string>}} from */
export function configure({ baseUrl = '', allowErrors = false, params = {} }) {
  Object.assign(settings, { baseUrl: settings.baseUrl || baseUrl, allowErrors });
  for (const [name, text] of Object.entries(params)) process.env[`SEQ_${name.toUpperCase().replace(/\W/g, '_')}`] ??= text;
}

function launch() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = ['chromium-headless-shell', 'chromium', 'google-chrome'].flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const executablePath = process.env.PUPPETEER_EXECUTABLE_PATH || process.env.SEQ_BROWSER || onPath;
  // The feature gives elements their computedRole and computedName. Chrome has no sandbox for root, nor on most CI machines.
  const args = ['--enable-blink-features=ComputedAccessibilityInfo', ...(process.getuid?.() === 0 || process.env.CI ? ['--no-sandbox'] : [])];
  return puppeteer.launch({ args, defaultViewport: { width: 1280, height: 720 }, protocolTimeout: 30_000, ...(executablePath ? { executablePath } : { channel: 'chrome' }) });
}

/** A page with cookies and storage of its own. @returns {Promise<Page>} */
async function newUser() {
  const browser = await (suite.browser ??= launch());
  return watch(await (await browser.createBrowserContext()).newPage());
}

after(async () => {
  for (const job of suite.teardowns.reverse()) await job().catch((error) => console.warn(`teardown failed: ${error}`));
  await suite.browser?.then((browser) => browser.close(), () => {});
});

class Skipped extends Error {}

/** @param {string} [reason] */
export function skip(reason) {
  throw new Skipped(reason);
}

/** @param {string} name @param {(page: Page) => Promise<void>} steps */
export function test(name, steps) {
  nodeTest(name, async (t) => {
    run = { ...newRun(), note: (text) => t.diagnostic(text) };
    resetValues();
    const page = await newUser();
    try {
      await runToEnd(page, steps);
    } catch (error) {
      if (error instanceof Skipped) return t.skip(error.message);
      const { message, stack = '' } = /** @type {Error} */ (error);
      throw masked(stack) === stack ? error : new Error(masked(message));
    } finally {
      for (const context of new Set(run.pages.map((each) => each.browserContext()))) await context.close();
    }
  });
}

/** @param {Page} page @param {(page: Page) => Promise<void>} steps */
async function runToEnd(page, steps) {
  try {
    await steps(page);
    for (const each of run.pages) if (!each.isClosed()) await settle(each);
  } finally {
    for (let job; (job = run.ownTeardown.pop() ?? run.teardowns.pop()); ) await tearDown(job);
  }
  for (const url of run.requiredSockets) {
    await eventually(() => run.sockets.some((socket) => socket.open && socket.url.includes(url)) || unsupported(`no WebSocket to ${url} is open`));
  }
}

/** Runs a teardown now. Its failure is a note, and leaves the verdict as it is. @param {Job} job */
export async function tearDown(job) {
  const earlier = run.failures.splice(0);
  await job().catch((error) => run.note(masked(`teardown failed: ${error}`)));
  run.failures = earlier;
}

/** Runs the test's own teardown when it ends, however it ends. @param {Job} job */
export function atOwnEnd(job) {
  run.ownTeardown.push(job);
}

/** Runs a helper's teardown after that: last in, first out. @param {Job} job */
export function atEnd(job) {
  run.teardowns.push(withLentParams(job));
}

/** @param {string} url */
export function requireSocket(url) {
  run.requiredSockets.push(url);
}

/**
 * Runs `setUp` once for this file, in a browser of its own, and starts from a copy of what it left.
 * @param {Page} page @param {(page: Page, args: any) => Promise<void>} setUp
 */
export async function given(page, setUp, args = {}) {
  const key = `${setUp} ${JSON.stringify(args)}`;
  const prepared = suite.givens.get(key) ?? prepare((own) => setUp(own, args));
  suite.givens.set(key, prepared);
  const { cookies, origin, entries, variables } = await prepared;
  await page.browserContext().setCookie(...cookies);
  Object.assign(vars, variables);
  if (!entries.length) return;
  const blank = await page.browserContext().newPage();
  await blank.setRequestInterception(true);
  await blank.on('request', (request) => request.respond({ contentType: 'text/html', body: '' })).goto(origin);
  await blank.evaluate((pairs) => pairs.forEach(([name, value]) => localStorage.setItem(name, value)), entries);
  await blank.close();
}

/** @param {(page: Page) => Promise<void>} setUp */
async function prepare(setUp) {
  const [page, lent] = [await newUser(), run.teardowns.length];
  run.pages.pop(); // It outlives this test.
  try {
    await setUp(page);
    await settle(page);
    const { origin } = new URL(page.url());
    if (origin !== 'null' && await page.evaluate(async () => (await indexedDB.databases()).length)) unsupported('Puppeteer cannot copy the IndexedDB that this given left');
    const entries = origin === 'null' ? [] : await page.evaluate(() => Object.entries(localStorage));
    return { cookies: await page.browserContext().cookies(), origin, entries, variables: { ...vars } };
  } finally {
    const variables = { ...vars };
    suite.teardowns.push(...run.teardowns.splice(lent).map((job) => () => (Object.assign(vars, variables), job())));
  }
}

/** A URL written in a sequence. The base URL replaces its origin. @param {string} url */
export function address(url) {
  return settings.baseUrl ? url.replace(/^https?:\/\/[^/?#]*/i, () => new URL(settings.baseUrl).origin) : url;
}

/** @param {Page} page @param {string} url */
export function absolute(page, url) {
  return URL.canParse(url) ? url : new URL(url, settings.baseUrl || run.start || page.url()).href;
}

/** Sets where relative URLs lead, and opens that page unless a step is about to open another. @param {Page} page @param {string} url */
export async function startAt(page, url, { open = true } = {}) {
  run.start = absolute(page, url);
  if (open) await page.goto(run.start);
}

const pageKey = (/** @type {string} */ name) => name.trim().toLowerCase().replace(/\s+/g, '-');

/** @param {string} name @returns {Page} */
function pageNamed(name) {
  return run.named.get(pageKey(name)) ?? unsupported(`no browser or tab is named ${name}`);
}

/** @param {string} name @param {(page: Page) => Promise<void>} steps */
export function onPage(name, steps) {
  return steps(pageNamed(name));
}

/** Another user. @param {Page} from @param {string} name @param {{url?: string, given?: (page: Page) => Promise<void>}} options */
export async function openBrowser(from, name, { url = run.start, given: setUp } = {}) {
  const page = await newUser();
  run.named.set(pageKey(name), page);
  await setUp?.(page);
  if (url) await page.goto(absolute(from, url));
}

/** @param {Page} from @param {string} name */
export async function openTab(from, name, { url = '' } = {}) {
  const page = await watch(await from.browserContext().newPage());
  run.named.set(pageKey(name), page);
  if (url) await page.goto(absolute(from, url));
}

/** @param {string} name */
export async function adoptTab(name, { url = '', title = '' } = {}) {
  const fits = async (/** @type {Page} */ page) => page.url().includes(url) && (!title || (await page.title().catch(() => '')).includes(title));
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
