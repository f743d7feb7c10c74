// What the page has put off, as the watcher in its own world tells it; and settling.

import { nextFrame, report, untilFrame } from './bridge.js';
import { changeSignal, mutatedAt, mutationCount, scrolledAt } from './changes.js';
import { forgetFields, noteLaterAction } from './revert.js';
/** @import { Plan } from './guard.js' */

/**
 * @typedef {object} Work
 * @property {number} owed Pending work that is not background.
 * @property {number} fresh The part of it that began since the last mark.
 * @property {number} freshTasks The timers and posted tasks among those.
 * @property {number} frames Pending frame callbacks, background or not.
 * @property {number} owedFrames Those that are not background.
 * @property {boolean} inBackground Whether background work is running right now.
 * @property {boolean} late Whether the page ran before the watcher, and may go round it.
 * @property {string} cause The type of the newest action's input event that the running code descends from, or ''.
 * @property {string[]} requestedBy The types of those that have led to a request.
 * @property {string[]} pendingBy The types of those whose work is still pending.
 */

export const EXTRA_FRAMES = 5;

export let settlings = 0;
/** Whether input has been aimed at this document since it last settled. */
let actedOn = false;
/** The numbers taken at the last mark, where no watcher sees all. @type {{timer: number, frame: number} | null} */
let markedNumbers = null;

let watcherAnswer = '';

export function listenToWatcher() {
  performance.addEventListener('seq:answer', (event) => {
    watcherAnswer = String(/** @type {CustomEvent} */ (event).detail);
  });
  for (const word of ['threw', 'posted']) {
    performance.addEventListener(`seq:${word}`, (event) => report(`${word} ${/** @type {CustomEvent} */ (event).detail}`));
  }
}

/**
 * Asks the watcher, through events on an object that the two worlds share.
 * @param {'state' | 'await' | 'still' | 'settled' | number} question A number marks the start of that action.
 * @returns {Work | null} null without a watcher.
 */
export function askWatcher(question) {
  watcherAnswer = '';
  performance.dispatchEvent(new CustomEvent('seq:ask', { detail: question }));
  if (!watcherAnswer) return null;
  const [counts, cause = '', requestedBy = '', pendingBy = ''] = watcherAnswer.split(';');
  const [owed, fresh, freshTasks, frames, owedFrames, inBackground, late] = counts.split(' ').map(Number);
  return {
    owed, fresh, freshTasks, frames, owedFrames, inBackground: inBackground > 0, late: late > 0,
    cause, requestedBy: requestedBy.split(',').slice(1), pendingBy: pendingBy.split(',').slice(1),
  };
}

/** Timers and frame callbacks are numbered across worlds, so taking a number shows whether the page took any. */
function takeNumbers() {
  const numbers = { timer: setTimeout(() => {}), frame: requestAnimationFrame(() => {}) };
  clearTimeout(numbers.timer);
  cancelAnimationFrame(numbers.frame);
  return numbers;
}

/** Says that input follows: work that begins from now on is new. @param {Plan} [plan] None for a script. */
export function markAction(plan) {
  actedOn = true;
  changeSignal.armed = false; // The wait for the target is over.
  noteLaterAction(plan);
  const work = askWatcher(plan?.id ?? 0);
  markedNumbers = !work || work.late ? takeNumbers() : null;
}

/** What is pending now. Without a watcher that sees all, any number that the page took counts as new work. */
export function pendingWork() {
  const work = askWatcher('state') ?? { owed: 0, fresh: 0, freshTasks: 0, frames: 0, owedFrames: 0 };
  if (!markedNumbers) return work;
  const now = takeNumbers();
  const timers = now.timer - markedNumbers.timer - 1;
  const frames = now.frame - markedNumbers.frame - 1;
  return {
    owed: work.owed,
    fresh: work.fresh + timers + frames,
    freshTasks: work.freshTasks + timers,
    frames: work.frames + frames,
    owedFrames: work.owedFrames + frames,
  };
}

/** Waits for a frame, and for the timers and messages that are due: the browser may draw before it runs those. */
export async function nextFrameAndTimers() {
  let ran = false;
  const timers = new Promise((resolve) => setTimeout(() => resolve((ran = true))));
  await nextFrame();
  // In a frame that forbids scripts no timer ever runs.
  for (let frame = 0; frame < EXTRA_FRAMES && !ran; frame++) await Promise.race([timers, untilFrame()]);
}

/** Waits a frame if input has left work that might yet navigate or ask. */
export async function awaitFreshWork() {
  if (pendingWork().fresh > 0) await nextFrameAndTimers();
}

/** Returns once the script that opened a dialog has run on. */
export async function afterAnswer() {
  actedOn = true;
  // The step that met the dialog may have left a call behind it, which has set a new mark since.
  const { fresh, owed } = pendingWork();
  if (fresh > 0 || owed > 0) await nextFrameAndTimers();
}

/** Waits until nothing is owed, or until the deadline. @param {number} deadline @returns {Promise<void>} */
export function untilNothingOwed(deadline) {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      performance.removeEventListener('seq:idle', onIdle);
      resolve();
    };
    // The last job's task must end first: only then does the browser queue the report of a rejection.
    const onIdle = () => setTimeout(done);
    const timer = setTimeout(done, deadline - performance.now());
    performance.addEventListener('seq:idle', onIdle);
    if (!askWatcher('await')?.owed) done();
  });
}

/** Waits until nothing is owed but loops that have left the document as it was for half a second. @param {number} deadline */
async function untilOnlyIdleLoops(deadline) {
  const [STILL_MS, LOOK_AGAIN_MS] = [500, 25];
  for (let owed = 1; owed > 0 && performance.now() < deadline; ) {
    await untilNothingOwed(Math.min(deadline, performance.now() + LOOK_AGAIN_MS));
    const isStill = performance.now() - Math.max(mutatedAt, scrolledAt) >= STILL_MS;
    owed = askWatcher(isStill ? 'still' : 'state')?.owed ?? 0;
  }
}

/**
 * Waits for what is owed, then a frame, and again while that frame brings more.
 * @param {number} limitMs
 * @param {boolean} isTop A frame that got no input and owes nothing is not waited for.
 */
export async function settle(limitMs, isTop) {
  if (!isTop && !actedOn && !askWatcher('state')?.owed) return;
  const deadline = performance.now() + limitMs;
  settlings++;
  for (let extra = 0; performance.now() < deadline; ) {
    await untilOnlyIdleLoops(deadline);
    const before = mutationCount.foreground;
    await nextFrameAndTimers();
    if (askWatcher('state')?.owed) continue;
    if (mutationCount.foreground === before || ++extra > EXTRA_FRAMES) break;
  }
  settlings--;
}

/** Makes background of whatever is left. Go says when, since it may have loads to wait for between rounds. */
export function endSettling() {
  actedOn = false;
  askWatcher('settled');
  forgetFields();
}
