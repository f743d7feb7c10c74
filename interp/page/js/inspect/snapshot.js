// One document's accessibility tree, as lines that Go joins across frames and cuts to size.

import {
  accessibleName, ariaStateOf, attrOf, boxOf, clipText, collapseSpace, composedChildren, composedParent, deepActiveElement,
  holdsNoText, inOneLookup, isInert, levelOf, matchesNative, prop, refOf, roleOf, tagOf, textOf, valueOfControl, wordSet,
} from '../core/index.js';
import { isInViewport } from './elements.js';

/**
 * @typedef {object} SnapshotLine
 * @property {number} depth
 * @property {string} text
 * @property {number} rank 0 in a dialog or overlay, 1 in view, 2 elsewhere
 * @property {string} [ref]
 * @property {boolean} [frame] whether the element is a frame, whose document belongs under this line
 */

/** Roles that only style their text, and would break a sentence into lines. */
const INLINE_ROLES = wordSet('code deletion emphasis generic insertion mark none presentation rowgroup strong subscript superscript time');

/** @param {boolean} verbose whether elements without a role get a line too */
export function snapshotLines(verbose) {
  /** @type {SnapshotLine[]} */
  const lines = [];
  /** The line that adjoining text is added to. @type {SnapshotLine | null} */
  let openText = null;

  /** @param {Text} node @param {number} depth @param {number} rank */
  const addText = (node, depth, rank) => {
    if (openText) {
      openText.text += node.data;
    } else if (node.data.trim()) {
      openText = { depth, text: `text: ${node.data}`, rank };
      lines.push(openText);
    }
  };

  /**
   * @param {Element} el
   * @param {number} depth
   * @param {boolean} inOverlay
   * @param {string} said the name above, which text need not repeat
   */
  const visit = (el, depth, inOverlay, said) => {
    if (holdsNoText(el) || attrOf(el, 'aria-hidden') === 'true') return;
    const style = getComputedStyle(el);
    const hasNoBox = style.display === 'contents' || el instanceof HTMLOptionElement || el instanceof HTMLOptGroupElement;
    if (style.display === 'none' || (!hasNoBox && !prop(el, 'checkVisibility').call(el))) return;
    const shown = style.visibility === 'visible' && !isInert(el);
    const inView = isInViewport(boxOf(el));
    const overlay = inOverlay || (inView && style.position === 'fixed') ||
      matchesNative(el, 'dialog, [role=dialog], [role=alertdialog], :popover-open');
    const rank = overlay ? 0 : inView ? 1 : 2;
    const role = shown ? snapshotRoleOf(el, style, verbose) : '';
    const breaksText = role !== '' || !['inline', 'contents'].includes(style.display) || tagOf(el) === 'br';
    if (breaksText) openText = null;
    const name = role ? accessibleName(el) : '';
    if (role) lines.push({ depth, text: snapshotLabel(el, role, name), rank, ref: refOf(el), frame: role === 'iframe' });
    const repeats = role ? (name && name === collapseSpace(textOf(el)) ? name : '') : said;
    if (matchesNative(el, 'textarea, iframe, frame')) return;
    const folded = el instanceof HTMLDetailsElement && !el.open;
    for (const child of composedChildren(el)) {
      if (child instanceof Element) visit(child, role ? depth + 1 : depth, overlay, repeats);
      else if (child instanceof Text && shown && !repeats && !folded) addText(child, role ? depth + 1 : depth, rank);
    }
    if (breaksText) openText = null;
  };

  inOneLookup(() => {
    const root = prop(document, 'body') ?? prop(document, 'documentElement');
    if (root) visit(root, 0, false, '');
  });
  return lines.map((line) => ({ ...line, text: collapseSpace(line.text).toWellFormed() }));
}

/**
 * The word that el's line starts with, or '' if it gets no line.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {boolean} verbose
 */
function snapshotRoleOf(el, style, verbose) {
  if (matchesNative(el, 'iframe, frame')) return 'iframe';
  const role = roleOf(el);
  if (role && !INLINE_ROLES.has(role)) return role;
  const parent = composedParent(el);
  const invitesClick = style.cursor === 'pointer' && parent !== null && getComputedStyle(parent).cursor !== 'pointer';
  const takesInput = matchesNative(el, 'summary, canvas, [tabindex], [onclick], [contenteditable], [draggable=true]');
  return verbose || invitesClick || takesInput ? role || 'generic' : '';
}

/** @param {Element} el @param {string} role @param {string} name */
function snapshotLabel(el, role, name) {
  const states = ['checked', 'disabled', 'expanded', 'pressed', 'selected'].flatMap((state) => {
    const value = ariaStateOf(el, state);
    return value === 'mixed' ? `${state}=mixed` : value ? state : [];
  });
  if (levelOf(el)) states.push(`level=${levelOf(el)}`);
  if (el === deepActiveElement() && tagOf(el) !== 'body') states.push('focused');
  const marks = [...states, `ref=${refOf(el)}`].map((mark) => ` [${mark}]`).join('');
  const detail = role === 'link' ? attrOf(el, 'href') : snapshotValueOf(el);
  return `${role}${name && ` ${JSON.stringify(clipText(name, 300))}`}${marks}${detail ? `: ${clipText(detail, 300)}` : ''}`;
}

/** What a field shows; never a password. @param {Element} el */
function snapshotValueOf(el) {
  if (matchesNative(el, 'input[type=password]')) return valueOfControl(el) && '••••';
  const showsValue =
    'textarea, progress, meter, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=image])';
  return matchesNative(el, showsValue) ? valueOfControl(el) : attrOf(el, 'aria-valuenow');
}
