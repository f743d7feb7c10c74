// Answers a query about the elements that a locator matched.

import { isLikePlaywright } from './conventions.js';
import { describe } from './describe.js';
import {
  attrOf, controlOf, inOneLookup, isChecked, isDisabled, isEditable, isEditableKind, isVisible, matchesNative, namedError, prop,
  stateOwnerOf,
} from './dom.js';
import { isHittable } from './hit.js';
import { readShownText, readShownTexts } from './shown.js';
import { collapseSpace, holdsNoText, textOf } from './text.js';
import { canBeSeen, revealByScrolling } from './visible.js';
/** @import { Link } from './locate.js' */

/** @typedef {{target?: Link[], what: string, name?: string}} Query */

/**
 * The answer as a JSON value. A question about one element is put to the first; with none, its
 * answer is null, and Go decides what that means.
 * @param {Query} query
 * @param {Element[]} elements
 * @returns {unknown}
 */
export function readElements(query, elements) {
  switch (query.what) {
    case 'present': return elements.length > 0;
    case 'absent': return elements.length === 0;
    case 'count': return elements.length;
    case 'visible': return elements.length > 0 && readVisible(elements[0]);
    case 'rendered': return elements.length > 0 && isVisible(elements[0]);
    case 'opaque': return elements.length > 0 && isVisible(elements[0]) && getComputedStyle(elements[0]).opacity !== '0';
    case 'operable':
      return elements.length ? !isDisabled(elements[0]) && !matchesNative(elements[0], '[disabled], [aria-disabled=true]') : null;
    case 'hidden': return inOneLookup(() => !elements.some(canBeSeen));
    case 'texts': return inOneLookup(() => readShownTexts(elements));
    case 'contents': return inOneLookup(() => elements.map(contentOf));
    case 'all': return elements.map(itemOf);
    default: return elements.length ? readElement(query, elements[0]) : null;
  }
}

/** @param {Query} query @param {Element} el */
function readElement({ what, name = '' }, el) {
  switch (what) {
    case 'hittable': return isHittable(el);
    case 'enabled': return !isDisabled(el);
    case 'disabled': return isDisabled(el);
    case 'focused': return hasFocus(el);
    case 'checked':
      return isChecked(el) ?? refuseRead(el, 'is not a checkbox, a radio button or a switch, so it is neither checked nor unchecked');
    case 'editable':
      return isEditableKind(stateOwnerOf(el)) ? isEditable(el) : refuseRead(el, 'is not a field, so it is neither editable nor read-only');
    case 'found': return true;
    case 'text': return readShownText(el);
    case 'content': return contentOf(el);
    case 'textContent': return prop(el, 'textContent')?.trim() ?? '';
    case 'value': return readValue(controlOf(el)) ?? refuseRead(el, 'has no value; `text of` reads its text');
    case 'html': return prop(el, 'outerHTML');
    case 'attr': return attrOf(el, name);
    case 'style': return styleValueOf(el, name);
    default: throw namedError('BadRead', `an element has no "${what}"`);
  }
}

/** @param {Element} el @param {string} why @returns {never} */
export function refuseRead(el, why) {
  throw namedError('BadRead', `${describe(el)} ${why}`);
}

/** Whether el has the focus, or hosts the shadow root in which it is. @param {Element} el */
export function hasFocus(el) {
  const root = Node.prototype.getRootNode.call(el);
  return (root instanceof Document || root instanceof ShadowRoot) && prop(root, 'activeElement') === el;
}

/** @param {Element} el */
function readVisible(el) {
  if (canBeSeen(el)) return true;
  revealByScrolling(el);
  return false;
}

/** @param {Element} el */
function contentOf(el) {
  return collapseSpace(holdsNoText(el) ? (el.textContent ?? '') : textOf(el));
}

/** @param {Element} el */
function readValue(el) {
  return isLikePlaywright() && !matchesNative(el, 'input, textarea, select') ? null : valueOfControl(el);
}

/** The value of a form control, or null. @param {Element} el */
export function valueOfControl(el) {
  if (!matchesNative(el, 'input, textarea, select, option, button, output, progress, meter, data')) return null;
  return String(/** @type {HTMLInputElement} */ (el).value);
}

/** A computed style, by its CSS name or its JavaScript one. @param {Element} el @param {string} name */
function styleValueOf(el, name) {
  if (name.startsWith('--')) return getComputedStyle(el).getPropertyValue(name).trim();
  const dashed = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (!CSS.supports(dashed, 'initial')) throw namedError('BadRead', `CSS has no property "${name}"`);
  return getComputedStyle(el).getPropertyValue(dashed);
}

/** An item of all(), whose fields are fixed by the language. @param {Element} el @param {number} index */
function itemOf(el, index) {
  return {
    index,
    text: prop(el, 'textContent')?.trim() ?? '',
    id: attrOf(el, 'id') || null,
    className: attrOf(el, 'class') ?? '',
    href: attrOf(el, 'href'),
    value: valueOfControl(el) ?? undefined,
  };
}
