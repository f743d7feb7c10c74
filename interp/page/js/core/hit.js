// Finding a point in the window at which the pointer would reach an element.

import { report } from './bridge.js';
import { markScrolled } from './changes.js';
import {
  boxOf, composedChildren, composedClosest, composedContains, composedParent, isRendered, isVisible, matchesNative, prop,
} from './dom.js';
import { labelsOf } from './text.js';
import { clipToPage } from './visible.js';

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** Where to try in a box after its middle, as parts of its width and height. */
const SPREAD = [0.5, 0.25, 0.75, 0.08, 0.92];
const BOXES_TRIED = 12;
/** @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ['center', 'end', 'start'];
const OWN_ACTIVATION = 'a[href], button, input, select, textarea, summary, label';

/** The innermost element at a point, inside open shadow roots too. @param {Point} point */
export function elementAt({ x, y }) {
  let hit = Document.prototype.elementFromPoint.call(document, x, y);
  for (let root = hit && prop(hit, 'shadowRoot'); root; root = hit && prop(hit, 'shadowRoot')) {
    const tree = root;
    let inner = tree.elementFromPoint(x, y);
    // Slotted text is put down to the host, though its events pass through the slot.
    if (inner === hit) inner = tree.elementsFromPoint(x, y).find((el) => tree.contains(el)) ?? hit;
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

/** el and what stands for it: its labels, and the control that takes the pointer for it. @param {Element} el */
export function surfacesOf(el) {
  const surfaces = [el];
  if (matchesNative(el, 'input, textarea, select, button')) surfaces.push(...labelsOf(el));
  const parent = composedParent(el);
  const control = parent && composedClosest(parent, 'button, a[href], label, [role=button], [role=link]');
  if (control && !surfaces.includes(control) && getComputedStyle(el).pointerEvents === 'none') surfaces.push(control);
  return surfaces;
}

/**
 * Whether the pointer on `hit` reaches the first of the surfaces. A link inside a label does not.
 * @param {Element | null} hit
 * @param {Element[]} surfaces
 */
export function lands(hit, surfaces) {
  return surfaces.some(
    (surface, i) => composedContains(surface, hit) &&
      (i === 0 || !(surface instanceof HTMLLabelElement) || composedClosest(hit, OWN_ACTIVATION) === surface),
  );
}

/** What the pointer meets at a point, and whether a click there would reach el. @param {Element} el @param {Point} point */
export function hitAt(el, point) {
  const top = elementAt(point);
  return { top, reaches: lands(top, surfacesOf(el)) };
}

/** @param {Element} el @returns {Box[]} */
export function boxesOf(el) {
  const boxes = [...Element.prototype.getClientRects.call(el)].filter((box) => box.width > 0 && box.height > 0);
  if (boxes.length > 0) return boxes;
  const content = new Range();
  content.selectNodeContents(el);
  return [...content.getClientRects()];
}

/** @param {Box} a @param {Box} b @returns {Box} */
export function overlap(a, b) {
  return {
    left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
  };
}

/** What can be seen: not the scrollbars, and after a pinch only a part of the viewport. @returns {Box} */
export function windowBox() {
  const { offsetLeft = 0, offsetTop = 0, width = innerWidth, height = innerHeight } = visualViewport ?? {};
  return { left: offsetLeft, top: offsetTop, right: offsetLeft + width, bottom: offsetTop + height };
}

/**
 * Points for Go, and the window's size. Input is placed from the corner of what can be seen.
 * @param {(Point & {inner?: Point})[]} points
 */
export function forInput(points) {
  const { left, top, right, bottom } = windowBox();
  return {
    points: points.map(({ x, y, inner }) => ({ x: x - left, y: y - top, inner: inner ?? { x, y } })),
    window: { x: right - left, y: bottom - top },
  };
}

/** @param {Box} box @param {Point} point */
export function holdsPoint(box, { x, y }) {
  return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

/** @param {Box} box */
export function hasArea(box) {
  return box.right > box.left && box.bottom > box.top;
}

/** el's ancestors, innermost first. @param {Element} el */
export function ancestorsOf(el) {
  const ancestors = [];
  for (let at = composedParent(el); at; at = composedParent(at)) ancestors.push(at);
  return ancestors;
}

/** The part of the window that el's scrolling ancestors leave to it. @param {Element} el */
export function viewOf(el) {
  return ancestorsOf(el)
    .filter((at) => !matchesNative(at, 'html, body') && getComputedStyle(at).overflow !== 'visible')
    .reduce((view, at) => overlap(view, boxOf(at)), windowBox());
}

/**
 * A whole pixel where the box has room, since the browser rounds a press but not a hit test.
 * @param {Box} box
 * @param {number} across
 * @param {number} down
 * @returns {Point}
 */
export function pointIn({ left, top, right, bottom }, across, down) {
  /** @param {number} from @param {number} to @param {number} part */
  const between = (from, to, part) => {
    const exact = from + (to - from) * part;
    return to - from < 2 ? exact : Math.min(Math.max(Math.floor(exact), Math.ceil(from)), Math.ceil(to) - 1);
  };
  return { x: between(left, right, across), y: between(top, bottom, down) };
}

/** The points to try, best first. @param {Element[]} surfaces @returns {Generator<Point>} */
export function* pointsOn(surfaces) {
  for (const surface of surfaces) {
    const boxes = boxesOf(surface).map((box) => overlap(box, windowBox())).filter(hasArea).slice(0, BOXES_TRIED);
    for (const box of boxes) yield pointIn(box, 0.5, 0.5);
    const view = viewOf(surface);
    for (const box of boxes) {
      const shown = hasArea(overlap(box, view)) ? overlap(box, view) : box;
      for (const down of SPREAD) for (const across of SPREAD) yield pointIn(shown, across, down);
    }
    // Firefox gives a label one box, all of whose points a link inside may take.
    if (surface instanceof HTMLLabelElement) yield* pointsOnOwnText(surface);
  }
}

/** @param {Element} el @returns {Generator<Point>} */
function* pointsOnOwnText(el) {
  const run = new Range();
  for (const node of el.childNodes) {
    if (!(node instanceof Text)) continue;
    run.selectNode(node);
    for (const box of [...run.getClientRects()].filter(hasArea)) yield pointIn(box, 0.5, 0.5);
  }
}

/**
 * The candidates at which the pointer reaches what is wanted; and, if there are none, what it meets instead.
 * @template {Point} P
 * @param {Iterable<P>} candidates
 * @param {(hit: Element | null, point: P) => boolean} reaches
 * @param {boolean} all Whether to go on after the first.
 */
export function probe(candidates, reaches, all) {
  /** @type {P[]} */
  const points = [];
  let cover = /** @type {Element | null} */ (null);
  for (const point of candidates) {
    if (!holdsPoint(windowBox(), point)) continue;
    const hit = elementAt(point);
    if (!reaches(hit, point)) cover ??= hit;
    else if (points.push(point) && !all) break;
  }
  return { points, cover };
}

/** Whether some point in the window hits el, as it is scrolled now. @param {Element} el */
function canBeHit(el) {
  const surfaces = surfacesOf(el);
  return probe(pointsOn(surfaces), (hit) => lands(hit, surfaces), false).points.length > 0;
}

/** Whether the pointer could reach el, after scrolling if need be. The page is left as it was. @param {Element} el */
export function isHittable(el) {
  const shown = surfacesOf(el).find(isVisible);
  if (!shown) return false;
  if (canBeHit(el)) return true;
  const restore = saveScrolling(shown);
  const found = ALIGNMENTS.some((alignment) => {
    bringIntoView(shown, alignment);
    return canBeHit(el);
  });
  restore();
  return found;
}

/** @param {Element} el @param {ScrollLogicalPosition} alignment */
export function bringIntoView(el, alignment) {
  const boxed = [el, ...composedChildren(el), ...ancestorsOf(el)].find((node) => node instanceof Element && isRendered(node)) ?? el;
  Element.prototype.scrollIntoView.call(boxed, { block: alignment, inline: alignment, behavior: 'instant' });
}

/** @param {Element} el @param {number} left @param {number} top */
function scrollAtOnce(el, left, top) {
  Reflect.apply(Element.prototype.scrollTo, el, [{ left, top, behavior: 'instant' }]);
}

/** Scrolls el's ancestors so that a point on it comes to their middle. @param {Element} el @param {() => Point} where */
function bringPointIntoView(el, where) {
  for (const at of ancestorsOf(el)) {
    const view = at === prop(document, 'scrollingElement') ? windowBox() : boxOf(at);
    const [point, middle] = [where(), pointIn(view, 0.5, 0.5)];
    scrollAtOnce(at, prop(at, 'scrollLeft') + point.x - middle.x, prop(at, 'scrollTop') + point.y - middle.y);
  }
}

/** Returns a function that scrolls el's ancestors back to where they are now. @param {Element} el */
function saveScrolling(el) {
  const saved = ancestorsOf(el).map((at) => ({ at, left: prop(at, 'scrollLeft'), top: prop(at, 'scrollTop') }));
  return () => {
    for (const { at, left, top } of saved) {
      if (prop(at, 'scrollLeft') !== left || prop(at, 'scrollTop') !== top) scrollAtOnce(at, left, top);
    }
  };
}

/**
 * Looks, and scrolls in several ways until the look finds a point. If none helps, a target that was
 * in view is left where it was.
 * @template {{points: Point[], cover: Element | null}} Look
 * @param {Element} el
 * @param {() => Look} look
 * @param {(() => Point) | null} where The one point that matters, if there is one.
 */
export function lookWithScrolling(el, look, where) {
  const first = look();
  if (first.points.length > 0) return first;
  report('scrolled');
  const restore = saveScrolling(el);
  const scrolls = ALIGNMENTS.map((alignment) => () => bringIntoView(el, alignment));
  if (where) scrolls.push(() => bringPointIntoView(el, where));
  const failed = [];
  for (const scroll of scrolls) {
    scroll();
    const found = look();
    if (found.points.length > 0) {
      markScrolled();
      return found;
    }
    failed.push(found);
  }
  restore();
  // A popup waits far off the page until it is placed, and scrolling after it would take its opener from under the pointer.
  const wasInView = first.cover && hasArea(overlap(boxOf(el), viewOf(el)));
  if (!wasInView && hasArea(clipToPage(boxOf(el), false))) scrolls[0]();
  return failed.find((found) => found.cover) ?? first;
}

/** Maps a point of a frame's viewport into this document's, through the frame's border and any flat transform. @param {Element} frame */
export function outOfFrame(frame) {
  let linear = new DOMMatrix();
  for (const el of [frame, ...ancestorsOf(frame)]) {
    const { rotate, scale, transform } = getComputedStyle(el);
    const turned = /^\S+$/.test(rotate) && rotate !== 'none' ? `rotate(${rotate})` : '';
    const scaled = scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2)})`;
    linear = new DOMMatrix(`${turned} ${scaled} ${transform === 'none' ? '' : transform}`.trim()).multiply(linear);
  }
  const { a, b, c, d } = linear.scale(frame.currentCSSZoom ?? 1);
  const [style, box, { offsetWidth, offsetHeight }] = [getComputedStyle(frame), boxOf(frame), /** @type {HTMLElement} */ (frame)];
  return (/** @type {Point} */ point) => {
    // Whatever the transform, it takes the middle of the frame to the middle of its bounding box.
    const x = point.x + frame.clientLeft + parseFloat(style.paddingLeft) - offsetWidth / 2;
    const y = point.y + frame.clientTop + parseFloat(style.paddingTop) - offsetHeight / 2;
    return { x: box.left + box.width / 2 + a * x + c * y, y: box.top + box.height / 2 + b * x + d * y };
  };
}
