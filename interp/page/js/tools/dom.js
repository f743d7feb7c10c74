// What the dom and find tools report.

import {
  accessibleName, boxOf, clipText, collapseSpace, composedChildren, controlOf, describe, findByAttribute,
  findByCSS, findByLabel, findByRole, findByText, hitAt, holdsNoText, inDocumentOrder, inOneLookup, isChecked, isDisabled, isVisible,
  matchesNative, ownTextRuns, prop, spellLinks, tagOf, textOf, textTest, valueOfControl,
} from '../core/index.js';
import { elementSummary, isInViewport, plainBoxOf } from '../inspect/elements.js';
import { isLayerHost } from '../inspect/layer.js';
import { bestLocator, intendedTarget } from '../inspect/suggest.js';
import { wholePage } from './readpage.js';

/** @param {Element} el */
function attributesOf(el) {
  const attributes = [...prop(el, 'attributes')].filter(({ name }) => name !== 'value' || !matchesNative(el, '[type=password]'));
  return Object.fromEntries(attributes.map(({ name, value }) => [name, value]));
}

/** @param {Element} el */
export function elementProperties(el) {
  const style = getComputedStyle(el);
  const styles = [
    'display', 'position', 'visibility', 'opacity', 'z-index', 'color', 'background-color', 'font-size', 'cursor', 'pointer-events',
  ];
  return {
    ...elementSummary(el),
    attributes: attributesOf(el),
    value: matchesNative(el, '[type=password]') ? null : valueOfControl(el),
    enabled: !isDisabled(el),
    box: plainBoxOf(el),
    styles: Object.fromEntries(styles.map((name) => [name, style.getPropertyValue(name)])),
  };
}

/** What a click at the centre of el would reach, without scrolling. @param {Element} el */
export function hitTestOf(el) {
  const box = boxOf(el);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const { top, reaches: hittable } = isVisible(el) ? hitAt(el, { x, y }) : { top: null, reaches: false };
  return { ...elementSummary(el), x, y, inViewport: isInViewport(box), hittable, coveredBy: top && !hittable ? describe(top) : null };
}

/** @typedef {{tag: string, attributes: Record<string, string>, text: string, childCount: number, children: DOMTree[]}} DOMTree */

/** @param {Element | null} root by default the body @param {number} depth how many levels of children to give @returns {DOMTree} */
export function domTreeOf(root, depth) {
  const el = root ?? wholePage();
  const children = composedChildren(el)
    .filter((child) => child instanceof Element)
    .filter((child) => !holdsNoText(child) && !isLayerHost(child));
  return {
    tag: tagOf(el),
    attributes: attributesOf(el),
    text: clipText(collapseSpace(ownTextRuns(el).join(' ')), 200),
    childCount: children.length,
    children: depth > 0 ? children.map((child) => domTreeOf(child, depth - 1)) : [],
  };
}

/**
 * The visible elements that meet every criterion given.
 * @param {{text?: string, role?: string, selector?: string}} criteria
 * @param {number} max
 */
export function findElements({ text, role, selector }, max) {
  return inOneLookup(() => {
    const test = textTest({ text: text ?? '' });
    let found = role ? findByRole(document, { kind: 'role', role }) : null;
    if (selector) {
      const ofRole = found && new Set(found);
      found = findByCSS(document, selector).filter((el) => ofRole?.has(el) ?? true);
    }
    if (found && text) found = found.filter((el) => test(textOf(el)) || test(accessibleName(el)));
    const match = { text: text ?? '' };
    found ??= inDocumentOrder([
      ...findByText(document, match).map((el) => controlOf(intendedTarget(el))),
      ...findByLabel(document, match),
      ...['placeholder', 'alt', 'title'].flatMap((name) => findByAttribute(document, name, match)),
    ]);
    const visible = found.filter(isVisible);
    return { count: visible.length, elements: visible.slice(0, max).map(locatedSummary) };
  });
}

/** @param {Element} el */
export function locatedSummary(el) {
  return { ...elementSummary(el), locator: spellLinks(bestLocator(el)) };
}

/** How fillForm sets el. @param {Element} el */
export function fieldKindOf(el) {
  if (controlOf(el) instanceof HTMLSelectElement) return 'select';
  return isChecked(el) === null ? 'text' : 'tick';
}
