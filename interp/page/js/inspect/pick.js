// Outlines elements, and lets a person pick one.

import { boxOf, describe, lookUp, matchesNative, pathOf, prop, spellLinks } from '../core/index.js';
import { isInViewport } from './elements.js';
import { createLayer, drawn, isLayerHost, raiseLayer } from './layer.js';
import { bestLocator, intendedTarget } from './suggest.js';
/** @import { Link } from '../core/locate.js' */
/** @import { Layer } from './layer.js' */

const OUTLINE_CSS = `
  .outline { position: fixed; border: 2px solid #2563eb; border-radius: 3px; background: #2563eb22; }
  .caption { position: absolute; top: 100%; left: -2px; margin-top: 4px; padding: 2px 6px; border-radius: 3px;
    background: #1e293b; color: #fff; font-family: ui-monospace, monospace; white-space: nowrap; }`;

/** @type {Layer | undefined} */
let outlineLayer;
let outlineFrame = 0;

/** Outlines the elements, following them as they move, until the next call. @param {Element[]} elements @param {string} [caption] */
export function outlineElements(elements, caption = '') {
  cancelAnimationFrame(outlineFrame);
  outlineLayer ??= createLayer(OUTLINE_CSS);
  const shown = elements.slice(0, 200);
  const outlines = shown.map((_, i) => {
    const outline = drawn('div', 'outline');
    const text = shown.length > 1 ? `nth(${i})` : caption;
    if (text) outline.append(drawn('span', 'caption', text));
    return outline;
  });
  outlineLayer.root.replaceChildren(...outlines);
  if (!shown.length) return outlineLayer.host.remove();
  raiseLayer(outlineLayer);
  const follow = () => {
    shown.forEach((el, i) => {
      const { x, y, width, height } = boxOf(el);
      outlines[i].hidden = width === 0 && height === 0;
      Object.assign(outlines[i].style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    });
    outlineFrame = requestAnimationFrame(follow);
  };
  follow();
}

/** The element that an event is really for, inside open shadow roots; null for seq's own layer. @param {Event} event */
export function eventElement(event) {
  const [target] = pathOf(event);
  return target instanceof Element && !isLayerHost(target) ? target : null;
}

/** Ends the picking in progress. @type {(() => void) | null} */
export let endPicking = null;

/**
 * Gives the next element that the person clicks, or null after Escape or cancelPick(). The page gets none of that click.
 * @returns {Promise<Element | null>}
 */
export function pickElement() {
  cancelPick();
  const { promise, resolve } = /** @type {PromiseWithResolvers<Element | null>} */ (Promise.withResolvers());
  const listening = new AbortController();
  const finish = (/** @type {Element | null} */ el) => {
    listening.abort();
    endPicking = null;
    outlineElements([]);
    resolve(el);
  };
  endPicking = () => finish(null);
  /** @type {Element | null} */
  let outlined = null;
  const outline = (/** @type {Element | null} */ target) => {
    if (target !== outlined) outlineElements(target ? [target] : [], target ? spellLinks(bestLocator(target)) : '');
    outlined = target;
  };
  // The element that the pointer is on already gets no pointerover.
  const followPointer = (/** @type {Event} */ event) => {
    const el = eventElement(event);
    if (event.isTrusted && el) outline(intendedTarget(el));
  };
  addEventListener('pointermove', followPointer, { capture: true, signal: listening.signal });
  /** @param {Event} event */
  const intercept = (event) => {
    const escaped = event instanceof KeyboardEvent && event.key === 'Escape';
    const el = eventElement(event);
    if (!event.isTrusted || !el || (event.type === 'keydown' && !escaped)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const target = intendedTarget(el);
    if (event.type === 'pointerover') outline(target);
    if (event.type === 'pointerout') outline(null);
    // A disabled control gets no click, only the pointer's events.
    const isClick = event.type === 'click' || (event.type === 'pointerup' && matchesNative(target, ':disabled'));
    if (escaped || isClick) finish(escaped ? null : target);
  };
  for (const type of ['pointerover', 'pointerout', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'keydown']) {
    addEventListener(type, intercept, { capture: true, signal: listening.signal });
  }
  return promise;
}

export function cancelPick() {
  endPicking?.();
}

/** The best locator of the element that the person picks, or null. */
export async function pickLocator() {
  const el = await pickElement();
  return el && bestLocator(el);
}

/** Outlines the matches of a locator, and brings the first into view. @param {Link[]} links */
export function highlightMatches(links) {
  const { seen, elements } = lookUp(links, false);
  if (!elements) return seen;
  if (elements.length && !isInViewport(boxOf(elements[0]))) {
    prop(elements[0], 'scrollIntoView').call(elements[0], { block: 'center', behavior: 'instant' });
  }
  outlineElements(elements);
  return { ...seen, described: elements.slice(0, 20).map((el) => describe(el)) };
}
