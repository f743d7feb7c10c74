import { request as apiRequest } from '@playwright/test';
import type { APIRequestContext, BrowserContext, Page, Response as PageResponse, Route } from '@playwright/test';
import { readFileSync } from 'node:fs';
import {
  absolute, addressTest, basicAuth, payloadOf, current, decodeText, failWith, followRedirects, lowerCased, mediaTypeOf, outgoing, parseJson,
  pause, replyOf, sendFromPage, take, timeLimit, withBody,
  type Content, type Incoming, type Outgoing, type Reply, type RequestOptions,
} from '../../internal/jsgen/support';
import { paged, settle, watch, type Paging } from './events';
import { acceptsBadCertificate, addedHeaders } from './origins';
import { run } from './run';

// Requests, responses and mocks.

export async function forgetResponses(page: Page): Promise<void> {
  watch(page).responses.length = 0;
}

function hasMethod(request: { method(): string }, method?: string): boolean {
  return !method || request.method() === method.toUpperCase();
}

export async function nextResponse(page: Page, url: string | RegExp, { method }: { method?: string } = {}): Promise<Reply> {
  const fits = (it: PageResponse) => addressTest(page, url)(it.url()) && hasMethod(it.request(), method);
  const it = await take(`response from ${url}`, watch(page).responses, fits);
  // A redirect has no body.
  const bytes = await it.body().catch(() => Buffer.alloc(0));
  const answer = { status: it.status(), statusText: it.statusText(), headers: await it.allHeaders(), bytes, url: it.url() };
  return replyOf(answer, it.request().timing().responseEnd);
}

type RequestFilter = Paging & { resourceType?: string; method?: string; statusCode?: string; flags?: string };

export async function searchRequests(page: Page, pattern: string, filter: RequestFilter = {}): Promise<any[]> {
  await settle(page);
  const { requests, statuses } = watch(page);
  const all = requests.map(async (request, place) => {
    const hasEnded = request.timing().responseEnd >= 0;
    const sizes = hasEnded ? await request.sizes().catch(() => undefined) : undefined;
    return {
      id: `request-${place + 1}`,
      method: request.method(),
      url: request.url(),
      resourceType: request.resourceType(),
      status: statuses.get(request) ?? 0,
      failure: request.failure()?.errorText ?? '',
      durationMs: Math.max(request.timing().responseEnd, 0),
      size: sizes ? sizes.responseHeadersSize + sizes.responseBodySize : 0,
    };
  });
  const { resourceType, method, statusCode = '', flags } = filter;
  const found = (await Promise.all(all))
    .filter((it) => it.resourceType === (resourceType?.toLowerCase() ?? it.resourceType))
    .filter((it) => it.method === (method?.toUpperCase() ?? it.method))
    .filter((it) => String(it.status).startsWith(statusCode.replace(/x+$/i, '')) && new RegExp(pattern, flags).test(it.url));
  return paged(found, filter);
}

export function listRequests(page: Page, filter?: RequestFilter): Promise<any[]> {
  return searchRequests(page, '', filter);
}

/** Sends a request from here, or from the page if `destination` is 'browser'. */
export async function sendRequest(page: Page, url: string, options: RequestOptions = {}): Promise<Reply> {
  const [request, follows] = [await outgoing(absolute(page, url), options), options.followRedirects !== false];
  await settle(page);
  const began = Date.now();
  const fromHere = () => sendFromHere(page, request, follows, options.cookies);
  const answer = await (options.destination === 'browser' ? sendFromPage(page, request, follows) : fromHere());
  return replyOf(answer, Date.now() - began);
}

/** Without a name for its cookies, a request keeps those that a redirect sets, and has no others. */
async function sendFromHere(page: Page, first: Outgoing, follows: boolean, jar = ''): Promise<Incoming> {
  const storageState = { cookies: jar ? (run.jars.get(jar) ?? run.givenCookies) : [], origins: [] };
  const own = await apiRequest.newContext({ storageState, extraHTTPHeaders: {}, httpCredentials: undefined });
  const context: APIRequestContext = jar === 'browser' ? page.request : own;
  const send = async ({ url, method, headers, body }: Outgoing) => {
    const isOwn = (origin?: string) => origin !== undefined && new URL(origin).origin === new URL(url).origin;
    const account = [run.use.httpCredentials ?? []].flat().find(({ origin }) => isOwn(origin));
    const answer = await context.fetch(url, {
      method,
      headers: { ...(account && basicAuth(account.username, account.password)), ...headers },
      data: body,
      maxRedirects: 0,
      timeout: timeLimit(current.waitLimit ?? 30_000),
      ignoreHTTPSErrors: acceptsBadCertificate(url),
    });
    return { url, status: answer.status(), statusText: answer.statusText(), headers: answer.headers(), bytes: await answer.body() };
  };
  try {
    return await followRedirects(first, follows, send);
  } finally {
    if (jar) run.jars.set(jar, (await own.storageState()).cookies);
    await own.dispose();
  }
}

type Answer = { status: number; headers: Record<string, string>; body: Buffer; abort?: boolean };
type Change = Content & { status?: number; patch?: unknown; abort?: boolean; file?: string };
type Mock = Change & {
  method?: string;
  times?: number;
  delay?: number;
  passThrough?: boolean;
  har?: string;
  with?: (page: Page, args: any) => Promise<any>;
};

/** A JSON merge patch (RFC 7396). */
function patched(target: any, patch: any): unknown {
  const isRecord = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);
  if (!isRecord(patch)) return patch;
  const merged = isRecord(target) ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else merged[key] = patched(merged[key], value);
  }
  return merged;
}

function withChange(answer: Answer, change: Change): Answer {
  const { headers, body = change.file === undefined ? answer.body : readFileSync(change.file) } = payloadOf(change);
  return {
    abort: answer.abort || change.abort,
    status: change.status ?? answer.status,
    headers: { ...answer.headers, ...(change.file && { 'content-type': mediaTypeOf(change.file) }), ...headers },
    body: change.patch == null ? body : Buffer.from(JSON.stringify(patched(parseJson(decodeText(body)), change.patch))),
  };
}

/** The headers of a body that has been decoded, and may be changed. */
function plainHeaders(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(lowerCased(headers)).filter(([name]) => !/^content-(encoding|length)$/.test(name)));
}

/** Gives the entries of a HAR file in turn to the requests that they fit. A recording of another origin serves too. */
function harAnswers(path: string): (route: Route) => Answer {
  const entries: any[] = parseJson(decodeText(readFileSync(path))).log.entries;
  const used = new Set();
  const place = (url: string) => new URL(url).pathname + new URL(url).search;
  return (route) => {
    const sent = route.request();
    const fitsBody = ({ text, mimeType = '' }: any = {}) => !text || mimeType.startsWith('multipart/') || text === sent.postData();
    const fitting = entries
      .filter(({ request }) => request.method === sent.method() && place(request.url) === place(sent.url()))
      .filter(({ request }) => fitsBody(request.postData));
    const own = fitting.filter(({ request }) => request.url === sent.url());
    const choices = own.length ? own : fitting;
    const entry = choices.find((it) => !used.has(it)) ?? choices.at(-1);
    if (!entry) return { status: 0, headers: {}, body: Buffer.alloc(0), abort: true };
    used.add(entry);
    const { status, headers, content: { text = '', encoding } } = entry.response;
    const fields = Object.fromEntries(headers.map(({ name, value }: any) => [name, value]));
    return { status, headers: plainHeaders(fields), body: Buffer.from(text, encoding === 'base64' ? 'base64' : 'utf8') };
  };
}

async function serversAnswer(context: BrowserContext, route: Route): Promise<Answer> {
  const sent = route.request();
  const headers = { ...sent.headers(), ...addedHeaders(context, sent.url()) };
  const answer = await context.request.fetch(sent, { headers, maxRedirects: 0, ignoreHTTPSErrors: acceptsBadCertificate(sent.url()) });
  return { status: answer.status(), headers: plainHeaders(answer.headers()), body: await answer.body() };
}

function helperArguments(route: Route, { status, headers, body }: Answer) {
  const sent = route.request();
  const { pathname: path, searchParams } = new URL(sent.url());
  const query = Object.fromEntries([...searchParams.keys()].map((name) => [name, searchParams.get(name)]));
  const request = { method: sent.method(), url: sent.url(), path, query, headers: sent.headers() };
  return { request: withBody(request, sent.postDataBuffer() ?? Buffer.alloc(0)), response: withBody({ status, headers }, body) };
}

const mocks = new WeakMap<object, { pattern: string; test: (url: URL) => boolean }[]>();

/** Answers the requests of all the browser's tabs. It starts from the server's answer, a HAR's or an empty one. */
export async function mockRoute(page: Page, url: string | RegExp, mock: Mock = {}): Promise<void> {
  const [context, fits, recorded] = [page.context(), addressTest(page, url), mock.har && harAnswers(mock.har)];
  const asksServer = mock.passThrough || (mock.patch != null && !recorded);
  const { failures } = current;
  let { times = Infinity } = mock;
  const respond = async (route: Route) => {
    if (!hasMethod(route.request(), mock.method) || times-- <= 0) return route.fallback();
    if (mock.delay) await pause(mock.delay);
    let answer: Answer = { status: 200, headers: {}, body: Buffer.alloc(0) };
    if (asksServer) answer = await serversAnswer(context, route).catch(() => ({ ...answer, abort: true }));
    else if (recorded) answer = recorded(route);
    if (!answer.abort && !answer.headers.location) {
      answer = withChange(answer, mock);
      answer = withChange(answer, (await mock.with?.(page, helperArguments(route, answer))) ?? {});
    }
    const { abort, ...response } = answer;
    // The page may have gone on without its answer.
    await (abort ? route.abort() : route.fulfill(response)).catch(() => {});
  };
  const test = ({ href }: URL) => fits(href);
  mocks.set(context, [...(mocks.get(context) ?? []), { pattern: String(url), test }]);
  await context.route(test, (route) => respond(route).catch((error) => {
    failures.push(error);
    return route.abort();
  }));
}

/** Removes the mocks that were set with this pattern, or all. */
export async function unmock(page: Page, url?: string | RegExp): Promise<void> {
  await settle(page);
  const all = mocks.get(page.context()) ?? [];
  const meant = all.filter(({ pattern }) => url == null || pattern === String(url));
  if (url != null && !meant.length) failWith('NOT_FOUND', `no mock was set with ${url}`);
  mocks.set(page.context(), all.filter((it) => !meant.includes(it)));
  for (const { test } of meant) await page.context().unroute(test);
}
