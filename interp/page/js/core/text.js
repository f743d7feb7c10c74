// The text of elements, and the locators that match on it.

import { inDocumentOrder } from './css.js';
import { attrOf, memo, namedError, prop, referencedBy, selectDeep, selectNative, tagOf, treesUnder } from './dom.js';

/** @typedef {{text: string, exact?: boolean, regex?: boolean, flags?: string}} Match */
/** @typedef {(text: string) => boolean} TextTest */

/** Trims, makes each run of white space one space, and drops zero-width spaces and soft hyphens. @param {string} text */
export function collapseSpace(text) {
  return text.replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim();
}

/** Whether the content of el is code or metadata, which nobody reads. @param {Element} el */
export function holdsNoText(el) {
  const tag = tagOf(el);
  return tag === 'script' || tag === 'style' || tag === 'noscript' || tag === 'head';
}

/** The text under a node, hidden or not, with that of its shadow root last. @param {Element | ShadowRoot} node */
export function textOf(node) {
  return memo(gatherText, node);
}

/** @param {Element | ShadowRoot} node @returns {string} */
function gatherText(node) {
  if (node instanceof HTMLInputElement) return showsItsValue(node) ? node.value : '';
  if (node instanceof Element && holdsNoText(node)) return '';
  let text = '';
  for (let child = prop(node, 'firstChild'); child; child = prop(child, 'nextSibling')) {
    if (child instanceof Text) text += child.data;
    else if (child instanceof Element) text += textOf(child);
  }
  const shadow = node instanceof Element && prop(node, 'shadowRoot');
  return shadow ? text + textOf(shadow) : text;
}

/** @param {HTMLInputElement} input */
export function showsItsValue(input) {
  return input.type === 'submit' || input.type === 'button' || input.type === 'reset';
}

/** The runs of text directly in el, between its child elements. @param {Element} el */
export function ownTextRuns(el) {
  if (el instanceof HTMLInputElement) return showsItsValue(el) ? [el.value] : [];
  const runs = [''];
  for (const child of prop(el, 'childNodes')) {
    if (child instanceof Text) runs[runs.length - 1] += child.data;
    else if (child instanceof Element) runs.push('');
  }
  return runs.filter(Boolean);
}

/** @param {string} source @param {string} [flags] @returns {TextTest} */
function regexTest(source, flags) {
  try {
    const regex = new RegExp(source, flags);
    return (text) => text.search(regex) >= 0; // search() keeps no position under the g flag.
  } catch (error) {
    throw namedError('BadLocator', /** @type {Error} */ (error).message);
  }
}

/** Tests text with white space collapsed on both sides; a regex sees it as it is. @param {Match} match @returns {TextTest} */
export function textTest(match) {
  if (match.regex) return regexTest(match.text, match.flags);
  const wanted = collapseSpace(match.text);
  if (match.exact) return (text) => collapseSpace(text) === wanted;
  const lower = wanted.toLowerCase();
  return (text) => collapseSpace(text).toLowerCase().includes(lower);
}

/** Tests an attribute's value, whose white space counts. @param {Match} match @returns {TextTest} */
function attributeTest(match) {
  if (match.regex) return regexTest(match.text, match.flags);
  if (match.exact) return (value) => value === match.text;
  const lower = match.text.toLowerCase();
  return (value) => value.toLowerCase().includes(lower);
}

/** Whether el is on the page proper and its text passes. @param {Element} el @param {TextTest} test */
export function hasText(el, test) {
  return test(textOf(el)) && !holdsNoText(el) && !prop(document, 'head')?.contains(el);
}

/** Whether the text of el passes, and not thanks to one child alone. @param {Element} el @param {TextTest} test */
export function isSmallestWithText(el, test) {
  if (!hasText(el, test)) return false;
  for (let child = prop(el, 'firstElementChild'); child; child = prop(child, 'nextElementSibling')) {
    if (hasText(child, test)) return false;
  }
  const shadow = prop(el, 'shadowRoot');
  return !shadow || !test(textOf(shadow));
}

/** The smallest elements in scope, itself included, whose text matches. @param {ParentNode} scope @param {Match} match */
export function findByText(scope, match) {
  const test = textTest(match);
  // A text that is not in an element is in none of its descendants. A regex may be anchored, so it rules nothing out.
  const mayHold = match.regex ? null : textTest({ text: match.text });
  /** @type {Element[]} */
  const found = [];
  /** @param {ParentNode} parent */
  const search = (parent) => {
    for (let el = prop(parent, 'firstElementChild'); el; el = prop(el, 'nextElementSibling')) {
      if (mayHold && !mayHold(textOf(el))) continue;
      if (isSmallestWithText(el, test)) found.push(el);
      search(el);
    }
  };
  if (scope instanceof Element && isSmallestWithText(scope, test)) found.push(scope);
  memo(treesUnder, scope).forEach(search);
  return found;
}

/** The labels of a tree by their control; `labels` would search the tree once for each control. @param {Node} root */
function indexLabels(root) {
  /** @type {Map<Element, HTMLLabelElement[]>} */
  const index = new Map();
  for (const label of selectNative(/** @type {ParentNode} */ (root), 'label')) {
    if (!(label instanceof HTMLLabelElement) || !label.control) continue;
    index.set(label.control, [...(index.get(label.control) ?? []), label]);
  }
  return index;
}

/** The label elements of a control. @param {Element} el */
export function labelsOf(el) {
  return memo(indexLabels, Node.prototype.getRootNode.call(el)).get(el) ?? [];
}

/** The texts that label el: by aria-labelledby, else aria-label, else label elements. @param {Element} el */
export function labelTextsOf(el) {
  const referenced = referencedBy(el, 'aria-labelledby');
  if (referenced.length) return referenced.map(textOf);
  const own = attrOf(el, 'aria-label');
  return own?.trim() ? [own] : labelsOf(el).map(textOf);
}

/** @param {ParentNode} scope @param {Match} match */
export function findByLabel(scope, match) {
  const test = textTest(match);
  const isLabelled = (/** @type {Element} */ el) => labelTextsOf(el).some(test);
  return memo(treesUnder, scope).flatMap((tree) => {
    // In a whole tree, starting from the labels spares a look at each control that has none.
    const candidates =
      tree instanceof Element
        ? selectNative(tree, '*')
        : new Set([...selectNative(tree, '[aria-labelledby], [aria-label]'), ...memo(indexLabels, tree).keys()]);
    const found = [...candidates].filter(isLabelled);
    return found.length > 1 ? inDocumentOrder(found) : found;
  });
}

/** @param {ParentNode} scope @param {string} name @param {Match} match */
export function findByAttribute(scope, name, match) {
  const test = attributeTest(match);
  return selectDeep(scope, `[${CSS.escape(name)}]`).filter((el) => test(attrOf(el, name) ?? ''));
}
