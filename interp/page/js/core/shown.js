// The text that an element shows, as against the text that the document holds in it (text.js).

import { describe } from './describe.js';
import { boxOf, composedChildren, composedParent, isRendered, isVisible, matchesNative, namedError, tagOf } from './dom.js';
import { hasArea } from './hit.js';
import { refuseRead } from './read.js';
import { collapseSpace, showsItsValue } from './text.js';
import { FAINTEST, clipBy, isDrawn, ownOpacity } from './visible.js';

/** Their children are a default value or a fallback, and are not drawn. */
const DRAWS_NO_CHILDREN = 'textarea, iframe, canvas, video, audio, progress, meter';
const TEXT_FIELDS = `textarea, input:not([type=button], [type=submit], [type=reset], [type=image], [type=checkbox], [type=radio],
  [type=hidden])`;

/** With white space collapsed, a space between blocks, and no `text-transform`. @param {Element} el */
export function shownTextOf(el) {
  return collapseSpace(gatherShown(el, getComputedStyle(el)));
}

/** `text of`. Being NOT_FOUND, an element that is not rendered is waited for. @param {Element} el */
export function readShownText(el) {
  refuseTextField(el);
  const text = isLaidOut(el) ? shownTextOf(el) : null;
  // An empty element has no area either, and what it shows is nothing.
  if (text === '' || (text !== null && showsText(el))) return text;
  throw namedError('NotFound', `${describe(el)} is not rendered, so it shows no text; \`content of\` reads hidden text too`);
}

/** `texts of`. @param {Element[]} elements */
export function readShownTexts(elements) {
  elements.forEach(refuseTextField);
  return elements.filter(showsText).map(shownTextOf);
}

/** @param {Element} el */
function refuseTextField(el) {
  if (matchesNative(el, TEXT_FIELDS)) refuseRead(el, 'is a field, and has no text; `value of` reads what it holds');
}

/** @param {Element} el */
function showsText(el) {
  return selectAround(el) ? isLaidOut(el) : isVisible(el) || isDrawn(el);
}

/** The <select> that el is an option or a group of. @param {Element} el */
function selectAround(el) {
  return el instanceof HTMLOptionElement || el instanceof HTMLOptGroupElement ? el.closest('select') : null;
}

/** Whether el has a place in the layout, if only through its content or its <select>. @param {Element} el @returns {boolean} */
function isLaidOut(el) {
  if (isRendered(el)) return true;
  const { display, visibility } = getComputedStyle(el);
  const parent = composedParent(el);
  return (display === 'contents' || selectAround(el) !== null) &&
    display !== 'none' && visibility === 'visible' && !!parent && isLaidOut(parent);
}

/** @param {Element} el @param {CSSStyleDeclaration} style @returns {string} */
function gatherShown(el, style) {
  const legible = style.visibility === 'visible' && style.fontSize !== '0px';
  if (el instanceof HTMLInputElement) return legible && showsItsValue(el) ? el.value : '';
  if (el instanceof HTMLOptionElement) return legible ? el.label : '';
  if (style.contentVisibility === 'hidden' || matchesNative(el, DRAWS_NO_CHILDREN)) return '';
  const showsOwnText = legible && !(el instanceof HTMLDetailsElement && !el.open);
  let text = '';
  for (const child of composedChildren(el)) {
    if (child instanceof Element) text += shownPart(child);
    else if (child instanceof Text && showsOwnText) text += child.data;
  }
  return text;
}

/** What an element adds to the shown text of its parent. @param {Element} el */
function shownPart(el) {
  const style = getComputedStyle(el);
  if (style.display === 'none') return '';
  if (style.display === 'contents') return gatherShown(el, style);
  if (!selectAround(el) && !Element.prototype.checkVisibility.call(el)) return '';
  const text = selectAround(el) || !hidesItself(el, style) ? gatherShown(el, style) : '';
  return /^(inline|ruby|math)/.test(style.display) && tagOf(el) !== 'br' ? text : ` ${text} `;
}

/**
 * Whether el is transparent or clipped to nothing by its own style, and not just starting to come in.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 */
function hidesItself(el, style) {
  const clips = style.overflow !== 'visible' || style.clipPath !== 'none' || style.clip !== 'auto';
  const hidden = ownOpacity(style) < FAINTEST || (clips && !hasArea(clipBy(boxOf(el), el, style)));
  return hidden && !Element.prototype.getAnimations.call(el).some((animation) => animation.playState === 'running');
}
