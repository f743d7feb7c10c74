// Reads a locator as a .seq file spells it, for the report, where there is no Go to ask.

/** @import { Link } from '../core/locate.js' */
/** @typedef {string | number | boolean | RegExp | Link[]} Argument */

const TOKEN = /\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/(?:[^/\\]|\\.)+\/[a-z]*|-?\d+|[\w-]+|\S)/gy;
/** @type {Record<string, string>} */
const ESCAPED = { n: '\n', r: '\r', t: '\t' };
const BY_SELECTOR = ['css', 'xpath', 'frame'];
const OTHER_KINDS = ['label', 'placeholder', 'text', 'alt', 'title', 'testid', 'having', 'without', 'visible', 'or', 'and'];

/** @param {string} text a locator, or CSS with or without quotes @returns {Link[]} */
export function parseLocator(text) {
  const tokens = [...text.matchAll(TOKEN)].map((match) => match[1]);
  if (tokens.length === 0) return [];
  if (tokens[1] !== '(') return [{ kind: 'selector', selector: /^["']/.test(text.trim()) ? unquote(tokens[0]) : text }];
  const links = readChain(tokens);
  if (tokens.length > 0) throw new Error(`${tokens[0]} is not expected here`);
  return links;
}

/** @param {string[]} tokens @param {string} wanted */
function take(tokens, wanted) {
  return tokens[0] === wanted && tokens.shift() !== undefined;
}

/** @param {string[]} tokens @returns {Link[]} */
function readChain(tokens) {
  const links = [];
  do {
    const name = tokens.shift() ?? '';
    if (!take(tokens, '(')) throw new Error(`${name} needs ( after it`);
    /** @type {Argument[]} */
    const positional = [];
    /** @type {Record<string, Argument>} */
    const named = {};
    while (!take(tokens, ')')) {
      if (tokens[1] === ':') named[tokens.splice(0, 2)[0]] = readArgument(tokens);
      else positional.push(readArgument(tokens));
      take(tokens, ',');
    }
    links.push(linkOf(name, positional, named));
  } while (take(tokens, '.'));
  return links;
}

/** @param {string[]} tokens @returns {Argument} */
function readArgument(tokens) {
  if (tokens[1] === '(') return readChain(tokens);
  const token = tokens.shift();
  if (token === undefined) throw new Error('a ) is missing');
  if (/^["']./s.test(token)) return unquote(token);
  if (/^-?\d+$/.test(token)) return Number(token);
  if (token === 'true' || token === 'false') return token === 'true';
  const regex = /^\/(.+)\/([a-z]*)$/.exec(token);
  if (!regex) throw new Error(`${token} is not a text, a regex or a locator`);
  return new RegExp(regex[1], regex[2]);
}

/** @param {string} token @returns {string} */
function unquote(token) {
  return token.slice(1, -1).replace(/\\(?:u\{([\da-f]+)\}|u([\da-f]{4})|(.))/gi, (_, braced, hex, char) =>
    (char ? (ESCAPED[char] ?? char) : String.fromCodePoint(parseInt(braced ?? hex, 16))));
}

/** @param {string} name @param {Argument[]} positional @param {Record<string, Argument>} named @returns {Link} */
function linkOf(name, positional, named) {
  if (name === 'first' || name === 'last') return { kind: 'nth', index: name === 'first' ? 0 : -1 };
  if (name === 'nth') return { kind: 'nth', index: Number(positional[0]) };
  if (BY_SELECTOR.includes(name)) return { kind: name, selector: positional[0]?.toString() };
  /** @type {Link} */
  const link = OTHER_KINDS.includes(name) ? { kind: name } : { kind: 'role', role: name === 'role' ? String(positional.shift()) : name };
  const { exact, level, name: accessibleName, text, ...states } = named;
  const subject = positional[0] ?? accessibleName ?? text;
  if (Array.isArray(subject)) link.inner = subject;
  else if (subject instanceof RegExp) link.match = { text: subject.source, regex: true, flags: subject.flags };
  else if (subject !== undefined) link.match = { text: String(subject), exact: exact === true };
  return { ...link, level: Number(level ?? 0), states: /** @type {Record<string, boolean>} */ (states) };
}
