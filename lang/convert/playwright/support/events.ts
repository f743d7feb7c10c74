import { test as base, expect } from '@playwright/test';
import type { Dialog, Locator, Page, PageScreenshotOptions, Response } from '@playwright/test';
import { cp, mkdtemp, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { globToRegExp, matches, reply, send, take } from '../../internal/jsgen/values';
import type { Body, Reply } from '../../internal/jsgen/values';
import { absolute, run, settle, type Message, watch } from './run';
import { findAll } from './targets';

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
