// Says what an element is, in messages and in the results of tools.

import { accessibleName } from './accname.js';
import { attrOf, inOneLookup, matchesNative, prop, tagOf } from './dom.js';
import { isAriaHidden } from './roles.js';
import { quote } from './spell.js';
import { collapseSpace, textOf } from './text.js';

/** @param {string} text @param {number} limit */
export function clipText(text, limit) {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).toWellFormed()}…`;
}

/** The accessible name of el, also while it is hidden. @param {Element} el */
export function nameOf(el) {
  return accessibleName(el, isAriaHidden(el));
}

/** The text that may be told of el, which is never a field's value. @param {Element} el */
export function contentTextOf(el) {
  return matchesNative(el, 'input, textarea, select') ? '' : collapseSpace(textOf(el));
}

/** A short form of el, such as `<button#pay.primary> "Pay now"`. @param {Element} el */
export function describe(el) {
  const id = attrOf(el, 'id');
  const classes = [...prop(el, 'classList')].slice(0, 2).map((name) => `.${name}`).join('');
  const type = el instanceof HTMLInputElement ? ` type=${el.type}` : '';
  const text = inOneLookup(() => contentTextOf(el) || nameOf(el));
  return `<${clipText(tagOf(el) + (id ? `#${id}` : '') + classes, 60)}${type}>${text ? ` ${quote(clipText(text, 50))}` : ''}`;
}

/** CSS that tells a frame element from the others. @param {Element} frame @param {Element[]} frames */
export function frameSelectorOf(frame, frames) {
  const id = attrOf(frame, 'id');
  if (id) return `#${CSS.escape(id)}`;
  const tag = tagOf(frame);
  if (frames.length === 1) return tag;
  const isUnique = (/** @type {string} */ name) => frames.filter((other) => attrOf(other, name) === attrOf(frame, name)).length === 1;
  const name = ['name', 'title', 'src'].find((each) => attrOf(frame, each) && isUnique(each));
  return name ? `${tag}[${name}=${JSON.stringify(attrOf(frame, name))}]` : `:nth-match(iframe, frame, ${frames.indexOf(frame) + 1})`;
}
