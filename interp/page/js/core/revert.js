// What a field held when its step passed, and that work begun by the same step takes back before the page has settled.
//
// No event tells of a change to a field's value. So the watcher says when an action's work starts and stops running,
// and the field is read at both moments.

import { report } from './bridge.js';
import { prop } from './dom.js';
import { fieldOf, isTextControl } from './field.js';
/** @import { Expectation } from './field.js' */
/** @import { Attempt, Plan } from './guard.js' */

/**
 * @typedef {object} Entry
 * @property {Attempt} attempt
 * @property {Expectation} expected
 * @property {string | null} content What the field held when its action's work last began to run.
 * @property {boolean} undone Whether it had been undone by then, by other work.
 * @property {boolean} used Whether the page may have taken the text, and so may empty the field.
 */

const MOST_ENTRIES = 50;

/** By the number of the action. @type {Map<number, Entry>} */
const entries = new Map();
/** The action whose work is running, and the last one whose work sent a request other than a GET. */
let [atWork, lastSubmitted] = [0, 0];

export function listenForTurns() {
  const actionOf = (/** @type {Event} */ event) => Number(/** @type {CustomEvent} */ (event).detail);
  performance.addEventListener('seq:turn', (event) => turnTo(actionOf(event)));
  performance.addEventListener('seq:submitted', (event) => {
    lastSubmitted = actionOf(event);
    const entry = entries.get(lastSubmitted);
    if (entry) entry.used = true;
  });
  addEventListener('submit', () => {
    lastSubmitted = atWork;
    entries.clear();
  }, true);
}

/** Keeps an eye on a field that has just been found to be as wanted. @param {Attempt} attempt */
export function watchForRevert(attempt) {
  const { expected, plan, target } = attempt;
  for (const [id, entry] of entries) {
    if (entry.attempt.target === target || entries.size >= MOST_ENTRIES) entries.delete(id);
  }
  if (!expected || expected.fleeting) return;
  entries.set(plan.id, { attempt, expected, content: contentOf(attempt), undone: false, used: lastSubmitted === plan.id });
}

/** Any action but the entry of more text may be the one that submits. @param {Plan} [plan] */
export function noteLaterAction(plan) {
  if (plan?.text !== undefined && !plan.text.includes('\n')) return;
  for (const entry of entries.values()) entry.used = true;
}

export function forgetFields() {
  turnTo(0);
  entries.clear();
}

/** Changes whenever the field's text does, and needs no layout. @param {Attempt} attempt */
function contentOf(attempt) {
  const field = fieldOf(attempt);
  return field && (isTextControl(field) ? field.value : prop(field, 'textContent'));
}

/** @param {number} next */
function turnTo(next) {
  const [ending, beginning] = [entries.get(atWork), entries.get(next)];
  if (ending && (ending.expected.isUndone ? !ending.undone && isUndone(ending) : wasTakenBack(ending))) {
    entries.delete(atWork);
    report(`reverted ${atWork}`);
  }
  if (beginning?.expected.isUndone) beginning.undone = isUndone(beginning);
  else if (beginning) beginning.content = contentOf(beginning.attempt);
  atWork = next;
}

/** @param {Entry} entry */
function isUndone({ attempt, expected, used }) {
  const field = fieldOf(attempt);
  return field !== null && expected.isUndone?.(field, used) === true;
}

/** Whether the field has gone back to its old text, or lost the end of the new. Other changes are formatting. @param {Entry} entry */
function wasTakenBack({ attempt, expected, content, used }) {
  const field = fieldOf(attempt);
  if (!field || contentOf(attempt) === content || expected.holds(field)) return false;
  const [shown, wanted] = [expected.shown(field).trim(), expected.wanted.trim()];
  if (!/[\p{L}\p{N}]/u.test(shown)) return !used;
  if (isSameNumber(shown, wanted)) return false;
  // A field that tidies the new text may arrive at the old one.
  return shown === expected.before.trim() ? shown.toLowerCase() !== wanted.toLowerCase() : wanted.startsWith(shown);
}

/** @param {string} one @param {string} other */
function isSameNumber(one, other) {
  return Number(one.replace(',', '.')) === Number(other.replace(',', '.'));
}
