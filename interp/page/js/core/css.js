// The two dialects of CSS: that of a plain string target, with one text test, and that of css(), which is Playwright's.
//
// The second is parsed only as far as the browser cannot help: into compounds and combinators, so
// that a combinator may cross a shadow boundary, and around the pseudo-classes that CSS lacks.

import { attrOf, isVisible, matchesNative, memo, namedError, parentOrHost, prop, selectDeep, selectNative } from './dom.js';
import { layoutTest, nearestFirst } from './layout.js';
import { hasText, isSmallestWithText, ownTextRuns, textTest } from './text.js';

/** @typedef {(el: Element, scope: ParentNode) => boolean} ElementTest */
/**
 * @typedef {{combinator: string, native: string, tests: ElementTest[], namesScope: boolean, byLayout: boolean,
 *   fromScope?: Compound[][]}} Compound `fromScope` is the list of an :is() that names the scope, and so may reach beside it.
 */

/** @param {string} selector @param {string} [why] */
export function badCSS(selector, why) {
  return namedError('BadLocator', `${JSON.stringify(selector)} is not a valid CSS selector${why ? `: ${why}` : ''}`);
}

/** @param {string} text */
export function unescapeCSS(text) {
  return text.replace(/\\(?:([\da-f]{1,6})\s?|(.))/gis, (_, hex, char) =>
    char ?? String.fromCodePoint(Math.min(parseInt(hex, 16), 0x10ffff)));
}

/** Every match of a plain string target. @param {string} selector */
export function findBySelector(selector) {
  const { css, test } = cutTextTest(selector);
  let matches;
  try {
    matches = [...selectNative(document, css)];
  } catch {
    throw badCSS(selector, /:(has-text|text|text-is)\(/.test(css) ? 'it may hold one text test, with its text in quotes' : '');
  }
  if (!test) return matches;
  return matches.filter((el) => test([prop(el, 'textContent')?.trim() ?? '', attrOf(el, 'aria-label') ?? '', attrOf(el, 'title') ?? '']));
}

/**
 * Splits a plain string into its CSS and its test of an element's text, aria-label and title.
 * @param {string} selector
 * @returns {{css: string, test?: (texts: string[]) => boolean}}
 */
function cutTextTest(selector) {
  const tokens = /:(has-text|text-is|text)\(\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')\s*\)|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/gs;
  for (const { 0: whole, 1: kind, 2: quoted, index } of selector.matchAll(tokens)) {
    if (!kind) continue;
    const before = selector.slice(0, index);
    const rest = (before + selector.slice(index + whole.length)).trim();
    const css = rest === '' || /[>+~,]$/.test(rest) ? `${rest}*` : rest;
    const text = quoted.slice(1, -1).replace(/\\(.)/gs, '$1');
    if (kind !== 'has-text') return { css, test: (texts) => texts.some((each) => each.trim() === text) };
    const lower = text.toLowerCase();
    return { css, test: (texts) => texts.filter(Boolean).join(' ').toLowerCase().includes(lower) };
  }
  return { css: selector };
}

/** Cuts CSS into escapes, strings, bracketed groups and single characters. @param {string} source */
function splitCSS(source) {
  const pieces = [];
  let depth = 0;
  for (const [token] of source.matchAll(/\\[\da-f]{1,6}\s?|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\*.*?\*\/|::?[\w-]+|./gis)) {
    if (token.startsWith('/*')) continue;
    if (depth > 0) pieces[pieces.length - 1] += token;
    else pieces.push(token);
    if (token === '(' || token === '[') depth++;
    if (token === ')' || token === ']') depth--;
    if (depth < 0 || token === '"' || token === "'") throw badCSS(source, `a stray ${token}`);
  }
  if (depth > 0) throw badCSS(source, 'a bracket is not closed');
  return pieces;
}

/** The comma-separated parts of some CSS, each as pieces. @param {string} source */
export function splitCSSList(source) {
  /** @type {string[][]} */
  const parts = [[]];
  for (const piece of splitCSS(source)) {
    if (piece === ',') parts.push([]);
    else parts[parts.length - 1].push(piece);
  }
  return parts;
}

/** @param {string} source @returns {Compound[][]} */
export function parseSelectorList(source) {
  return splitCSSList(source).map((pieces) => parseComplex(pieces, source));
}

/** @param {string[]} pieces @param {string} source */
function parseComplex(pieces, source) {
  /** @type {Compound[]} */
  const compounds = [];
  let combinator = '';
  for (let i = 0; i < pieces.length; ) {
    if (/^[\s>+~]$/.test(pieces[i])) {
      const sign = pieces[i++].trim();
      if (sign && combinator) throw badCSS(source, 'two combinators in a row');
      combinator ||= sign;
      continue;
    }
    const start = i;
    while (i < pieces.length && !/^[\s>+~]$/.test(pieces[i])) i++;
    if (combinator && !compounds.length) compounds.push(parseCompound([':scope'], '', source));
    compounds.push(parseCompound(pieces.slice(start, i), combinator, source));
    combinator = '';
  }
  if (combinator || !compounds.length) throw badCSS(source);
  return compounds;
}

/** @param {string[]} pieces @param {string} combinator @param {string} source @returns {Compound} */
function parseCompound(pieces, combinator, source) {
  const tests = [];
  let native = '';
  let fromScope;
  for (let i = 0; i < pieces.length; i++) {
    const argument = pieces[i + 1]?.startsWith('(') ? pieces[i + 1].slice(1, -1) : null;
    const test = pieces[i].startsWith(':') ? pseudoClassTest(pieces[i].toLowerCase(), argument, source) : null;
    if (!test) native += pieces[i];
    else tests.push(test);
    if (argument !== null && /^:(is|where)$/i.test(pieces[i])) fromScope ??= listThatNamesScope(argument);
    if (test && argument !== null) i++;
  }
  native ||= '*';
  try {
    selectNative(new DocumentFragment(), native);
  } catch {
    throw badCSS(source);
  }
  const byLayout = pieces.some((piece) => /^:(right-of|left-of|above|below|near)$/i.test(piece));
  return { combinator, native, tests, namesScope: pieces.includes(':scope'), byLayout, fromScope };
}

/** @param {string} source */
function listThatNamesScope(source) {
  const list = source.includes(':scope') ? parseSelectorList(source) : [];
  return list.flat().some((compound) => compound.namesScope || compound.fromScope) ? list : undefined;
}

/**
 * The test for a pseudo-class that we answer ourselves, else null.
 * @param {string} name
 * @param {string | null} argument
 * @param {string} source
 * @returns {ElementTest | null}
 */
function pseudoClassTest(name, argument, source) {
  if (name === ':visible') return isVisible;
  if (name === ':scope') return (el, scope) => el === scopeElementOf(scope);
  if (argument === null) return null;
  switch (name) {
    case ':is': case ':where': case ':not': {
      const list = parseSelectorList(argument);
      return (el, scope) => list.some((complex) => matchesComplex(el, complex, complex.length - 1, scope)) !== (name === ':not');
    }
    case ':has': {
      const list = parseSelectorList(argument);
      return (el) => list.some((complex) => selectComplex(el, complex).length > 0);
    }
    case ':nth-match': {
      const [, inner, place] = /^(.+),\s*([1-9]\d*)\s*$/s.exec(argument) ?? [];
      if (!inner) throw badCSS(source, ':nth-match() takes a selector and a number from 1');
      const pick = (/** @type {ParentNode} */ scope) => findByCSS(scope, inner)[Number(place) - 1] ?? null;
      return (el, scope) => el === memo(pick, scope);
    }
    case ':has-text': case ':text': case ':text-is': case ':text-matches':
      return textPseudoClassTest(name, argument, source);
    case ':right-of': case ':left-of': case ':above': case ':below': case ':near':
      return layoutTest(name, argument, source);
    default:
      return null;
  }
}

/** @param {string} name @param {string} argument @param {string} source @returns {ElementTest} */
function textPseudoClassTest(name, argument, source) {
  const parts = splitCSSList(argument).map((pieces) => pieces.filter((piece) => piece.trim()));
  if (parts.length > (name === ':text-matches' ? 2 : 1) || parts.some((part) => part.length !== 1 || !/^["']/.test(part[0]))) {
    throw badCSS(source, `${name}() takes a text in quotes`);
  }
  const [text, flags] = parts.map(([quoted]) => unescapeCSS(quoted.slice(1, -1)));
  const test = textTest({ text, flags, regex: name === ':text-matches', exact: name === ':text-is' });
  if (name === ':has-text') return (el) => hasText(el, test);
  if (name !== ':text-is') return (el) => isSmallestWithText(el, test);
  return (el) => {
    const runs = ownTextRuns(el);
    return (runs.length ? runs : ['']).some(test) && hasText(el, () => true);
  };
}

/** @param {ParentNode} scope */
export function scopeElementOf(scope) {
  return scope instanceof Element ? scope : prop(document, 'documentElement');
}

/**
 * Whether el matches the compounds up to index. Only :scope reaches the scope, and nothing reaches above it.
 * @param {Element} el
 * @param {Compound[]} complex
 * @param {number} index
 * @param {ParentNode} scope
 * @returns {boolean}
 */
function matchesComplex(el, complex, index, scope) {
  const { native, tests, combinator, namesScope, fromScope } = complex[index];
  if ((el === scope && !namesScope && !fromScope) || !matchesNative(el, native)) return false;
  if (index > 0) {
    const sideways = combinator === '+' || combinator === '~';
    const step = (/** @type {Element} */ from) =>
      (sideways ? prop(from, 'previousElementSibling') : from === scope ? null : parentOrHost(from));
    let other = step(el);
    while (other && !matchesComplex(other, complex, index - 1, scope)) {
      other = combinator === '>' || combinator === '+' ? null : step(other);
    }
    if (!other) return false;
  }
  return tests.every((test) => test(el, scope));
}

/** @param {ParentNode} scope @param {Compound[]} complex @returns {Element[]} */
function selectComplex(scope, complex) {
  const last = complex.length - 1;
  const besideScope = complex[0].namesScope && last > 0 && /[+~]/.test(complex[1].combinator);
  const root = besideScope ? (prop(scope, 'parentNode') ?? scope) : scope;
  const { namesScope, fromScope, native } = complex[last];
  const listed = fromScope && native === '*' ? selectList(scope, fromScope) : null;
  const candidates = namesScope ? [scopeElementOf(scope)] : (listed ?? selectDeep(root, native));
  const found = candidates.filter((el) => matchesComplex(el, complex, last, scope));
  return complex[last].byLayout ? nearestFirst(found) : found;
}

/** The matches of a css() link in scope. @param {ParentNode} scope @param {string} selector @returns {Element[]} */
export function findByCSS(scope, selector) {
  return selectList(scope, memo(parseSelectorList, selector));
}

/** @param {ParentNode} scope @param {Compound[][]} list */
function selectList(scope, list) {
  return list.length === 1 ? selectComplex(scope, list[0]) : inDocumentOrder(list.flatMap((complex) => selectComplex(scope, complex)));
}

/** The elements without repeats, in document order, with a shadow root's after its host's children. @param {Element[]} elements */
export function inDocumentOrder(elements) {
  const wanted = new Set(elements);
  if (wanted.size < 2) return [...wanted];
  const onPath = new Set();
  for (const el of wanted) {
    for (let at = /** @type {Element | null} */ (el); at && !onPath.has(at); at = parentOrHost(at)) onPath.add(at);
  }
  /** @type {Element[]} */
  const ordered = [];
  /** @param {ParentNode | null} parent */
  const visit = (parent) => {
    for (let el = parent && prop(parent, 'firstElementChild'); el; el = prop(el, 'nextElementSibling')) {
      if (!onPath.has(el)) continue;
      if (wanted.has(el)) ordered.push(el);
      visit(el);
      visit(prop(el, 'shadowRoot'));
    }
  };
  visit(document);
  return ordered;
}
