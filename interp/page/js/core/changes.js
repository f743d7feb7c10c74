// What has changed in the document, and when: for waits, for signs of motion, and for settling.

import { report } from './bridge.js';
import { composedParent, prop } from './dom.js';
import { askWatcher, settlings } from './work.js';

/** When each node was last inserted or given an attribute. @type {WeakMap<Node, number>} */
export const touchedAt = new WeakMap();
/** @type {WeakSet<Node>} */
const observedRoots = new WeakSet();
export const changeObserver = new MutationObserver(noteMutations);

export let scrolledAt = -Infinity;
/** When the document last changed, but for what background work is known to have done. */
export let mutatedAt = -Infinity;
/** Counts the batches of mutations, and those among them that no background work made. */
export const mutationCount = { all: 0, foreground: 0 };
/** Whether Go waits for the next change, and the earliest time at which it is to be told. */
export const changeSignal = { armed: false, notBefore: 0 };

export function observeDocument() {
  // What the parser inserts is not motion, and observing it would slow every load.
  if (prop(document, 'readyState') === 'loading') {
    addEventListener('DOMContentLoaded', () => observeRoot(document), { capture: true, once: true });
  } else {
    observeRoot(document);
  }
  addEventListener('scroll', noteScroll, { capture: true, passive: true });
  for (const type of ['input', 'change', 'focusin', 'transitionend', 'animationend', 'DOMContentLoaded']) {
    addEventListener(type, signalChange, true);
  }
}

/** @param {Node} root */
function observeRoot(root) {
  if (observedRoots.has(root)) return;
  observedRoots.add(root);
  changeObserver.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  if (root instanceof ShadowRoot) root.addEventListener('scroll', noteScroll, { capture: true, passive: true });
}

/** The trees that hold el, innermost first. @param {Element} el @returns {(Document | ShadowRoot)[]} */
export function rootsOf(el) {
  const root = Node.prototype.getRootNode.call(el);
  return root instanceof ShadowRoot ? [root, ...rootsOf(root.host)] : [document];
}

/** An observer does not see into shadow roots, so those that hold a target are added. @param {Element} el */
export function observeAround(el) {
  for (const root of rootsOf(el)) {
    if (root instanceof ShadowRoot) observeRoot(root);
  }
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  const now = performance.now();
  for (const record of records) {
    if (record.type === 'attributes') touchedAt.set(record.target, now);
    else for (const node of record.addedNodes) touchedAt.set(node, now);
  }
  mutationCount.all++;
  const isForeground = settlings > 0 && !askWatcher('state')?.inBackground;
  if (isForeground) mutationCount.foreground++;
  if (isForeground || settlings === 0) mutatedAt = now;
  signalChange();
}

function noteScroll() {
  markScrolled();
  signalChange();
}

/** When el or an ancestor was last inserted or given an attribute. @param {Element} el */
export function lastTouched(el) {
  let latest = -Infinity;
  for (let at = /** @type {Element | null} */ (el); at; at = composedParent(at)) {
    latest = Math.max(latest, touchedAt.get(at) ?? -Infinity);
  }
  return latest;
}

/**
 * Has the next change reported. Looks are spaced by what they cost, so that on a page that
 * always changes they take a fifth of its time at most.
 * @param {number} lookStarted
 */
export function armChangeSignal(lookStarted) {
  const now = performance.now();
  changeSignal.armed = true;
  changeSignal.notBefore = now + 4 * (now - lookStarted);
}

function signalChange() {
  if (!changeSignal.armed) return;
  changeSignal.armed = false;
  const early = changeSignal.notBefore - performance.now();
  if (early > 1) setTimeout(report, early, 'changed');
  else report('changed');
}

export function markScrolled() {
  scrolledAt = performance.now();
}
