// Getting ready for the pointer, and looking for proof afterwards.

import { hasDrawn, nextFrame, report } from './bridge.js';
import { armChangeSignal, mutationCount, rootsOf, scrolledAt, touchedAt } from './changes.js';
import { expectTick, isTicked } from './choice.js';
import { isLikePlaywright } from './conventions.js';
import { describe } from './describe.js';
import {
  attrOf, boxOf, composedClosest, composedContains, controlOf, deepActiveElement, isDisabled, isRendered, isVisible, matchesNative,
  namedError, prop, stateOwnerOf,
} from './dom.js';
import { isProxy } from './editor.js';
import { isPassword, isTextControl, takesText } from './field.js';
import { KEY_EVENTS, PRESSES, arm, attempt, attemptWith, disarm, fence, isPassive, note, pressedAt } from './guard.js';
import {
  ancestorsOf, boxesOf, bringIntoView, elementAt, forInput, hasArea, holdsPoint, lands, lookWithScrolling, outOfFrame, overlap,
  pointIn, pointsOn, probe, surfacesOf, viewOf, windowBox,
} from './hit.js';
import { frameByNumber, isFrameElement, lookUp } from './lookup.js';
import { answeringEvents, awaitReaction, lostByOwnDoing, noteControls, reactedTo, tookPress, wasInterrupted } from './reaction.js';
import { animationOf, centreOf, isSamePlace, showsSignOfMotion, untilScrollingEnds, watchForMotion } from './rest.js';
import { untilSeen } from './startup.js';
import { canBeSeen } from './visible.js';
import { EXTRA_FRAMES, awaitFreshWork, markAction, nextFrameAndTimers, pendingWork, untilNothingOwed } from './work.js';
/** @import { Attempt, Plan } from './guard.js' */
/** @import { Point } from './hit.js' */
/** @import { Links } from './lookup.js' */

/**
 * Why a target cannot be acted on yet: see `obstacle` in Go.
 * @param {Element} el
 * @param {string} reason
 * @param {string[]} [found]
 */
export function obstacle(el, reason, found = []) {
  return { obstacle: { element: describe(el), reason, found } };
}

/** @param {Element} el @param {Element | null} cover */
function unreachable(el, cover) {
  if (composedClosest(el, '[inert]')) return obstacle(el, 'is inert');
  if (!cover) return obstacle(el, 'is outside the window');
  if (!hasArea(overlap(boxOf(el), viewOf(el))) && !canBeSeen(el)) return obstacle(el, 'is clipped away');
  if (isFrameElement(cover) && composedContains(el, cover)) return obstacle(el, 'is a frame');
  if (getComputedStyle(el).pointerEvents === 'none') return obstacle(el, 'takes no pointer events');
  return obstacle(el, 'is covered', [describe(cover)]);
}

/**
 * Whether the pointer at a point would drop on the target. What the drag itself carries or put up is no cover.
 * @param {Element[]} surfaces
 * @param {Point} point
 */
function takesDrop(surfaces, point) {
  const dragged = attempt;
  const isOfTheDrag = (/** @type {Element} */ el) =>
    dragged !== null &&
    !composedContains(el, surfaces[0]) &&
    [el, ...ancestorsOf(el)].some(
      (at) => !composedContains(at, surfaces[0]) && (at === dragged.target || (touchedAt.get(at) ?? 0) > pressedAt),
    );
  const stack = rootsOf(surfaces[0])[0].elementsFromPoint(point.x, point.y);
  return lands(stack.find((el) => lands(el, surfaces) || !isOfTheDrag(el)) ?? null, surfaces);
}

/** @param {Element} el @param {Element[]} surfaces @param {Plan} plan */
function findPoints(el, surfaces, { position, prefer, gesture, dragging }) {
  const placed = position && (() => ({
    x: boxOf(el).left + prop(el, 'clientLeft') + position.x,
    y: boxOf(el).top + prop(el, 'clientTop') + position.y,
  }));
  function* anywhere() {
    if (prefer) yield prefer;
    yield* pointsOn(surfaces);
  }
  const carries = gesture === 'drop' || dragging === true;
  /** @param {Element | null} hit @param {Point} point */
  const reaches = (hit, point) => (lands(hit, surfaces) && !isFrameElement(hit)) || (carries && takesDrop(surfaces, point));
  // A document further out may cover some of the points.
  return { look: () => probe(placed ? [placed()] : anywhere(), reaches, window !== top), placed: placed ?? null };
}

/**
 * Finds the target, brings it into view, waits for signs of motion to clear, and arms the guard.
 * @param {Links} links
 * @param {Plan} plan
 */
export async function aimPointer(links, plan) {
  const { seen, elements } = lookUp(links, plan.strict);
  if (!elements?.length) return seen;
  const el = plan.checked === undefined ? elements[0] : stateOwnerOf(elements[0]);
  if (plan.checked !== undefined && isTicked(el, plan.checked)) return { ...seen, already: true };
  const surfaces = surfacesOf(el);
  const shown = surfaces.find(isVisible);
  if (!shown) return { ...seen, ...obstacle(el, 'is hidden') };
  if (plan.enabled && isDisabled(el)) return { ...seen, ...obstacle(el, 'is disabled') };
  const animation = animationOf(shown);
  if (animation === 'moving') return { ...seen, ...obstacle(el, 'is moving') };

  const { look, placed } = findPoints(el, surfaces, plan);
  const lastScroll = scrolledAt;
  let { points, cover } = lookWithScrolling(shown, look, placed);
  const scrolled = scrolledAt !== lastScroll;
  if (scrolled) await untilSeen(shown);
  if (points.length > 0 && !plan.survey && (plan.rest || animation || scrolled || showsSignOfMotion(shown))) {
    const motion = await watchForMotion(shown);
    const now = lookUp(links, plan.strict).elements?.[0];
    if (motion || now !== elements[0]) return { ...seen, ...obstacle(el, motion || 'keeps being replaced'), again: true };
    ({ points, cover } = look());
  }
  if (points.length === 0) return { ...seen, ...unreachable(el, cover) };
  // A page that drags may have captured the pointer, so any element may get its moves.
  const armed = arm(plan, links, el, plan.dragging ? null : surfaces);
  armed.centre = centreOf(el);
  if (plan.checked !== undefined) armed.expected = expectTick(el, plan.checked);
  const { width, height } = boxOf(shown);
  return { ...seen, ...forInput(points), size: { x: width, y: height } };
}

/**
 * Carries points out of a frame into this document, and keeps those that the frame gets.
 * @param {number} number
 * @param {(Point & {inner: Point})[]} points
 * @param {Plan} plan
 */
export function carryPoints(number, points, plan) {
  const frame = frameByNumber(number);
  if (!frame?.isConnected) throw namedError('Replaced', 'the frame was replaced');
  armChangeSignal(performance.now());
  if (!isVisible(frame)) return obstacle(frame, 'is hidden');
  if (animationOf(frame) === 'moving') return obstacle(frame, 'is moving');
  const look = () => {
    const out = outOfFrame(frame);
    return probe(points.map((point) => ({ ...out(point), inner: point.inner })), (hit) => hit === frame || plan.blind === true, true);
  };
  const found = lookWithScrolling(frame, look, () => outOfFrame(frame)(points[0]));
  if (found.points.length === 0) return unreachable(frame, found.cover);
  if (plan.gesture !== 'drop' && !plan.blind) fence(plan);
  return forInput(found.points);
}

/** Arms the guard for input that has no target but a point, or the focus. @param {Plan} plan */
export async function aimAnywhere(plan) {
  if (!hasDrawn && window === top) await nextFrame();
  const password = isPassword(deepActiveElement());
  if (window !== top) {
    arm(plan, null, null, null);
    return { password };
  }
  const view = windowBox();
  const at = plan.at ? { x: view.left + plan.at.x, y: view.top + plan.at.y } : pointIn(view, 0.5, 0.5);
  // While a button is down, the page follows the pointer out of the window.
  if (!plan.dragging && !holdsPoint({ left: 0, top: 0, right: innerWidth, bottom: innerHeight }, at)) {
    throw namedError('BadArgs', `the point ${at.x}, ${at.y} is outside the window, which is ${innerWidth} by ${innerHeight}`);
  }
  const el = plan.key || plan.gesture === 'keys' ? deepActiveElement() : elementAt(at);
  armChangeSignal(performance.now());
  if (plan.enabled && !plan.blind && el && isDisabled(el)) return { matches: 1, ...obstacle(el, 'is disabled') };
  if (plan.blind) return { matches: 1, ...forInput([at]) };
  arm(plan, null, null, null);
  return { matches: 1, ...forInput([at]), inFrame: isFrameElement(el), password };
}

/** Whether the page has visibly done something since the guard was armed. @param {Attempt} current */
function pageReacted(current) {
  return mutationCount.all !== current.mutations || scrolledAt > current.armedAt ||
    deepActiveElement() !== current.focused || pendingWork().fresh > 0;
}

/** @param {Attempt} current */
export function isProved({ heard }) {
  return heard.has('delivered') || heard.has('held');
}

/** Waits some frames for proof that the browser sends after it has acknowledged the input. @param {() => boolean} came */
export async function awaitLateProof(came) {
  const FRAMES = 20;
  for (let frame = 0; frame < FRAMES && !came(); frame++) await nextFrame();
}

/** Whether an ancestor took the input on its way to the target, and the page reacted. @param {Attempt} current */
function awaitAnswer(current) {
  return current.reaction.aimed.size > 0 && awaitReaction(() => reactedTo(current, answeringEvents(current)));
}

/** Menus, pickers and routers act before a click can reach the target. @param {Attempt} current */
async function actedOnPress(current) {
  const { plan, heard } = current;
  if (!heard.has('aimed')) return false;
  if (heard.has('pressed') && (!plan.proof?.length || current.touchEnd?.defaultPrevented)) return true;
  if (!plan.proof?.length) return awaitReaction(() => reactedTo(current, PRESSES));
  noteControls(current);
  if (plan.proof.some(isPassive)) await awaitLateProof(() => isProved(current));
  return isProved(current) || awaitReaction(() => tookPress(current));
}

/** Shortcuts are often taken on their way down. @param {Attempt} current */
async function actedOnKey(current) {
  const { heard, target, focused, armedAt, plan } = current;
  if (!heard.has('aimed')) return false;
  if (plan.text !== undefined && target && takesText(target)) return tookCharacter(current, target);
  if (plan.text !== undefined && heard.has('keyed')) return true;
  if (target && matchesNative(target, 'html, body')) return true;
  noteControls(current);
  const moved = () => scrolledAt > armedAt || deepActiveElement() !== focused;
  return current.reaction.setControls || awaitReaction(() => moved() || reactedTo(current, KEY_EVENTS));
}

/** Whether a character that was typed at the focus went into the field there. @param {Attempt} current @param {Element} field */
async function tookCharacter(current, field) {
  const { heard, focused } = current;
  if (!isTextControl(field)) return heard.has('edited') || awaitAnswer(current);
  if (isProxy(field)) return !field.readOnly;
  const changed = () => caretOf(field) !== current.caret || deepActiveElement() !== focused;
  // A field that undoes the edit has refused it, whatever else the page then says.
  const tookKey = () => field instanceof HTMLTextAreaElement && !field.readOnly && !heard.has('edited') && reactedTo(current, KEY_EVENTS);
  return changed() || awaitReaction(() => changed() || tookKey());
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
export function caretOf(field) {
  return `${field.selectionStart} ${field.selectionEnd} ${field.value}`;
}

/** @param {Attempt} current */
function actedOnDrag(current) {
  const { plan, heard, target, centre, dragStart } = current;
  if (heard.has('released')) {
    // A page that refuses the native drag of a draggable must show that it makes its own.
    const refused = dragStart?.defaultPrevented && dragStart.target instanceof Element && attrOf(dragStart.target, 'draggable') === 'true';
    return (plan.gesture === 'drop' || heard.has('pressed')) && (!refused || pageReacted(current));
  }
  if (plan.gesture === 'drag') return isNativeDrag();
  // A list that sorts as the pointer passes moves the target away from under it.
  return heard.has('over') && (heard.has('dropped') || (target !== null && centre !== undefined && !isSamePlace(centre, centreOf(target))));
}

/** What counts as proof where the event that was wanted never reached the target. @param {Attempt} current */
function hasOtherProof(current) {
  switch (current.plan.gesture) {
    case 'press':
      return actedOnPress(current);
    case 'keys':
      return actedOnKey(current);
    case 'drag':
    case 'drop':
      return actedOnDrag(current) || awaitAnswer(current);
    case 'wheel':
      return scrolledAt > current.armedAt || awaitAnswer(current);
    default:
      return awaitAnswer(current);
  }
}

/** Ends an attempt, once its input has been acknowledged. @param {number} id */
export async function conclude(id) {
  const current = attemptWith(id);
  if (current.plan.gesture === 'wheel') {
    await awaitLateProof(() => current.heard.size > 0 || scrolledAt > current.armedAt);
    await untilScrollingEnds();
  }
  if (!isProved(current) && (await hasOtherProof(current))) note(current, 'delivered');
  const interrupted = !isProved(current) && current.plan.gesture === 'press' && wasInterrupted(current);
  if (isProved(current)) await (current.plan.defers ? nextFrameAndTimers() : awaitFreshWork());
  if (current === attempt) disarm(); // Behind a dialog, this call may have outlived its step.
  return isProved(current) ? {} : { ...failureOf(current), interrupted, byPage: lostByOwnDoing(current) };
}

/** @param {Attempt} current */
export function failureOf({ target, struck, surfaces }) {
  const instead = struck && !lands(struck, surfaces ?? []) ? describe(struck) : '';
  return { element: target ? describe(target) : '', struck: instead, replaced: target !== null && !prop(target, 'isConnected') };
}

/** Whether the document has changed since an attempt began. @param {number} id */
export function changedSince(id) {
  return attempt?.plan.id !== id || attempt.mutations !== mutationCount.all;
}

/** Whether the moves after a press began a native drag. */
export function isNativeDrag() {
  return attempt?.dragStart !== undefined && !attempt.dragStart.defaultPrevented;
}

/** Lets the page catch up with a drag. Libraries begin one in a timer, and ignore moves while they animate the last. */
export async function catchUpWithDrag() {
  const LONGEST_MS = 300;
  await untilNothingOwed(performance.now() + LONGEST_MS);
  await nextFrameAndTimers();
}

/** Finds where the target is drawn, with no check that input would reach it. @param {Links} links @param {Plan} plan */
export async function aimBlindly(links, plan) {
  const { seen, elements } = lookUp(links, plan.strict);
  if (!elements?.length) return seen;
  const [el] = elements;
  markAction(plan);
  if (plan.gesture === 'script') {
    const control = controlOf(el);
    const hadFocus = control === deepActiveElement();
    prop(/** @type {HTMLElement} */ (control), 'focus')?.call(control);
    // Playwright's keys go to the start of a line that has only now got the focus.
    if (plan.typed && !hadFocus && control instanceof HTMLInputElement && control.selectionStart !== null) control.setSelectionRange(0, 0);
    return seen;
  }
  const { placed } = findPoints(el, [el], plan);
  const look = () => probe(placed ? [placed()] : pointsOn([el]), () => true, false);
  let { points } = lookWithScrolling(el, look, placed);
  // Playwright's forced input does not wait for the target to show, but it takes some frames to come.
  for (let frame = 0; isLikePlaywright() && points.length === 0 && frame < EXTRA_FRAMES; frame++) {
    await nextFrame();
    ({ points } = lookWithScrolling(el, look, placed));
  }
  if (points.length > 0) return { ...seen, ...forInput(points) };
  const reason = boxesOf(el).length > 0 ? 'is outside the window' : 'is hidden';
  if (isLikePlaywright() && prop(el, 'isConnected')) throw namedError('BadArgs', `${describe(el)} ${reason}`);
  return { ...seen, ...obstacle(el, reason) };
}

/** Keeps the release of an abandoned drag from counting as a click. @param {Plan} plan */
export function abandonDrag(plan) {
  arm({ ...plan, gesture: 'drop' }, null, null, []).state = 'swallowing';
}

/** Scrolls a target into view. @param {Links} links @param {Plan} plan */
export async function scrollToTarget(links, plan) {
  const { seen, elements } = lookUp(links, plan.strict);
  if (!elements?.length) return seen;
  const el = elements[0];
  if (!isVisible(el) && !isRendered(el)) return { ...seen, ...obstacle(el, 'is hidden') };
  markAction(plan);
  report('scrolled');
  bringIntoView(el, 'center');
  const { left, top, right, bottom } = boxOf(el);
  const shown = hasArea(overlap({ left: left - 1, top: top - 1, right: right + 1, bottom: bottom + 1 }, windowBox()));
  // What the page does once it sees the target, such as loading more, may move it out of view again.
  await Promise.all([untilSeen(el), untilScrollingEnds()]);
  return shown ? seen : { ...seen, ...obstacle(el, 'is outside the window') };
}
