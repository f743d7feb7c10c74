// Follows a locator's chain of links. The data is that of Go's package locator.

import { findByCSS, findBySelector, inDocumentOrder, scopeElementOf } from './css.js';
import { inOneLookup, namedError } from './dom.js';
import { elementOfRef, expandRef } from './refs.js';
import { findByRole } from './roles.js';
import { findByAttribute, findByLabel, findByText, textOf, textTest } from './text.js';
import { canBeSeen } from './visible.js';
/** @import { Match } from './text.js' */

/**
 * @typedef {object} Link
 * @property {string} kind
 * @property {string} [selector]
 * @property {string} [role]
 * @property {Match} [match]
 * @property {number} [index]
 * @property {Link[]} [inner]
 * @property {number} [level]
 * @property {Record<string, boolean>} [states]
 */

/**
 * Finds what a locator matches in this document. If the chain enters a frame, `elements` are the
 * frame elements, and `rest` is what to look for inside.
 * @param {Link[]} chain
 * @returns {{elements: Element[], rest: Link[] | null}}
 */
export function locate(chain) {
  const links = chain.flatMap(expandRef);
  return inOneLookup(() => {
    let end = links.findIndex((link) => link.kind === 'frame') + 1;
    if (end === 0) return { elements: followLinks(document, links), rest: null };
    while (links[end]?.kind === 'nth') end++; // These choose among the frames.
    const outer = links.slice(0, end);
    const rest = links.slice(end).map((link) => withoutPrefix(link, outer));
    return { elements: followLinks(document, outer), rest: rest.length ? rest : null };
  });
}

/** A link as seen from inside a frame, whose path its inner locator may repeat. @param {Link} link @param {Link[]} prefix */
function withoutPrefix(link, prefix) {
  if (!link.inner || JSON.stringify(link.inner.slice(0, prefix.length)) !== JSON.stringify(prefix)) return link;
  return { ...link, inner: link.inner.slice(prefix.length) };
}

/** @param {ParentNode} root @param {Link[]} links @returns {Element[]} */
export function followLinks(root, links) {
  /** @type {ParentNode[]} */
  let found = [root];
  for (const link of links) {
    found = narrowBy(link, found, root) ?? findInEach(found, link);
  }
  return found.map(scopeElementOf);
}

/** @param {ParentNode[]} scopes @param {Link} link */
function findInEach(scopes, link) {
  if (scopes.length === 1) return findIn(scopes[0], link);
  // With nowhere to look, a malformed link is still an error: otherwise it would pass for absent.
  if (scopes.length === 0) findIn(new Document(), link);
  return [...new Set(scopes.flatMap((scope) => findIn(scope, link)))];
}

/** @param {ParentNode} root @param {Link} link */
function followInner(root, link) {
  if (link.inner?.some((inner) => inner.kind === 'frame')) {
    throw namedError('BadLocator', `the locator in ${link.kind}() cannot enter another frame`);
  }
  // A string that is passed to having() or or() as a target is looked for in the same scope as any other.
  const inner = (link.inner ?? []).map((each) => (each.kind === 'selector' && root !== document ? { ...each, kind: 'css' } : each));
  return followLinks(root, inner);
}

/**
 * Applies a link that works on the matches so far; null for one that searches inside them.
 * @param {Link} link
 * @param {ParentNode[]} found
 * @param {ParentNode} root
 * @returns {Element[] | null}
 */
function narrowBy(link, found, root) {
  const elements = () => found.map(scopeElementOf);
  switch (link.kind) {
    case 'nth': {
      const chosen = found.at(link.index ?? 0);
      return chosen ? [scopeElementOf(chosen)] : [];
    }
    case 'having': case 'without': {
      const test = link.match && textTest(link.match);
      const holds = (/** @type {Element} */ el) => (test ? test(textOf(el)) : followInner(el, link).length > 0);
      return elements().filter((el) => holds(el) === (link.kind === 'having'));
    }
    case 'visible':
      return elements().filter(canBeSeen);
    case 'or':
      return inDocumentOrder([...elements(), ...followInner(root, link)]);
    case 'and': {
      const mine = new Set(found);
      return followInner(root, link).filter((el) => mine.has(el));
    }
    case 'frame':
      return link.selector ? null : elements();
    default:
      return null;
  }
}

/** @param {ParentNode} scope @param {Link} link @returns {Element[]} */
export function findIn(scope, link) {
  const { selector = '', match = { text: '' } } = link;
  switch (link.kind) {
    case 'selector': return findBySelector(selector);
    case 'css': case 'frame': return findByCSS(scope, selector);
    case 'xpath': return findByXPath(scope, selector);
    case 'role': return findByRole(scope, link);
    case 'text': return findByText(scope, match);
    case 'label': return findByLabel(scope, match);
    case 'placeholder': case 'alt': case 'title': return findByAttribute(scope, link.kind, match);
    case 'testid': return findByAttribute(scope, testIDAttribute(), { ...match, exact: true });
    case 'ref': return [elementOfRef(selector)];
    default: throw namedError('BadLocator', `there is no locator "${link.kind}"`);
  }
}

/** @param {ParentNode} scope @param {string} expression */
function findByXPath(scope, expression) {
  const relative = scope instanceof Element && expression.startsWith('/') ? `.${expression}` : expression;
  let result;
  try {
    result = new XPathEvaluator().evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  } catch {
    throw namedError('BadLocator', `${JSON.stringify(expression)} is not an XPath that selects elements`);
  }
  return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i)).filter((node) => node instanceof Element);
}

/** The attribute that testid() reads; `UseTestIDAttribute` in Go names another than the usual one. */
export function testIDAttribute() {
  return /** @type {{seqTestID?: string}} */ (globalThis).seqTestID ?? 'data-testid';
}

/**
 * Splits a chain at the first link that finds nothing, of those that are followed in this document.
 * @param {Link[]} links
 * @returns {{before: Link[], link: Link, after: Link[]} | null} Null if all find something, or if one is a ref.
 */
export function findBrokenLink(links) {
  if (links.some((link) => link.kind === 'ref')) return null;
  const frameAt = links.findIndex((link) => link.kind === 'frame');
  const own = frameAt < 0 ? links : links.slice(0, frameAt + 1);
  const at = own.findIndex((_, i) => followLinks(document, own.slice(0, i + 1)).length === 0);
  return at < 0 ? null : { before: own.slice(0, at), link: own[at], after: own.slice(at + 1) };
}
