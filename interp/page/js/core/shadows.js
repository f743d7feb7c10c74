// Closed shadow roots, made to look open in this world alone. The page's own view of them does not change.
//
// The watcher hands over each root that a script attaches. One that came with the HTML is known only to the
// browser, so Go asks it, once for each document, when a lookup finds nothing.

import { isLikePlaywright } from './conventions.js';
import { boxOf, closedRoots, composedContains, deepActiveElement, matchesNative, prop, selectDeep, tagOf } from './dom.js';
import { ancestorsOf, elementAt } from './hit.js';

/** Besides custom elements, these can have a shadow root. */
const HOSTS = 'article, aside, blockquote, body, div, footer, h1, h2, h3, h4, h5, h6, header, main, nav, p, section, span';

let askedAboutHosts = false;

export function listenForClosedRoots() {
  performance.addEventListener('seq:shadow', (event) => {
    const root = /** @type {FocusEvent} */ (event).relatedTarget;
    if (root instanceof ShadowRoot && !isLikePlaywright()) noteClosedRoot(root);
  });
}

/** @param {ShadowRoot} root */
export function noteClosedRoot(root) {
  closedRoots.set(root.host, root);
  // Firefox lets this world replace no member of a prototype.
  Object.defineProperty(root.host, 'shadowRoot', { value: root, configurable: true });
}

/**
 * An event does not tell where in a closed root it goes, so that is taken from its place or from the focus.
 * @param {Event} event
 */
export function pathOf(event) {
  const path = event.composedPath();
  const [host] = path;
  if (!(host instanceof Element) || !closedRoots.has(host)) return path;
  const at = 'changedTouches' in event ? /** @type {TouchEvent} */ (event).changedTouches[0] : event;
  const struck = 'clientX' in at ? elementAt({ x: at.clientX, y: at.clientY }) : deepActiveElement();
  if (!struck || !composedContains(host, struck)) return path;
  const inner = [struck, ...ancestorsOf(struck)];
  return [...inner.slice(0, inner.indexOf(host)), ...path];
}

/** Whether Go should ask the browser about `possibleHosts`. It says so once. */
export function shouldAskAboutHosts() {
  if (askedAboutHosts || isLikePlaywright() || prop(document, 'readyState') === 'loading') return false;
  askedAboutHosts = true;
  return true;
}

/**
 * The elements that may have a closed root from the HTML. Asking about each is slow, so unless the document is known to have
 * one, only the likely count: custom ones, and empty ones that are as tall as text.
 * @param {boolean} hasOne
 */
export function possibleHosts(hasOne) {
  const isLikely = (/** @type {Element} */ el) => !prop(el, 'firstChild') && boxOf(el).height > 8;
  const mayHost = (/** @type {Element} */ el) => tagOf(el).includes('-') || (matchesNative(el, HOSTS) && (hasOne || isLikely(el)));
  // What seq draws over the page stays closed.
  return selectDeep(document, '*:not(seq-layer)').filter((el) => mayHost(el) && !prop(el, 'shadowRoot'));
}
