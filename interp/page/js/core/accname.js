// Accessible names, after the W3C's Accessible Name and Description Computation 1.2 and the
// rules that HTML-AAM and SVG-AAM give for each element. Step numbers are those of the former.

import { isLikePlaywright } from './conventions.js';
import { counterValuesAt } from './counters.js';
import { unescapeCSS } from './css.js';
import { attrOf, composedChildren, inOneLookup, memo, prop, referencedBy, selectNative, tagOf } from './dom.js';
import { isAriaHidden, isPresentational, isUnderAriaHidden, roleHas, roleOf } from './roles.js';
import { collapseSpace, holdsNoText, labelsOf, showsItsValue, textTest } from './text.js';
/** @import { Match } from './text.js' */

/**
 * @typedef {object} NameWalk
 * @property {Element} target the element being named
 * @property {Set<Element>} seen what has contributed already, which also ends cycles
 * @property {boolean} withHidden whether hidden nodes count
 * @property {boolean} [asDrawn] whether `text-transform` applies
 * @property {'content' | 'label' | 'labelledby'} via how the current node was reached
 */

/** The name of el, with white space collapsed, in the case in which it is written. @param {Element} el @param {boolean} [withHidden] */
export function accessibleName(el, withHidden = false) {
  return withHidden ? computeName(el, true) : memo(computeName, el);
}

/** @param {Element} el @param {boolean} [withHidden] */
function computeName(el, withHidden = false) {
  const role = roleOf(el);
  if (roleHas(role, 'nameless')) return '';
  return inOneLookup(() =>
    collapseSpace(plainName(el, role) || textAlternative(el, { target: el, seen: new Set(), withHidden, via: 'content' })));
}

/** The name in the case in which it is drawn, which is how the browser tells it. @param {Element} el @param {boolean} [withHidden] */
function drawnName(el, withHidden = false) {
  if (roleHas(roleOf(el), 'nameless')) return '';
  return inOneLookup(() => collapseSpace(textAlternative(el, { target: el, seen: new Set(), withHidden, asDrawn: true, via: 'content' })));
}

/** Tests an element's name in either case. @param {Match} match @param {boolean} withHidden @returns {(el: Element) => boolean} */
export function nameTest(match, withHidden) {
  const test = textTest(match);
  const flags = match.flags?.includes('i') ? match.flags : `${match.flags ?? ''}i`;
  const inAnyCase = (match.exact || match.regex) && !isLikePlaywright() ? textTest({ ...match, exact: false, flags }) : null;
  return (el) => {
    const name = accessibleName(el, withHidden);
    return test(name) || (inAnyCase !== null && inAnyCase(name) && test(drawnName(el, withHidden)));
  };
}

/**
 * The name of a button, link or cell that has only its own text to be named by, as most have; else ''.
 * @param {Element} el
 * @param {string} role
 */
function plainName(el, role) {
  const isPlainKind = el instanceof HTMLButtonElement
    ? labelsOf(el).length === 0
    : el instanceof HTMLAnchorElement || el instanceof HTMLTableCellElement;
  if (!isPlainKind || !roleHas(role, 'namedByContent') || el.firstElementChild) return '';
  if (el.hasAttribute('aria-label') || el.hasAttribute('aria-labelledby') || el.hasAttribute('aria-owns')) return '';
  const [before, after] = generatedStylesOf(el);
  return (generatedText(before) + el.textContent + generatedText(after)).trim();
}

/** @param {Element} el @param {NameWalk} walk @returns {string} */
function textAlternative(el, walk) {
  if (walk.seen.has(el) || holdsNoText(el)) return '';
  if (el !== walk.target && !walk.withHidden && isAriaHidden(el)) return unhiddenText(el, walk); // 2A
  const referenced = walk.via === 'labelledby' ? [] : referencedBy(el, 'aria-labelledby'); // 2B
  const labelled = referenced.map((label) => referencedText(label, walk, 'labelledby')).join(' ');
  if (labelled.trim()) return labelled;
  walk.seen.add(el);
  const role = roleOf(el);
  const value = el === walk.target ? null : embeddedValue(el, role, walk); // 2C
  if (value !== null) return value;
  const label = attrOf(el, 'aria-label'); // 2D
  if (label?.trim()) return label;
  const native = isPresentational(role) ? null : nativeName(el, walk); // 2E
  if (native !== null) return native;
  const content = takesContent(el, role, walk) ? contentText(el, walk) : ''; // 2F to 2H
  if (el === walk.target ? content.trim() : content) return content;
  return isPresentational(role) ? '' : (attrOf(el, 'title') ?? ''); // 2I
}

/** Inside `visibility: hidden`, an element can make itself visible again. @param {Element} el @param {NameWalk} walk */
function unhiddenText(el, walk) {
  if (!Element.prototype.checkVisibility.call(el) || memo(isUnderAriaHidden, el)) return '';
  return composedChildren(el).map((child) => (child instanceof Element ? childText(child, walk) : '')).join('');
}

/**
 * The text of a label, which counts in full if the label itself is hidden.
 * @param {Element} label
 * @param {NameWalk} walk
 * @param {NameWalk['via']} via
 */
function referencedText(label, walk, via) {
  const withHidden = walk.withHidden || isAriaHidden(label);
  return textAlternative(label, { ...walk, withHidden, via: walk.via === 'labelledby' ? walk.via : via });
}

/** @param {Element} el @param {string} role @param {NameWalk} walk */
function takesContent(el, role, walk) {
  if (walk.via !== 'content' || roleHas(role, 'namedByContent') || tagOf(el) === 'summary') return true;
  return el !== walk.target && (role === '' || roleHas(role, 'lendsContent'));
}

/**
 * What a control shows when it stands inside another's label; null if el is no such control.
 * @param {Element} el
 * @param {string} role
 * @param {NameWalk} walk
 * @returns {string | null}
 */
function embeddedValue(el, role, walk) {
  if (el instanceof HTMLInputElement && el.type === 'password') return ''; // Names end up in reports.
  if (role === 'textbox' || role === 'searchbox') {
    return el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el.value : prop(el, 'textContent');
  }
  if (role === 'combobox' || role === 'listbox') {
    const chosen = chosenOptionsOf(el);
    if (!chosen.length && el instanceof HTMLInputElement) return el.value;
    if (!chosen.length && role === 'combobox' && !selectNative(el, '[role=option]').length) return contentText(el, walk);
    return chosen.map((option) => textAlternative(option, walk)).join(' ');
  }
  if (roleHas(role, 'ranged')) {
    const value = el instanceof HTMLInputElement ? el.value : attrOf(el, 'value');
    return attrOf(el, 'aria-valuetext') ?? attrOf(el, 'aria-valuenow') ?? value ?? '';
  }
  return role === 'menu' ? '' : null;
}

/** @param {Element} list @returns {Element[]} */
function chosenOptionsOf(list) {
  if (list instanceof HTMLSelectElement) return list.selectedOptions.length ? [...list.selectedOptions] : [...list.options].slice(0, 1);
  return [list, ...referencedBy(list, 'aria-owns')].flatMap((owner) => [...selectNative(owner, '[role=option][aria-selected=true]')]);
}

/**
 * The name that HTML or SVG gives el; null if its content and title are to be tried.
 * @param {Element} el
 * @param {NameWalk} walk
 * @returns {string | null}
 */
function nativeName(el, walk) {
  switch (tagOf(el)) {
    case 'input': case 'textarea': case 'select': return fieldName(el, walk);
    case 'button': case 'output': case 'meter': case 'progress': return labelElementsText(el, walk);
    case 'fieldset': return captionText(el, 'legend', walk) ?? attrOf(el, 'title') ?? '';
    case 'figure': return captionText(el, 'figcaption', walk) ?? attrOf(el, 'title') ?? '';
    case 'table': return captionText(el, 'caption', walk) ?? (attrOf(el, 'summary') || null);
    case 'img': case 'area': return firstAttribute(el, 'alt', 'title') ?? '';
    case 'option': case 'optgroup': return firstAttribute(el, 'label');
    default: return el instanceof SVGElement ? (captionText(el, 'title', walk) ?? firstAttribute(el, 'xlink:title')) : null;
  }
}

/** The first of the attributes that is not blank. @param {Element} el @param {string[]} names */
export function firstAttribute(el, ...names) {
  return names.map((name) => attrOf(el, name)).find((value) => value?.trim()) ?? null;
}

/** @param {Element} field @param {NameWalk} walk */
function fieldName(field, walk) {
  const shown = field instanceof HTMLInputElement && showsItsValue(field) ? firstAttribute(field, 'value') : null;
  const labelled = shown ?? labelElementsText(field, walk);
  if (labelled !== null) return labelled;
  switch (field instanceof HTMLInputElement ? field.type : '') {
    case 'submit': return 'Submit';
    case 'reset': return 'Reset';
    case 'image': return firstAttribute(field, 'alt', 'title') ?? 'Submit';
    case 'file': return 'Choose File';
    default: return firstAttribute(field, 'title', 'placeholder') ?? '';
  }
}

/** @param {Element} control @param {NameWalk} walk */
function labelElementsText(control, walk) {
  const labels = labelsOf(control);
  return labels.length ? labels.map((label) => referencedText(label, walk, 'label')).join(' ') : null;
}

/** The text of the first child with the tag. @param {Element} el @param {string} tag @param {NameWalk} walk */
function captionText(el, tag, walk) {
  const caption = [...el.children].find((child) => tagOf(child) === tag);
  return caption ? referencedText(caption, walk, 'label') : null;
}

/** @param {Element} el @param {NameWalk} walk */
function contentText(el, walk) {
  const [before, after] = generatedStylesOf(el);
  let text = generatedText(before);
  for (const child of composedChildren(el).concat(referencedBy(el, 'aria-owns'))) {
    if (child instanceof Text) {
      text += walk.asDrawn ? transformText(child.data, getComputedStyle(el).textTransform) : child.data;
    } else if (child instanceof Element) {
      text += childText(child, walk);
    }
  }
  return text + generatedText(after);
}

/** @param {Element} child @param {NameWalk} walk */
function childText(child, walk) {
  const text = textAlternative(child, walk);
  return tagOf(child) === 'br' || getComputedStyle(child).display !== 'inline' ? ` ${text} ` : text;
}

/** @param {string} text @param {string} transform */
function transformText(text, transform) {
  if (transform === 'capitalize') return text.replace(/(?<![\p{L}\d'’])\p{L}/gu, (letter) => letter.toUpperCase());
  if (transform === 'uppercase') return text.toUpperCase();
  return transform === 'lowercase' ? text.toLowerCase() : text;
}

/** Computed styles are live, and cost more to get than to read. @type {WeakMap<Element, CSSStyleDeclaration[]>} */
const generatedStyles = new WeakMap();

/** The styles of el's ::before and ::after. @param {Element} el */
export function generatedStylesOf(el) {
  let styles = generatedStyles.get(el);
  if (!styles) {
    styles = [getComputedStyle(el, '::before'), getComputedStyle(el, '::after')];
    generatedStyles.set(el, styles);
  }
  return styles;
}

/** The text that CSS puts before or after an element, or the alternative given for it after a slash. @param {CSSStyleDeclaration} style */
export function generatedText(style) {
  const content = style.getPropertyValue('content');
  if (!content || content === 'none' || content === 'normal' || style.display === 'none' || style.visibility === 'hidden') return '';
  let text = '';
  let isAlternative = false;
  for (const [token, quoted] of content.matchAll(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)"])*\)|"((?:\\.|[^"\\])*)"|\//gs)) {
    isAlternative ||= token === '/';
    const [, counter, joint] = (isAlternative && /^counters?\(([\w-]+)(?:, "(.*?)")?/.exec(token)) || [];
    if (counter) text += counterValuesAt(style, counter).slice(joint === undefined ? -1 : 0).join(joint);
    else text = token === '/' ? '' : text + unescapeCSS(quoted ?? '');
  }
  return style.display === 'inline' && !(isAlternative && text) ? text : ` ${text} `;
}
