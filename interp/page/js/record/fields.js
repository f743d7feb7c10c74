// Reports what a person puts into a field, and knows which fields hold passwords.

import { accessibleName, isChecked, matchesNative, prop, valueOfControl } from '../core/index.js';
import { tellObserver } from '../inspect/elements.js';
import { aboutElement, reportMissed } from './capture.js';
import { reportFiles } from './files.js';

export const fields = {
  /**
   * The field being typed in, whose locator stays as it was at the first key.
   * @type {{el: Element, about: ReturnType<typeof aboutElement>, value: string} | null}
   */
  typing: null,
  /**
   * The field that a key or a paste is about to change, as it was before.
   * @type {{el: Element, about: ReturnType<typeof aboutElement>, value: string, key: string} | null}
   */
  expected: null,
  /** Fields that have been password fields, which a "show" button does not change. @type {WeakSet<Element>} */
  secrets: new WeakSet(),
  /** What those were called, since such a button may put a plain field in their place. @type {Set<string>} */
  secretNames: new Set(),
};

const PASSWORD_CSS = `input[type=password], [autocomplete$=-password], [autocomplete$=cc-number], [autocomplete$=cc-csc],
  [autocomplete$=one-time-code]`;
const CARD_FIELD_NAME = /card.?(number|num|no)|cc.?num|^(cvc|cvv|csc)|security.?code/i;

/** @param {Element} el */
export function isTextField(el) {
  return matchesNative(el, `textarea, :read-write,
    input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=image])`);
}

/** Its final text would say nothing of its formatting, so what is done in it is recorded key by key. @param {Element} el */
export function isRichText(el) {
  return el instanceof HTMLElement && el.isContentEditable && !isSecretField(el);
}

/** @param {Element} el @param {string | undefined} value */
export function reportRichText(el, value) {
  if (value && isRichText(el)) tellObserver({ kind: 'text', value });
}

/** @param {Element} el */
function namesOfField(el) {
  return [el.id, el.getAttribute('name') ?? '', accessibleName(el)].filter(Boolean);
}

/** Remembers the password fields around an element, before using it can show their text. @param {Element} el */
export function notePasswordFields(el) {
  for (let /** @type {Node | null} */ node = el; node;) {
    const root = /** @type {ParentNode} */ (prop(node, 'getRootNode').call(node));
    for (const field of prop(root, 'querySelectorAll').call(root, PASSWORD_CSS)) {
      fields.secrets.add(field);
      for (const name of namesOfField(field)) fields.secretNames.add(name);
    }
    node = root instanceof ShadowRoot ? root.host : null;
  }
}

/** @param {Element} el */
export function isSecretField(el) {
  const isDotted = /^(disc|circle|square)$/.test(getComputedStyle(el).getPropertyValue('-webkit-text-security'));
  const standsIn = matchesNative(el, 'input') &&
    namesOfField(el).some((name) => fields.secretNames.has(name) || CARD_FIELD_NAME.test(name));
  if (isDotted || standsIn || matchesNative(el, PASSWORD_CSS)) fields.secrets.add(el);
  return fields.secrets.has(el);
}

/** @param {Element} el */
function typedValueOf(el) {
  return valueOfControl(el) ?? /** @type {HTMLElement} */ (el).innerText.replace(/\n$/, '').replaceAll('\u00a0', ' ');
}

/** An option is named by its label, unless another has the same. @param {HTMLSelectElement} select */
function chosenOptions(select) {
  const isDistinct = (/** @type {HTMLOptionElement} */ option) =>
    [...select.options].every((other) => other === option || other.label !== option.label);
  return [...select.selectedOptions].map((option) => (isDistinct(option) ? option.label : option.value));
}

/** @param {Element} el */
function aboutField(el) {
  return fields.typing?.el === el ? fields.typing.about : aboutElement(el);
}

/** @param {Element} el @param {Event} event */
export function onFieldInput(el, event) {
  if (el instanceof HTMLSelectElement) return tellObserver({ kind: 'select', ...aboutElement(el), values: chosenOptions(el) });
  if (el instanceof HTMLInputElement && el.files) return reportFiles(aboutElement(el), el.files);
  if (matchesNative(el, '[type=checkbox], [type=radio]')) {
    return tellObserver({ kind: 'check', ...aboutElement(el), checked: isChecked(el) });
  }
  if (isRichText(el)) return;
  if (!isTextField(el)) return reportMissed('input in a closed shadow root that no locator enters');
  const about = fields.expected?.el === el ? fields.expected.about : aboutField(el);
  reportTyping(el, about, event instanceof InputEvent ? event.inputType : '');
  setTimeout(reportPageEdits);
}

/** @param {Element} el @param {ReturnType<typeof aboutElement>} about @param {string} inputType */
function reportTyping(el, about, inputType) {
  const value = typedValueOf(el);
  const keyed = /^(insertText|delete)/.test(inputType) && !value.includes('\n');
  const newLine = /^insert(LineBreak|Paragraph)$/.test(inputType);
  Object.assign(fields, { typing: { el, about, value }, expected: null });
  tellObserver({
    kind: 'input', ...about, keyed, newLine, secret: isSecretField(el), value, name: accessibleName(el), empty: value === '',
  });
}

/**
 * Editors and masks may cancel a key and change the text themselves, and then no input event comes.
 * @param {Element} el
 * @param {string} key
 */
export function expectEdit(el, key) {
  if (!isTextField(el) || isRichText(el)) return;
  fields.expected = { el, about: aboutField(el), value: typedValueOf(el), key };
  setTimeout(reportPageEdits);
}

/** Reports text that the page has put in a field for a key, or has changed once it was typed. */
export function reportPageEdits() {
  const { typing, expected } = fields;
  const now = expected && typedValueOf(expected.el);
  if (expected?.value && expected.key && now === '' && !isSecretField(expected.el)) {
    // The key took the text, as a comma does in a field for tags.
    fields.typing = fields.expected = null;
    tellObserver({ kind: 'key', key: expected.key });
  } else if (expected && now && now !== expected.value) {
    reportTyping(expected.el, expected.about, 'insertText');
    tellObserver({ kind: 'rewrite', element: expected.about.element });
  } else if (typing && typedValueOf(typing.el) !== typing.value) {
    fields.typing = null;
    tellObserver({ kind: 'rewrite', element: typing.about.element, empty: typedValueOf(typing.el) === '' });
  }
}
