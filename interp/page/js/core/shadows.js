// Closed shadow roots, made to look open in this world alone. The page's own view of them does not change.
//
// The watcher hands over each root that a script attaches. One that came with the HTML is known only to the
// browser, so Go asks it, once for each document, when a lookup finds nothing.

import { boxOf, composedContains, deepActiveElement, matchesNative, prop, selectDeep, tagOf } from './dom.js';
import { ancestorsOf, elementAt } from './hit.js';

/** By their hosts. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
let closedRootsLookOpen = false;
let askedAboutHosts = false;

export function listenForClosedRoots() {
  performance.addEventListener('seq:shadow', (event) => {
    const root = /** @type {FocusEvent} */ (event).relatedTarget;
    if (root instanceof ShadowRoot) noteClosedRoot(root);
  });
}

/** @param {ShadowRoot} root */
export function noteClosedRoot(root) {
  closedRoots.set(root.host, root);
  if (closedRootsLookOpen) return;
  closedRootsLookOpen = true;
  extendGetter(Element.prototype, 'shadowRoot', (el) => closedRoots.get(el));
  extendGetter(Element.prototype, 'assignedSlot', closedSlotOf);
  extendGetter(Text.prototype, 'assignedSlot', closedSlotOf);
  const nativePath = Event.prototype.composedPath;
  Event.prototype.composedPath = function () {
    return pathThroughClosedRoots(this, nativePath.call(this));
  };
}

/**
 * Gives a native getter a second source for when it has nothing.
 * @template {Node} N
 * @param {N} prototype
 * @param {string} name
 * @param {(node: N) => unknown} otherwise
 */
function extendGetter(prototype, name, otherwise) {
  const native = Object.getOwnPropertyDescriptor(prototype, name)?.get;
  Object.defineProperty(prototype, name, {
    get() {
      return native?.call(this) ?? otherwise(this) ?? null;
    },
  });
}

/** @param {Node} node */
function closedSlotOf(node) {
  const parent = prop(node, 'parentElement');
  const root = parent && closedRoots.get(parent);
  return root ? [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node)) : null;
}

/**
 * An event does not tell where in a closed root it goes, so that is taken from its place or from the focus.
 * @param {Event} event
 * @param {EventTarget[]} path
 */
function pathThroughClosedRoots(event, path) {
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
  if (askedAboutHosts || prop(document, 'readyState') === 'loading') return false;
  askedAboutHosts = true;
  return possibleHosts().length > 0;
}

/** The elements that may have a closed root from the HTML: custom ones, and empty ones that are as tall as text. */
export function possibleHosts() {
  const mayHost = (/** @type {Element} */ el) =>
    tagOf(el).includes('-') || (!prop(el, 'firstChild') && matchesNative(el, 'div, span, p, section') && boxOf(el).height > 8);
  return selectDeep(document, '*').filter((el) => mayHost(el) && !prop(el, 'shadowRoot'));
}
