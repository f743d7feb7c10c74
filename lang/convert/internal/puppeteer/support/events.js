import { mkdtempSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  absolute, addressTest, askTracer, decodeText, excusing, failWith, followRedirects, lowerCased, newBlame, outgoing, pause, payloadOf,
  refusePageErrors, replyOf, sendFromPage, take, tracingScript,
} from '../../jsgen/support/index.js';
import { run } from './run.js';

/** @typedef {import('puppeteer-core').Page} Page */
/** @typedef {import('puppeteer-core').HTTPRequest} HTTPRequest */

// What a page does: its dialogs, requests and downloads, and the work that an action leaves it.

const SETTLE_LIMIT = 2000;
const BROKE = 'seq: this socket broke: ';

const newEvents = () => ({
  /** @type {import('puppeteer-core').Dialog[]} */ dialogs: [],
  /** @type {import('puppeteer-core').HTTPResponse[]} */ responses: [],
  /** @type {Set<HTTPRequest>} */ pending: new Set(),
  /** @type {{url: string, answer: (request: HTTPRequest) => Promise<void> | false}[] | null} */ mocks: null,
  /** @type {Record<string, string> | null} */ headers: null,
  headersOrigin: '',
  standingAnswer: { accept: false, text: /** @type {string | undefined} */ (undefined), times: 0 },
  /** @type {{accept: boolean, text?: string, times: number, type?: string, message?: string | RegExp}[]} */ particularAnswers: [],
  /** @type {Set<(value?: undefined) => void>} */ onDialog: new Set(),
  acted: false,
});

/** @type {WeakMap<Page, ReturnType<typeof newEvents>>} */
const seen = new WeakMap();

/** @param {Page} page @returns {ReturnType<typeof newEvents>} */
function eventsOf(page) {
  return seen.get(page) ?? failWith('TOOL_FAILED', 'this page was not opened by a test');
}

/** Runs in the page. It notes short timers, but not those that go on setting further ones. */
function noteTimers() {
  const [start, stop] = [window.setTimeout, window.clearTimeout];
  const owed = new Set();
  let depth = 0;
  Object.assign(window, {
    [Symbol.for('seq.timers')]: { owed, start: start.bind(window) },
    clearTimeout: (/** @type {number} */ id) => (owed.delete(id), stop(id)),
    setTimeout(/** @type {any} */ job, ms = 0, /** @type {any[]} */ ...args) {
      if (typeof job !== 'function') return start(job, ms);
      const inner = depth + 1;
      const id = start(() => {
        owed.delete(id);
        depth = inner;
        queueMicrotask(() => (depth = 0));
        job(...args);
      }, ms);
      if (ms <= 500 && inner <= 3) owed.add(id);
      return id;
    },
  });
}

/** Runs in the page. It tells of each socket that closes though the page has not asked for that. @param {string} mark */
function noteBreaks(mark) {
  const [asked, { close }, { debug }] = [new WeakSet(), WebSocket.prototype, console];
  WebSocket.prototype.close = function (/** @type {[number?, string?]} */ ...args) {
    asked.add(this);
    return close.apply(this, args);
  };
  window.WebSocket = new Proxy(WebSocket, {
    construct(Native, args, newTarget) {
      const socket = Reflect.construct(Native, args, newTarget);
      socket.addEventListener('close', () => asked.has(socket) || !navigator.onLine || debug(mark + socket.url));
      return socket;
    },
  });
}

/** @typedef {{kind: 'mock' | 'emulation' | 'script', apply: (tab: Page) => Promise<unknown>}} Standing */
/** What each user's tabs have been given, in order. Puppeteer keeps these settings by the tab. @type {WeakMap<object, Standing[]>} */
const standingOrders = new WeakMap();

/** @param {Page} page */
function ordersOf(page) {
  return standingOrders.get(page.browserContext()) ?? [];
}

/** @param {Page} page */
export function emulationOf(page) {
  return ordersOf(page).filter(({ kind }) => kind === 'emulation').map(({ apply }) => apply);
}

/** Gives a setting to all of a user's tabs, and to the later ones. @param {Page} page @param {Standing['kind']} kind @param {Standing['apply']} apply */
export async function inAllTabs(page, kind, apply) {
  standingOrders.set(page.browserContext(), [...ordersOf(page), { kind, apply }]);
  const tabs = run.pages.filter((tab) => tab.browserContext() === page.browserContext() && !tab.isClosed());
  for (const tab of new Set([page, ...tabs])) await apply(tab);
}

/** Puppeteer tells of a popup only once that has begun to load. @param {Page} opener @param {Page} popup */
async function onPopup(opener, popup) {
  if (eventsOf(opener).mocks?.length || ordersOf(opener).some(({ kind }) => kind !== 'mock')) {
    run.failures.push(new Error('a popup opened, which Puppeteer cannot give the mocks, emulation and init scripts before it loads'));
  }
  run.popups.push(await watch(popup));
}

/** @param {Page} page */
export async function watch(page) {
  const events = newEvents();
  seen.set(page, events);
  run.pages.push(page);
  const blame = newBlame();
  page.on('pageerror', (error) => blame.onException(`Uncaught ${error}`));
  page.on('console', (line) => blame.onConsole(line.type(), line.text()));
  page.on('load', blame.onLoad);
  page.on('request', (request) => {
    const isOwn = request.isNavigationRequest() && request.frame() === page.mainFrame();
    if (isOwn && !request.redirectChain().length) blame.onNavigation(request.url());
  });
  page.on('popup', (popup) => popup && onPopup(page, popup).catch(() => {}));
  page.on('console', (line) => line.text().startsWith(BROKE) && run.brokenSockets.push(line.text().slice(BROKE.length)));
  page.on('response', (response) => events.responses.push(response));
  page.on('request', (request) => events.pending.add(request));
  page.on('requestfinished', (request) => events.pending.delete(request));
  page.on('requestfailed', (request) => events.pending.delete(request));
  page.on('dialog', (dialog) => {
    const standing = events.particularAnswers.find(({ times, type, message = '' }) => {
      const fits = message instanceof RegExp ? dialog.message().search(message) >= 0 : dialog.message().includes(message);
      return times > 0 && fits && (!type || dialog.type() === type);
    }) ?? events.standingAnswer;
    if (standing.times-- > 0) return standing.accept ? dialog.accept(standing.text ?? dialog.defaultValue()) : dialog.dismiss();
    events.dialogs.push(dialog);
    events.onDialog.forEach((wake) => wake());
  });
  await page.evaluateOnNewDocument(tracingScript());
  await page.evaluateOnNewDocument(noteTimers);
  await Promise.all([page.evaluateOnNewDocument(noteBreaks, BROKE), watchSockets(page), watchDownloads(page)]);
  for (const { apply } of ordersOf(page)) await apply(page);
  return page;
}

/** Puppeteer has no events for sockets. @param {Page} page */
async function watchSockets(page) {
  const [session, byId] = [await page.createCDPSession(), new Map()];
  session.on('Network.webSocketCreated', ({ requestId, url }) => {
    byId.set(requestId, { url, open: false });
    run.sockets.push(byId.get(requestId));
  });
  session.on('Network.webSocketHandshakeResponseReceived', ({ requestId }) => Object.assign(byId.get(requestId) ?? {}, { open: true }));
  session.on('Network.webSocketClosed', ({ requestId }) => Object.assign(byId.get(requestId) ?? {}, { open: false }));
  await session.send('Network.enable');
}

/** @typedef {{name: string, path: string, done: boolean}} Download */
const downloads = { folder: '', /** @type {WeakMap<object, Download[]>} */ byContext: new WeakMap() };

/**
 * Nor for downloads. Only a context's first page asks for them, since a tab that asked would stop them all as it closed.
 * @param {Page} page
 */
async function watchDownloads(page) {
  const context = page.browserContext();
  if (downloads.byContext.has(context)) return;
  const [list, byId] = [/** @type {Download[]} */ ([]), new Map()];
  downloads.byContext.set(context, list);
  downloads.folder ||= mkdtempSync(join(tmpdir(), 'seq-downloads-'));
  const session = await page.createCDPSession();
  session.on('Browser.downloadWillBegin', ({ guid, suggestedFilename }) => {
    byId.set(guid, { name: suggestedFilename, path: join(downloads.folder, guid) });
    list.push(byId.get(guid));
  });
  session.on('Browser.downloadProgress', ({ guid, state }) => Object.assign(byId.get(guid) ?? {}, { done: state === 'completed' }));
  const place = { browserContextId: context.id, downloadPath: downloads.folder };
  await session.send('Browser.setDownloadBehavior', { behavior: 'allowAndName', eventsEnabled: true, ...place });
}

/** Waits for work in the page, or until a dialog stops the page. @template T @param {Page} page @param {() => Promise<T>} work */
async function untilDialog(page, work) {
  const { dialogs, onDialog } = eventsOf(page);
  if (dialogs.length) return undefined;
  /** @type {(value?: undefined) => void} */
  let wake = () => {};
  try {
    return await Promise.race([work(), new Promise((done) => onDialog.add((wake = done)))]);
  } finally {
    onDialog.delete(wake);
  }
}

/** @param {Page} page */
export function refuseIfBlocked(page) {
  const [dialog] = eventsOf(page).dialogs;
  if (dialog) failWith('DIALOG_OPEN', `a dialog blocks the page: ${dialog.message()}`);
}

/** Lets the page draw, and tells how many timers it still owes. A page that is leaving owes one. @param {Page} page */
function nextFrame(page) {
  const inPage = () => new Promise((done) => {
    const { owed = new Set(), start = setTimeout } = Reflect.get(window, Symbol.for('seq.timers')) ?? {};
    requestAnimationFrame(() => done(owed.size));
    start(() => done(owed.size), 50);
  });
  return untilDialog(page, () => page.evaluate(inPage).catch(() => Number(!page.isClosed())));
}

/** Lets the page finish what the last action began, for two seconds at most. @param {Page} page */
export async function settle(page) {
  const events = eventsOf(page);
  for (const deadline = Date.now() + SETTLE_LIMIT; events.acted && !events.dialogs.length && Date.now() < deadline; await pause(10)) {
    const requesting = events.pending.size > 0;
    if (!(await nextFrame(page)) && !requesting && !events.pending.size) break;
  }
  if (events.acted && !events.dialogs.length) await askTracer(page, 'close()');
  events.acted = false;
  if (run.failures.length) throw run.failures[0];
}

/** Lets the pages settle, and fails with an error that an action has caused in one. @param {Page} own */
export async function finishActions(own) {
  for (const page of new Set([own, ...run.pages])) if (!page.isClosed()) await settle(page);
  refusePageErrors();
}

/** Asks the page something, once it has settled. @template T @param {Page} page @param {() => Promise<T>} ask */
export async function look(page, ask, { settled = true } = {}) {
  if (settled) await settle(page);
  const answer = await untilDialog(page, ask);
  refuseIfBlocked(page);
  return /** @type {T} */ (answer);
}

/**
 * Does something to the page. A navigation that it begins belongs to it, and a dialog ends it.
 * @param {Page} page @param {() => Promise<unknown>} action
 */
export async function act(page, action, { allowErrors = false } = {}) {
  const events = eventsOf(page);
  refuseIfBlocked(page);
  if (run.failures.length) throw run.failures[0];
  if (!events.acted) events.pending.clear(); // What has outlasted a settling is background.
  events.acted = true;
  const perform = () => untilDialog(page, action).catch((error) => page.isClosed() || Promise.reject(error));
  await (allowErrors ? excusing(page, perform) : perform());
  await nextFrame(page);
  const navigating = () => [...events.pending].some((request) => request.isNavigationRequest() && request.frame() === page.mainFrame());
  const deadline = Date.now() + 30_000;
  while (navigating() && !events.dialogs.length && !page.isClosed() && Date.now() < deadline) await pause(10);
}

/** @param {Page} page @param {(dialog: import('puppeteer-core').Dialog) => Promise<void>} answer */
async function answerDialog(page, answer) {
  const dialog = await take('dialog', eventsOf(page).dialogs);
  await (eventsOf(page).dialogs.length ? answer(dialog) : act(page, () => answer(dialog)));
  return { type: dialog.type(), message: dialog.message() };
}

/** @param {Page} page @param {string} [text] */
export function acceptDialog(page, text) {
  return answerDialog(page, (dialog) => dialog.accept(text ?? dialog.defaultValue()));
}

/** @param {Page} page */
export function dismissDialog(page) {
  return answerDialog(page, (dialog) => dialog.dismiss());
}

/**
 * Answers dialogs as they open, from now on.
 * @param {Page} page @param {string} answer @param {{text?: string, times?: number, type?: string, message?: string | RegExp}} options
 */
export async function answerDialogs(page, answer, { text, times = Infinity, type, message } = {}) {
  const standing = { accept: answer === 'accept', text, times: answer === 'hold' ? 0 : times };
  if (type || message !== undefined) eventsOf(page).particularAnswers.push({ ...standing, type, message });
  else eventsOf(page).standingAnswer = standing;
}

/** @param {Page} page */
export async function nextDownload(page) {
  const { name, path } = await take('download', downloads.byContext.get(page.browserContext()) ?? [], ({ done }) => done);
  return { name, path, size: statSync(path).size, get text() { return decodeText(readFileSync(path)); } };
}

/** @param {Page} page @param {string | RegExp} url @param {string} [method] */
function requestTest(page, url, method) {
  const fits = addressTest(page, url);
  return (/** @type {HTTPRequest} */ request) => fits(request.url()) && (!method || request.method() === method.toUpperCase());
}

/** @param {Page} page @param {string | RegExp} url @param {{method?: string}} options */
export async function nextResponse(page, url, { method } = {}) {
  const fits = requestTest(page, url, method);
  const it = await take(`response from ${url}`, eventsOf(page).responses, (response) => fits(response.request()));
  // A redirect has no body.
  const bytes = await it.content().catch(() => new Uint8Array());
  const answer = { status: it.status(), statusText: it.statusText(), headers: it.headers(), bytes, url: it.url() };
  return replyOf(answer, it.timing()?.receiveHeadersEnd ?? 0);
}

/** Gives a function that sends the hops of one request, each with the cookies that the earlier ones set for its host. */
function hopSender() {
  /** @type {Record<string, Record<string, string>>} */
  const cookies = {};
  return async (/** @type {Awaited<ReturnType<typeof outgoing>>} */ { url, method, headers, body }) => {
    const own = (cookies[new URL(url).hostname] ??= {});
    const cookie = [headers.cookie ?? [], Object.values(own)].flat().join('; ');
    const init = { method, headers: { ...headers, ...(cookie && { cookie }) }, body: body && new Uint8Array(body) };
    const answer = await fetch(url, { ...init, redirect: 'manual' });
    for (const line of answer.headers.getSetCookie()) own[line.split('=')[0]] = line.split(';')[0];
    const bytes = new Uint8Array(await answer.arrayBuffer());
    return { url, status: answer.status, statusText: answer.statusText, headers: Object.fromEntries(answer.headers), bytes };
  };
}

/**
 * Sends a request without cookies, or from the page, with its own.
 * @param {Page} page @param {string} url @param {Parameters<typeof outgoing>[1]} options
 */
export async function sendRequest(page, url, options = {}) {
  const [request, follows] = [await outgoing(absolute(page, url), options), options.followRedirects !== false];
  await settle(page);
  const began = Date.now();
  const fromPage = () => look(page, () => sendFromPage(page, request, follows));
  const answer = await (options.destination === 'browser' ? fromPage() : followRedirects(request, follows, hopSender()));
  return replyOf(answer, Date.now() - began);
}

/** Has each request of the page, and each hop of a redirect, answered by a mock or sent on. @param {Page} page */
async function intercept(page) {
  const events = eventsOf(page);
  if (events.mocks) return;
  events.mocks = [];
  page.on('request', (request) => {
    const added = new URL(request.url()).origin === events.headersOrigin && events.headers;
    if (events.mocks?.some(({ answer }) => answer(request))) return;
    return request.continue(added ? { headers: { ...request.headers(), ...added } } : {});
  });
  await page.setRequestInterception(true);
}

/** Adds headers to the page's requests to one origin. @param {Page} page @param {string} origin @param {Record<string, string>} headers */
export function addHeaders(page, origin, headers) {
  Object.assign(eventsOf(page), { headersOrigin: origin, headers: lowerCased(headers) });
  return intercept(page);
}

/**
 * The latest mock that fits a request answers it.
 * @param {Page} page @param {string | RegExp} url
 * @param {Parameters<typeof payloadOf>[0] & {method?: string, status?: number, abort?: boolean}} options
 */
export async function mock(page, url, { method, abort, status = 200, ...content } = {}) {
  const [fits, { headers, body }] = [requestTest(page, url, method), payloadOf(content)];
  const response = { status, body, headers: { 'access-control-allow-origin': '*', ...headers } };
  const answer = (/** @type {HTTPRequest} */ request) => fits(request) && (abort ? request.abort() : request.respond(response));
  await inAllTabs(page, 'mock', async (tab) => {
    await intercept(tab);
    eventsOf(tab).mocks?.unshift({ url: String(url), answer });
  });
}

/** Removes the mocks that were set with this pattern, or all. @param {Page} page @param {string | RegExp} [url] */
export function unmock(page, url) {
  return inAllTabs(page, 'mock', async (tab) => {
    const events = eventsOf(tab);
    events.mocks &&= events.mocks.filter((each) => url !== undefined && each.url !== String(url));
  });
}
