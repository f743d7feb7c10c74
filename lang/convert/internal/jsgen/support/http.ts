import { readFileSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { decodeText, toBase64 } from './data';
import { absolute, filesIn, settings } from './state';
import { failWith, toText } from './values';

// Requests, and the patterns that choose them.

type HeaderFields = Record<string, string>;
export type Outgoing = { url: string; method: string; headers: HeaderFields; body?: Buffer };
export type Incoming = { url: string; status: number; statusText: string; headers: HeaderFields; bytes: Uint8Array };
export type Reply = Omit<Incoming, 'bytes'> & { ok: boolean; body: any; text: string; durationMs: number };
export type Content = { headers?: Record<string, any>; body?: string; json?: unknown };
export type RequestOptions = Content & {
  method?: string;
  form?: object;
  multipart?: object;
  /** Where the files of `multipart` lie. */
  folder?: string;
  auth?: { user: string; password: string };
  followRedirects?: boolean;
  destination?: string;
  cookies?: string;
};

/** Adds `text` and `body` to a message. Reading them fails if its bytes are no text. */
export function withBody<T extends { headers: HeaderFields }>(message: T, bytes: Uint8Array): T & { text: string; body: any } {
  const text = () => decodeText(bytes, /charset="?([\w-]+)/i.exec(message.headers['content-type'] ?? '')?.[1]);
  const body = () => {
    try {
      return JSON.parse(text());
    } catch {
      return text();
    }
  };
  return Object.defineProperties(message, { text: { get: text, enumerable: true }, body: { get: body, enumerable: true } }) as any;
}

export function replyOf({ bytes, ...answer }: Incoming, durationMs: number): Reply {
  return withBody({ ...answer, ok: answer.status >= 200 && answer.status < 300, durationMs }, bytes);
}

export function lowerCased(headers: Record<string, unknown> = {}): HeaderFields {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), toText(value)]));
}

export function payloadOf({ headers, body, json }: Content): { headers: HeaderFields; body?: Buffer } {
  if (json === undefined) return { headers: lowerCased(headers), body: body === undefined ? undefined : Buffer.from(body) };
  return { headers: { 'content-type': 'application/json', ...lowerCased(headers) }, body: Buffer.from(JSON.stringify(json)) };
}

const MEDIA_TYPES: Record<string, string> = {
  '.css': 'text/css', '.csv': 'text/csv', '.gif': 'image/gif', '.html': 'text/html', '.jpeg': 'image/jpeg', '.jpg': 'image/jpeg',
  '.js': 'text/javascript', '.json': 'application/json', '.pdf': 'application/pdf', '.png': 'image/png', '.svg': 'image/svg+xml',
  '.txt': 'text/plain', '.webp': 'image/webp', '.xml': 'text/xml', '.zip': 'application/zip',
};

export function mediaTypeOf(path: string): string {
  return MEDIA_TYPES[extname(path).toLowerCase()] ?? 'application/octet-stream';
}

/** A form's fields, with one entry for each item of a list, and none for null. */
function formEntries(form: object): [string, any][] {
  const entries = Object.entries(form).flatMap(([name, value]) => [value].flat().map((item): [string, any] => [name, item]));
  return entries.filter(([, item]) => item !== null);
}

function formOf({ form, multipart = {}, folder = '.' }: RequestOptions): URLSearchParams | FormData {
  if (form) return new URLSearchParams(formEntries(form).map(([name, value]) => [name, toText(value)]));
  const data = new FormData();
  for (const [field, value] of formEntries(multipart)) {
    if (typeof value !== 'object') {
      data.append(field, toText(value));
      continue;
    }
    const { file, text, name = basename(file), contentType = mediaTypeOf(name) } = value;
    data.append(field, new Blob([text ?? readFileSync(filesIn(folder, file))], { type: contentType }), name);
  }
  return data;
}

export function basicAuth(user: string, password: string): HeaderFields {
  return { authorization: `Basic ${toBase64(`${user}:${password}`)}` };
}

export async function outgoing(url: string, options: RequestOptions): Promise<Outgoing> {
  const { method = 'GET', auth } = options;
  const request = { url, method, ...payloadOf(options) };
  if (auth) Object.assign(request.headers, basicAuth(auth.user, auth.password));
  if (!options.form && !options.multipart) return request;
  const encoded = new Response(formOf(options));
  request.headers['content-type'] = encoded.headers.get('content-type')!.replace(';charset=UTF-8', '');
  return { ...request, body: Buffer.from(await encoded.arrayBuffer()) };
}

/** The headers that the settings give to the origin of an address. */
export function originHeaders(url: string): HeaderFields {
  const own = Object.entries(settings.origins).find(([origin]) => new URL(origin).origin === new URL(url).origin);
  return lowerCased(own?.[1].headers);
}

/** Sends a request hop by hop, so that its headers follow no redirect to another origin. */
export async function followRedirects(first: Outgoing, follows: boolean, send: (hop: Outgoing) => Promise<Incoming>): Promise<Incoming> {
  let hop = first;
  for (let redirects = 0; redirects <= 20; redirects++) {
    const headers = { ...originHeaders(hop.url), ...hop.headers };
    const answer = await send({ ...hop, headers }).catch((error) => failWith('REQUEST_FAILED', `${hop.url}: ${error.message}`));
    const { status, headers: { location } } = answer;
    if (!follows || !location || ![301, 302, 303, 307, 308].includes(status)) return answer;
    const next = new URL(location, hop.url);
    const dropsBody = status === 303 ? hop.method !== 'HEAD' : status < 303 && hop.method === 'POST';
    const isKept = (name: string) => (name === 'content-type' ? !dropsBody : next.origin === new URL(hop.url).origin);
    hop = {
      url: next.href,
      method: dropsBody ? 'GET' : hop.method,
      headers: Object.fromEntries(Object.entries(hop.headers).filter(([name]) => isKept(name))),
      body: dropsBody ? undefined : hop.body,
    };
  }
  return failWith('REQUEST_FAILED', `${first.url} was redirected over 20 times`);
}

type PageRequest = Omit<Outgoing, 'body'> & { body?: number[]; redirect: 'follow' | 'manual' };

/** Runs in the page. */
async function fetchInPage({ url, body, ...init }: PageRequest) {
  const answer = await fetch(url, { ...init, body: body && new Uint8Array(body) });
  const headers: HeaderFields = {};
  answer.headers.forEach((value, name) => (headers[name] = value));
  const bytes = Array.from(new Uint8Array(await answer.arrayBuffer()), (byte) => String.fromCharCode(byte)).join('');
  return { url: answer.url, status: answer.status, statusText: answer.statusText, headers, bytes };
}

/** Has a page send a request, with its own cookies. */
export async function sendFromPage(page: { evaluate: any }, request: Outgoing, follows: boolean): Promise<Incoming> {
  const sent: PageRequest = { ...request, body: request.body && [...request.body], redirect: follows ? 'follow' : 'manual' };
  const answer = await page.evaluate(fetchInPage, sent).catch((error: Error) => failWith('REQUEST_FAILED', error.message));
  return { ...answer, bytes: Buffer.from(answer.bytes, 'latin1') };
}

function globToRegExp(glob: string): RegExp {
  const meanings: Record<string, string> = { '**': '.*', '*': '[^/]*' };
  const source = glob.replace(/\\.|\*\*|\{[^{}]*\}|[^\w]/g, (part) => {
    const choices = part.length > 1 && part[0] === '{' && part.slice(1, -1).split(',');
    if (choices) return `(${choices.map((choice) => globToRegExp(choice).source.slice(1, -1)).join('|')})`;
    return meanings[part] ?? (part.length > 1 ? part : `\\${part}`);
  });
  return new RegExp(`^${source}$`);
}

/** The test of an address by a regex, a glob or a path. A path takes any query unless it names one. */
export function addressTest(page: { url(): string }, pattern: string | RegExp): (url: string) => boolean {
  if (pattern instanceof RegExp) return (url) => new RegExp(pattern).test(url);
  if (/^(\*|[^/?]*:\/\/|\/\/)/.test(pattern)) {
    const glob = globToRegExp(pattern.replace(/^\/\//, '*://').replace(/:\/\/[^/*]+$/, '$&/'));
    return (url) => glob.test(url);
  }
  const [folder] = /^[^*{?\\]*\/|^/.exec(pattern)!;
  let start = `*://*/${folder.replace(/^\//, '')}`;
  try {
    start = absolute(page, folder || './');
  } catch {
    // With nothing to go by, any site will do.
  }
  const glob = globToRegExp(start + pattern.slice(folder.length));
  return (url) => glob.test(url) || (!pattern.includes('?') && glob.test(url.split('?')[0]));
}
