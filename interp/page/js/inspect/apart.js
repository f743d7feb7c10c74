// Tells apart the matches of a locator that has too many.

import { describe, inOneLookup, isVisible, lookUp } from '../core/index.js';
import { bestLocator } from './suggest.js';
/** @import { Link } from '../core/locate.js' */

/** On a huge page, no further locator is looked for after this long. */
const LONGEST_SEARCH_MS = 1000;

/** Describes the first matches, and gives the best locator of each. @param {Link[]} links @param {number} most */
export function tellMatchesApart(links, most) {
  return inOneLookup(() => {
    const { seen, elements } = lookUp(links, false);
    if (!elements) return seen;
    const listed = elements.slice(0, most);
    const deadline = performance.now() + LONGEST_SEARCH_MS;
    const locatorOf = (/** @type {Element} */ el) => bestLocator(el, true, elements.find((other) => other !== el));
    const locators = listed.flatMap((el) => (performance.now() < deadline ? [locatorOf(el)] : []));
    const described = listed.map((el) => describe(el) + (isVisible(el) ? '' : ' (hidden)'));
    return { ...seen, described, locators, links: links.length };
  });
}
