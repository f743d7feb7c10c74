import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { allowsStatus, type Status } from './guards';
import { current, filesIn, masked, settings } from './state';
import { failWith, toText } from './values';
import { timeLimit } from './waiting';

// Programs, and the code of js`…` and node`…`.

type Command = { stdin?: string; env?: Record<string, string | number>; cwd?: string; status?: Status };

/** Runs a program without a shell. */
export async function runProgram(command: unknown[], options: Command & { folder: string }) {
  const { stdin = '', env = {}, cwd = '.', status: wanted = 0, folder } = options;
  const [program, ...args] = command.map(toText);
  const how = {
    cwd: filesIn(folder, cwd),
    env: { ...process.env, ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, toText(value)])) },
    timeout: timeLimit(current.waitLimit ?? 30_000),
    maxBuffer: 64 << 20,
  };
  const { status, stdout, stderr } = await new Promise<{ status: any; stdout: string; stderr: string }>((done) => {
    const child = execFile(program, args, how, (error, out, err) => done({ status: error ? error.code : 0, stdout: out, stderr: err }));
    // A program need not read its input.
    child.stdin?.on('error', () => {}).end(stdin);
  });
  if (typeof status === 'number' && allowsStatus(wanted, status)) return { status, stdout, stderr };
  return failWith('EXEC_FAILED', masked(`${program} ended with ${status ?? 'a signal'}: ${stderr}`));
}

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

function compiles(kind: FunctionConstructor, body: string): boolean {
  try {
    return Boolean(kind(body));
  } catch {
    return false;
  }
}

/** The body of an async function that runs code, and returns the value of its last expression. */
function returningLast(code: string): string {
  const whole = code.replace(/[\s;]+$/, '');
  for (const { 0: gap, index } of whole.matchAll(/^|[;\n}]/g)) {
    const [head, last] = [whole.slice(0, index + gap.length), `return (${whole.slice(index + gap.length)}\n);`];
    if (compiles(AsyncFunction, head) && compiles(AsyncFunction, last)) return `${head}\n;${last}`;
  }
  return whole;
}

/** A value as seq sees it. */
export function asData(value: unknown): any {
  return settings.likePlaywright ? value : JSON.parse(JSON.stringify(value) ?? 'null');
}

/** Runs in the page. It keeps an element for the code that follows, at a place in a list if that is not null. */
export function keepElement(element: Element, [name, place]: [string, number | null]): void {
  const key = Symbol.for('seq.elements');
  const kept = Reflect.get(window, key) ?? {};
  if (place === 0) kept[name] = [];
  if (place === null) kept[name] = element;
  else kept[name][place] = element;
  Reflect.set(window, key, kept);
}

/** The locators among the holes, alone or in lists, each with what keepElement needs. */
export function locatorsIn(holes: object, isLocator: (value: any) => boolean): [locator: any, [string, number | null]][] {
  return Object.entries(holes).flatMap(([name, value]): [any, [string, number | null]][] => {
    if (isLocator(value)) return [[value, [name, null]]];
    return Array.isArray(value) && value.every(isLocator) ? value.map((item, place) => [item, [name, place]]) : [];
  });
}

/** The code that makes a value. */
function sourceOfData(value: any): string {
  if (Array.isArray(value)) return `[${value.map(sourceOfData)}]`;
  if (value instanceof Date) return `new Date(${value.getTime()})`;
  if (value instanceof URL) return `new URL(${JSON.stringify(value)})`;
  if (value instanceof Error) {
    return `Object.assign(new Error(${sourceOfData(value.message)}), ${sourceOfData({ name: value.name, stack: value.stack })})`;
  }
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'string') return JSON.stringify(value);
  if (Object(value) !== value || value instanceof RegExp) return Object.is(value, -0) ? '-0' : String(value);
  return `{${Object.entries(value).map(([key, field]) => `[${JSON.stringify(key)}]: ${sourceOfData(field)}`)}}`;
}

/** A script that runs code with the holes as variables. Those that are locators are taken from keepElement. */
export function withHoles(code: string, holes: object, locators: ReturnType<typeof locatorsIn> = []): string {
  const elements = [...new Set(locators.map(([, [name]]) => name))];
  const data = Object.fromEntries(Object.entries(holes).filter(([name]) => !elements.includes(name)));
  const declarations = [
    Object.keys(data).length && `const { ${Object.keys(data)} } = ${sourceOfData(asData(data))};`,
    elements.length && `const { ${elements} } = window[Symbol.for('seq.elements')];`,
  ].filter(Boolean);
  return declarations.length ? `{ ${declarations.join(' ')}\n${code}\n}` : code;
}

/** A script whose value is that of the code's last expression. */
export function asScript(code: string): string {
  const isPlain = (candidate: string) => compiles(Function, candidate) && !/\b(await|return)\b/.test(code);
  return [`(${code}\n)`, code].find(isPlain) ?? `(async () => {${returningLast(code)}\n})()`;
}

/** Runs code in this process, with the holes as variables. Its modules are found from a folder of the export. */
export async function inNode(folder: string, code: string, holes: object = {}): Promise<any> {
  const requireThere = createRequire(filesIn(folder, 'sequence.js'));
  const importThere = async (name: string) => {
    try {
      const loaded = requireThere(name);
      return loaded.__esModule || loaded[Symbol.toStringTag] === 'Module' ? loaded : { ...loaded, default: loaded };
    } catch (error) {
      if (!/^ERR_(REQUIRE_|PACKAGE_PATH)/.test((error as { code?: string }).code ?? '')) throw error;
      return import(name.startsWith('.') ? pathToFileURL(requireThere.resolve(name)).href : name);
    }
  };
  const body = returningLast(code.replace(/(?<![\w.$])import\s*\(/g, '$$$$import('));
  try {
    const run = AsyncFunction('$$import', 'require', ...Object.keys(holes), body);
    return asData(await run(importThere, requireThere, ...asData(Object.values(holes))));
  } catch (error) {
    return failWith('EVAL_ERROR', masked(String((error as Error)?.stack ?? error)));
  }
}
