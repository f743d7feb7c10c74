import { readFileSync } from 'node:fs';
import { compare, defined, equals, failWith, isTrue, mistyped, toText } from './values';

// Lists, loops, and the built-ins of plain data.

const LOOP_LIMIT = 100;
const ITEM_LIMIT = 1_000_000;

function asList(value: unknown): any[] {
  return Array.isArray(value) ? value : mistyped('a list is due', value);
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : mistyped('a string is due', value);
}

export function asNumber(value: unknown): number {
  return typeof value === 'number' ? value : mistyped('a number is due', value);
}

function asWhole(value: unknown): number {
  return Number.isInteger(value) ? Number(value) : mistyped('a whole number is due', value);
}

function tooManyRounds(): never {
  return failWith('LIMIT', `a loop without max runs at most ${LOOP_LIMIT} rounds`);
}

type Loop = { where?: (item: any, index: number) => boolean | Promise<boolean>; max?: number };

/** The items that pass `where`, with their places: at most `max`, and without that no more than the limit. */
export async function* eachEntry(list: unknown, { where, max }: Loop = {}): AsyncGenerator<[number, any]> {
  if (!where && max === undefined && asList(list).length > LOOP_LIMIT) tooManyRounds();
  let rounds = 0;
  for (const [index, item] of asList(list).entries()) {
    if (rounds === max) return;
    if (where && !(await where(item, index))) continue;
    if (++rounds > LOOP_LIMIT && max === undefined) tooManyRounds();
    yield [index, item];
  }
}

export async function* each(list: unknown, loop?: Loop): AsyncGenerator<any> {
  for await (const [, item] of eachEntry(list, loop)) yield item;
}

/** One round for as long as a condition holds: at most `max`, and without that no more than the limit. */
export async function* roundsWhile(holds: () => boolean | Promise<boolean>, { max }: Loop = {}): AsyncGenerator<number> {
  for (let round = 0; round !== max && (await holds()); round++) {
    if (round === LOOP_LIMIT && max === undefined) tooManyRounds();
    yield round;
  }
}

export function range(from: unknown, to: unknown): number[] {
  const length = Math.max(asWhole(to) - asWhole(from) + 1, 0);
  if (length > ITEM_LIMIT) failWith('LIMIT', `a list has at most ${ITEM_LIMIT} items`);
  return Array.from({ length }, (_, i) => asWhole(from) + i);
}

/** A negative key counts from the end of a list. */
export function itemAt(whole: any, key: any): any {
  return Array.isArray(whole) && key < 0 ? whole[whole.length + key] : whole[key];
}

export function mapItems(list: unknown, value: (item: any) => unknown, where: (item: any) => unknown = () => true): any[] {
  return asList(list).flatMap((item) => (where(item) ? [value(item)] : []));
}

/** As mapItems, for functions that have to wait. */
export async function mapInTurn(list: unknown, value: (item: any) => unknown, where: (item: any) => unknown = () => true): Promise<any[]> {
  const results = [];
  for (const item of asList(list)) if (await where(item)) results.push(await value(item));
  return results;
}

function everywhere(pattern: RegExp): RegExp {
  return new RegExp(pattern, `${pattern.flags.replace('g', '')}g`);
}

/** Unlike String.split, it leaves a regex's groups out, and never splits a character. */
export function splitText(text: unknown, separator: string | RegExp): string[] {
  const whole = asText(text);
  if (!(separator instanceof RegExp)) return asText(separator) ? whole.split(separator) : [...whole];
  const parts = [];
  let from = 0;
  for (const { 0: found, index } of whole.matchAll(everywhere(separator))) {
    if (index + found.length <= from || index >= whole.length) continue;
    parts.push(whole.slice(from, index));
    from = index + found.length;
  }
  return [...parts, whole.slice(from)];
}

export function joinItems(list: unknown, separator: unknown): string {
  return asList(list).map(toText).join(asText(separator));
}

export function replaceAll(text: unknown, old: string | RegExp, replacement: unknown): string {
  if (old instanceof RegExp) return asText(text).replace(everywhere(old), asText(replacement));
  return asText(text).replaceAll(asText(old), () => asText(replacement));
}

export function sliceOf(value: unknown, start: unknown, end?: unknown): any {
  return (typeof value === 'string' ? value : asList(value)).slice(asWhole(start), end == null ? undefined : asWhole(end));
}

export function startsWith(text: unknown, prefix: unknown): boolean {
  return asText(text).startsWith(asText(prefix));
}

export function endsWith(text: unknown, suffix: unknown): boolean {
  return asText(text).endsWith(asText(suffix));
}

export function toRegExp(source: unknown, flags?: unknown): RegExp {
  return new RegExp(asText(source), asText(flags ?? ''));
}

export function toSorted(list: unknown): any[] {
  return [...asList(list)].sort(compare);
}

export function toReversed(list: unknown): any[] {
  return [...asList(list)].reverse();
}

export function uniqueItems(list: unknown): any[] {
  return asList(list).filter((item, place, all) => all.findIndex((other) => equals(item, other)) === place);
}

export function keysOf(value: any): string[] {
  return value && typeof value === 'object' && !Array.isArray(value) ? Object.keys(value) : mistyped('an object is due', value);
}

export function sumOf(list: unknown): number {
  return asList(list).reduce((total, item) => total + asNumber(item), 0);
}

function sortedNumbers(value: unknown, other: unknown): number[] {
  const numbers = [value, other ?? []].flat().map(asNumber);
  return numbers.length ? numbers.sort(compare) : mistyped('a list with a number is due', value);
}

export function minOf(value: unknown, other?: unknown): number {
  return sortedNumbers(value, other)[0];
}

export function maxOf(value: unknown, other?: unknown): number {
  return sortedNumbers(value, other).pop()!;
}

/** Rounds the number as it is written, so that 1.005 goes up. A half goes away from zero. */
export function roundTo(value: unknown, digits?: unknown): number {
  const shifted = (n: number, by: number) => {
    const [mantissa, exponent] = n.toExponential().split('e');
    return Number(`${mantissa}e${Number(exponent) + by}`);
  };
  const places = asWhole(digits ?? 0);
  return Math.sign(asNumber(value)) * shifted(Math.round(shifted(Math.abs(asNumber(value)), places)), -places) + 0;
}

export function anyOf(list: unknown): boolean {
  return asList(list).map(isTrue).includes(true);
}

/** The list of an `every` that is a whole check. */
export function withItems(list: unknown): unknown[] {
  return asList(list).length ? asList(list) : failWith('NOTHING_CHECKED', 'the list is empty, so nothing was checked');
}

export function notZero(divisor: number): number {
  return divisor || failWith('BAD_ARGS', 'a division by zero has no result');
}

export function everyOf(list: unknown): boolean {
  return !asList(list).map(isTrue).includes(false);
}

export function toBase64(text: unknown): string {
  return Buffer.from(asText(text)).toString('base64');
}

export function urlEncode(text: unknown): string {
  return encodeURIComponent(typeof text === 'number' ? text : asText(text));
}

export function parseJson(text: unknown): any {
  try {
    return JSON.parse(asText(text));
  } catch {
    return mistyped('JSON is due', text);
  }
}

export function toJson(value: unknown): string {
  return JSON.stringify(defined(value), (_, part) => (typeof part === 'bigint' ? Number(part) : part)) ?? 'null';
}

export function formatDate(time: unknown, format?: string | null, timeZone?: string | null): string {
  const moment = new Date(Math.floor(asNumber(time)));
  const part = (type: string, options: Intl.DateTimeFormatOptions) => {
    const parts = new Intl.DateTimeFormat('en-US', { timeZone: timeZone || 'UTC', ...options }).formatToParts(moment);
    return parts.find((it) => it.type === type)!.value;
  };
  const number = (type: string) => Number(part(type, { [type]: 'numeric', hourCycle: 'h23' }));
  const tokens: Record<string, () => string | number> = {
    YYYY: () => String(number('year')).padStart(4, '0'),
    YY: () => String(number('year') % 100).padStart(2, '0'),
    MMMM: () => part('month', { month: 'long' }),
    MMM: () => part('month', { month: 'short' }),
    M: () => number('month'),
    D: () => number('day'),
    dddd: () => part('weekday', { weekday: 'long' }),
    ddd: () => part('weekday', { weekday: 'short' }),
    H: () => number('hour'),
    h: () => number('hour') % 12 || 12,
    A: () => (number('hour') < 12 ? 'AM' : 'PM'),
    a: () => (number('hour') < 12 ? 'am' : 'pm'),
    m: () => number('minute'),
    s: () => number('second'),
    SSS: () => String(moment.getUTCMilliseconds()).padStart(3, '0'),
    Z: () => part('timeZoneName', { timeZoneName: 'longOffset' }).replace(/^GMT(\+00:00)?/, '') || 'Z',
    T: () => 'T',
  };
  return (format || 'YYYY-MM-DDTHH:mm:ss.SSSZ').replace(/\[([^\]]*)\]|([YMDdHhmsS])\2*|[AaZT]|[A-Za-z]+/g, (token, literal) => {
    if (literal !== undefined) return literal;
    if (/^([MDHhms])\1$/.test(token)) return String(tokens[token[0]]()).padStart(2, '0');
    return Object.hasOwn(tokens, token) ? String(tokens[token]()) : failWith('BAD_ARGS', `${token} means nothing in a date's format`);
  });
}

/** The text of bytes in UTF-8, or in the UTF-16 that their mark names. */
export function decodeText(bytes: Uint8Array, charset = 'utf-8'): string {
  const marked = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  try {
    return new TextDecoder(marked ?? charset, { fatal: true }).decode(bytes);
  } catch {
    return failWith('BAD_ARGS', `these bytes are no text in ${marked ?? charset}`);
  }
}

export function readText(path: string): string {
  return decodeText(readFileSync(path));
}
