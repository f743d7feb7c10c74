// Tells apart the matches of a locator that has too many.

import { describe, lookUp } from '../core/index.js';
import { bestLocator } from './suggest.js';
/** @import { Link } from '../core/locate.js' */

/** Describes the first matches, and gives the best locator of each. @param {Link[]} links @param {number} most */
export function tellMatchesApart(links, most) {
  const { seen, elements } = lookUp(links, false);
  if (!elements) return seen;
  const listed = elements.slice(0, most);
  return { ...seen, described: listed.map((el) => describe(el)), locators: listed.map((el) => bestLocator(el)), links: links.length };
}
