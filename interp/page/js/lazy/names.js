// The texts that locators could use in one document. Nothing that was typed into a field is among them.

import {
  accessibleName, attrOf, collapseSpace, composedParent, holdsNoText, inOneLookup, isAriaHidden, isInert, isPresentational, isRendered,
  labelTextsOf, matchesNative, ownTextRuns, roleOf, selectDeep, selectNative, testIDAttribute,
} from '../core/index.js';

export { callNumberingRefs } from '../inspect/elements.js';

const LONGEST_NAME = 80;
const MOST_NAMES = 200;

/** The texts, by the locator that takes them. */
export function locatorNames() {
  /** @type {Map<string, Set<string>>} */
  const found = new Map();
  /** @param {string} locator @param {() => (string | null)[]} read */
  const add = (locator, read) => {
    const names = found.get(locator) ?? new Set();
    if (names.size >= MOST_NAMES) return;
    for (const text of read()) {
      const name = collapseSpace(text ?? '').toWellFormed();
      if (name && name.length <= LONGEST_NAME) found.set(locator, names.add(name));
    }
  };

  inOneLookup(() => {
    for (const el of selectDeep(document, '*')) {
      if (holdsNoText(el) || !isRendered(el) || isTypedText(el)) continue;
      const role = roleOf(el);
      if (role && !isPresentational(role) && !isAriaHidden(el) && !isInert(el)) add(role, () => [untypedName(el)]);
      add('label', () => labelTextsOf(el));
      add('testid', () => [attrOf(el, testIDAttribute())]);
      for (const attribute of ['placeholder', 'alt', 'title']) add(attribute, () => [attrOf(el, attribute)]);
      if (!matchesNative(el, 'textarea, :read-write')) add('text', () => ownTextRuns(el));
    }
  });
  return Object.fromEntries([...found].map(([locator, names]) => [locator, [...names]]));
}

/** Whether el is part of what an editor holds. @param {Element} el */
function isTypedText(el) {
  const parent = composedParent(el);
  return parent !== null && matchesNative(parent, ':read-write');
}

/** The name of a row or a cell takes in the values of its fields. @param {Element} el */
function untypedName(el) {
  const holdsField = selectNative(el, 'input:not([type=checkbox], [type=radio]), textarea, [contenteditable]').length > 0;
  return holdsField ? attrOf(el, 'aria-label') : accessibleName(el);
}
