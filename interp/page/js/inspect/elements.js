// How Go reaches documents and elements in order to inspect them, and what is reported of any element.

import {
  boxOf, clipText, contentTextOf, continueRefs, elementOfRef, frameByNumber, frameSelectorOf, inOneLookup, isVisible, lookUp, nameOf,
  numberOfFrame, refOf, roleOf, selectDeep, tagOf,
} from '../core/index.js';
/** @import { Link } from '../core/locate.js' */

/**
 * Calls a function of a script with the numbering of refs carried on.
 * @param {{script: string, name: string, args: unknown[], last: number, prefix: string, subject: string}} call
 */
export async function callNumberingRefs({ script, name, args, last, prefix, subject }) {
  const numbering = continueRefs(last, prefix);
  const { scripts } = /** @type {any} */ (globalThis).seqPage;
  const value = await scripts[script][name](...(subject ? [elementOfRef(subject)] : []), ...args);
  return { value, last: numbering.last };
}

/**
 * The first match of a locator that stays in this document, by its ref; or the frame that it goes on in.
 * @param {Link[]} links
 * @param {boolean} single
 */
export function locateElement(links, single) {
  const { seen, elements } = lookUp(links, single);
  return { ...withFrame(seen), ref: elements?.length ? refOf(elements[0]) : '' };
}

/** Like locateElement, with a summary of each match. @param {Link[]} links */
export function locateElements(links) {
  const { seen, elements } = lookUp(links, false);
  return { ...withFrame(seen), elements: inOneLookup(() => elements?.map(elementSummary) ?? []) };
}

/** @param {ReturnType<typeof lookUp>['seen']} seen */
function withFrame(seen) {
  return seen.hop ? { ...seen, frame: frameElementOf(/** @type {Element} */ (frameByNumber(seen.hop.frame))) } : seen;
}

/** @param {Element} frame */
function frameElementOf(frame) {
  const selector = frameSelectorOf(frame, selectDeep(document, 'iframe, frame'));
  return { number: numberOfFrame(frame), ref: refOf(frame), link: { kind: 'frame', selector } };
}

/** The frame elements that a person can see. */
export function visibleFrames() {
  return inOneLookup(() => selectDeep(document, 'iframe, frame').filter(isVisible).map(frameElementOf));
}

/** What tools report of an element. @param {Element} el */
export function elementSummary(el) {
  return {
    ref: refOf(el),
    tag: tagOf(el),
    role: roleOf(el),
    name: nameOf(el),
    text: clipText(contentTextOf(el), 200),
    visible: isVisible(el),
  };
}

/** @param {Element} el */
export function plainBoxOf(el) {
  const { x, y, width, height } = boxOf(el);
  return { x, y, width, height };
}

/** @param {DOMRect} box */
export function isInViewport(box) {
  return box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;
}

/** Sends a value at once to whoever observes the context; see observe.go. @param {object} value */
export function tellObserver(value) {
  /** @type {{seqObserve?: (payload: string) => void}} */ (globalThis).seqObserve?.(JSON.stringify(value));
}
