// The composed tree and the states of an element.
//
// A form's named controls shadow its own properties in every world: with <input name="parentNode">,
// form.parentNode is that input. So a node that may be a form is read through `prop` and `attrOf`.

import { roleHas, roleOf } from './roles.js';

/**
 * Reads a DOM property that a named control cannot shadow.
 * @template {Node} N
 * @template {keyof N} K
 * @param {N} node
 * @param {K} key
 * @returns {N[K]}
 */
export function prop(node, key) {
  if (node instanceof HTMLFormElement || node instanceof Document) {
    return Reflect.get(Object.getPrototypeOf(node), key, node);
  }
  return node[key];
}

/** @param {Element} el @param {string} name */
export function attrOf(el, name) {
  return Element.prototype.getAttribute.call(el, name);
}

/** @param {Element} el */
export function tagOf(el) {
  const tag = el.localName;
  return typeof tag === 'string' ? tag : 'form';
}

/** @param {Element} el @param {string} selector */
export function matchesNative(el, selector) {
  return Element.prototype.matches.call(el, selector);
}

/** @param {ParentNode} root @param {string} selector @returns {NodeListOf<Element>} */
export function selectNative(root, selector) {
  return prop(root, 'querySelectorAll').call(root, selector);
}

/** An error that Go tells apart by its name. @param {string} name @param {string} message */
export function namedError(name, message) {
  return Object.assign(new Error(message), { name });
}

/** What the lookup in progress has worked out, by function. @type {Map<Function, Map<any, any>> | null} */
let lookupMemo = null;

/**
 * Runs work that only reads the page, so that `memo` may keep results until it ends.
 * @template T
 * @param {() => T} work
 * @returns {T}
 */
export function inOneLookup(work) {
  if (lookupMemo) return work();
  lookupMemo = new Map();
  try {
    return work();
  } finally {
    lookupMemo = null;
  }
}

/**
 * Gives compute(key), working it out once per lookup.
 * @template K, V
 * @param {(key: K) => V} compute
 * @param {K} key
 * @returns {V}
 */
export function memo(compute, key) {
  if (!lookupMemo) return compute(key);
  let table = lookupMemo.get(compute);
  if (!table) {
    table = new Map();
    lookupMemo.set(compute, table);
  }
  let value = table.get(key);
  if (value === undefined) {
    value = compute(key);
    table.set(key, value);
  }
  return value;
}

/** The parent as written: a shadow root's children belong to its host. @param {Node} node @returns {Element | null} */
export function parentOrHost(node) {
  const parent = node instanceof ShadowRoot ? node : prop(node, 'parentNode');
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** The closed shadow roots that are known, by their hosts. @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();

/** @param {Node} node */
function closedSlotOf(node) {
  const parent = prop(node, 'parentElement');
  const root = parent && closedRoots.get(parent);
  return root && [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node));
}

/** The parent as rendered: a slotted node belongs to its slot. @param {Node} node @returns {Element | null} */
export function composedParent(node) {
  const slot = node instanceof Element || node instanceof Text ? prop(node, 'assignedSlot') ?? closedSlotOf(node) : null;
  return slot ?? parentOrHost(node);
}

/** Whether node is ancestor or is rendered inside it. @param {Node} ancestor @param {Node | null} node */
export function composedContains(ancestor, node) {
  for (let at = node; at; at = composedParent(at)) {
    if (at === ancestor) return true;
  }
  return false;
}

/** The nodes rendered as the children of el. @param {Element} el @returns {Node[]} */
export function composedChildren(el) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let child = prop(prop(el, 'shadowRoot') ?? el, 'firstChild'); child; child = prop(child, 'nextSibling')) {
    children.push(child);
  }
  return children;
}

/** The nearest of el and its rendered ancestors that matches. @param {Element | null} el @param {string} selector */
export function composedClosest(el, selector) {
  let at = el;
  while (at && !matchesNative(at, selector)) at = composedParent(at);
  return at;
}

/** A root, then every shadow root in or under it. @param {ParentNode} root @returns {ParentNode[]} */
export function treesUnder(root) {
  const trees = [root];
  const walker = Document.prototype.createTreeWalker.call(document, root, NodeFilter.SHOW_ELEMENT);
  for (let el = root instanceof Element ? root : walker.nextNode(); el; el = walker.nextNode()) {
    const shadow = /** @type {Element} */ (el).shadowRoot;
    if (!shadow) continue;
    const real = prop(/** @type {Element} */ (el), 'shadowRoot');
    if (real) trees.push(...treesUnder(real));
  }
  return trees;
}

/**
 * The elements under root that match native CSS, in shadow roots too. Each tree's matches come
 * before those of the shadow roots inside it, which is the order that Playwright's nth() counts in.
 * @param {ParentNode} root
 * @param {string} selector
 */
export function selectDeep(root, selector) {
  const found = [];
  for (const tree of memo(treesUnder, root)) {
    const matches = selectNative(tree, selector);
    for (let i = 0, n = matches.length; i < n; i++) found.push(matches[i]);
  }
  return found;
}

/** The elements that an attribute such as aria-labelledby lists. @param {Element} el @param {string} attribute */
export function referencedBy(el, attribute) {
  const ids = attrOf(el, attribute);
  if (!ids) return [];
  const root = Node.prototype.getRootNode.call(el);
  if (!(root instanceof Document || root instanceof ShadowRoot)) return [];
  return [...new Set(ids.split(/\s+/))].flatMap((id) => prop(root, 'getElementById').call(root, id) ?? []);
}

/** @param {Element} el */
export function boxOf(el) {
  return Element.prototype.getBoundingClientRect.call(el);
}

/** Whether el is laid out and not hidden by a style, whatever its size. @param {Element} el */
export function isRendered(el) {
  return Element.prototype.checkVisibility.call(el, { visibilityProperty: true });
}

/** @param {Node} node */
export function isVisibleText(node) {
  const range = new Range();
  range.selectNode(node);
  const box = range.getBoundingClientRect();
  return box.width > 0 && box.height > 0;
}

/**
 * Whether el takes up room and is not hidden by a style. It may still be transparent: see `canBeSeen`.
 * @param {Element} el
 * @returns {boolean}
 */
export function isVisible(el) {
  if (isRendered(el)) {
    const box = boxOf(el);
    return box.width > 0 && box.height > 0;
  }
  const style = getComputedStyle(el);
  if (style.display !== 'contents') return false;
  return composedChildren(el).some((child) =>
    child instanceof Element ? isVisible(child) : child instanceof Text && style.visibility === 'visible' && isVisibleText(child),
  );
}

/** The control that el labels, if el is a label or plain content of one; else el. @param {Element} el @returns {Element} */
export function controlOf(el) {
  const nearest = composedClosest(
    el,
    'label, a[href], input, textarea, select, button, [contenteditable]:not([contenteditable=false]), ' +
      '[role=link], [role=button], [role=checkbox], [role=radio], [role=switch]',
  );
  return (nearest instanceof HTMLLabelElement && nearest.control) || el;
}

/** The element whose state el shows: the button or box that it is content of, or its label's control. @param {Element} el */
export function stateOwnerOf(el) {
  if (matchesNative(el, 'input, textarea, select, :read-write')) return el;
  return controlOf(composedClosest(el, 'button, [role=button], [role=checkbox], [role=radio], [role=switch]') ?? el);
}

/** Whether el itself is disabled, natively or by ARIA, counting what it inherits. @param {Element} el */
export function isDisabledItself(el) {
  if (matchesNative(el, ':disabled:not(fieldset)')) return true;
  const marked = composedClosest(el, '[aria-disabled=true i], [aria-disabled=false i]');
  return marked !== null && attrOf(marked, 'aria-disabled')?.toLowerCase() === 'true' && roleHas(roleOf(el), 'disabled');
}

/** Whether el, or the control that it stands for, is disabled. @param {Element} el */
export function isDisabled(el) {
  return isDisabledItself(stateOwnerOf(el));
}

/** Whether el is of a kind that can be edited or be read-only. @param {Element} el */
export function isEditableKind(el) {
  return matchesNative(el, 'input, textarea, select, [contenteditable], :read-write') || roleHas(roleOf(el), 'readonly');
}

/** Whether a person could change the value of el, or of the control that it labels. @param {Element} el */
export function isEditable(el) {
  const control = stateOwnerOf(el);
  if (isDisabledItself(control)) return false;
  if (matchesNative(control, 'input, textarea, select')) return attrOf(control, 'readonly') === null;
  if (matchesNative(control, '[contenteditable=false i]')) return false;
  if (roleHas(roleOf(control), 'readonly')) return attrOf(control, 'aria-readonly') !== 'true';
  return matchesNative(control, ':read-write');
}

/** The tick of el itself, or null if it cannot have one. @param {Element} el @returns {boolean | 'mixed' | null} */
export function checkedStateOf(el) {
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio')) {
    return el.indeterminate ? 'mixed' : el.checked;
  }
  if (!roleHas(roleOf(el), 'checked')) return null;
  const state = attrOf(el, 'aria-checked');
  // A drawn switch that says nothing itself stands for the checkbox of the label around it.
  const label = state === null ? composedClosest(el, 'label') : null;
  const box = label instanceof HTMLLabelElement ? label.control : null;
  if (box && box !== el && matchesNative(box, '[type=checkbox], [type=radio]')) return checkedStateOf(box);
  return state === 'mixed' ? state : state === 'true';
}

/** Whether el, or the control that it stands for, is ticked; null if it cannot be. @param {Element} el */
export function isChecked(el) {
  const control = stateOwnerOf(el);
  const state = checkedStateOf(control);
  if (state !== 'mixed') return state;
  return control instanceof HTMLInputElement && control.checked;
}

/** The focused element, looking inside shadow roots. */
export function deepActiveElement() {
  let active = prop(document, 'activeElement');
  while (active) {
    const inner = prop(active, 'shadowRoot')?.activeElement;
    if (!inner) break;
    active = inner;
  }
  return active;
}
