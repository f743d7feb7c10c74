// Whether a person could see an element, after scrolling if need be.
//
// `isVisible` in dom.js asks only for a box, as Playwright does; it is the language's `rendered`, and what input needs.

import { generatedStylesOf } from './accname.js';
import {
  boxOf, composedChildren, composedContains, composedParent, inOneLookup, isRendered, isVisible, matchesNative, memo, prop,
} from './dom.js';
import { ancestorsOf, bringIntoView, hasArea, overlap, windowBox } from './hit.js';
import { labelsOf, ownTextRuns } from './text.js';
/** @import { Box } from './hit.js' */

/** Below this opacity nothing can be made out. Pages use values such as 0.001 to hide what must stay focusable. */
export const FAINTEST = 0.01;
/** How much larger than a see-through control the thing drawn in its place may be, in CSS pixels beyond twice its size. */
const TWIN_MARGIN = 48;

/** The language's `visible`. @param {Element} el */
export function canBeSeen(el) {
  return inOneLookup(() => isDrawn(el) || hasDrawnTwin(el));
}

/** Whether some part of el reaches the screen. @param {Element} el @returns {boolean} */
export function isDrawn(el) {
  const style = getComputedStyle(el);
  const laidOut = isRendered(el);
  if (!laidOut && style.display !== 'contents') return false;
  if (memo(opacityOf, el) < FAINTEST) return false;
  const box = boxOf(el);
  if (laidOut && hasArea(box)) return isUnclipped(el, ownClip(box, el, style));
  // What has no area of its own, such as the root of a dialog, is seen through its content.
  return composedChildren(el).some((child) => (child instanceof Element ? isDrawn(child) : isDrawnText(child, el, style)));
}

/** @param {Node} node @param {Element} parent @param {CSSStyleDeclaration} style the parent's */
function isDrawnText(node, parent, style) {
  if (!(node instanceof Text) || style.visibility !== 'visible' || !node.data.trim()) return false;
  const range = new Range();
  range.selectNode(node);
  return isUnclipped(parent, clipBy(range.getBoundingClientRect(), parent, style));
}

/** The opacity of el, with that of its ancestors. @param {Element} el @returns {number} */
function opacityOf(el) {
  const parent = isInTopLayer(el) ? null : composedParent(el);
  return ownOpacity(getComputedStyle(el)) * (parent ? memo(opacityOf, parent) : 1);
}

/** @param {CSSStyleDeclaration} style */
export function ownOpacity(style) {
  if (style.display === 'contents') return 1;
  return Number(style.opacity) * Number(/opacity\(([\d.e-]+)\)/.exec(style.filter)?.[1] ?? 1);
}

/** Nothing around such an element fades or clips it. @param {Element} el */
function isInTopLayer(el) {
  return matchesNative(el, ':modal, :popover-open');
}

/** Whether el's ancestors and the window leave any of a box that lies in el. @param {Element} el @param {Box} box */
function isUnclipped(el, box) {
  let rest = box;
  let position = getComputedStyle(el).position;
  for (let at = el; hasArea(rest) && !isInTopLayer(at); ) {
    const parent = composedParent(at);
    if (!parent) break;
    at = parent;
    const style = getComputedStyle(at);
    const contains = isContainingBlock(style, position);
    rest = contains ? clipBy(rest, at, style) : ownClip(rest, at, style);
    if (contains) position = style.position;
  }
  return hasArea(rest) && hasArea(clipToPage(rest, position === 'fixed'));
}

/**
 * Whether an element of this style holds a descendant that is so positioned.
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 */
function isContainingBlock(style, position) {
  if (style.display === 'contents') return false;
  if (position !== 'fixed' && (position !== 'absolute' || style.position !== 'static')) return true;
  const effects = [style.transform, style.translate, style.rotate, style.scale, style.perspective, style.filter, style.backdropFilter];
  return effects.some((effect) => effect !== 'none') ||
    /paint|layout|strict|content/.test(style.contain) || /transform|filter/.test(style.willChange);
}

/**
 * What el leaves of a box inside it. What can be scrolled to counts as filling the scrollport.
 * @param {Box} box
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @returns {Box}
 */
export function clipBy(box, el, style) {
  const paintsInside = /paint|strict|content/.test(style.contain);
  const [across, down] = [style.overflowX, style.overflowY].map((overflow) => (overflow === 'visible' && paintsInside ? 'clip' : overflow));
  const hasNoPort = ['inline', 'contents'].includes(style.display) || el === windowScroller();
  if (hasNoPort || (across === 'visible' && down === 'visible')) return ownClip(box, el, style);
  const port = boxOf(el);
  const reversed = style.direction === 'rtl' || style.writingMode !== 'horizontal-tb' || style.flexDirection.endsWith('reverse');
  const [left, right] = clipSpan([box.left, box.right], [port.left, port.right], across, reversed ? Infinity : prop(el, 'scrollLeft'));
  const [top, bottom] = clipSpan([box.top, box.bottom], [port.top, port.bottom], down, reversed ? Infinity : prop(el, 'scrollTop'));
  return ownClip({ left, top, right, bottom }, el, style);
}

/**
 * One axis of clipBy.
 * @param {number[]} span
 * @param {number[]} port
 * @param {string} overflow
 * @param {number} before how far one can scroll back
 */
function clipSpan([from, to], [start, end], overflow, before) {
  if (overflow === 'visible') return [from, to];
  if (overflow === 'hidden' || overflow === 'clip') return [Math.max(from, start), Math.min(to, end)];
  return to > from && to > start - before ? [start, end] : [0, 0];
}

/** The element whose `overflow` is the window's. */
function windowScroller() {
  const root = prop(document, 'documentElement');
  return getComputedStyle(root).overflow === 'visible' ? prop(document, 'body') : root;
}

/**
 * What the window can show of a box. A page that is locked against scrolling down, as behind a dialog, keeps its length.
 * @param {Box} box
 * @param {boolean} fixed
 * @returns {Box}
 */
export function clipToPage(box, fixed) {
  if (fixed) {
    // What lies under a scroll bar is not seen. Zoomed in, the visual viewport is the smaller; zoomed out, the larger.
    const { width = innerWidth, height = innerHeight } = visualViewport ?? {};
    const { clientWidth = innerWidth, clientHeight = innerHeight } = prop(document, 'scrollingElement') ?? {};
    return overlap(box, { left: 0, top: 0, right: Math.max(width, clientWidth), bottom: Math.max(height, clientHeight) });
  }
  const { overflowX, direction, writingMode } = getComputedStyle(windowScroller() ?? prop(document, 'documentElement'));
  const reversed = direction === 'rtl' || writingMode !== 'horizontal-tb';
  const [left, right] =
    clipSpan([box.left, box.right], [0, innerWidth], overflowX.replace('visible', 'auto'), reversed ? Infinity : scrollX);
  const [top, bottom] = clipSpan([box.top, box.bottom], [0, innerHeight], 'auto', scrollY);
  return { left, top, right, bottom };
}

/**
 * What `clip` and `clip-path` on el leave of a box.
 * @param {Box} box
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @returns {Box}
 */
function ownClip(box, el, style) {
  const cuts = style.position === 'absolute' || style.position === 'fixed';
  if (!cuts && style.clipPath === 'none') return box;
  const own = boxOf(el);
  const nothing = { left: 0, top: 0, right: 0, bottom: 0 };
  // A single pixel that hides its overflow is how text is kept for screen readers alone.
  if (cuts && own.width <= 1 && own.height <= 1 && style.overflow !== 'visible') return nothing;
  const edges = cuts && /^rect\((.*)\)$/.exec(style.clip)?.[1].split(',').map(parseFloat);
  if (edges && (edges[2] <= (edges[0] || 0) || edges[1] <= (edges[3] || 0))) return nothing;
  const shape = shapeBounds(style.clipPath, own);
  return shape ? overlap(box, shape) : box;
}

/** The bounds of a simple `clip-path`, or null. @param {string} path @param {DOMRect} own @returns {Box | null} */
function shapeBounds(path, own) {
  const [, shape, inside] = /^(inset|circle|ellipse|polygon)\(([^()]*)\)/.exec(path) ?? [];
  const lengths = inside?.split(/ (?:round|at) /)[0].match(/-?[\d.]+(?:px|%)/g);
  if (!lengths || inside.startsWith('at ')) return null;
  const pixels = (/** @type {string} */ length, /** @type {number} */ whole) =>
    parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);
  if (shape === 'inset') {
    const [top, right = top, bottom = top, left = right] = lengths;
    return {
      left: own.left + pixels(left, own.width), right: own.right - pixels(right, own.width),
      top: own.top + pixels(top, own.height), bottom: own.bottom - pixels(bottom, own.height),
    };
  }
  if (shape !== 'polygon') return lengths.some((radius) => parseFloat(radius) === 0) ? new DOMRect() : null;
  const xs = lengths.filter((_, i) => i % 2 === 0).map((x) => own.left + pixels(x, own.width));
  const ys = lengths.filter((_, i) => i % 2 === 1).map((y) => own.top + pixels(y, own.height));
  return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
}

/** Whether el is a see-through control for which the page draws a look of its own. @param {Element} el */
function hasDrawnTwin(el) {
  if (!matchesNative(el, 'input, select, textarea') || !isRendered(el)) return false;
  if (matchesNative(el, '[type=checkbox], [type=radio], [type=file], [type=color]') && labelsOf(el).some(isDrawn)) return true;
  const box = boxOf(el);
  const parent = composedParent(el);
  if (!parent || !hasArea(box) || !isDrawn(parent) || !isUnclipped(el, box)) return false;
  const isTwin = (/** @type {Node} */ other) => {
    if (!(other instanceof Element) || other === el) return false;
    const drawn = boxOf(other);
    const fits = drawn.width <= 2 * box.width + TWIN_MARGIN && drawn.height <= 2 * box.height + TWIN_MARGIN;
    return fits && hasArea(overlap(box, drawn)) && isDrawn(other) && (!composedContains(other, el) || paints(other));
  };
  const liesOver = (/** @type {Node} */ other) =>
    other instanceof HTMLLabelElement && hasArea(overlap(box, boxOf(other))) && isDrawn(other);
  return composedChildren(parent).some(liesOver) || ancestorsOf(el).slice(0, 3).some((at) => composedChildren(at).some(isTwin));
}

/** Whether el draws something itself. @param {Element} el */
function paints(el) {
  const style = getComputedStyle(el);
  const hasBackground = style.backgroundImage !== 'none' || !style.backgroundColor.endsWith(', 0)');
  const hasContent = ownTextRuns(el).some((run) => run.trim()) || generatedStylesOf(el).some(({ content }) => content !== 'none');
  return hasBackground || hasContent || style.borderWidth !== '0px';
}

/** Scrolls to a transparent element that is out of view, since many pages fade content in as it is reached. @param {Element} el */
export function revealByScrolling(el) {
  const box = boxOf(el);
  const outOfView = !hasArea(overlap(box, windowBox()));
  if (outOfView && isVisible(el) && opacityOf(el) < FAINTEST && isUnclipped(el, box)) bringIntoView(el, 'center');
}
