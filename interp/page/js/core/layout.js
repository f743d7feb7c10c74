// Playwright's layout pseudo-classes, such as :right-of(). Their matches come nearest first.

import { badCSS, findByCSS, parseSelectorList } from './css.js';
import { boxOf, memo } from './dom.js';
/** @import { ElementTest } from './css.js' */
/** @import { Box } from './hit.js' */

const NEAR_PIXELS = 50;

/** How far each match of the lookup in progress lies from what it was sought beside. @type {WeakMap<Element, number>} */
const layoutDistances = new WeakMap();

/** @param {string} name @param {string} argument @param {string} source @returns {ElementTest} */
export function layoutTest(name, argument, source) {
  const [, inner = argument, limit] = /^(.+),\s*(\d+(?:\.\d+)?)\s*$/s.exec(argument) ?? [];
  if (!inner.trim()) throw badCSS(source, `${name}() takes a selector, and perhaps a distance in pixels`);
  parseSelectorList(inner);
  const anchorsIn = (/** @type {ParentNode} */ scope) => findByCSS(scope, inner).map((el) => ({ el, box: boxOf(el) }));
  const farthest = Number(limit ?? (name === ':near' ? NEAR_PIXELS : Infinity));
  return (el, scope) => {
    const box = boxOf(el);
    const distance = memo(anchorsIn, scope)
      .reduce((least, anchor) => (anchor.el === el ? least : Math.min(least, layoutDistance(name, box, anchor.box, farthest))), Infinity);
    layoutDistances.set(el, distance);
    return distance < Infinity;
  };
}

/**
 * The gap between two boxes plus how far they are out of line; Infinity if box does not lie that way.
 * @param {string} name
 * @param {Box} box
 * @param {Box} anchor
 * @param {number} farthest
 */
function layoutDistance(name, box, anchor, farthest) {
  /** @type {Record<string, number>} */
  const gaps = {
    ':right-of': box.left - anchor.right, ':left-of': anchor.left - box.right,
    ':below': box.top - anchor.bottom, ':above': anchor.top - box.bottom,
  };
  const sumOfPositive = (/** @type {number[]} */ lengths) => lengths.reduce((sum, length) => sum + Math.max(length, 0), 0);
  const gap = name === ':near' ? sumOfPositive(Object.values(gaps)) : gaps[name];
  if (gap < 0 || gap > farthest) return Infinity;
  if (name === ':near') return gap;
  const sideways = name.endsWith('-of');
  const overhangs = sideways ? [anchor.bottom - box.bottom, box.top - anchor.top] : [box.left - anchor.left, anchor.right - box.right];
  return gap + sumOfPositive(overhangs);
}

/** @param {Element[]} elements */
export function nearestFirst(elements) {
  return elements.toSorted((a, b) => (layoutDistances.get(a) ?? 0) - (layoutDistances.get(b) ?? 0));
}
