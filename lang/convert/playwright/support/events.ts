import type { BrowserContext, Dialog, Download, Page, Request as PageRequestEvent, Response as PageResponse } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { mkdtemp, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { resolve as resolvePath } from 'node:path';
import {
  askTracer, decodeText, excusing, failWith, newBlame, pause, refusePageErrors, settings, take, tracingScript, waitLimit,
} from '../../internal/jsgen/support';
import { applyEmulation } from './emulation';
import { run } from './run';

// What a page does: its dialogs, downloads and console, and the work that an action leaves it.

type Message = { id: string; type: string; text: string; url: string; line: number; uncaught: boolean };
type DialogInfo = { type: string; message: string };

const newEvents = () => ({
  /** Resolves once the page has its context's emulation. */
  ready: Promise.resolve(),
  dialogs: [] as Dialog[],
  answers: [] as { answer: string; text?: string; times: number; isFor?: (dialog: Dialog) => boolean }[],
  answered: [] as Dialog[],
  /** The dialogs that no step was there to answer. */
  dismissed: [] as Dialog[],
  downloads: [] as Download[],
  requests: [] as PageRequestEvent[],
  responses: [] as PageResponse[],
  statuses: new WeakMap<PageRequestEvent, number>(),
  messages: [] as Message[],
  pending: new Map<object, number>(),
});

const watched = new WeakMap<Page, ReturnType<typeof newEvents>>();

export async function watchContext(context: BrowserContext): Promise<void> {
  context.pages().forEach(watch);
  context.on('page', watch);
  await context.addInitScript(tracingScript());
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

function startsNavigation(page: Page, request: PageRequestEvent): boolean {
  return request.isNavigationRequest() && !request.redirectedFrom() && request.frame() === page.mainFrame();
}

export function watch(page: Page): ReturnType<typeof newEvents> {
  const known = watched.get(page);
  if (known) return known;
  const [events, blame] = [newEvents(), newBlame()];
  watched.set(page, events);
  // A popup may close before it is ready.
  events.ready = applyEmulation(page).catch(() => {});
  page.on('popup', (popup) => run.popups.push(popup));
  page.on('download', (download) => events.downloads.push(download));
  page.on('response', (response) => {
    events.responses.push(response);
    events.statuses.set(response.request(), response.status());
  });
  page.on('request', (request) => {
    if (startsNavigation(page, request)) blame.onNavigation(request.url());
    events.requests.push(request);
    events.pending.set(request, Date.now());
  });
  page.on('requestfinished', (request) => events.pending.delete(request));
  page.on('requestfailed', (request) => events.pending.delete(request));
  page.on('websocket', (socket) => run.sockets.push(socket));
  const log = (type: string, text: string, url = '', line = 0, uncaught = false) => {
    events.messages.push({ id: `console-${events.messages.length + 1}`, type, text, url, line, uncaught });
  };
  page.on('console', (message) => {
    const [type, text, { url, lineNumber }] = [message.type(), message.text(), message.location()];
    if (!blame.onConsole(type, text)) log(type, text, url, lineNumber + 1);
  });
  page.on('pageerror', (error) => {
    log('error', `Uncaught ${error}`, '', 0, true);
    blame.onException(`Uncaught ${error}`);
  });
  page.on('load', blame.onLoad);
  page.on('dialog', (dialog) => {
    const left = events.answers.filter(({ times }) => times > 0);
    const standing = left.find(({ isFor }) => isFor?.(dialog)) ?? left.find(({ isFor }) => !isFor);
    if (standing) standing.times--;
    if (standing && standing.answer !== 'hold') {
      events.answered.push(dialog);
      return standing.answer === 'accept' ? dialog.accept(standing.text ?? dialog.defaultValue()) : dialog.dismiss();
    }
    if (standing || (run.holdsDialogs && !settings.likePlaywright)) {
      events.dialogs.push(dialog);
      return run.onDialog();
    }
    (settings.likePlaywright ? events.answered : events.dismissed).push(dialog);
    return dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss();
  });
  return events;
}

/** Lets the page finish what an action began, its requests and its short timers, for two seconds at most. */
export async function settle(page: Page): Promise<void> {
  const { pending, dialogs } = watch(page);
  const loads = () => [...pending.values()].some((began) => Date.now() - began < 2000);
  const counts = () => page.evaluate(() => (window as any)[Symbol.for('seq.busy')]?.()).catch(() => false);
  // A dialog would hold up the answer.
  const isBusy = async () => !dialogs.length && ((await Promise.race([counts(), pause(500).then(() => true)])) || loads());
  // A look that is repeated anyway has no time to wait, and needs none.
  const limit = Math.min(waitLimit(), settings.likePlaywright ? 0 : 2000);
  for (const deadline = Date.now() + limit; Date.now() < deadline && (await isBusy()); ) await pause(25);
  if (limit > 0 && !dialogs.length) await askTracer(page, 'close()');
}

/** Lets the pages settle, and fails with an error that an action has caused in one. */
export async function finishActions(own: Page): Promise<void> {
  for (const page of new Set([own, ...run.pages.values()])) if (!page.isClosed()) await settle(page);
  refusePageErrors();
}

export function allowingErrors<T>(page: Page, action: () => Promise<T>, allowed = true): Promise<T> {
  return allowed ? excusing(page, action) : action();
}

// Dialogs.

/** Fails if the page has shown a dialog that no step answered. */
export async function refuseOpenDialog(page: Page): Promise<void> {
  const { dialogs, dismissed } = watch(page);
  if (!page.isClosed()) await settle(page);
  const [dialog] = [...dismissed, ...dialogs];
  // An open one would block the teardown.
  for (const open of dialogs.splice(0)) await open.dismiss().catch(() => {});
  if (dialog) failWith('DIALOG_OPEN', `no step answered the dialog ${JSON.stringify(dialog.message())}`);
}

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

export function acceptDialog(page: Page, text?: string): Promise<DialogInfo> {
  return answerDialog(page, (dialog) => dialog.accept(text ?? dialog.defaultValue()));
}

export function dismissDialog(page: Page): Promise<DialogInfo> {
  return answerDialog(page, (dialog) => dialog.dismiss());
}

/** Answers dialogs as they open, after those that earlier answers are still for. */
export async function answerDialogs(
  page: Page, answer: string, options: { text?: string; times?: number; type?: string; message?: string | RegExp } = {},
): Promise<void> {
  const { text, times = Infinity, type, message } = options;
  const events = watch(page);
  const fits = (asked: string) => (message instanceof RegExp ? asked.search(message) >= 0 : asked.includes(message ?? ''));
  const isFor = (dialog: Dialog) => (!type || dialog.type() === type) && fits(dialog.message());
  if (type || message !== undefined) events.answers.push({ answer, text, times, isFor });
  else events.answers = [...events.answers.filter((earlier) => earlier.isFor || earlier.times < Infinity), { answer, text, times }];
}

export async function answeredDialogs(page: Page): Promise<DialogInfo[]> {
  await settle(page);
  return watch(page).answered.map((dialog) => ({ type: dialog.type(), message: dialog.message() }));
}

// Downloads and the console.

export async function nextDownload(page: Page): Promise<{ name: string; path: string; size: number; text: string }> {
  const download = await take('download', watch(page).downloads);
  const name = download.suggestedFilename();
  const path = resolvePath(await mkdtemp(resolvePath(tmpdir(), 'download-')), name);
  await download.saveAs(path);
  const { size } = await stat(path);
  return { name, path, size, get text() { return decodeText(readFileSync(path)); } };
}

export type Paging = { limit?: number; offset?: number };

export function paged<T>(items: T[], { limit = Infinity, offset = 0 }: Paging): T[] {
  return items.slice(offset, offset + limit);
}

type ConsoleFilter = Paging & { type?: string; flags?: string };

export async function searchConsole(page: Page, pattern: string, filter: ConsoleFilter = {}): Promise<Message[]> {
  await settle(page);
  const fits = ({ type, text }: Message) => type === (filter.type ?? type) && new RegExp(pattern, filter.flags).test(text);
  return paged(watch(page).messages.filter(fits), filter);
}

export function consoleMessages(page: Page, filter?: ConsoleFilter): Promise<Message[]> {
  return searchConsole(page, '', filter);
}

export async function clearConsole(page: Page): Promise<void> {
  await settle(page);
  watch(page).messages.length = 0;
}
