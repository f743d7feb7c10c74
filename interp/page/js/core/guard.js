// The guard, which lets input through only if it is on its way to the target, and the listeners
// on the target, which prove that it arrived. Both report each finding at once.

import { report } from './bridge.js';
import { mutationCount } from './changes.js';
import { composedClosest, composedContains, composedParent, deepActiveElement, isDisabled, namedError, prop } from './dom.js';
import { editContextOf, noteTerminalKey } from './editor.js';
import { isTextControl } from './field.js';
import { lands } from './hit.js';
import { locate } from './locate.js';
import { caretOf } from './pointer.js';
import { HOVERS, RELEASES, followReaction, newReaction, reactionObserver } from './reaction.js';
import { pathOf } from './shadows.js';
import { markAction } from './work.js';
/** @import { Expectation } from './field.js' */
/** @import { Point } from './hit.js' */
/** @import { Links } from './lookup.js' */
/** @import { Reaction } from './reaction.js' */

/**
 * What Go is about to send: see `plan` there.
 * @typedef {object} Plan
 * @property {number} id
 * @property {keyof typeof GESTURES} gesture
 * @property {number} budget The milliseconds that the step has left.
 * @property {number} [until] The same as a time of day, where Go shares the browser's clock.
 * @property {boolean} [defers] Whether the browser may hold back the tasks that input queued until it has drawn.
 * @property {boolean} strict
 * @property {string[]} [proof] The events that prove delivery by reaching the target.
 * @property {string} [key] The one key whose keydown is proof.
 * @property {boolean} [enabled] Whether the target must be enabled.
 * @property {boolean} [survey] Whether a closer look follows, so that this one need not wait for rest.
 * @property {boolean} [rest] Whether to wait for rest even with no sign of motion.
 * @property {Point} [position] From the target's corner.
 * @property {Point} [prefer] A point to keep if it still hits.
 * @property {Point} [at] Where input with no target goes.
 * @property {boolean} [checked]
 * @property {string} [text]
 * @property {boolean} [append]
 * @property {boolean} [typed]
 * @property {string[]} [options]
 * @property {string} [by] What names the options: 'label', 'value' or 'index'. Without it, a label or a value does.
 * @property {boolean} [blind] Whether the input goes out with no check and no proof.
 * @property {boolean} [dragging] Whether a button is down, so that what the page carries may lie over the target.
 */

/**
 * One try at an action. Without surfaces, whatever the input lands on is the target; with an empty
 * list, any input in this document is a miss.
 * @typedef {object} Attempt
 * @property {Plan} plan
 * @property {Links | null} links
 * @property {Element | null} target
 * @property {Element[] | null} surfaces The target, and what stands for it.
 * @property {'waiting' | 'passing' | 'swallowing' | 'over'} state
 * @property {Set<string>} heard
 * @property {number} armedAt
 * @property {number} deadline
 * @property {number} mutations
 * @property {Element | null} focused
 * @property {AbortController} listeners
 * @property {Reaction} reaction
 * @property {Set<Element>} typedInto The elements that have had keys, in order.
 * @property {Element | null} [struck] What a miss would have hit.
 * @property {Element} [captor] What has captured the pointer since the press.
 * @property {Event} [dragStart]
 * @property {Event} [dragOver]
 * @property {Event} [touchEnd]
 * @property {Expectation} [expected]
 * @property {Point} [centre]
 * @property {() => boolean} [showsFiles] Whether the page has come to name a dropped file.
 * @property {string} [caret] The text and selection of the field that a character is typed into at the focus.
 */

export const PRESSES = ['pointerdown', 'mousedown', 'touchstart'];
export const CLICKS = ['click', 'auxclick', 'dblclick', 'contextmenu'];
export const POINTER_EVENTS = [...PRESSES, ...CLICKS, 'pointerup', 'mouseup', 'touchmove', 'touchend'];
const DRAG_EVENTS = ['dragstart', 'dragenter', 'dragover', 'drop', 'dragend'];
export const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput', 'keyup'];

/** For each gesture, the events that can open it, and those that are swallowed after a miss. */
const GESTURES = {
  press: { opens: PRESSES, swallows: POINTER_EVENTS },
  drag: { opens: PRESSES, swallows: POINTER_EVENTS },
  keys: { opens: ['keydown', 'beforeinput'], swallows: KEY_EVENTS },
  move: { opens: ['pointermove', 'dragenter', 'dragover'], swallows: [] },
  release: { opens: ['pointerup', 'mouseup', 'keyup', 'drop', 'dragend'], swallows: [] },
  wheel: { opens: ['wheel'], swallows: [] },
  drop: { opens: [], swallows: CLICKS },
  script: { opens: [], swallows: [] },
};

/** Input made this long after a step's time was up is somebody else's. */
const GUARD_GRACE_MS = 1000;

/** @type {Attempt | null} */
export let attempt = null;

/** When the guard was last armed for a press. */
export let pressedAt = 0;

/** @type {WeakRef<Element> | null} */
let guardedRoot = null;

export function installGuard() {
  const root = prop(document, 'documentElement');
  guardedRoot = root && new WeakRef(root);
  for (const type of [...POINTER_EVENTS, ...KEY_EVENTS, 'pointermove', 'gotpointercapture', 'wheel', ...DRAG_EVENTS]) {
    addEventListener(type, guard, { capture: true, passive: isPassive(type) });
  }
}

/** Whether an event is a person's, or an engine's stand-in for input that its browser cannot send. @param {Event} event */
function isInput(event) {
  return event.isTrusted || event === /** @type {{seqStandIn?: Event}} */ (globalThis).seqStandIn;
}

/** A listener that could cancel these would change how the page scrolls. @param {string} type */
export function isPassive(type) {
  return type === 'wheel' || type.startsWith('touch');
}

/** @param {Plan} plan @param {Links | null} links @param {Element | null} target @param {Element[] | null} surfaces */
export function arm(plan, links, target, surfaces) {
  disarm();
  // document.open() drops every listener, and the root element with them. Looking here spares every page an observer.
  if (guardedRoot?.deref() !== prop(document, 'documentElement')) installGuard();
  markAction(plan);
  if (GESTURES[plan.gesture].opens === PRESSES) pressedAt = performance.now();
  attempt = {
    plan, links, target, surfaces,
    state: 'waiting',
    heard: new Set(),
    armedAt: performance.now(),
    deadline: performance.now() + (plan.until ? plan.until - Date.now() : plan.budget),
    mutations: mutationCount.all,
    focused: deepActiveElement(),
    listeners: new AbortController(),
    reaction: newReaction(),
    typedInto: new Set(),
    dragStart: attempt?.plan.id === plan.id ? attempt.dragStart : undefined,
  };
  for (const surface of surfaces ?? []) listenOn(attempt, surface);
  // The pointer enters an element before it moves in it, which is when the guard judges.
  if (plan.gesture === 'move') followReaction(attempt);
  return attempt;
}

export function disarm() {
  if (!attempt) return;
  attempt.listeners.abort(null); // Without a reason it would build an exception, stack and all.
  attempt.state = 'over';
  reactionObserver.disconnect();
}

/** Makes any input of the gesture a miss here: it is meant for a frame inside. @param {Plan} plan */
export function fence(plan) {
  arm(plan, null, null, []);
}

/** The attempt that Go means, unless another document has taken this one's place. @param {number} id */
export function attemptWith(id) {
  if (attempt?.plan.id !== id) throw namedError('Replaced', 'the document was replaced');
  return attempt;
}

/** @param {Attempt} current @param {string} word */
export function note(current, word) {
  if (current.heard.has(word)) return;
  current.heard.add(word);
  report(`${current.plan.id} ${word}`);
}

/** @param {Attempt} current */
export function isTimeUp(current) {
  return performance.now() > current.deadline;
}

/** @param {Attempt} current @param {EventTarget} surface */
function listenOn(current, surface) {
  const { gesture, proof = [], key } = current.plan;
  /** @param {string} type @param {(event: Event) => void} hear */
  const on = (type, hear) => {
    const listener = (/** @type {Event} */ event) => (isInput(event) || gesture === 'script') && hear(event);
    const options = { capture: true, passive: true, signal: current.listeners.signal };
    EventTarget.prototype.addEventListener.call(surface, type, listener, options);
  };
  if (GESTURES[gesture].opens === PRESSES) for (const type of PRESSES) on(type, () => note(current, 'pressed'));
  if (gesture === 'drop') for (const type of ['dragenter', 'dragover']) on(type, () => note(current, 'over'));
  if (gesture === 'keys' && current.plan.text !== undefined) {
    on('keydown', () => current.heard.add('keyed'));
    on('input', () => current.heard.add('edited'));
    // Text for an EditContext brings no event to the element.
    editContextOf(surface)?.addEventListener('textupdate', () => {
      current.heard.add('edited');
      note(current, 'aimed');
    }, { signal: current.listeners.signal });
  }
  for (const type of proof) {
    on(type, (event) => {
      if (key && event instanceof KeyboardEvent && event.key !== key) return;
      if (gesture === 'press' && !CLICKS.includes(type) && !current.heard.has('pressed')) return;
      if (type === 'touchend') current.touchEnd = event;
      else if (current.target && current.expected?.holds(current.target)) note(current, 'held');
      else note(current, 'delivered');
    });
  }
}

/** The window's first capturing listener. @param {Event} event */
function guard(event) {
  const current = attempt;
  if (!current || current.state === 'over' || !isInput(event)) return;
  if (event.timeStamp > current.deadline + GUARD_GRACE_MS) return disarm();
  const { opens, swallows } = /** @type {{opens: string[], swallows: string[]}} */ (GESTURES[current.plan.gesture]);
  if (opens.includes(event.type)) judge(current, event, swallows.length > 0);
  if (event.type === 'gotpointercapture') current.captor = struckBy(event);
  if (current.state === 'passing') noteAim(current, event);
  if (current.state === 'swallowing' && swallows.includes(event.type)) {
    event.stopImmediatePropagation();
    // Cancelling pointerdown would hide mousedown, which alone can keep the focus where it is.
    if (event.type !== 'pointerdown' && !isPassive(event.type)) event.preventDefault();
  } else if (event.type === 'dragstart') {
    current.dragStart = event;
  } else if (event.type === 'dragover') {
    current.dragOver = event;
  } else if (current.plan.gesture === 'drag' || current.plan.gesture === 'drop') {
    followDragEnd(current, event);
  }
}

/**
 * The end of a drag may rightly go to another element: one that captured the pointer, or came up under it.
 * @param {Attempt} current
 * @param {Event} event
 */
function followDragEnd(current, event) {
  const struck = struckBy(event);
  const elsewhere = event.type === 'drop' && !lands(struck, current.surfaces ?? []);
  if (event.type === 'drop' && !elsewhere) {
    current.reaction.aimed.add('drop');
    followReaction(current);
  }
  if (!elsewhere && event.type !== 'pointerup' && event.type !== 'mouseup') return;
  const hear = () => current.heard.add(elsewhere ? 'dropped' : 'released');
  EventTarget.prototype.addEventListener.call(struck, event.type, hear, { capture: true, signal: current.listeners.signal });
}

/**
 * Notes an event that is on its way to the target, or to its twin if the page has redrawn it.
 * @param {Attempt} current
 * @param {Event} event
 */
function noteAim(current, event) {
  const { reaction, plan, target, links } = current;
  if (RELEASES.includes(event.type)) reaction.released = true;
  if (plan.gesture === 'press' && plan.proof?.includes(event.type) && isTakenByEditor(current, event)) note(current, 'delivered');
  if (event.type === 'keydown') {
    noteTerminalKey(/** @type {KeyboardEvent} */ (event));
    current.typedInto.add(struckBy(event));
  }
  const redrawn = links && target && plan.gesture === 'press' && !prop(target, 'isConnected');
  const surfaces = redrawn ? locate(links).elements.slice(0, 1) : (current.surfaces ?? []);
  if (plan.gesture !== 'keys' && !lands(struckBy(event), surfaces)) return;
  for (const type of event.type === 'pointermove' ? HOVERS : [event.type]) reaction.aimed.add(type);
}

/**
 * An editor that draws its own lines sets the caret at the press and captures the pointer, so that the click goes to what holds the lines.
 * @param {Attempt} current
 * @param {Event} event
 */
function isTakenByEditor({ target, heard, captor }, event) {
  const focused = deepActiveElement();
  if (!target || !focused || !heard.has('pressed')) return false;
  if (!captor || captor !== struckBy(event) || !composedContains(captor, target)) return false;
  const takesText = editContextOf(focused) || focused instanceof HTMLTextAreaElement;
  const editor = composedParent(focused);
  if (!takesText || !editor || editor === prop(document, 'body') || !composedContains(editor, captor)) return false;
  return !composedClosest(target, 'a[href], button, [role=button], [onclick]');
}

/** @param {Event} event */
export function struckBy(event) {
  return /** @type {Element} */ (pathOf(event).find((node) => node instanceof Element) ?? prop(document, 'documentElement'));
}

/** @param {Attempt} current @param {Event} event @param {boolean} canSwallow */
function judge(current, event, canSwallow) {
  if (current.state === 'passing') {
    if (current.plan.gesture === 'keys' && isTimeUp(current)) current.state = 'swallowing';
    else if (event.type === 'pointerdown') followTwin(current);
    return;
  }
  if (current.state !== 'waiting') return;
  const struck = struckBy(event);
  if (!current.surfaces) {
    current.target = struck;
    current.surfaces = [struck];
    if (isTextControl(struck)) current.caret = caretOf(struck);
    listenOn(current, struck);
  }
  const { target, surfaces, plan } = current;
  const onTarget = plan.gesture === 'keys' ? surfaces.some((surface) => composedContains(surface, struck)) : lands(struck, surfaces);
  if (onTarget && !isTimeUp(current) && !(plan.enabled && target && isDisabled(target))) {
    current.state = 'passing';
    // Text is proved by what the field then shows, and a drag by its end.
    if (plan.gesture !== 'drag' && plan.gesture !== 'move' && !current.expected?.isText) followReaction(current);
    note(current, 'aimed');
  } else {
    if (canSwallow) current.state = 'swallowing';
    current.struck = struck;
    note(current, 'missed');
  }
}

/** The first click of a double click may redraw the target; the second then counts on its twin. @param {Attempt} current */
function followTwin(current) {
  if (!current.links || !current.target || prop(current.target, 'isConnected')) return;
  const [twin] = locate(current.links).elements;
  if (!twin) return;
  current.target = twin;
  listenOn(current, twin);
}
