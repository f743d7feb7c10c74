// The tree that expectTree compares with an outline. The data is that of Go's package outline.

import {
  accessibleName, ariaStateOf, attrOf, collapseSpace, composedChildren, generatedStylesOf, generatedText, hasFocus, inOneLookup,
  isAriaHidden, isInert, isPresentational, levelOf, lookUp, matchesNative, referencedBy, roleOf, tagOf, valueOfControl,
} from '../core/index.js';
/** @import { Links } from '../core/lookup.js' */

/** @typedef {{role: string, name: string, states?: object, properties?: object, children?: TreeNode[]}} TreeNode */

/** @param {Links} links @param {boolean} single */
export function readTree(links, single) {
  const { seen, elements } = lookUp(links, single);
  if (!elements?.length) return seen;
  return { ...seen, nodes: inOneLookup(() => joinTexts(treePartsOf(elements[0], new Set()))) };
}

/**
 * A node for el, or if it has no role, what it holds.
 * @param {Element} el
 * @param {Set<Element>} visited
 * @returns {(TreeNode | string)[]}
 */
function treePartsOf(el, visited) {
  if (visited.has(el) || isAriaHidden(el)) return [];
  visited.add(el);
  const role = matchesNative(el, 'iframe, frame') ? 'iframe' : roleOf(el);
  const inert = isInert(el);
  const showsText = !inert && role !== 'textbox' && role !== 'iframe' && !(el instanceof HTMLDetailsElement && !el.open);
  const inside = [...composedChildren(el), ...referencedBy(el, 'aria-owns')].flatMap((child) => {
    if (child instanceof Element) return treePartsOf(child, visited);
    return child instanceof Text && showsText ? [child.data] : [];
  });
  const [before, after] = generatedStylesOf(el).map((style) => (inert ? '' : generatedText(style)));
  const gap = getComputedStyle(el).display !== 'inline' || tagOf(el) === 'br' ? ' ' : '';
  const parts = [gap, before, ...inside, after, gap];
  return inert || !role || isPresentational(role) ? parts : [treeNodeOf(el, role, parts)];
}

/** @param {Element} el @param {string} role @param {(TreeNode | string)[]} parts @returns {TreeNode} */
function treeNodeOf(el, role, parts) {
  const name = role === 'iframe' ? '' : accessibleName(el);
  const hasValue = matchesNative(el, 'textarea, input:not([type=checkbox], [type=radio], [type=file], [type=password])');
  const children = joinTexts(hasValue ? [valueOfControl(el) ?? ''] : parts);
  const repeatsName = children.length === 1 && children[0].role === 'text' && children[0].name === name;
  const states = {
    ...Object.fromEntries(['checked', 'disabled', 'expanded', 'pressed', 'selected'].map((state) => [state, ariaStateOf(el, state)])),
    level: levelOf(el),
    invalid: (attrOf(el, 'aria-invalid') || 'false') !== 'false',
    active: hasFocus(el),
  };
  const placeholder = role === 'textbox' ? attrOf(el, 'placeholder') : null;
  return {
    role,
    name,
    states: Object.fromEntries(Object.entries(states).filter(([, value]) => value).map(([state, value]) => [state, String(value)])),
    properties: { url: role === 'link' ? attrOf(el, 'href') : null, placeholder: placeholder === name ? null : placeholder },
    children: repeatsName ? [] : children,
  };
}

/** Makes one node of each run of texts. @param {(TreeNode | string)[]} parts */
function joinTexts(parts) {
  /** @type {TreeNode[]} */
  const nodes = [];
  let run = '';
  for (const part of [...parts, null]) {
    if (typeof part === 'string') {
      run += part;
      continue;
    }
    if (collapseSpace(run)) nodes.push({ role: 'text', name: collapseSpace(run) });
    if (part) nodes.push(part);
    run = '';
  }
  return nodes;
}
