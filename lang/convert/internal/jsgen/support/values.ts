import { isDeepStrictEqual } from 'node:util';
import { settings } from './state';

// Plain data, by seq's rules: nothing is converted, and what is missing is an error. Playwright's conventions take JavaScript's.

/** A failure with one of seq's codes. */
export class Failure extends Error {
  code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function failWith(code: string, why: string): never {
  throw new Failure(code, why);
}

/** A step that could not be exported. No `catch` takes it. */
export class Unsupported extends Error {}

export function unsupported(why: string): any {
  throw new Unsupported(why);
}

export function mistyped(due: string, ...found: unknown[]): never {
  return failWith('BAD_ARGS', `${due}, not ${found.map((value) => JSON.stringify(value)).join(' and ')}`);
}

/** For an optional argument, null means that it is left out. */
export function unlessNull(value: any): any {
  return value ?? undefined;
}

export function defined(value: any): any {
  return value === undefined && !settings.likePlaywright ? failWith('UNRESOLVED', 'this path leads nowhere') : value;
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
  if (settings.likePlaywright) return isDeepStrictEqual(definedFields(a), definedFields(b));
  return a === b || isDeepStrictEqual(a, b);
}

function definedFields(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(definedFields);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined).map(([key, field]) => [key, definedFields(field)]));
}

export function noValue(): any {
  return settings.likePlaywright ? undefined : null;
}

export function isTruthy(value: unknown): boolean {
  return Boolean(value);
}

export function scalarOf(value: unknown): any {
  return Object(value) === value ? mistyped('only a scalar is the same as an equal one', value) : value;
}

export function isSame(a: unknown, b: unknown): boolean {
  return (equals(a, b) ? scalarOf(a) : a) === b;
}

export function differs(a: unknown, b: unknown): boolean {
  return !equals(a, b);
}

function alike(a: unknown, b: unknown): boolean {
  return typeof a === typeof b && (typeof a === 'number' || typeof a === 'string');
}

export function compare(a: any, b: any): number {
  return alike(a, b) ? (a === b ? 0 : Number(a > b) - Number(a < b) || NaN) : mistyped('two numbers or two strings have an order', a, b);
}

export function plus(a: any, b: any): any {
  return alike(a, b) || settings.likePlaywright ? a + b : mistyped('+ takes two numbers or two strings', a, b);
}

export function contains(whole: unknown, part: unknown): boolean {
  if (whole === null) return false; // An attribute that is not set.
  if (Array.isArray(whole)) return whole.some((item) => item === part || equals(item, part));
  if (typeof whole === 'string' && typeof part === 'string') return whole.includes(part);
  if (isObject(whole) && isObject(part)) return includes(whole, part);
  return mistyped('contains takes a list and an item, two strings or two objects', whole, part);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** At any depth an object may have more fields than the part, and a list has the same length. */
function includes(whole: any, part: unknown): boolean {
  if (Array.isArray(part)) return Array.isArray(whole) && whole.length === part.length && part.every((item, i) => includes(whole[i], item));
  if (!isObject(part)) return equals(whole, part);
  return isObject(whole) && Object.keys(part).every((key) => Object.hasOwn(whole, key) && includes(whole[key], part[key]));
}

export function matches(text: unknown, pattern: RegExp | string): boolean {
  if (text === null) return false; // An attribute that is not set.
  return typeof text === 'string' ? new RegExp(pattern).test(text) : mistyped('matches takes a string', text);
}

export function firstGroup(text: any, pattern: RegExp): string {
  const found = new RegExp(pattern).exec(defined(text)) ?? failWith('UNRESOLVED', `${JSON.stringify(text)} does not match ${pattern}`);
  return found.length > 1 ? (found[1] ?? (settings.likePlaywright ? noValue() : '')) : found[0];
}

export function collapsed(value: any): any {
  if (Array.isArray(value)) return value.map(collapsed);
  return typeof value === 'string' ? value.replace(/[\u200b\u00ad]/g, '').trim().replace(/\s+/g, ' ') : defined(value);
}

export function lengthOf(value: any): number {
  if (typeof value === 'string') return value.length;
  if (typeof value === 'object' && value) return Object.keys(value).length;
  return mistyped('a string, a list or an object has a length', value);
}

export function toNumber(value: unknown): number {
  const spelled = typeof value === 'string' && /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(value);
  return spelled || typeof value === 'number' || settings.likePlaywright ? Number(value) : mistyped('a number is due', value);
}

export function toText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(defined(value)) ?? 'null');
}

/** A response's body as it came. */
export function rawBody(value: any): any {
  return defined(value.text ?? value.body);
}

export function env(name: string, ...fallback: unknown[]): any {
  return process.env[name] ?? (fallback.length > 0 ? fallback[0] : failWith('UNRESOLVED', `the environment variable ${name} is not set`));
}

export function randomWord(): string {
  return Array.from({ length: 8 }, () => 'abcdefghijklmnopqrstuvwxyz'[Math.floor(Math.random() * 26)]).join('');
}

/** Runs in the page. It gives a record of IndexedDB in a list, which is empty if there is none. */
export function readRecord([db, store, key]: any[]): Promise<any[]> {
  return indexedDB.databases().then((known) => new Promise((done) => {
    if (!known.some(({ name }) => name === db)) return done([]);
    const opening = indexedDB.open(db);
    opening.onsuccess = () => {
      const opened = opening.result;
      const reading = opened.objectStoreNames.contains(store) && opened.transaction(store).objectStore(store).getAll(key, 1);
      if (reading) reading.onsuccess = () => done(reading.result);
      else done([]);
      opened.close();
    };
  }));
}

/** The comparisons of the `assert` tool. */
export function holdsFor(left: any, operator: string | undefined, right: any): boolean {
  const numeric = (value: unknown) => (typeof value === 'string' && value.trim() && !isNaN(Number(value)) ? Number(value) : value);
  const order = () => compare(numeric(left), numeric(right));
  const tests: Record<string, () => boolean> = {
    equals: () => equals(left, right), notEquals: () => !equals(left, right),
    exists: () => left != null, notExists: () => left == null,
    gt: () => order() > 0, gte: () => order() >= 0, lt: () => order() < 0, lte: () => order() <= 0,
    contains: () => contains(left, right), matches: () => matches(toText(left), right),
  };
  return tests[operator ?? '']();
}
