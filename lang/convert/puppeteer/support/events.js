import { mkdtempSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { globToRegExp, matches, pause, reply, send, take, unsupported } from '../../internal/jsgen/values.js';
import { absolute, run, settings } from './run.js';

/** @typedef {import('puppeteer-core').Page} Page */

// What a page does: its dialogs, requests and downloads, and the work that an action leaves it.

const SETTLE_LIMIT = 2000;
const CLICK_WINDOW = 100;

const newEvents = () => ({
  /** @type {import('puppeteer-core').Dialog[]} */ dialogs: [],
  /** @type {import('puppeteer-core').HTTPResponse[]} */ responses: [],
  /** @type {Set<import('puppeteer-core').HTTPRequest>} */ pending: new Set(),
  /** @type {{url: string, answer: (request: import('puppeteer-core').HTTPRequest) => Promise<void> | false}[] | null} */ mocks: null,
  standingAnswer: { accept: false, text: /** @type {string | undefined} */ (undefined), times: 0 },
  /** @type {Set<(value?: undefined) => void>} */ onDialog: new Set(),
  acted: false,
  clickedAt: 0,
});

/** @type {WeakMap<Page, ReturnType<typeof newEvents>>} */
const seen = new WeakMap();

/** @param {Page} page @returns {ReturnType<typeof newEvents>} */
function eventsOf(page) {
  return seen.get(page) ?? unsupported('this page was not opened by a test');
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

/** @param {Page} page */
export async function watch(page) {
  const events = newEvents();
  seen.set(page, events);
  run.pages.push(page);
  const blame = (/** @type {unknown} */ text) => {
    if (Date.now() - events.clickedAt <= CLICK_WINDOW) run.failures.push(new Error(`the click caused an error in the page: ${text}`));
  };
  page.on('pageerror', blame);
  page.on('console', (line) => line.type() === 'error' && !line.text().startsWith('Failed to load resource') && blame(line.text()));
  page.on('popup', (popup) => popup && watch(popup).then(() => run.popups.push(popup), () => {}));
  page.on('response', (response) => events.responses.push(response));
  page.on('request', (request) => events.pending.add(request));
  page.on('requestfinished', (request) => events.pending.delete(request));
  page.on('requestfailed', (request) => events.pending.delete(request));
  page.on('dialog', (dialog) => {
    const standing = events.standingAnswer;
    if (standing.times-- > 0) return standing.accept ? dialog.accept(standing.text ?? dialog.defaultValue()) : dialog.dismiss();
    events.dialogs.push(dialog);
    events.onDialog.forEach((wake) => wake());
  });
  await page.evaluateOnNewDocument(noteTimers);
  await Promise.all([watchSockets(page), watchDownloads(page)]);
  return page;
}

/** Puppeteer has no events for sockets. @param {Page} page */
async function watchSockets(page) {
  const [session, byId] = [await page.createCDPSession(), new Map()];
  session.on('Network.webSocketCreated', ({ requestId, url }) => run.sockets.push(byId.set(requestId, { url, open: false }).get(requestId)));
  session.on('Network.webSocketHandshakeResponseReceived', ({ requestId }) => Object.assign(byId.get(requestId) ?? {}, { open: true }));
  session.on('Network.webSocketClosed', ({ requestId }) => Object.assign(byId.get(requestId) ?? {}, { open: false }));
  await session.send('Network.enable');
}

/** @typedef {{name: string, path: string, done: boolean}} Download */
const downloads = { folder: '', /** @type {WeakMap<object, Download[]>} */ byContext: new WeakMap() };

/** Nor for downloads. Only a context's first page asks for them, since a tab that asked would stop them all as it closed. @param {Page} page */
async function watchDownloads(page) {
  const context = page.browserContext();
  if (downloads.byContext.has(context)) return;
  const [list, byId] = [/** @type {Download[]} */ ([]), new Map()];
  downloads.byContext.set(context, list);
  downloads.folder ||= mkdtempSync(join(tmpdir(), 'seq-downloads-'));
  const session = await page.createCDPSession();
  session.on('Browser.downloadWillBegin', ({ guid, suggestedFilename }) => list.push(byId.set(guid, { name: suggestedFilename, path: join(downloads.folder, guid) }).get(guid)));
  session.on('Browser.downloadProgress', ({ guid, state }) => Object.assign(byId.get(guid) ?? {}, { done: state === 'completed' }));
  await session.send('Browser.setDownloadBehavior', { behavior: 'allowAndName', eventsEnabled: true, browserContextId: context.id, downloadPath: downloads.folder });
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
function refuseIfBlocked(page) {
  const [dialog] = eventsOf(page).dialogs;
  if (dialog) unsupported(`a dialog blocks the page: ${dialog.message()}`);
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
  events.acted = false;
  if (run.failures.length) throw run.failures[0];
}

/** Asks the page something, once it has settled. @template T @param {Page} page @param {() => Promise<T>} ask */
export async function look(page, ask, { settled = true } = {}) {
  if (settled) await settle(page);
  const answer = await untilDialog(page, ask);
  refuseIfBlocked(page);
  return /** @type {T} */ (answer);
}

/** Does something to the page. A navigation that it begins belongs to it, and a dialog ends it. @param {Page} page @param {() => Promise<unknown>} action */
export async function act(page, action, { allowErrors = true } = {}) {
  const events = eventsOf(page);
  refuseIfBlocked(page);
  if (run.failures.length) throw run.failures[0];
  if (!events.acted) events.pending.clear(); // What has outlasted a settling is background.
  Object.assign(events, { acted: true, clickedAt: allowErrors || settings.allowErrors ? 0 : Infinity });
  try {
    await untilDialog(page, action).catch((error) => page.isClosed() || Promise.reject(error));
  } finally {
    if (events.clickedAt) events.clickedAt = Date.now();
  }
  await nextFrame(page);
  const navigating = () => [...events.pending].some((request) => request.isNavigationRequest() && request.frame() === page.mainFrame());
  for (const deadline = Date.now() + 30_000; navigating() && !events.dialogs.length && !page.isClosed() && Date.now() < deadline; ) await pause(10);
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

/** Answers dialogs as they open, from now on. @param {Page} page @param {string} answer @param {{text?: string, times?: number}} options */
export async function answerDialogs(page, answer, { text, times = Infinity } = {}) {
  eventsOf(page).standingAnswer = { accept: answer === 'accept', text, times };
}

/** @param {Page} page */
export async function nextDownload(page) {
  const { name, path } = await take('download', downloads.byContext.get(page.browserContext()) ?? [], ({ done }) => done);
  return { name, path, size: statSync(path).size };
}

/** @param {Page} page @param {string | RegExp} url @param {string} [method] */
function requestTest(page, url, method) {
  const pattern = typeof url === 'string' ? globToRegExp(url.startsWith('/') ? absolute(page, '/') + url.slice(1) : url) : url;
  return (/** @type {import('puppeteer-core').HTTPRequest} */ request) => matches(request.url(), pattern) && (!method || request.method() === method.toUpperCase());
}

/** @param {Page} page @param {string | RegExp} url @param {{method?: string}} options */
export async function nextResponse(page, url, { method } = {}) {
  const fits = requestTest(page, url, method);
  const it = await take(`response from ${url}`, eventsOf(page).responses, (response) => fits(response.request()));
  const text = await it.text().catch(() => '');
  return reply({ status: it.status(), statusText: it.statusText(), headers: it.headers(), text, url: it.url(), durationMs: it.timing()?.receiveHeadersEnd ?? 0 });
}

/** @typedef {{method?: string, headers?: Record<string, string>, body?: string, json?: unknown}} Content */

/** @param {Content} content */
function withType({ headers = {}, body, json }) {
  const typed = json === undefined || Object.keys(headers).some((name) => /^content-type$/i.test(name));
  return { headers: typed ? headers : { ...headers, 'content-type': 'application/json' }, body: body ?? JSON.stringify(json) };
}

/** Sends a request without cookies, or from the page, with its own. @param {Page} page @param {string} url @param {Content & {destination?: string}} options */
export async function sendRequest(page, url, options = {}) {
  const request = { url: absolute(page, url), init: { method: options.method, ...withType(options) } };
  await settle(page);
  return reply(await (options.destination === 'browser' ? look(page, () => page.evaluate(send, request)) : send(request)));
}

/** The latest mock that fits a request answers it. @param {Page} page @param {string | RegExp} url @param {Content & {status?: number, abort?: boolean}} options */
export async function mock(page, url, { method, abort, status = 200, ...content } = {}) {
  const [events, fits, { headers, body }] = [eventsOf(page), requestTest(page, url, method), withType(content)];
  const response = { status, body, headers: { 'access-control-allow-origin': '*', ...headers } };
  if (!events.mocks) page.on('request', (request) => events.mocks?.some(({ answer }) => answer(request)) || request.continue());
  events.mocks = [{ url: String(url), answer: (request) => fits(request) && (abort ? request.abort() : request.respond(response)) }, ...events.mocks ?? []];
  await page.setRequestInterception(true);
}

/** Removes the mocks that were set with this pattern, or all. @param {Page} page @param {string | RegExp} [url] */
export async function unmock(page, url) {
  const events = eventsOf(page);
  events.mocks &&= events.mocks.filter((each) => url !== undefined && each.url !== String(url));
}
