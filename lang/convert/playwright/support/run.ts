import { chromium, selectors, test as baseTest } from '@playwright/test';
import type { Browser, BrowserContext, BrowserContextOptions, Cookie, FullConfig, Locator, Page, WebSocket } from '@playwright/test';
import { existsSync } from 'node:fs';
import { dirname, resolve as resolvePath } from 'node:path';
import {
  absolute, current, deferTeardowns, eventually, failWith, pageKey, refuseIfUnchecked, refusePageErrors, resetState,
  runDeferredTeardowns, runTeardowns, settings, take, vars, type Teardown,
} from '../../internal/jsgen/support';
import { adoptEmulation, emulate, emulationOf, type Emulation } from './emulation';
import { finishActions, refuseOpenDialog, watch, watchContext } from './events';
import { applyOrigins } from './origins';
import { SELECTOR_ENGINE } from './targets';

// A test: its browsers and tabs, and the checks at its end.

export type { Locator, Page };

/** The config's `use`. Its `seq` holds the settings that Playwright has no option for. */
type Use = FullConfig['projects'][number]['use'] & { seq?: Partial<typeof settings> & { emulate?: Emulation } };

const newRun = (use: Use) => ({
  use,
  /** What a new context needs outside a test, where Playwright does not add the config's options. */
  contextOptions: {} as BrowserContextOptions,
  pages: new Map<string, Page>(),
  popups: [] as Page[],
  contexts: [] as BrowserContext[],
  sockets: [] as WebSocket[],
  requiredSockets: [] as string[],
  /** The cookies of each jar that requests have named, and those that a new one starts with. */
  jars: new Map<string, Cookie[]>(),
  givenCookies: [] as Cookie[],
  holdsDialogs: false,
  onDialog: () => {},
  blocked: Promise.resolve() as Promise<unknown>,
});
export let run = newRun({});

type SetUp = (page: Page, args: any) => Promise<unknown>;
const suite = {
  givens: new Map<SetUp, Map<string, ReturnType<typeof prepare>>>(),
  teardowns: [] as Teardown[],
  defaults: { ...settings },
};

/** Starts a test, or the suite's set-up, which stands in that file. */
function begin(use: Use, file: string, warn: (text: string) => void): void {
  let root = dirname(file);
  while (!existsSync(resolvePath(root, 'seq-support.ts')) && root !== dirname(root)) root = dirname(root);
  const { baseURL = '', testIdAttribute = suite.defaults.testIdAttribute, actionTimeout } = use;
  const targetTimeout = actionTimeout || suite.defaults.targetTimeout;
  Object.assign(settings, suite.defaults, { root, baseUrl: baseURL, movedTo: baseURL, testIdAttribute, targetTimeout }, use.seq);
  run = newRun(use);
  resetState(warn);
}

async function setUpContext(context: BrowserContext): Promise<void> {
  context.setDefaultTimeout(settings.targetTimeout);
  context.setDefaultNavigationTimeout(run.use.navigationTimeout || 30_000);
  await applyOrigins(context.browser()!);
  await watchContext(context);
}

export const test = baseTest.extend<object, { seqSuite: void }>({
  seqSuite: [async ({ playwright, browser: _ }, use) => {
    await playwright.selectors.register('seq', SELECTOR_ENGINE(), { contentScript: true });
    await use();
    await runDeferredTeardowns(suite.teardowns);
  }, { scope: 'worker', auto: true }],
  page: async ({ page }, use, info) => {
    begin(info.project.use, info.file, (description) => info.annotations.push({ type: 'teardown failed', description }));
    await setUpContext(page.context());
    await emulate(page, {});
    await use(page);
    if (info.status === 'passed') await checkEnding(page).catch((error) => current.failures.push(error));
    await runTeardowns();
    for (const context of run.contexts) await context.close();
    if (current.failures.length > 1) throw new Error(current.failures.join('\n\n'));
    if (current.failures.length) throw current.failures[0];
  },
});

async function checkEnding(own: Page): Promise<void> {
  for (const page of new Set([own, ...run.pages.values()])) await refuseOpenDialog(page);
  refusePageErrors();
  refuseIfUnchecked();
  for (const url of run.requiredSockets) {
    const isOpen = () => run.sockets.some((socket) => socket.url().includes(url) && !socket.isClosed());
    await eventually(() => isOpen() || failWith('SOCKET_FAILED', `no WebSocket to ${url} is open`));
  }
}

/** Makes room in the test's time for the waits that its steps spell out. */
export function allowTime(ms: number): void {
  const { timeout } = baseTest.info();
  if (timeout > 0) baseTest.setTimeout(timeout + ms);
}

export function requireSocket(url: string): void {
  run.requiredSockets.push(url);
}

/** A page with cookies and storage of its own. */
async function newUser(browser: Browser): Promise<Page> {
  const context = await browser.newContext(run.contextOptions);
  await setUpContext(context);
  const page = await context.newPage();
  await emulate(page, {});
  return page;
}

/** A global set-up that runs a helper before all tests, and its teardown after them. */
export function beforeSuite(setUp: SetUp) {
  return async ({ projects: [{ use }], globalSetup }: FullConfig) => {
    begin(use, String(globalSetup), console.warn);
    run.contextOptions = use;
    selectors.setTestIdAttribute(settings.testIdAttribute);
    await selectors.register('seq', SELECTOR_ENGINE(), { contentScript: true });
    const browser = await chromium.launch({ headless: use.headless, channel: use.channel, ...use.launchOptions });
    const teardowns: Teardown[] = [];
    const end = () => runDeferredTeardowns(teardowns).finally(() => browser.close());
    try {
      const page = await newUser(browser);
      await deferTeardowns(teardowns, () => setUp(page, {}));
      await finishActions(page);
      if (current.failures.length) throw current.failures[0];
    } catch (error) {
      await end();
      throw error;
    }
    return end;
  };
}

/** Runs `setUp` once in each worker, in a browser of its own, and starts from a copy of what it left. */
export async function given(page: Page, setUp: SetUp, args: object = {}): Promise<void> {
  const [prepared, key] = [suite.givens.get(setUp) ?? new Map(), JSON.stringify(args)];
  suite.givens.set(setUp, prepared);
  if (!prepared.has(key)) prepared.set(key, prepare(page, (own) => setUp(own, args)));
  const { storage, emulation, variables, jars } = await prepared.get(key);
  await page.context().setStorageState(storage);
  await adoptEmulation(page, emulation);
  Object.assign(vars, variables);
  Object.assign(run, { jars: new Map([...run.jars, ...jars]), givenCookies: storage.cookies });
}

async function prepare(from: Page, setUp: (page: Page) => Promise<unknown>) {
  const page = await newUser(from.context().browser()!);
  const { lacksCheck } = current;
  suite.teardowns.push({ job: () => page.context().close(), required: false, params: new Map() });
  await deferTeardowns(suite.teardowns, () => setUp(page));
  await finishActions(page);
  current.lacksCheck = lacksCheck;
  const storage = await page.context().storageState({ indexedDB: true });
  return { storage, emulation: emulationOf(page), variables: { ...vars }, jars: new Map(run.jars) };
}

// Browsers and tabs.

/** Sets where relative addresses lead, and opens that page unless a step is about to open another. */
export async function startAt(page: Page, url: string, { open = true } = {}): Promise<unknown> {
  current.start = absolute(page, url);
  return open ? page.goto(current.start) : null;
}

export function pageNamed(name: string): Page {
  return run.pages.get(pageKey(name)) ?? failWith('NOT_FOUND', `no browser or tab is named ${name}`);
}

export function onPage(name: string, steps: (page: Page) => Promise<void>): Promise<void> {
  return steps(pageNamed(name));
}

type NewBrowser = { url?: string; role?: string; forceNewInstance?: boolean; given?: (page: Page) => Promise<void> };

/** Another user, with cookies and storage of their own. */
export async function openBrowser(from: Page, name: string, { url = current.start, given: setUp }: NewBrowser = {}): Promise<void> {
  const page = await newUser(from.context().browser()!);
  run.contexts.push(page.context());
  run.pages.set(pageKey(name), page);
  await setUp?.(page);
  if (url) await page.goto(absolute(from, url));
}

export async function openTab(from: Page, name: string, { url }: { url?: string } = {}): Promise<unknown> {
  const page = await from.context().newPage();
  run.pages.set(pageKey(name), page);
  await watch(page).ready;
  return url ? page.goto(absolute(from, url)) : null;
}

type Launch = { reference?: string; url?: string; width?: number; height?: number; forceNewInstance?: boolean };

/** Names the test's own page while that is unused, and else opens a tab or another browser. */
export async function launchChrome(from: Page, wanted: Launch = {}): Promise<void> {
  const { reference = '', url, width, height, forceNewInstance } = wanted;
  if (run.pages.has(pageKey(reference))) return;
  if (from.url() === 'about:blank' && ![...run.pages.values()].includes(from)) run.pages.set(pageKey(reference), from);
  else await (forceNewInstance ? openBrowser(from, reference, { url: '' }) : openTab(from, reference));
  if (width && height) await pageNamed(reference).setViewportSize({ width, height });
  if (url) await pageNamed(reference).goto(absolute(from, url));
}

export async function adoptTab(name: string, { url = '', title }: { url?: string; title?: string } = {}): Promise<void> {
  const fits = async (page: Page) => page.url().includes(url) && (!title || (await page.title().catch(() => '')).includes(title));
  run.pages.set(pageKey(name), await take('popup', run.popups, fits));
}

export async function closeTab(name: string): Promise<void> {
  await pageNamed(name).close();
  run.pages.delete(pageKey(name));
}

export async function renameTab(name: string, newName: string): Promise<void> {
  const page = pageNamed(name);
  run.pages.delete(pageKey(name));
  run.pages.set(pageKey(newName), page);
}

export async function bringToFront(name: string): Promise<void> {
  await pageNamed(name).bringToFront();
}

export async function pageInfo(page: Page): Promise<{ url: string; title: string }> {
  return { url: page.url(), title: await page.title() };
}
