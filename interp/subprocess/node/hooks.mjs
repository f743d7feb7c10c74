// Node's module hooks, which run on a thread of their own. They ask seq to resolve and compile the project's modules,
// for `import` and, on behalf of host.cjs, for `require`.
import { isBuiltin } from 'node:module';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** @typedef {{ask: 'resolve' | 'load', kind: 'import' | 'require', path: string, specifier?: string}} Question */
/** @typedef {{path?: string, source?: string, error?: string}} Answer */

/** @type {import('node:net').Socket} */
let socket;
/** @type {((answer: Answer) => void)[]} */
const waiting = [];

/** @param {{port: number, token: string, requires: import('node:worker_threads').MessagePort, answered: Int32Array}} setup */
export function initialize({ port, token, requires, answered }) {
  socket = connect({ port, host: '127.0.0.1', noDelay: true });
  socket.write(`${token}hooks\n`);
  // The host sees that seq has gone, and ends the process.
  createInterface({ input: socket }).on('line', (line) => waiting.shift()?.(JSON.parse(line))).on('error', () => {});
  requires.on('message', async (question) => {
    requires.postMessage(await ask(question));
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  });
}

/** @param {string} path */
const inPackage = (path) => /[\\/]node_modules[\\/]/.test(path);

/** Asks about what is the project's own, and leaves the rest to Node. @param {Question} question @returns {Promise<Answer>} */
async function ask(question) {
  const { path } = question;
  const compiled = /\.([cm]?ts|[jt]sx)$/.test(path);
  const ours = question.ask === 'resolve' ? compiled || !inPackage(path) : compiled || (path.endsWith('.js') && !inPackage(path));
  if (!ours) return {};
  socket.write(`${JSON.stringify({ ...question, url: pathToFileURL(path).href })}\n`);
  return new Promise((resolve) => waiting.push(resolve));
}

// The host imports a sequence's file with this query, to have an `import()` that counts from there.
const importerQuery = '?seq-importer';

/** @type {import('node:module').ResolveHook} */
export async function resolve(specifier, context, next) {
  if (specifier.endsWith(importerQuery)) return { url: specifier, shortCircuit: true };
  if (isBuiltin(specifier) || !context.parentURL?.startsWith('file:')) return next(specifier, context);
  const { path } = await ask({ ask: 'resolve', kind: 'import', path: fileURLToPath(context.parentURL), specifier });
  if (!path) return next(specifier, context);
  const found = { url: pathToFileURL(path).href, shortCircuit: true };
  if (!inPackage(path)) return found;
  // Node knows best which file of a package it wants, but takes no path without its extension.
  try {
    return await next(specifier, context);
  } catch {
    return found;
  }
}

/** @type {import('node:module').LoadHook} */
export async function load(url, context, next) {
  /** @param {string} source */
  const asModule = (source) => ({ format: 'module', source, shortCircuit: true });
  if (url.endsWith(importerQuery)) return asModule('export default (specifier, options) => import(specifier, options);');
  if (!url.startsWith('file:')) return next(url, context);
  const path = fileURLToPath(url);
  if (path.endsWith('.json')) {
    return asModule(`import { createRequire } from 'node:module'; export default createRequire(import.meta.url)(${JSON.stringify(path)});`);
  }
  const { source, error } = await ask({ ask: 'load', kind: 'import', path });
  if (error) throw new SyntaxError(error);
  return source ? asModule(source) : next(url, context);
}
