// Boxes, radio buttons and lists: what each is to show after an action, and whether the page has undone that since.

import { isLikePlaywright } from './conventions.js';
import { describe } from './describe.js';
import {
  attrOf, checkedStateOf, composedClosest, composedContains, isChecked, matchesNative, namedError, prop, selectDeep, selectNative,
} from './dom.js';
import { expectation } from './field.js';
import { ancestorsOf } from './hit.js';
import { obstacle } from './pointer.js';
import { roleOf } from './roles.js';
import { collapseSpace } from './text.js';
/** @import { Expectation } from './field.js' */
/** @import { Plan } from './guard.js' */

const OPTIONS_LISTED = 12;
/** So many of its texts are enough to know a row by. */
const ROW_TEXTS = 200;
/** The marks of an option that stands for no choice: `Actions…`, `-- Size --`, `Move to:`. */
const PROMPT = /(…|\.\.\.|:)\s*$|^\s*[-–—(]{1,2}\D/;
const BOXES = '[type=checkbox i], [role=checkbox], [role=switch], [role=menuitemcheckbox], [role=option], [role=treeitem]';
const RADIOS = '[type=radio i], [role=radio], [role=menuitemradio]';

/** Whether a box is already as wanted; throws if it never could be. @param {Element} el @param {boolean} wanted */
export function isTicked(el, wanted) {
  const state = checkedStateOf(el);
  if (state === null) throw namedError('BadArgs', `${describe(el)} is not a checkbox, a radio button or a switch`);
  if (state === true && !wanted && roleOf(el) === 'radio' && (el instanceof HTMLInputElement || !isLikePlaywright())) {
    throw namedError('BadArgs', `${describe(el)} is a radio button, which only checking another turns off`);
  }
  return isChecked(el) === wanted;
}

/** @param {Element} el @param {boolean} wanted */
export function expectTick(el, wanted) {
  const word = (/** @type {unknown} */ state) => (state === 'mixed' ? 'mixed' : state ? 'checked' : 'unchecked');
  const expected = expectation(el, word(wanted), (box) => word(checkedStateOf(box)), (box) => isChecked(box) === wanted);
  if (!matchesNative(el, RADIOS)) return watchingUndo(expected, el, BOXES, false);
  return watchingUndo(expected, el, RADIOS, !groupOf(el).some(isChecked));
}

/** @param {Element} el @param {HTMLOptionElement[]} chosen */
function expectChoice(el, chosen) {
  const select = /** @type {HTMLSelectElement} */ (el);
  const selected = (/** @type {Element} */ list) => [...(/** @type {HTMLSelectElement} */ (list).selectedOptions ?? [])];
  const labels = (/** @type {HTMLOptionElement[]} */ options) => options.map((option) => collapseSpace(option.label)).join(', ');
  const values = (/** @type {HTMLOptionElement[]} */ options) => JSON.stringify(options.map((option) => option.value).sort());
  const wanted = values(chosen);
  const set = () => {
    select.selectedIndex = -1;
    for (const option of chosen) option.selected = true;
  };
  const expected = expectation(el, labels(chosen), (list) => labels(selected(list)), (list) => values(selected(list)) === wanted);
  const isPrompt = (/** @type {HTMLOptionElement} */ option) => option.value === '' || option.disabled || PROMPT.test(option.label);
  return watchingUndo({ ...expected, set }, el, 'select', selected(el).every(isPrompt));
}

/** The options that a name may mean, the best first. @param {HTMLOptionElement[]} options @param {string} name @param {Plan} plan */
function optionsNamed(options, name, { by }) {
  if (by === 'index') return options.filter((option) => String(option.index) === name);
  const byLabel = options.filter((option) => by !== 'value' && collapseSpace(option.label) === collapseSpace(name));
  const byValue = options.filter((option) => by !== 'label' && option.value === name);
  const named = [...byLabel, ...byValue];
  return isLikePlaywright() ? named.sort((a, b) => a.index - b.index).slice(0, 1) : named;
}

/**
 * The options of a list by their names, or what stands in the way.
 * @param {Element} el
 * @param {string[]} names
 * @param {Plan} plan
 * @returns {{expected?: Expectation, obstacle?: object}}
 */
export function chooseOptions(el, names, plan) {
  if (!(el instanceof HTMLSelectElement)) return obstacle(el, 'is not a list');
  const options = [...el.options];
  if (names.length !== 1 && !el.multiple) {
    if (!isLikePlaywright()) throw namedError('BadArgs', `${describe(el)} takes one option, and ${names.length} were given`);
    const first = options.find((option) => names.some((name) => optionsNamed([option], name, plan).length > 0));
    if (first) return chooseOptions(el, [String(first.index)], { ...plan, by: 'index' });
  }
  const chosen = new Set();
  for (const name of names) {
    const named = optionsNamed(options, name, plan);
    const option = named.find((one) => !one.matches(':disabled') && !one.hidden) ?? named[0];
    if (!option) {
      const listed = options.slice(0, OPTIONS_LISTED)
        .map((one) => `${JSON.stringify(collapseSpace(one.label))} (value ${JSON.stringify(one.value)})`);
      return { obstacle: { element: describe(el), reason: 'has no option', name, found: listed } };
    }
    if (option.matches(':disabled')) return obstacle(option, 'is disabled');
    if (!isLikePlaywright() && (option.hidden || getComputedStyle(option).display === 'none')) return obstacle(option, 'is hidden');
    chosen.add(option);
  }
  return { expected: expectChoice(el, [...chosen]) };
}

/**
 * The controls like el under a root. Shadow roots take a walk of the whole page, and count only if el is in one.
 * @param {Element} el
 * @param {string} kind
 * @param {ParentNode} root
 */
function kinOf(el, kind, root = document) {
  return Node.prototype.getRootNode.call(el) === document && Node.prototype.contains.call(root, el)
    ? [...selectNative(root, kind)]
    : selectDeep(root, kind);
}

/** @param {Element} radio */
function groupOf(radio) {
  const group = kinOf(radio, RADIOS, composedClosest(radio, '[role=radiogroup], [role=group], [role=menu], form') ?? document);
  return group.filter((other) => attrOf(other, 'name') === attrOf(radio, 'name'));
}

/**
 * The texts of the largest element that holds el and no other of its kind, or else of its parent.
 * @param {Element} el
 * @param {Element[]} kin
 * @param {number} most
 */
function textsBeside(el, kin, most) {
  const index = kin.indexOf(el);
  const neighbours = [kin[index - 1], kin[index + 1]].filter(Boolean);
  const around = [el, ...ancestorsOf(el)];
  const shared = around.findIndex((at) => neighbours.some((other) => composedContains(at, other)));
  const row = shared > 0 ? around[shared - 1] : (around.slice(1).find((at) => prop(at, 'textContent')?.trim()) ?? el);
  const walker = Document.prototype.createTreeWalker.call(document, row, NodeFilter.SHOW_TEXT);
  const texts = new Set();
  while (texts.size < most && walker.nextNode()) texts.add(walker.currentNode.nodeValue?.trim());
  return texts;
}

/**
 * Adds the test of whether the control is as it was before the action. A list may have reused it for another item, so it must
 * stand beside the same text. A page may reset a choice that it has used, as a menu of commands or a survey does; it then shows more.
 * @param {Expectation} expected
 * @param {Element} el
 * @param {string} kind A selector for controls like el.
 * @param {boolean} wasBlank Whether nothing had been chosen.
 * @returns {Expectation}
 */
function watchingUndo(expected, el, kind, wasBlank) {
  const pageText = () => prop(prop(document, 'documentElement'), 'textContent');
  const kin = kinOf(el, kind);
  const texts = textsBeside(el, kin, ROW_TEXTS);
  const textBefore = wasBlank ? pageText() : '';
  expected.isUndone = (control, used) => {
    if (expected.holds(control) || expected.shown(control) !== expected.before) return false;
    if (wasBlank) return !used && pageText() === textBefore;
    const kinNow = kinOf(control, kind);
    const textsNow = textsBeside(control, kinNow, Infinity);
    return kinNow.length >= kin.length && [...texts].every((text) => textsNow.has(text));
  };
  return expected;
}
