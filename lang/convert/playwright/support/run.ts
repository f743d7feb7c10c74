import { test as base, expect } from '@playwright/test';
import type { BrowserContext, Dialog, Download, Page, Response, WebSocket } from '@playwright/test';
import { dirname, resolve } from 'node:path';
import { eventually, masked, patience, pause, resetValues, take, unsupported, vars, withLentParams } from '../../internal/jsgen/values';
import type { Retry } from '../../internal/jsgen/values';

// The test: what it has seen happen, and what it must do when it ends.

type Job = () => Promise<unknown>;
export type Message = { id: string; type: string; text: string; url: string; line: number };
type Answer = { accept: boolean; text?: string; times: number };
type Seen = { dialogs: Dialog[]; downloads: Download[]; responses: Response[]; messages: Message[]; answers: Answer[]; answered: Dialog[]; pending: Map<object, number> };

const seen = new WeakMap<Page, Seen>();
const newRun = () => ({
  start: undefined as string | undefined,
  pages: new Map<string, Page>(),
  popups: [] as Page[],
  contexts: [] as BrowserContext[],
  sockets: [] as WebSocket[],
  requiredSockets: [] as string[],
  teardowns: [] as Job[],
  ownTeardown: undefined as Job | undefined,
  holdsDialogs: false,
  onDialog: () => {},
  blocked: Promise.resolve() as Promise<unknown>,
});
export let run = newRun();
const suite = { givens: new Map<string, Promise<{ storage: any; variables: object }>>(), teardowns: [] as Job[] };

export const test = base.extend<object, { suiteTeardown: void }>({
  suiteTeardown: [async ({ browser: _ }, use) => {
    await use();
    for (const job of suite.teardowns.reverse()) await job().catch((error) => console.warn(`teardown failed: ${error}`));
  }, { scope: 'worker', auto: true }],
  page: async ({ page }, use, info) => {
    run = newRun();
    resetValues();
    await watchContext(page.context());
    await use(page);
    if (run.ownTeardown) await tearDown(run.ownTeardown);
    for (let job; (job = run.teardowns.pop()); ) await tearDown(job);
    if (info.status === 'passed') await checkSockets();
    for (const context of run.contexts) await context.close();
  },
});

async function watchContext(context: BrowserContext): Promise<void> {
  context.pages().forEach(watch);
  context.on('page', watch);
  await context.addInitScript(countTimers);
}

/** Runs in each document, and keeps the ends of the short timers that follow some input. */
function countTimers(): void {
  const { setTimeout: set, clearTimeout: clear } = window;
  const clock = { now: performance.now.bind(performance) };
  const timers = new Map<unknown, number>();
  let lastInput = -Infinity;
  for (const type of ['pointerdown', 'keydown', 'input', 'change']) addEventListener(type, () => (lastInput = clock.now()), true);
  Object.assign(window, {
    setTimeout(job: TimerHandler, delay = 0, ...args: unknown[]) {
      const id = set(job, delay, ...args);
      if (delay <= 1000 && clock.now() - lastInput < 2000) timers.set(id, clock.now() + Number(delay));
      return id;
    },
    clearTimeout(id?: number) {
      timers.delete(id);
      clear(id);
    },
    [Symbol.for('seq.busy')]: () => [...timers.values()].some((end) => clock.now() < end + 20),
  });
}

export function watch(page: Page): Seen {
  const known = seen.get(page);
  if (known) return known;
  const events: Seen = { dialogs: [], downloads: [], responses: [], messages: [], answers: [], answered: [], pending: new Map() };
  seen.set(page, events);
  page.on('popup', (popup) => run.popups.push(popup));
  page.on('download', (download) => events.downloads.push(download));
  page.on('response', (response) => events.responses.push(response));
  page.on('request', (request) => events.pending.set(request, Date.now()));
  page.on('requestfinished', (request) => events.pending.delete(request));
  page.on('requestfailed', (request) => events.pending.delete(request));
  page.on('websocket', (socket) => run.sockets.push(socket));
  const log = (type: string, text: string, url = '', line = 0) => events.messages.push({ id: `console-${events.messages.length + 1}`, type, text, url, line });
  page.on('console', (message) => log(message.type(), message.text(), message.location().url, message.location().lineNumber + 1));
  page.on('pageerror', (error) => log('error', `Uncaught ${error}`));
  page.on('dialog', (dialog) => {
    const standing = events.answers.find(({ times }) => times > 0);
    if (standing) {
      standing.times--;
      events.answered.push(dialog);
      return standing.accept ? dialog.accept(standing.text ?? dialog.defaultValue()) : dialog.dismiss();
    }
    if (!run.holdsDialogs) return dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss();
    events.dialogs.push(dialog);
    run.onDialog();
  });
  return events;
}

/** Runs a teardown now. Its failure is an annotation, and leaves the verdict as it is. */
export async function tearDown(job: Job): Promise<void> {
  await job().catch((error) => base.info().annotations.push({ type: 'teardown failed', description: masked(String(error)) }));
}

/** Runs the test's own teardown when it ends, however it ends. */
export function atOwnEnd(job: Job): void {
  run.ownTeardown = job;
}

/** Runs a helper's teardown after that: last in, first out. */
export function atEnd(job: Job): void {
  run.teardowns.push(withLentParams(job));
}

/** Runs `setUp` once in each worker, in a browser of its own, and starts from a copy of what it left. */
export async function given(page: Page, setUp: (page: Page, args: any) => Promise<void>, args: object = {}): Promise<void> {
  const key = `${setUp} ${JSON.stringify(args)}`;
  if (!suite.givens.has(key)) suite.givens.set(key, prepare(page, (own) => setUp(own, args)));
  const { storage, variables } = await suite.givens.get(key)!;
  await page.context().setStorageState(storage);
  Object.assign(vars, variables);
}

async function prepare(from: Page, setUp: (page: Page) => Promise<void>) {
  const context = await from.context().browser()!.newContext();
  await watchContext(context);
  suite.teardowns.push(() => context.close());
  const lent = run.teardowns.length;
  try {
    await setUp(await context.newPage());
    return { storage: await context.storageState({ indexedDB: true }), variables: { ...vars } };
  } finally {
    const variables = { ...vars };
    suite.teardowns.push(...run.teardowns.splice(lent).map((job) => () => (Object.assign(vars, variables), job())));
  }
}

export function requireSocket(url: string): void {
  run.requiredSockets.push(url);
}

async function checkSockets(): Promise<void> {
  for (const url of run.requiredSockets) {
    const isOpen = () => run.sockets.some((socket) => socket.url().includes(url) && !socket.isClosed());
    await expect.poll(isOpen, { message: `a WebSocket to ${url} is open` }).toBe(true);
  }
}

/** Paths from a folder beside the spec. */
export function filesIn(folder: string, paths: any): any {
  const locate = (path: string) => resolve(dirname(base.info().file), folder, path);
  return Array.isArray(paths) ? paths.map(locate) : locate(paths);
}

// Addresses, browsers and tabs.

/** A URL written in a sequence. The config's baseURL replaces its origin. */
export function address(url: string): string {
  const { baseURL } = base.info().project.use;
  if (baseURL) return url.replace(/^https?:\/\/[^/?#]*/i, () => new URL(baseURL).origin);
  return run.start ? new URL(url, run.start).href : url;
}

export function absolute(page: Page, url: string): string {
  return /^[a-z]+:/i.test(url) ? url : new URL(url, base.info().project.use.baseURL ?? run.start ?? page.url()).href;
}

export async function startAt(page: Page, url: string): Promise<void> {
  run.start = absolute(page, url);
  await page.goto(run.start);
}

const pageKey = (name: string) => name.trim().toLowerCase().replace(/\s+/g, '-');

function pageNamed(name: string): Page {
  return run.pages.get(pageKey(name)) ?? unsupported(`no browser or tab is named ${name}`);
}

export function onPage(name: string, steps: (page: Page) => Promise<void>): Promise<void> {
  return base.step(`on ${name}`, () => steps(pageNamed(name)));
}

type NewBrowser = { url?: string; role?: string; forceNewInstance?: boolean; given?: (page: Page) => Promise<void> };

/** Another user, with cookies and storage of their own. */
export async function openBrowser(from: Page, name: string, { url = run.start, given: setUp }: NewBrowser = {}): Promise<void> {
  const context = await from.context().browser()!.newContext();
  run.contexts.push(context);
  await watchContext(context);
  const page = await context.newPage();
  run.pages.set(pageKey(name), page);
  await setUp?.(page);
  if (url) await page.goto(absolute(from, url));
}

export async function openTab(from: Page, name: string, { url }: { url?: string } = {}): Promise<void> {
  const page = await from.context().newPage();
  run.pages.set(pageKey(name), page);
  if (url) await page.goto(absolute(from, url));
}

type Launch = { reference?: string; url?: string; width?: number; height?: number; forceNewInstance?: boolean };

/** Names the test's own page while that is unused, and else opens a tab or another browser. */
export async function launchChrome(from: Page, { reference = '', url, width, height, forceNewInstance }: Launch = {}): Promise<void> {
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

type Emulation = NonNullable<Parameters<Page['emulateMedia']>[0]> & {
  locale?: string; timezone?: string; userAgent?: string; touch?: boolean; offline?: boolean; cpuThrottling?: number;
  geolocation?: { latitude: number; longitude: number; accuracy?: number }; headers?: Record<string, string>;
};

/** What Playwright can set only on a new context goes through Chromium's own protocol. */
export async function emulate(page: Page, wanted: Emulation): Promise<void> {
  const { locale, timezone, userAgent, touch: touches, offline, cpuThrottling, geolocation, headers, ...media } = wanted;
  const context = page.context();
  await page.emulateMedia(media);
  if (offline !== undefined) await context.setOffline(offline);
  if (headers) await context.setExtraHTTPHeaders(headers);
  if (geolocation) await Promise.all([context.grantPermissions(['geolocation']), context.setGeolocation(geolocation)]);
  if (!locale && !timezone && !userAgent && touches === undefined && !cpuThrottling) return;
  const session = await context.newCDPSession(page);
  if (timezone) await session.send('Emulation.setTimezoneOverride', { timezoneId: timezone });
  if (touches !== undefined) await session.send('Emulation.setTouchEmulationEnabled', { enabled: touches });
  if (cpuThrottling) await session.send('Emulation.setCPUThrottlingRate', { rate: cpuThrottling });
  if (locale || userAgent) {
    await session.send('Emulation.setUserAgentOverride', { userAgent: userAgent ?? (await page.evaluate(() => navigator.userAgent)), acceptLanguage: locale });
  }
  // Playwright's own session holds the override of the locale, and Chromium allows only one.
  if (locale) await context.addInitScript(defaultLocale, locale).then(() => page.evaluate(defaultLocale, locale));
}

function defaultLocale(locale: string): void {
  for (const { prototype } of [Number, Date] as any[]) {
    for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString']) {
      const spell = prototype[name];
      if (spell) prototype[name] = function (asked = locale, options?: object) { return spell.call(this, asked, options); };
    }
  }
  for (const name of ['NumberFormat', 'DateTimeFormat', 'Collator', 'PluralRules', 'RelativeTimeFormat', 'ListFormat']) {
    const make = (Format: any, [asked = locale, options]: any[]) => new Format(asked, options);
    Object.assign(Intl, { [name]: new Proxy((Intl as any)[name], { construct: make, apply: (Format, _, args) => make(Format, args) }) });
  }
}

// Waiting.

/** Lets the page finish what an action began, its requests and its short timers, for two seconds at most. */
export async function settle(page: Page): Promise<void> {
  const loads = () => [...watch(page).pending.values()].some((began) => Date.now() - began < 2000);
  const counts = () => page.evaluate(() => (window as any)[Symbol.for('seq.busy')]?.()).catch(() => false);
  // A look that is repeated anyway has no patience, and needs none.
  for (const deadline = Date.now() + Math.min(patience(), 2000); Date.now() < deadline && ((await counts()) || loads()); ) await pause(25);
}

/** Waits for a condition, running `before` ahead of each look. */
export function waitUntil(holds: () => unknown, { timeout = 15_000, message, before }: Retry = {}): Promise<void> {
  return eventually(async () => expect(await holds(), message).toBe(true), { timeout, before });
}
