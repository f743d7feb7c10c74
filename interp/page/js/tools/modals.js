// Finds what lies over a page, and the button that answers it. Go does the clicking.

import {
  accessibleName, attrOf, boxOf, collapseSpace, composedContains, composedParent, describe, hitAt, inOneLookup, isDisabled, isVisible,
  matchesNative, prop, refOf, roleOf, selectDeep, textOf,
} from '../core/index.js';
import { elementSummary, isInViewport } from '../inspect/elements.js';
import { isLayerHost } from '../inspect/layer.js';
import { CLICKABLE_CSS } from '../inspect/suggest.js';

/** @typedef {{minZIndex: number, minViewportCoverage: number, includeBackdrops: boolean}} ModalLimits */

const DIALOG_CSS = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';

/** The part of el that is in the window. @param {Element} el */
function windowPartOf(el) {
  const box = boxOf(el);
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  return new DOMRect(left, top, Math.max(Math.min(box.right, innerWidth) - left, 0), Math.max(Math.min(box.bottom, innerHeight) - top, 0));
}

/** @param {Element} el */
function coverageOf(el) {
  const { width, height } = windowPartOf(el);
  return (width * height) / (innerWidth * innerHeight);
}

/** @param {Element} el */
function isLiftedOut(el) {
  return ['fixed', 'absolute'].includes(getComputedStyle(el).position) && isVisible(el) && !isLayerHost(el);
}

/** The hit test at the middle of the part of el that is in the window. @param {Element} el */
function hitInWindow(el) {
  const { x, y, width, height } = windowPartOf(el);
  return hitAt(el, { x: x + width / 2, y: y + height / 2 });
}

/** @param {Element} el */
function isOnTop(el) {
  return coverageOf(el) > 0 && hitInWindow(el).reaches;
}

/** @param {Element} el */
function isBackdrop(el) {
  return collapseSpace(textOf(el)) === '' && selectDeep(el, `${CLICKABLE_CSS}, iframe`).length === 0;
}

/** The modals of the page, topmost first. A dialog or a consent notice counts whatever its size. @param {ModalLimits} limits */
function modalElements({ minZIndex, minViewportCoverage, includeBackdrops }) {
  const zIndexOf = (/** @type {Element} */ el) =>
    (matchesNative(el, ':modal, :popover-open') ? 2 ** 31 : parseInt(getComputedStyle(el).zIndex));
  const found = selectDeep(document, ':not(html, body)').filter((el) => {
    if (!isLiftedOut(el) || zIndexOf(el) < minZIndex) return false;
    if (isBackdrop(el)) return includeBackdrops && coverageOf(el) > minViewportCoverage;
    return isOnTop(el) && (coverageOf(el) > minViewportCoverage || modalTypeOf(el) !== 'overlay');
  });
  const outermost = found.filter((el) =>
    isBackdrop(el) || !found.some((other) => other !== el && composedContains(other, el) && modalTypeOf(other) !== 'overlay'));
  return outermost.reverse().sort((a, b) => Number(isBackdrop(a)) - Number(isBackdrop(b)) || (zIndexOf(b) || 0) - (zIndexOf(a) || 0));
}

/** @param {Element} el */
function modalTypeOf(el) {
  if (isBackdrop(el)) return 'backdrop';
  const words = `${attrOf(el, 'id')} ${attrOf(el, 'class')} ${textOf(el).slice(0, 2000)}`;
  if (/cookie|consent|gdpr/i.test(words) && answerButton(el, 'accept')) return 'cookie';
  if (/\b(your age|age[- ](gate|verif)|over (18|21)|(18|21) (years|or older)|legal (drinking )?age)/i.test(words)) return 'age';
  return matchesNative(el, DIALOG_CSS) ? 'dialog' : 'overlay';
}

/** The button in a modal that gives the answer, by its words. @param {Element} modal @param {string} strategy */
function answerButton(modal, strategy) {
  const onlyNeeded = '(necessary|essential)( cookies)? only|only (necessary|essential)';
  const refusal = new RegExp(`\\b(reject|decline|deny|refuse|disagree|no,? thanks|do not|don['’]t|${onlyNeeded})\\b|^no\\b`, 'i');
  const words = {
    accept: /\b(accept|agree|allow|ok|okay|got it|yes|i am (over )?(18|21))\b/i,
    reject: refusal,
    close: /\b(close|dismiss)\b|^[×✕✖x]$/i,
  }[strategy];
  const buttons = selectDeep(modal, 'button, a, input[type=button], input[type=submit], [role=button], [onclick], [class*=close i]')
    .filter((el) => isVisible(el) && !isDisabled(el));
  const fitting = buttons.filter((el) => {
    const texts = [accessibleName(el), collapseSpace(textOf(el))].filter((text) => text.length <= 60);
    if (strategy === 'accept' && texts.some((text) => refusal.test(text))) return false;
    return texts.some((text) => words?.test(text)) ||
      (strategy === 'close' && texts.join('') === '' && matchesNative(el, '[class*=close i]'));
  });
  return fitting.find((el) => roleOf(el) === 'button') ?? fitting[0];
}

/** @param {Element} el */
export function modalSummary(el) {
  const buttons = Object.fromEntries(['accept', 'reject', 'close'].flatMap((strategy) => {
    const button = answerButton(el, strategy);
    return button ? [[strategy, refOf(button)]] : [];
  }));
  const { ref, text } = elementSummary(el);
  return { ref, text, description: describe(el), type: modalTypeOf(el), coverage: Math.round(coverageOf(el) * 100) / 100, buttons };
}

/** @param {ModalLimits} limits */
export function detectModals(limits) {
  return inOneLookup(() => modalElements(limits).map(modalSummary));
}

/** The modal that covers el, or null. @param {Element} el @param {ModalLimits} limits */
export function modalOver(el, limits) {
  if (!isVisible(el)) return null;
  if (!isInViewport(boxOf(el))) prop(el, 'scrollIntoView').call(el, { block: 'center', behavior: 'instant' });
  const { top, reaches } = hitInWindow(el);
  if (reaches) return null;
  let cover = null;
  for (let at = top; at && !composedContains(at, el); at = composedParent(at)) {
    if (isLiftedOut(at)) cover = at;
  }
  // A backdrop is answered through the dialog in front of it.
  if (cover && isBackdrop(cover)) {
    cover = modalElements({ ...limits, minViewportCoverage: 0 }).find((each) => !composedContains(each, el)) ?? cover;
  }
  return cover && modalSummary(cover);
}

/** Deletes a modal, and lets the page scroll again. @param {Element} el */
export function removeModal(el) {
  Element.prototype.remove.call(el);
  for (const page of [prop(document, 'documentElement'), prop(document, 'body')]) {
    if (page?.style.overflow === 'hidden') page.style.removeProperty('overflow');
  }
}

/** Whether a modal is still in the window. @param {Element} el */
export function isStillShown(el) {
  return isVisible(el) && coverageOf(el) > 0 && getComputedStyle(el).opacity !== '0';
}
