import { test as base, expect } from '@playwright/test';
import type { BrowserContext, Dialog, Download, FrameLocator, Locator, Page, PageScreenshotOptions, Response, WebSocket } from '@playwright/test';
import { cp, mkdtemp, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { collapsed, eventually, globToRegExp, holdsFor, masked, matches, patience, pause, readRecord, reply, resetValues, send, take, unsupported, vars, withLentParams } from '../internal/jsgen/values';
import type { Body, Reply, Retry } from '../internal/jsgen/values';

// The test: what it has seen happen, and what it must do when it ends.

type Job = () => Promise<unknown>;
type Message = { id: string; type: string; text: string; url: string; line: number };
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
let run = newRun();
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

function watch(page: Page): Seen {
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

function absolute(page: Page, url: string): string {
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

// Dialogs, downloads and the network.

/** Keeps dialogs open until a step answers them. */
export function holdDialogs(): void {
  run.holdsDialogs = true;
}

/** An action does not return while a dialog that it opened is up, so this waits for whichever comes first. */
export function mayOpenDialog(action: Promise<unknown>): Promise<any> {
  run.blocked = action;
  return Promise.race([action, new Promise<void>((opened) => (run.onDialog = opened))]);
}

async function answerDialog(page: Page, answer: (dialog: Dialog) => Promise<void>) {
  const { dialogs } = watch(page);
  const dialog = await take('dialog', dialogs);
  await answer(dialog);
  if (!dialogs.length && dialog.type() !== 'beforeunload') await mayOpenDialog(run.blocked);
  return { type: dialog.type(), message: dialog.message() };
}

export function acceptDialog(page: Page, text?: string): Promise<{ type: string; message: string }> {
  return answerDialog(page, (dialog) => dialog.accept(text ?? dialog.defaultValue()));
}

export function dismissDialog(page: Page): Promise<{ type: string; message: string }> {
  return answerDialog(page, (dialog) => dialog.dismiss());
}

/** Answers dialogs as they open, after those that earlier answers are still for. */
export async function answerDialogs(page: Page, answer: string, { text, times = Infinity }: { text?: string; times?: number } = {}): Promise<void> {
  const events = watch(page);
  events.answers = [...events.answers.filter((earlier) => earlier.times < Infinity), { accept: answer === 'accept', text, times }];
}

export async function answeredDialogs(page: Page): Promise<{ type: string; message: string }[]> {
  await settle(page);
  return watch(page).answered.map((dialog) => ({ type: dialog.type(), message: dialog.message() }));
}

export async function nextDownload(page: Page): Promise<{ name: string; path: string; size: number }> {
  const download = await take('download', watch(page).downloads);
  const path = join(await mkdtemp(join(tmpdir(), 'download-')), download.suggestedFilename());
  await download.saveAs(path);
  return { name: download.suggestedFilename(), path, size: (await stat(path)).size };
}

export async function forgetResponses(page: Page): Promise<void> {
  watch(page).responses.length = 0;
}

export async function nextResponse(page: Page, url: string | RegExp, { method }: { method?: string } = {}): Promise<Reply> {
  const pattern = typeof url === 'string' ? globToRegExp(url.startsWith('/') ? absolute(page, '/') + url.slice(1) : url) : url;
  const fits = (it: Response) => matches(it.url(), pattern) && (!method || it.request().method() === method.toUpperCase());
  const it = await take(`response from ${url}`, watch(page).responses, fits);
  const text = await it.text().catch(() => '');
  return reply({ status: it.status(), statusText: it.statusText(), headers: await it.allHeaders(), text, url: it.url(), durationMs: it.request().timing().responseEnd });
}

/** Sends a request without cookies, or from the page, with its own, if `destination` is 'browser'. */
export async function sendRequest(page: Page, url: string, options: Body & { destination?: string } = {}): Promise<Reply> {
  const { method, headers = {}, body, json, destination } = options;
  const typed = json === undefined || Object.keys(headers).some((name) => /^content-type$/i.test(name));
  const init = { method, headers: typed ? headers : { ...headers, 'content-type': 'application/json' }, body: body ?? JSON.stringify(json) };
  await settle(page);
  const request = { url: absolute(page, url), init };
  return reply(await (destination === 'browser' ? page.evaluate(send, request) : send(request)));
}

export async function mockRoute(page: Page, url: string | RegExp, { method, abort, ...answer }: Body & { status?: number; abort?: boolean } = {}): Promise<void> {
  await page.context().route(url, (route) => {
    if (method && route.request().method() !== method.toUpperCase()) return route.fallback();
    return abort ? route.abort() : route.fulfill(answer);
  });
}

export function unmock(page: Page, url?: string | RegExp): Promise<void> {
  return url ? page.context().unroute(url) : page.context().unrouteAll();
}

// Storage and the console.

export function getCookies(page: Page, { url = page.url() } = {}): Promise<any[]> {
  return page.context().cookies(absolute(page, url));
}

export function setCookie(page: Page, { url = page.url(), ...cookie }: { name: string; value: string; url?: string; [more: string]: any }): Promise<void> {
  return page.context().addCookies([{ domain: new URL(absolute(page, url)).hostname, path: '/', ...cookie }]);
}

export function removeCookie(page: Page, name: string): Promise<void> {
  return page.context().clearCookies({ name });
}

/** Sets an entry, or with null removes it, and gives the entries: with a key, only that one. */
const webStorage = (area: 'localStorage' | 'sessionStorage', removes = false) => async (page: Page, key?: string | number, value?: string): Promise<any> => {
  await settle(page);
  return page.evaluate((step) => {
    if (step.removes) window[step.area].removeItem(`${step.key}`);
    if (step.value !== undefined) window[step.area].setItem(`${step.key}`, step.value);
    return Object.fromEntries(Object.entries(window[step.area]).filter(([name]) => step.key === undefined || name === `${step.key}`));
  }, { area, removes, key, value });
};

export const getLocalStorage = webStorage('localStorage');
export const setLocalStorage = getLocalStorage;
export const removeLocalStorage = webStorage('localStorage', true);
export const getSessionStorage = webStorage('sessionStorage');
export const setSessionStorage = getSessionStorage;
export const removeSessionStorage = webStorage('sessionStorage', true);

export async function clearStorage(page: Page, { types = ['cookies', 'localStorage', 'sessionStorage'] } = {}): Promise<void> {
  await settle(page);
  if (types.includes('cookies')) await page.context().clearCookies();
  await page.evaluate(async (kinds) => {
    for (const area of ['localStorage', 'sessionStorage'] as const) if (kinds.includes(area)) window[area].clear();
    if (kinds.includes('indexedDB')) for (const { name } of await indexedDB.databases()) indexedDB.deleteDatabase(name!);
  }, types.filter((type) => type !== 'cookies'));
}

export async function searchConsole(page: Page, pattern: string, { flags = '', type = '', limit = 100, offset = 0 } = {}): Promise<Message[]> {
  await settle(page);
  const fits = (message: Message) => (!type || message.type === type) && new RegExp(pattern, flags).test(message.text);
  return watch(page).messages.filter(fits).slice(offset, offset + limit);
}

export function consoleMessages(page: Page, options?: { type?: string; limit?: number; offset?: number }): Promise<Message[]> {
  return searchConsole(page, '', options);
}

export async function clearConsole(page: Page): Promise<void> {
  await settle(page);
  watch(page).messages.length = 0;
}

export async function screenshotWholePage(page: Page, options: PageScreenshotOptions = {}): Promise<void> {
  await page.screenshot({ ...options, fullPage: true });
}

type Comparison = { target?: Locator; fullPage?: boolean; mask?: unknown[]; tolerance?: number; threshold?: number; timeout?: number };

/** Compares with the sequence's own baseline, which it first puts where Playwright looks. A missing one fails. */
export async function expectScreenshot(page: Page, baseline: string, { target, mask = [], tolerance, threshold = 0.1, ...options }: Comparison = {}): Promise<void> {
  await cp(baseline, base.info().snapshotPath(basename(baseline), { kind: 'screenshot' }));
  const limits = { ...options, threshold, maxDiffPixelRatio: tolerance, mask: mask.map((part) => findAll(page, part)) };
  await (target ? expect(target).toHaveScreenshot(basename(baseline), limits) : expect(page).toHaveScreenshot(basename(baseline), limits));
}

export async function setClock(page: Page, time: string | number, { frozen = false } = {}): Promise<void> {
  if (frozen) await page.clock.install({ time: new Date(time).getTime() - 60_000 }).then(() => page.clock.pauseAt(time));
  else await page.clock.install({ time }).then(() => page.clock.resume());
}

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
