// Following a locator for Go, which alone can go on into a frame.

import { nearestCandidates } from './candidates.js';
import { armChangeSignal, observeAround } from './changes.js';
import { describe } from './describe.js';
import { matchesNative, namedError, prop } from './dom.js';
import { bringIntoView } from './hit.js';
import { locate } from './locate.js';
import { readElements } from './read.js';
import { hidesByInertness } from './roles.js';
import { shouldAskAboutHosts } from './shadows.js';
import { canBeSeen } from './visible.js';

/**
 * What Go learns of any lookup: see `lookup` in read.go.
 * @typedef {{matches: number, several?: string[], hop?: Hop, noFrame?: boolean, askAboutHosts?: boolean}} Lookup
 * @typedef {{frame: number, rest: Links, unseen: boolean}} Hop
 * @typedef {Parameters<typeof locate>[0]} Links
 */

const MATCHES_LISTED = 8;

/** @type {WeakMap<Element, number>} */
const frameNumbers = new WeakMap();
/** @type {WeakRef<Element>[]} */
const numberedFrames = [];

/** @param {Element} el */
export function numberOfFrame(el) {
  let number = frameNumbers.get(el);
  if (number === undefined) {
    number = numberedFrames.push(new WeakRef(el)) - 1;
    frameNumbers.set(el, number);
  }
  return number;
}

/** @param {number} number */
export function frameByNumber(number) {
  return numberedFrames[number]?.deref();
}

/** Whether el shows a document of its own. @param {Element | null} el */
export function isFrameElement(el) {
  return el !== null && matchesNative(el, 'iframe, frame, object, embed');
}

/**
 * Looks for a locator's matches, and has the next change reported.
 * @param {Links} links
 * @param {boolean} single Whether several matches are an error.
 * @returns {{seen: Lookup, elements: Element[] | null}} No elements if Go must deal with `seen` first.
 */
export function lookUp(links, single) {
  const started = performance.now();
  const { elements, rest } = locate(links);
  armChangeSignal(started);
  const matches = elements.length;
  if (matches > 0) observeAround(elements[0]);
  if (matches > 1 && (single || rest)) {
    return { seen: { matches, several: elements.slice(0, MATCHES_LISTED).map((el) => describe(el)) }, elements: null };
  }
  const askAboutHosts = (matches === 0 && links[0]?.kind !== 'selector' && shouldAskAboutHosts()) || undefined;
  if (!rest) return { seen: { matches, askAboutHosts }, elements };
  if (matches === 0) return { seen: { matches, askAboutHosts, noFrame: true }, elements: null };
  if (!isFrameElement(elements[0])) throw namedError('BadLocator', `frame() needs a frame, and found ${describe(elements[0])}`);
  const needsRole = rest.some((link) => link.kind === 'role' && !link.states?.includeHidden);
  if (needsRole && hidesByInertness(elements[0])) return { seen: { matches: 0, noFrame: true }, elements: null };
  wakeLazyFrame(elements[0]);
  return { seen: { matches, hop: { frame: numberOfFrame(elements[0]), rest, unseen: !canBeSeen(elements[0]) } }, elements: null };
}

/** A lazy frame has no content to look at until it has been scrolled to. @param {Element} frame */
function wakeLazyFrame(frame) {
  const lazy = frame instanceof HTMLIFrameElement && frame.loading === 'lazy' && frame.src !== '';
  if (lazy && frame.contentDocument?.URL === 'about:blank') bringIntoView(frame, 'nearest');
}

/** @param {Links} links @param {Parameters<typeof readElements>[0]} query @param {boolean} single */
export function readTarget(links, query, single) {
  const { seen, elements } = lookUp(links, single);
  return elements ? { ...seen, value: readElements(query, elements) } : seen;
}

/** @param {Links} links */
export function nearestTo(links) {
  const { seen } = lookUp(links, false);
  return seen.hop ? seen : { nearest: nearestCandidates(links) };
}

export function readLocation() {
  armChangeSignal(performance.now());
  return { url: location.href, title: prop(document, 'title') };
}

/** @param {Links} links */
export function firstMatchOf(links) {
  return locate(links).elements[0];
}

/** @param {Links} links */
export function matchesOf(links) {
  return locate(links).elements;
}
