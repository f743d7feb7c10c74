import { isDeepStrictEqual } from 'node:util';

// Plain data, by seq's rules: nothing is converted, and what is missing is an error.

const DEFAULT_PATIENCE = 10_000;
const LOOP_LIMIT = 100;
const store = new Map<string | symbol, unknown>();
const now = { startTime: Date.now(), patience: DEFAULT_PATIENCE, lent: new Map<string | symbol, unknown>(), row: {} as Record<string, unknown>, secrets: [] as string[] };

/** Gives the next test variables and a start time of its own. */
export function resetValues(): void {
  store.clear();
  Object.assign(now, { startTime: Date.now(), patience: DEFAULT_PATIENCE, lent: new Map(), row: {}, secrets: [] });
}

/** The variables that a test and its helpers share. */
export const vars: Record<string, any> = new Proxy({}, {
  get: (_, name) => {
    const home = [now.lent, store].find((it) => it.has(name));
    return home ? home.get(name) : unsupported(`the variable ${String(name)} is not set`);
  },
  set: (_, name, value) => {
    now.lent.delete(name);
    store.set(name, value);
    return true;
  },
  ownKeys: () => [...store.keys()],
  getOwnPropertyDescriptor: (_, name) => (store.has(name) ? { enumerable: true, configurable: true } : undefined),
});

/** Lets the helpers of one call read the caller's params. */
export async function lending(params: object, call: () => Promise<unknown>): Promise<void> {
  const outer = now.lent;
  now.lent = new Map([...outer, ...Object.entries(params)]);
  try {
    await call();
  } finally {
    now.lent = outer;
  }
}

/** Keeps for a job that runs later the params that are lent now. */
export function withLentParams(job: () => Promise<unknown>): () => Promise<void> {
  const params = Object.fromEntries(now.lent);
  return () => lending(params, job);
}

export function unsupported(why: string): any {
  throw new Error(why);
}

function mistyped(due: string, ...found: unknown[]): never {
  throw new TypeError(`${due}, not ${found.map((value) => JSON.stringify(value)).join(' and ')}`);
}

export function defined(value: any): any {
  return value === undefined ? unsupported('this path leads nowhere') : value;
}

export function isDefined(path: () => any): any {
  try {
    const value = path();
    return value instanceof Promise ? value.then((found) => found != null, () => false) : value != null;
  } catch {
    return false;
  }
}

export function isNotDefined(path: () => any): any {
  const found = isDefined(path);
  return found instanceof Promise ? found.then((yes) => !yes) : !found;
}

export function isTrue(value: unknown): boolean {
  return typeof value === 'boolean' ? value : mistyped('a condition is a boolean', value);
}

export function equals(a: unknown, b: unknown): boolean {
  return a === b || isDeepStrictEqual(a, b);
}

export function differs(a: unknown, b: unknown): boolean {
  return !equals(a, b);
}

function alike(a: unknown, b: unknown): boolean {
  return typeof a === typeof b && (typeof a === 'number' || typeof a === 'string');
}

export function compare(a: any, b: any): number {
  return alike(a, b) ? Number(a > b) - Number(a < b) : mistyped('two numbers or two strings have an order', a, b);
}

export function plus(a: any, b: any): any {
  return alike(a, b) ? a + b : mistyped('+ takes two numbers or two strings', a, b);
}

export function contains(whole: unknown, part: unknown): boolean {
  if (whole === null) return false; // An attribute that is not set.
  if (Array.isArray(whole)) return whole.some((item) => equals(item, part));
  if (typeof whole === 'string' && typeof part === 'string') return whole.includes(part);
  return mistyped('contains takes a list and an item, or two strings', whole, part);
}

export function matches(text: unknown, pattern: RegExp | string): boolean {
  if (text === null) return false; // An attribute that is not set.
  return typeof text === 'string' ? new RegExp(pattern).test(text) : mistyped('matches takes a string', text);
}

export function firstGroup(text: any, pattern: RegExp): string {
  const found = new RegExp(pattern).exec(defined(text)) ?? unsupported(`${JSON.stringify(text)} does not match ${pattern}`);
  return found.length > 1 ? (found[1] ?? '') : found[0];
}

export function collapsed(value: any): any {
  if (Array.isArray(value)) return value.map(collapsed);
  return typeof value === 'string' ? value.replace(/[\u200b\u00ad]/g, '').trim().replace(/\s+/g, ' ') : defined(value);
}

export function lengthOf(value: any): number {
  if (typeof value === 'string') return value.length;
  return typeof value === 'object' && value ? Object.keys(value).length : mistyped('a string, a list or an object has a length', value);
}

export function toNumber(value: unknown): number {
  const spelled = typeof value === 'string' && /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(value);
  return spelled || typeof value === 'number' ? Number(value) : mistyped('a number is due', value);
}

export function toText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(defined(value));
}

/** A response's body as it came. */
export function rawBody(value: any): any {
  return defined(value.text ?? value.body);
}

export function env(name: string, fallback?: unknown): any {
  return process.env[name] ?? (fallback === undefined ? unsupported(`the environment variable ${name} is not set`) : fallback);
}

export function randomWord(): string {
  return Array.from({ length: 8 }, () => 'abcdefghijklmnopqrstuvwxyz'[Math.floor(Math.random() * 26)]).join('');
}

export function startTime(): number {
  return now.startTime;
}

type Loop = { where?: (item: any, index: number) => boolean | Promise<boolean>; max?: number };

/** The items that pass `where`, with their places: at most `max`, and without that no more than the limit. */
export async function* eachEntry(list: unknown, { where, max }: Loop = {}): AsyncGenerator<[number, any]> {
  if (!Array.isArray(list)) mistyped('forEach takes a list', list);
  if (!where && max === undefined && list.length > LOOP_LIMIT) unsupported(`a loop without max runs at most ${LOOP_LIMIT} rounds`);
  let rounds = 0;
  for (const [index, item] of list.entries()) {
    if (rounds === max) return;
    if (where && !(await where(item, index))) continue;
    if (++rounds > LOOP_LIMIT && max === undefined) unsupported(`a loop without max runs at most ${LOOP_LIMIT} rounds`);
    yield [index, item];
  }
}

export async function* each(list: unknown, loop?: Loop): AsyncGenerator<any> {
  for await (const [, item] of eachEntry(list, loop)) yield item;
}

export function pause(ms: number): Promise<void> {
  return new Promise((done) => setTimeout(done, ms));
}

/** How long a step may wait for something to arrive. */
export function patience(): number {
  return now.patience;
}

export async function withPatience<T>(ms: number, step: () => T | Promise<T>): Promise<T> {
  const outer = now.patience;
  now.patience = ms;
  try {
    return await step();
  } finally {
    now.patience = outer;
  }
}

/** Lets a step wait for `ms`, and no longer. */
export async function within<T>(ms: number, step: () => T | Promise<T>): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const expiry = new Promise<never>((_, fail) => {
    timer = setTimeout(() => fail(new Error(`the step took more than ${ms} ms`)), ms + 100);
  });
  try {
    return await withPatience(ms, () => Promise.race([step(), expiry]));
  } finally {
    clearTimeout(timer);
  }
}

// Inputs.

export function example(row: Record<string, unknown>): void {
  now.row = row;
}

type Param = { type?: string; default?: unknown };

/** An input: from the example's row, else from the environment (SEQ_USER_NAME for user-name), else its default. */
export function param(name: string, { type = 'string', default: fallback }: Param = {}): any {
  if (Object.keys(now.row).includes(name)) return now.row[name];
  const variable = `SEQ_${name.toUpperCase().replace(/\W/g, '_')}`;
  const text = process.env[variable];
  if (text !== undefined) return ['number', 'boolean', 'list', 'object'].includes(type) ? JSON.parse(text) : text;
  if (fallback === undefined) unsupported(`the param ${name} has no value: set ${variable}`);
  return typeof fallback === 'function' ? fallback() : fallback;
}

export function secret(name: string, options?: Param): any {
  return keepSecret(param(name, options));
}

export function keepSecret<T>(value: T): T {
  now.secrets.push(toText(value));
  return value;
}

export function masked(text: string): string {
  return now.secrets.filter(Boolean).reduce((shown, value) => shown.split(value).join('***'), text);
}

export function logMasked(value: unknown): void {
  console.log(masked(toText(value)));
}

// Waiting.

/** Waits for the oldest event that fits, and takes it off its queue. */
export async function take<T>(what: string, queue: T[], fits: (event: T) => boolean | Promise<boolean> = () => true): Promise<T> {
  for (const deadline = Date.now() + patience(); ; await pause(10)) {
    for (const event of [...queue]) if (await fits(event)) return queue.splice(queue.indexOf(event), 1)[0];
    if (Date.now() >= deadline) unsupported(`no ${what} came within ${patience()} ms`);
  }
}

export type Retry = { timeout?: number; message?: string; before?: () => Promise<unknown> };

/** Repeats an assertion until it holds. */
export async function eventually(check: () => unknown, { timeout = 5000, before }: Retry = {}): Promise<void> {
  for (const deadline = Date.now() + timeout; ; await pause(50)) {
    await before?.();
    try {
      await withPatience(0, check);
      return;
    } catch (error) {
      if (Date.now() >= deadline) throw error;
    }
  }
}

// Requests, storage and assertions.

export type Reply = { ok: boolean; status: number; statusText: string; headers: Record<string, string>; body: any; text: string; url: string; durationMs: number };

export function reply(answer: Omit<Reply, 'ok' | 'body'>): Reply {
  let body = answer.text;
  try {
    body = JSON.parse(answer.text);
  } catch {
    // Text that is not JSON is its own body.
  }
  return { ...answer, body, ok: answer.status >= 200 && answer.status < 300 };
}

export function globToRegExp(glob: string): RegExp {
  const parts: Record<string, string> = { '**': '.*', '*': '[^/]*', '{': '(', '}': ')' };
  const source = glob.replace(/\\.|\*\*|,(?=[^{]*\})|[^\w]/g, (part) => parts[part] ?? (part === ',' ? '|' : part.length > 1 ? part : `\\${part}`));
  return new RegExp(`^${source}$`);
}

export type Body = { method?: string; headers?: Record<string, string>; body?: string; json?: unknown };

export async function send({ url, init }: { url: string; init: { method?: string; headers: Record<string, string>; body?: string } }) {
  const began = Date.now();
  const answer = await fetch(url, init);
  const headers: Record<string, string> = {};
  answer.headers.forEach((value, name) => (headers[name] = value));
  return { status: answer.status, statusText: answer.statusText, headers, text: await answer.text(), url: answer.url, durationMs: Date.now() - began };
}

export function readRecord([db, store, key]: any[]): Promise<any[]> {
  return indexedDB.databases().then((known) => new Promise((done) => {
    if (!known.some(({ name }) => name === db)) return done([]);
    const opening = indexedDB.open(db);
    opening.onsuccess = () => {
      const reading = opening.result.objectStoreNames.contains(store) && opening.result.transaction(store).objectStore(store).getAll(key, 1);
      if (reading) reading.onsuccess = () => done(reading.result);
      else done([]);
      opening.result.close();
    };
  }));
}

export function holdsFor(left: any, operator: string | undefined, right: any): boolean {
  const numeric = (value: unknown) => (typeof value === 'string' && value.trim() && !isNaN(Number(value)) ? Number(value) : value);
  const order = () => compare(numeric(left), numeric(right));
  const tests: Record<string, () => boolean> = {
    equals: () => equals(left, right), notEquals: () => !equals(left, right), exists: () => left != null, notExists: () => left == null,
    gt: () => order() > 0, gte: () => order() >= 0, lt: () => order() < 0, lte: () => order() <= 0,
    contains: () => contains(left, right), matches: () => matches(toText(left), right),
  };
  return tests[operator ?? '']();
}
