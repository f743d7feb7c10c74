// What a locator that matches nothing surely meant. Unlike core/candidates.js, it fails a run, so it must not guess.

import {
  accessibleName, attrOf, canBeSeen, findBrokenLink, followLinks, inOneLookup, lookUp, roleHas, selectDeep, shownTextOf, spellLinks,
  testIDAttribute, textTest,
} from '../core/index.js';
/** @import { Link } from '../core/locate.js' */
/** @import { Links } from '../core/lookup.js' */

/** @typedef {{link: Link, id?: string, reason: string, meant?: string}} NearMiss */

/** A message is read by its text, whatever else names it. */
const MESSAGE_ROLES = ['alert', 'status', 'log', 'listitem'];

/** @param {Links} links */
export function findNearMiss(links) {
  const { seen } = lookUp(links, false);
  if (seen.hop || seen.matches > 0) return seen;
  return { matches: 0, miss: inOneLookup(() => nearMissOf(links)) };
}

/** @param {Link[]} links @returns {NearMiss | undefined} */
function nearMissOf(links) {
  const broken = findBrokenLink(links);
  if (!broken) return undefined;
  const { before, link, after } = broken;
  /** The chain with other links in place of the broken one, if the page shows a match of it. @param {Link[]} others */
  const shownWith = (others) => {
    const chain = [...before, ...others, ...after];
    return followLinks(document, chain).some(canBeSeen) ? spellLinks(chain) : undefined;
  };
  if (link.kind === 'role') return missedRole(link, before, shownWith);
  const slip = slipsOf(link).map(({ id, other }) => ({ id, meant: shownWith([other]) })).find(({ meant }) => meant);
  if (slip) return { link, ...slip, reason: 'the page shows one that is spelt nearly the same' };
  const isFrame = link.kind === 'frame' || (after[0]?.kind === 'frame' && !after[0].selector);
  return isFrame ? { link, reason: 'its frame is missing' } : undefined;
}

/** @param {Link} link @param {Link[]} before @param {(others: Link[]) => string | undefined} shownWith @returns {NearMiss | undefined} */
function missedRole(link, before, shownWith) {
  const { role = '', match, ...anyName } = link;
  if (!match || roleHas(role, 'namedByContent')) return undefined;
  const test = textTest(match);
  const unnamed = { ...anyName, role };
  // A dialog or a region that has another name is another thing, even if it mentions the text.
  const holdsIt = (/** @type {Element} */ el) =>
    (MESSAGE_ROLES.includes(role) || !accessibleName(el)) && canBeSeen(el) && test(shownTextOf(el));
  const meant = followLinks(document, [...before, unnamed]).some(holdsIt) && shownWith([unnamed, { kind: 'having', match }]);
  const reason = `the page shows that text in an element of the role ${role}, which takes no name from its content`;
  return meant ? { link, meant, reason } : undefined;
}

/**
 * The link with one id or test id, which the page lacks, replaced by each that is one slip away.
 * @param {Link} link
 * @returns {{id?: string, other: Link}[]}
 */
function slipsOf(link) {
  const { kind, selector = '', match } = link;
  if (kind === 'testid' && match && !match.regex) {
    return slipsAmong(testIDAttribute(), match.text).map((text) => ({ other: { kind, match: { text } } }));
  }
  if (!['selector', 'css', 'frame'].includes(kind)) return [];
  const names = /\[\s*([\w-]+)\s*=\s*["']?([\w-]+)["']?\s*\]|"[^"]*"|'[^']*'|#([\w-]+)(?![\w\\-])/g;
  return [...selector.matchAll(names)].flatMap(({ 0: whole, 1: attribute = 'id', 2: value, 3: hash, index }) => {
    const id = value ?? hash;
    if (!id || (attribute !== 'id' && attribute !== testIDAttribute())) return [];
    const at = index + whole.lastIndexOf(id);
    return slipsAmong(attribute, id).map((near) => ({
      id, other: { kind, selector: selector.slice(0, at) + CSS.escape(near) + selector.slice(at + id.length) },
    }));
  });
}

/** @param {string} attribute @param {string} wanted */
function slipsAmong(attribute, wanted) {
  const values = new Set(selectDeep(document, `[${CSS.escape(attribute)}]`).map((el) => attrOf(el, attribute) ?? ''));
  return values.has(wanted) ? [] : [...values].filter((value) => isOneSlip(wanted, value));
}

/** Whether two names differ by case, or by one character that is dropped, added, changed or swapped. @param {string} a @param {string} b */
function isOneSlip(a, b) {
  if (a.toLowerCase() === b.toLowerCase()) return true;
  let start = 0;
  while (a[start] === b[start]) start++;
  let end = 0;
  while (end < Math.min(a.length, b.length) - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  const [ours, theirs] = [a, b].map((name) => name.slice(start, name.length - end));
  const swapped = ours.length === 2 && theirs === ours[1] + ours[0];
  if ((!swapped && Math.max(ours.length, theirs.length) > 1) || /\d/.test(ours + theirs)) return false;
  if (/^[-_]+$/.test(ours + theirs)) return true;
  // Siblings are told apart by a lone letter (tab-a, optionB) or by a made-up key (row-3fa), and that is no slip either.
  const word = b.slice(0, start).replace(/^.*[^\p{L}\d]/su, '') + b.slice(start).replace(/[^\p{L}\d].*$/su, '');
  return word.length >= 3 && !/\d\p{L}/u.test(word) && !(end === 0 && /^\p{Lu}+$/u.test(ours + theirs));
}
