// Looks out for targets at every moment of a document's life, and tells of each one's first match.

import { locate } from '../core/index.js';
import { tellObserver } from './elements.js';
/** @import { Link } from '../core/locate.js' */

/** Changes in a shadow tree, and in what is visible, come with no mutation of the document. */
const WATCH_INTERVAL = 100;

/** @param {Link[][]} targets */
export function watchTargets(targets) {
  /** @type {Map<number, Link[]>} */
  const pending = new Map();
  for (const [index, links] of targets.entries()) {
    // A document cannot tell which frame it is in, so each frame looks for what follows the last frame().
    const inner = links.slice(links.findLastIndex((link) => link.kind === 'frame') + 1);
    const isFramed = inner.length > 0 && inner.length < links.length;
    if (isFramed !== (window === top)) pending.set(index, isFramed ? inner : links);
  }
  let restUntil = 0;
  const look = () => {
    const began = performance.now();
    if (began < restUntil) return;
    for (const [index, links] of pending) {
      if (!matchesNow(links)) continue;
      pending.delete(index);
      tellObserver({ matched: index });
    }
    // The page keeps at least half of its time, and a quick look is never put off.
    const took = performance.now() - began;
    restUntil = took > 5 ? began + 2 * took : 0;
  };
  new MutationObserver(look).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  setInterval(look, WATCH_INTERVAL);
}

/** @param {Link[]} links */
function matchesNow(links) {
  try {
    return locate(links).elements.length > 0;
  } catch {
    return true; // What cannot be looked for here must not count as never there.
  }
}
