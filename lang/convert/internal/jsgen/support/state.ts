import { resolve as resolvePath } from 'node:path';
import { defined, failWith, toText, type Failure } from './values';

// What one test knows: its settings, its inputs, its variables, and what it must do when it ends.

type Variables = Map<string | symbol, unknown>;
export type Job = () => Promise<unknown>;
export type Teardown = { job: Job; required: boolean; params: Variables; variables?: Variables };
export type Origin = { headers?: Record<string, string>; ignoreCertificateErrors?: boolean };

/** What seq.toml sets. */
export const settings = {
  /** The folder of this file, from which paths count. */
  root: '.',
  /** Where relative addresses lead. */
  baseUrl: '',
  /** Where the test's own site is moved to. */
  movedTo: '',
  testIdAttribute: 'data-testid',
  likePlaywright: false,
  targetTimeout: 10_000,
  expectTimeout: 5000,
  waitTimeout: 15_000,
  vars: {} as Record<string, unknown>,
  origins: {} as Record<string, Origin>,
  clickValidation: {} as { consoleErrors?: string; windowMs?: number; ignore?: string[] },
};

const newState = () => ({
  startTime: Date.now(),
  start: '',
  site: '',
  waitLimit: undefined as number | undefined,
  variables: new Map() as Variables,
  /** The params of the calls that led here. */
  params: new Map() as Variables,
  row: {} as Record<string, unknown>,
  secrets: [] as string[],
  ownTeardown: undefined as Teardown | undefined,
  teardowns: [] as Teardown[],
  /** These fail the test when it ends. */
  failures: [] as unknown[],
  /** What its actions have caused in a page, and no step has failed with yet. */
  pageErrors: [] as Failure[],
  lacksCheck: false,
  warn: (text: string) => console.warn(text),
});
export const current = newState();

/** Gives the next test a state of its own. */
export function resetState(warn: (text: string) => void): void {
  Object.assign(current, newState(), { warn });
}

export function startTime(): number {
  return current.startTime;
}

/** Paths from a folder of the export. */
export function filesIn(folder: string, paths: any): any {
  if (paths == null) return undefined;
  return Array.isArray(paths) ? paths.map((path) => filesIn(folder, path)) : resolvePath(settings.root, folder, paths);
}

// Variables.

/** The variables that a test and its helpers share. */
export const vars: Record<string, any> = new Proxy({}, {
  get: (_, name) => {
    const home = [current.params, current.variables].find((it) => it.has(name));
    return home ? home.get(name) : failWith('UNRESOLVED', `the variable ${String(name)} is not set`);
  },
  set: (_, name, value) => {
    current.params.delete(name);
    current.variables.set(name, value);
    return true;
  },
  ownKeys: () => [...current.variables.keys()],
  getOwnPropertyDescriptor: (_, name) => (current.variables.has(name) ? { enumerable: true, configurable: true } : undefined),
});

async function withState<T>(changes: Partial<typeof current>, call: () => Promise<T>): Promise<T> {
  const outer = Object.fromEntries(Object.keys(changes).map((key) => [key, Reflect.get(current, key)]));
  Object.assign(current, changes);
  try {
    return await call();
  } finally {
    Object.assign(current, outer);
  }
}

/** Lets the helpers of one call read the caller's params. */
export function lending<T>(params: object, call: () => Promise<T>): Promise<T> {
  return withState({ params: new Map([...current.params, ...Object.entries(params)]) }, call);
}

/** Calls a helper that keeps its variables to itself. */
export function inOwnScope<T>(call: () => Promise<T>): Promise<T> {
  return withState({ variables: new Map(current.variables), params: new Map(current.params) }, call);
}

// Inputs.

export function example(row: Record<string, unknown>): void {
  current.row = row;
}

type Param = { type?: string; default?: unknown };

/** An input: from the example's row, else the environment (SEQ_USER_NAME for user-name), else the settings, else its default. */
export function param(name: string, { type = 'string', default: fallback }: Param = {}): any {
  if (Object.hasOwn(current.row, name)) return current.row[name];
  const variable = `SEQ_${name.toUpperCase().replace(/\W/g, '_')}`;
  const given = process.env[variable] ?? (Object.hasOwn(settings.vars, name) ? settings.vars[name] : undefined);
  if (typeof given === 'string' && ['number', 'boolean', 'list', 'object'].includes(type)) return JSON.parse(given);
  if (given !== undefined) return given;
  if (fallback === undefined) failWith('BAD_ARGS', `the param ${name} has no value: set ${variable}`);
  return typeof fallback === 'function' ? fallback() : fallback;
}

export function secret(name: string, options?: Param): any {
  return keepSecret(param(name, options));
}

export function keepSecret<T>(value: T): T {
  current.secrets.push(toText(defined(value)));
  return value;
}

export function masked(text: string): string {
  return current.secrets.filter(Boolean).reduce((shown, value) => shown.split(value).join('***'), text);
}

export function logMasked(value: unknown): void {
  console.log(masked(toText(value)));
}

// Teardowns.

type Closing = { required?: boolean };

function teardownOf(job: Job, { required = false }: Closing = {}): Teardown {
  return { job, required, params: new Map(current.params) };
}

/** Runs the test's own teardown when it ends, however it ends. */
export function atOwnEnd(job: Job, options?: Closing): void {
  current.ownTeardown = teardownOf(job, options);
}

/** Runs a helper's teardown after that: last in, first out. */
export function atEnd(job: Job, options?: Closing): Teardown {
  const teardown = teardownOf(job, options);
  current.teardowns.push(teardown);
  return teardown;
}

/** Lets a teardown see the variables as they are now, whatever later calls make of them. */
export function keepVariables(teardown: Teardown): void {
  teardown.variables ??= new Map(current.variables);
}

/** Runs a teardown now. */
export function tearDown(job: Job, options?: Closing): Promise<void> {
  return runTeardown(teardownOf(job, options));
}

/** Unless the teardown is required, its failure is a warning, and leaves the verdict as it is. */
export async function runTeardown({ job, required, params, variables }: Teardown): Promise<void> {
  const own = variables && { variables: new Map([...current.variables, ...variables]) };
  const failures: unknown[] = [];
  await withState({ params, failures, ...own }, job).catch((error) => failures.push(error));
  if (required) current.failures.push(...failures);
  else failures.forEach((error) => current.warn(masked(String(error))));
}

export async function runTeardowns(): Promise<void> {
  if (current.ownTeardown) await runTeardown(current.ownTeardown);
  while (current.teardowns.length) await runTeardown(current.teardowns.pop()!);
}

/** Runs a set-up that several tests share, and moves the teardowns that it leaves to a list that outlasts this test. */
export async function deferTeardowns<T>(later: Teardown[], setUp: () => Promise<T>): Promise<T> {
  const earlier = current.teardowns.length;
  try {
    return await setUp();
  } finally {
    const left = current.teardowns.splice(earlier);
    left.forEach(keepVariables);
    later.push(...left);
  }
}

/** Runs the teardowns that outlasted their tests, and fails if a required one does. */
export async function runDeferredTeardowns(deferred: Teardown[]): Promise<void> {
  resetState((text) => console.warn(`teardown failed: ${text}`));
  current.teardowns = deferred;
  await runTeardowns();
  if (current.failures.length) throw current.failures[0];
}

// Addresses.

/** Names the site that the test is written for. With '*', that is any. */
export function ownSite(origin: string): void {
  current.site = origin;
}

/** An address that is written in a sequence. It follows the base URL if it is on the test's own site. */
export function address(url: string): string {
  const [origin] = /^https?:\/\/[^/?#\s]+/i.exec(url) ?? [];
  if (!origin) return !settings.baseUrl && current.start ? new URL(url, current.start).href : url;
  const isOwn = current.site === '*' || origin.toLowerCase() === current.site.toLowerCase();
  return isOwn && settings.movedTo ? new URL(settings.movedTo).origin + url.slice(origin.length) : url;
}

export function absolute(page: { url(): string }, url: string): string {
  return URL.canParse(url) ? url : new URL(url, settings.baseUrl || current.start || page.url()).href;
}

export function fullUrl(url: string): string {
  return absolute({ url: () => '' }, url);
}

/** The origin of the test's own site. */
export function siteOrigin(): string {
  const site = settings.baseUrl || current.start || current.site;
  return URL.canParse(site) ? new URL(site).origin : failWith('BAD_ARGS', 'the test has no site of its own yet');
}

/** The form in which the names of browsers and tabs are compared. */
export function pageKey(name: string): string {
  return name.trim().toLowerCase().replace(/\s+/g, '-');
}
