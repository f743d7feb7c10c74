// What the page did because of an input, for when the input's own event never reached the target.
//
// The watcher says which input event the running code descends from. Changes are kept with that event, and
// judged by their sum: a page that draws the same thing again, or marks a press and unmarks it, has not reacted.

import { nextFrame } from './bridge.js';
import { rootsOf } from './changes.js';
import { attrOf, boxOf, composedContains, composedParent, deepActiveElement, isRendered, prop, selectNative } from './dom.js';
import { fieldOf } from './field.js';
import { CLICKS, KEY_EVENTS, POINTER_EVENTS, attempt, note } from './guard.js';
import { hasArea, lands, pointsOn, probe, surfacesOf } from './hit.js';
import { centreOf, isSamePlace } from './rest.js';
import { askWatcher } from './work.js';
/** @import { Attempt } from './guard.js' */

/**
 * @typedef {object} Reaction
 * @property {Set<string>} aimed The types of the events that were on their way to the target.
 * @property {{cause: string, record: MutationRecord}[]} changes Those that descend from the input.
 * @property {boolean} disturbed Whether other work changed the document while the button was down.
 * @property {boolean} displaced Whether that work removed the target.
 * @property {boolean} released
 * @property {string | null} navigatedBy
 * @property {Map<Element, string>} controls What the document's controls held before the input.
 * @property {number} scrollY
 * @property {boolean} setControls Whether that was different right after the input, with no other work to account for it.
 */

export const HOVERS = ['pointerover', 'mouseover', 'pointermove', 'mousemove'];
export const RELEASES = ['pointerup', 'mouseup', 'touchend'];
/** The browser sends these because of a press, wherever it was aimed. They prove nothing. */
const FOCUS_CHANGES = ['blur', 'focus', 'focusin', 'focusout', 'change'];
const LONGEST_REACTION_MS = 1000;

export const reactionObserver = new MutationObserver(noteReaction);

/** @returns {Reaction} */
export function newReaction() {
  return {
    aimed: new Set(), changes: [], disturbed: false, displaced: false, released: false, navigatedBy: null, controls: new Map(),
    scrollY: 0, setControls: false,
  };
}

/** Begins to follow the page's answer, just before its listeners get the input. @param {Attempt} current */
export function followReaction(current) {
  const { reaction, target, listeners } = current;
  const options = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
  for (const root of target ? rootsOf(target) : [document]) reactionObserver.observe(root, options);
  reaction.controls = stateOfControls();
  reaction.scrollY = scrollY;
  const onNavigate = (/** @type {{userInitiated: boolean}} */ event) => {
    const cause = askWatcher('state')?.cause || (event.userInitiated ? 'click' : '');
    if (!cause) return;
    reaction.navigatedBy = cause;
    // The document may be gone before it is asked.
    if (reaction.aimed.has(cause) && answeringEvents(current).includes(cause)) note(current, 'delivered');
  };
  Reflect.get(window, 'navigation')?.addEventListener('navigate', onNavigate, { signal: listeners.signal });
}

/** What each control holds. No mutation tells of a change to that. */
function stateOfControls() {
  const controls = /** @type {HTMLInputElement[]} */ ([...selectNative(document, 'input, textarea, select')]);
  return new Map(controls.map((control) => [control, `${control.checked} ${control.value}`]));
}

/** Notes whether the input has set a control. One that it took the focus from may only have tidied itself. @param {Attempt} current */
export function noteControls({ reaction, focused }) {
  const left = focused === deepActiveElement() ? null : focused;
  const isSet = (/** @type {[Element, string]} */ [control, state]) =>
    control !== left && (reaction.controls.get(control) ?? state) !== state;
  reaction.setControls = !reaction.disturbed && [...stateOfControls()].some(isSet);
}

/** @param {MutationRecord[]} records */
function noteReaction(records) {
  if (!attempt) return;
  const { reaction, target, plan } = attempt;
  const cause = askWatcher('state')?.cause ?? '';
  if (cause && (plan.gesture === 'move' || !HOVERS.includes(cause))) {
    for (const record of records) reaction.changes.push({ cause, record });
  } else if (!reaction.released) {
    reaction.disturbed = true;
    reaction.displaced ||= target !== null && records.some((record) => removes(record, target));
  }
}

/** @param {MutationRecord} record @param {Element} el */
function removes(record, el) {
  return !prop(el, 'isConnected') && [...record.removedNodes].some((node) => composedContains(node, el));
}

/** The events to which a reaction proves the input, wherever it leaves the target. @param {Attempt} current */
export function answeringEvents({ plan }) {
  const proof = plan.proof ?? [];
  if (plan.gesture === 'keys') return KEY_EVENTS;
  // Both clicks of a double click may have their own effect.
  return plan.gesture === 'press' && !proof.includes('dblclick') ? [...RELEASES, ...proof] : proof;
}

/**
 * Whether the page changed something, sent a request or navigated because of one of these events.
 * @param {Attempt} current
 * @param {string[]} types
 */
export function reactedTo({ reaction }, types) {
  const requested = askWatcher('state')?.requestedBy ?? [];
  const causes = types.filter((type) => reaction.aimed.has(type) || FOCUS_CHANGES.includes(type));
  return causes.some((type) => type === reaction.navigatedBy || requested.includes(type)) || hasNetChange(reaction.changes, causes);
}

/** Waits while work that descends from the input is pending, until it has shown what is looked for. @param {() => boolean} shown */
export async function awaitReaction(shown) {
  const deadline = performance.now() + LONGEST_REACTION_MS;
  const isBusy = () => askWatcher('state')?.pendingBy.some((type) => !HOVERS.includes(type) || attempt?.plan.gesture === 'move');
  do await nextFrame();
  while (!shown() && isBusy() && performance.now() < deadline);
  return shown();
}

/**
 * Whether something that these causes touched is not as it was before the input.
 * @param {Reaction['changes']} changes
 * @param {string[]} causes
 */
function hasNetChange(changes, causes) {
  // What the press put up, such as a ripple, may be worked on by the release.
  const putUp = new Set(changes.flatMap(({ cause, record }) => (causes.includes(cause) ? [] : [...record.addedNodes])));
  const isPutUp = (/** @type {Node | null} */ node) => {
    while (node && !putUp.has(node)) node = composedParent(node);
    return node !== null;
  };
  /** @type {Map<Node, MutationRecord[]>} */
  const histories = Map.groupBy(changes.map(({ record }) => record), (record) => record.target);
  return changes.some(({ cause, record }) => {
    const node = record.target;
    if (!causes.includes(cause) || !prop(node, 'isConnected') || isPutUp(node)) return false;
    const isSame = (/** @type {MutationRecord} */ other) => other.type === record.type && other.attributeName === record.attributeName;
    const ofNode = histories.get(node) ?? [];
    histories.set(node, ofNode.filter((other) => !isSame(other))); // Each history is judged once.
    return ofNode.some(isSame) && differsAfter(ofNode.filter(isSame));
  });
}

/** Whether one attribute, text or list of children is other than before its changes. @param {MutationRecord[]} history */
function differsAfter(history) {
  const { type, target, attributeName, oldValue } = history[0];
  if (type === 'childList') return drawingOf(formerChildren(target, history)) !== drawingOf([...prop(target, 'childNodes')]);
  if (!(target instanceof Element) || !attributeName) return oldValue !== target.nodeValue;
  const now = attrOf(target, attributeName);
  // Taking the last class or property away leaves the attribute empty.
  return attributeName === 'class' || attributeName === 'style' ? (oldValue ?? '') !== (now ?? '') : oldValue !== now;
}

/** A node's children before these changes to them. @param {Node} parent @param {MutationRecord[]} history */
function formerChildren(parent, history) {
  /** @type {Node[]} */
  let children = [...prop(parent, 'childNodes')];
  for (const { addedNodes, removedNodes, previousSibling } of history.toReversed()) {
    const added = new Set(addedNodes);
    children = children.filter((child) => !added.has(child));
    children.splice(previousSibling ? children.indexOf(previousSibling) + 1 : 0, 0, ...removedNodes);
  }
  return children;
}

/** Nodes as they are drawn. Libraries number their elements anew each time, so ids are left out. @param {Node[]} nodes */
function drawingOf(nodes) {
  return nodes.map((node) => (node instanceof Element ? prop(node, 'outerHTML').replace(/ id="[^"]*"/g, '') : node.nodeValue)).join('');
}

/** Whether the pressed element has left, or lies under another. One that has moved away has not. @param {Element} el */
export function isGoneOrCovered(el) {
  const surfaces = surfacesOf(el);
  if (!prop(el, 'isConnected') || !surfaces.some(isRendered)) return true;
  const { points, cover } = probe(pointsOn(surfaces), (hit) => lands(hit, surfaces), false);
  return points.length === 0 && (cover !== null || !hasArea(boxOf(el)));
}

/** Whether a press and its release did their work, though no click reached the target. @param {Attempt} current */
export function tookPress(current) {
  const { reaction, target, expected } = current;
  if (!target) return false;
  const field = expected ? fieldOf(current) : null;
  if (field && expected?.holds(field)) return true;
  const answering = answeringEvents(current);
  if (reactedTo(current, answering)) return true;
  const { setControls } = reaction;
  const silently = setControls || scrollY !== reaction.scrollY;
  if (silently && answering.some((type) => CLICKS.includes(type) && reaction.aimed.has(type))) return true;
  if (reaction.displaced || !isGoneOrCovered(target)) return false;
  // A style can cover what has the focus, and a popover opens with no mutation.
  const byStyle = prop(target, 'isConnected') && !reaction.disturbed && reaction.changes.length === 0;
  return byStyle || setControls || reactedTo(current, POINTER_EVENTS);
}

/** Whether other work took the target from under a press that caused nothing, so that no click was made. @param {Attempt} current */
export function wasInterrupted(current) {
  const { reaction, target, centre } = current;
  if (!target || !reaction.disturbed || CLICKS.some((type) => reaction.aimed.has(type))) return false;
  const causes = [...POINTER_EVENTS, ...FOCUS_CHANGES];
  const requested = askWatcher('state')?.requestedBy.some((type) => POINTER_EVENTS.includes(type));
  if (requested !== false || reaction.navigatedBy !== null || hasNetChange(reaction.changes, causes)) return false;
  if (!prop(target, 'isConnected')) return reaction.displaced;
  return isGoneOrCovered(target) || (centre !== undefined && !isSamePlace(centre, centreOf(target)));
}

/** Whether the page's answer to the input itself removed or moved the target, as it would for a person. @param {Attempt} current */
export function lostByOwnDoing({ reaction, target }) {
  if (target && !prop(target, 'isConnected')) return reaction.changes.some(({ record }) => removes(record, target));
  return !reaction.disturbed || CLICKS.some((type) => reaction.aimed.has(type));
}
