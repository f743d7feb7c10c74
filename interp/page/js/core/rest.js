// Whether a target is at rest. Frames are spent on the question only if there is a sign of motion.

import { hasDrawn, nextFrame } from './bridge.js';
import { lastTouched, scrolledAt } from './changes.js';
import { isLikePlaywright } from './conventions.js';
import { boxOf, composedContains, prop } from './dom.js';
import { ancestorsOf } from './hit.js';
import { canBeSeen } from './visible.js';
import { pendingWork } from './work.js';
/** @import { Point } from './hit.js' */

const RECENT_MS = 50;
const RECENT_WHILE_DRAWING_MS = 500;
/** An animation is waited out if it starts and ends this soon; any other is only a sign. */
const STARTS_SOON_MS = 300;
const ENDS_SOON_MS = 3000;

const PAINT_ONLY = new RegExp(`^(${[
  'offset', 'computedOffset', 'easing', 'composite', 'opacity', 'visibility', 'zIndex', 'fill.*', 'stroke.*', '.*[cC]olor', '.*Shadow',
  'background.*', 'outline.*', '.*[fF]ilter', '.*Radius', 'textDecoration.*', 'mask.*',
].join('|')})$`);
/** These move the element and its content, and nothing else. */
const TRANSFORMS = /^(transform.*|translate|rotate|scale|perspective.*|clipPath)$/;

/**
 * Whether an animation is moving el ('moving'), might be ('sign'), might once it has begun ('starting'), or none can be ('').
 * @param {Element} el
 */
export function animationOf(el) {
  let verdict = '';
  const roots = new Set([el, ...ancestorsOf(el)].map((at) => /** @type {Document} */ (Node.prototype.getRootNode.call(at))));
  for (const animation of [...roots].flatMap((root) => prop(root, 'getAnimations')?.call(root) ?? [])) {
    const effect = animation.effect;
    // Libraries hold an entrance at its first picture until they have prepared it.
    const isHeld = animation.playState === 'paused' && animation.currentTime === 0 && pendingWork().owed > 0;
    if ((animation.playState !== 'running' && !isHeld) || !(effect instanceof KeyframeEffect) || !effect.target) continue;
    const shifting = effect.getKeyframes().flatMap(Object.keys).filter((name) => !PAINT_ONLY.test(name));
    const carries = !effect.pseudoElement && composedContains(effect.target, el);
    if (shifting.length === 0 || (!carries && shifting.every((name) => TRANSFORMS.test(name)))) continue;
    if (isHeld) {
      if (carries) verdict = 'starting';
      continue;
    }
    const { endTime, localTime, delay = 0 } = effect.getComputedTiming();
    const timed = typeof endTime === 'number' && typeof localTime === 'number';
    if (carries && timed && endTime - localTime < ENDS_SOON_MS && delay - localTime < STARTS_SOON_MS) return 'moving';
    verdict = animation.pending ? 'starting' : verdict || 'sign';
  }
  return isAboutToAppear(el) ? 'starting' : verdict;
}

/** Libraries measure a popup while it is transparent, and only then begin its entrance. @param {Element} el */
function isAboutToAppear(el) {
  return !Element.prototype.checkVisibility.call(el, { opacityProperty: true }) && pendingWork().owed > 0 && !canBeSeen(el);
}

/** @param {Element} el */
export function showsSignOfMotion(el) {
  const work = pendingWork();
  const recent = performance.now() - (work.frames > 0 ? RECENT_WHILE_DRAWING_MS : RECENT_MS);
  // Playwright's pointer always comes after the frame callbacks that are due, whatever began them.
  const frames = isLikePlaywright() ? work.frames : work.owedFrames;
  return !hasDrawn || prop(document, 'readyState') === 'loading' || frames > 0 || scrolledAt > recent || lastTouched(el) > recent;
}

/** @param {Element} el @returns {Point} */
export function centreOf(el) {
  const { left, top, width, height } = boxOf(el);
  return { x: left + width / 2, y: top + height / 2 };
}

/** @param {Point} a @param {Point} b */
export function isSamePlace(a, b) {
  return Math.abs(a.x - b.x) < 0.25 && Math.abs(a.y - b.y) < 0.25;
}

/** Watches el for two frames, and says why it is not at rest, or ''. @param {Element} el */
export async function watchForMotion(el) {
  // On a busy machine a new animation can wait several frames for its start, and looks still until then.
  const MOST_FRAMES = 20;
  for (let frame = 0; frame < MOST_FRAMES && animationOf(el) === 'starting'; frame++) await nextFrame();
  const centre = centreOf(el);
  for (let frame = 0; frame < 2; frame++) {
    await nextFrame();
    if (!prop(el, 'isConnected')) return 'keeps being replaced';
    if (!isSamePlace(centre, centreOf(el))) return 'is moving';
  }
  return animationOf(el) === 'moving' ? 'is moving' : '';
}

/** Waits until nothing has scrolled for two frames, or for a second. */
export async function untilScrollingEnds() {
  const deadline = performance.now() + 1000;
  for (let still = 0; still < 2 && performance.now() < deadline; ) {
    const before = scrolledAt;
    await nextFrame();
    still = scrolledAt === before ? still + 1 : 0;
  }
}
