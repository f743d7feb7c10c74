// The main thread of a run's Node process: it evaluates the code of each node`…` and answers with its value.
// node.go puts value/describe.js before it and the call of serve after it, and says how the two talk.
/* global describeValue */
const { Session } = require('node:inspector/promises');
const Module = require('node:module');
const { connect } = require('node:net');
const { dirname, relative } = require('node:path');
const { createInterface } = require('node:readline');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { fileURLToPath, pathToFileURL } = require('node:url');
const { inspect, types } = require('node:util');
const { promiseHooks } = require('node:v8');
const { MessageChannel, receiveMessageOnPort } = require('node:worker_threads');

/** @typedef {{value?: unknown, pattern?: string, flags?: string}} Hole */
/**
 * @typedef {{code: string, holes: Record<string, Hole>, file: string, folder: string, line: number, dropValue: boolean,
 *   maxBytes: number, exact: boolean}} Call
 */
/** @typedef {{port: number, token: string, hooks: string}} Setup */

// The user's code may replace these.
const { parse, stringify } = JSON;
const exit = process.exit.bind(process);
const [print, printError] = [process.stdout, process.stderr].map((stream) => stream.write.bind(stream));

/** @param {Setup} setup */
// eslint-disable-next-line no-unused-vars
async function serve(setup) {
  if (!Module.register) {
    printError(`seq needs Node 20.6 or later, and this is ${process.version}\n`);
    exit(1);
  }
  process.setSourceMapsEnabled(true);
  hookModules(setup);
  const evaluate = evaluator();
  const uncaught = watchUncaught();
  const socket = connect({ port: setup.port, host: '127.0.0.1', noDelay: true });
  socket.on('error', () => exit(0)).on('close', () => exit(0));
  socket.write(`${setup.token}host\n`);
  for await (const line of createInterface({ input: socket })) {
    /** @type {Call} */
    const call = parse(line);
    let reply;
    try {
      const result = await uncaught.interrupt(async () => {
        const evaluated = await evaluate(call);
        // A rejection that nothing handles is reported only after this turn.
        await nextTurn();
        return evaluated;
      });
      reply = `{"value":${encode(call.dropValue ? null : result.value, call.exact)}}`;
    } catch (error) {
      reply = stringify(describe(error, call.file));
    }
    printError('', () => print(setup.token));
    socket.write(`${Buffer.byteLength(reply) > call.maxBytes ? '{"tooLarge":true}' : reply}\n`);
  }
}

/** An exception that no code catches fails the call that is running, or else the next. */
function watchUncaught() {
  /** @type {unknown[]} */
  const missed = [];
  /** @type {((error: unknown) => void) | undefined} */
  let fail;
  /** @param {unknown} error */
  const report = (error) => (fail ? fail(error) : missed.push(error));
  process.on('uncaughtException', report).on('unhandledRejection', report);
  return {
    /** @template T @param {() => Promise<T>} work @returns {Promise<T>} */
    async interrupt(work) {
      if (missed.length > 0) throw new EarlierError(missed.splice(0)[0]);
      try {
        return await new Promise((resolve, reject) => {
          fail = reject;
          work().then(resolve, reject);
        });
      } finally {
        fail = undefined;
      }
    },
  };
}

class EarlierError extends Error {
  /** @param {unknown} cause */
  constructor(cause) {
    super('work that an earlier node`…` left running threw', { cause });
  }
}

/** Has `import` and `require` take TypeScript, and find files as it does. @param {Setup} setup */
function hookModules({ port, token, hooks }) {
  const { port1, port2: requires } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const data = { port, token, requires, answered };
  Module.register(`data:text/javascript,${encodeURIComponent(hooks)}`, { data, transferList: [requires] });

  /** `require` cannot await, so this thread sleeps while that of the hooks asks. @param {object} question */
  function ask(question) {
    Atomics.store(answered, 0, 0);
    port1.postMessage({ ...question, kind: 'require' });
    Atomics.wait(answered, 0, 0);
    return receiveMessageOnPort(port1)?.message;
  }

  // Node 20 has no public hooks for `require`.
  const loader = /** @type {any} */ (Module);
  const { _resolveFilename: resolveFilename, _extensions: loaders } = loader;
  /** @param {string} specifier @param {{filename?: string} | null} parent @param {boolean} isMain @param {object} [options] */
  loader._resolveFilename = function (specifier, parent, isMain, options) {
    const byNode = () => resolveFilename.call(this, specifier, parent, isMain, options);
    if (Module.isBuiltin(specifier) || !parent?.filename || (options && 'paths' in options)) return byNode();
    const { path } = ask({ ask: 'resolve', path: parent.filename, specifier });
    return path && !/[\\/]node_modules[\\/]/.test(path) ? path : byNode();
  };
  const loadJavaScript = loaders['.js'];
  for (const extension of ['.js', '.jsx', '.ts', '.tsx', '.cts', '.mts']) {
    /** @param {any} module @param {string} path */
    loaders[extension] = (module, path) => {
      const { source, error } = ask({ ask: 'load', path });
      if (error) throw new SyntaxError(error);
      return source ? module._compile(source, path) : loadJavaScript(module, path);
    };
  }
}

/** Code goes through the inspector, as it does in a page: only there may it await and still give its last expression's value. */
function evaluator() {
  const session = new Session();
  session.connect();
  /** @type {{scope?: object, received?: unknown}} */
  const exchange = {};
  Object.defineProperty(globalThis, '$seq', { value: exchange });
  const objectGroup = 'seq';

  /** Fetches the value that the inspector describes. @param {import('node:inspector').Runtime.RemoteObject} remote */
  async function receive({ objectId, value, unserializableValue }) {
    const { result } = await session.post('Runtime.evaluate', { expression: '$seq', objectGroup });
    await session.post('Runtime.callFunctionOn', {
      objectId: result.objectId,
      functionDeclaration: 'function (value) { this.received = value; }',
      arguments: [{ objectId, value, unserializableValue }],
    });
    await session.post('Runtime.releaseObjectGroup', { objectGroup });
    return { value: exchange.received };
  }

  /** @param {Call} call */
  return async ({ code, holes, file, folder, line }) => {
    const url = pathToFileURL(file).href;
    const { default: importFromFile } = await import(`${url}?seq-importer`);
    const require = Module.createRequire(file);
    /** @type {Record<string, unknown>} */
    const scope = {
      /** @param {string} specifier @param {object} [options] */
      $seqImport: async (specifier, options) => exportsOf(await importFromFile(specifier, options), require.cache),
      require,
    };
    for (const [name, hole] of Object.entries(holes)) {
      scope[name] = hole.pattern === undefined ? hole.value : new RegExp(hole.pattern, hole.flags);
    }
    exchange.scope = scope;
    process.chdir(folder);
    const body = withOwnImport(asExpressionIfObject(code));
    const expression = `${'\n'.repeat(line - 1)}{ const { ${Object.keys(scope)} } = $seq.scope; { ${body}\n} }\n//# sourceURL=${url}`;
    const request = /** @type {import('node:inspector').Runtime.EvaluateParameterType} */ ({ expression, replMode: true, objectGroup });
    const { result, exceptionDetails } = await keepingPromises(() => session.post('Runtime.evaluate', request));
    const { value } = await receive(exceptionDetails?.exception ?? result);
    if (exceptionDetails) throw value;
    return { value: await value };
  };
}

/** The promises of the evaluations that have not ended. @type {Set<Promise<unknown>[]>} */
const unsettled = new Set();

/**
 * Keeps the promises that an evaluation begins with. Node 22 crashes if it collects one that the inspector still awaits.
 * @template T
 * @param {() => Promise<T>} evaluate
 */
function keepingPromises(evaluate) {
  /** @type {Promise<unknown>[]} */
  const promises = [];
  unsettled.add(promises);
  const stopCollecting = promiseHooks.onInit((promise) => promises.push(promise));
  const evaluation = evaluate();
  stopCollecting();
  return evaluation.finally(() => unsettled.delete(promises));
}

/** @param {string} code */
function compiles(code) {
  try {
    new Function(`async () => { ${code}\n}`);
    return true;
  } catch {
    return false;
  }
}

/** Code in braces is an object where it can be one, as in a console. @param {string} code */
function asExpressionIfObject(code) {
  return /^\s*\{[^]*\}\s*$/.test(code) && compiles(`(${code})`) ? `(${code})` : code;
}

/** Makes each `import(…)` count from the sequence's file. @param {string} code */
function withOwnImport(code) {
  // The word is code, and not in a string or a comment, if a character that no code may hold breaks it.
  return code.replace(/(?<![\w$.])import(?=\s*\()/g, (word, at) => {
    return compiles(`${code.slice(0, at)}@${code.slice(at)}`) ? word : '$seqImport';
  });
}

/**
 * Gives all that a CommonJS module exports now.
 * Node's namespace has only the names that it can read in the source, as they were at first.
 * @param {any} namespace @param {NodeJS.Dict<NodeJS.Module>} cache
 */
function exportsOf(namespace, cache) {
  const all = namespace['module.exports'] ?? namespace.default;
  if (Object(all) !== all) return namespace;
  if (all.__esModule && all !== namespace.default) return all;
  if (!Object.values(cache).some((module) => module?.exports === all)) return namespace;
  // A `then` among them would be taken for that of a promise.
  return new Proxy({ ...namespace }, {
    get: (names, key) => (key === 'default' || key === 'then' ? names[key] : (all[key] ?? names[key])),
  });
}

/** @param {unknown} value @param {boolean} exact */
function encode(value, exact) {
  return exact ? stringify(describeValue(value, true)) : (stringify(value, plain) ?? 'null');
}

/** Gives a JSON form to what would have none, or an empty one. @param {string} _key @param {unknown} value */
function plain(_key, value) {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (types.isMap(value)) return Object.fromEntries(value);
  if (types.isSet(value)) return [...value];
  if (types.isRegExp(value)) return String(value);
  if (types.isNativeError(value)) return { ...value, name: value.name, message: value.message };
  if (types.isPromise(value)) throw new TypeError('the value holds a promise; await it');
  return value;
}

/** Says what was thrown, and at which places of the user's code. @param {unknown} thrown @param {string} file */
function describe(thrown, file) {
  const earlier = thrown instanceof EarlierError ? `${thrown.message} ` : '';
  const error = thrown instanceof EarlierError ? thrown.cause : thrown;
  if (!(error instanceof Error) && !types.isNativeError(error)) {
    return { error: earlier + (typeof error === 'string' ? error : inspect(error)) };
  }
  const stack = [];
  for (const frame of String(error.stack).split('\n')) {
    const [, name, place, line, column] = /^\s+at (?:async )?(?:(.*?) \()?((?:file:|\/|[A-Z]:\\).*):(\d+):(\d+)\)?$/.exec(frame) ?? [];
    if (!place) continue;
    const path = place.startsWith('file:') ? fileURLToPath(place) : place;
    const where = `${relative(dirname(file), path)}:${line}`;
    // The columns of a literal are not those of its file.
    if (path !== file) stack.push(`at ${where}:${column}${name ? `, in ${name}` : ''}`);
    else if (!place.includes('?')) stack.push(`at ${where}`);
  }
  // `fetch` and the drivers of databases give the real reason as a cause.
  const causes = [error.cause ?? [], error instanceof AggregateError ? error.errors : []].flat();
  const reasons = causes.map((cause) => `caused by ${cause instanceof Error ? cause : inspect(cause)}`);
  return { error: `${earlier}${error.name}: ${error.message}`, stack: [...reasons, ...stack].slice(0, 8) };
}
