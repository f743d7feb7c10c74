// Letting a new document finish starting before its first input: see startup.go.

import { EXTRA_FRAMES, askWatcher, nextFrameAndTimers, untilNothingOwed } from './work.js';

/**
 * Waits for what the document's loading has put off, and says whether that was all.
 * @param {number} limitMs
 * @param {boolean} scriptCame Whether a script has arrived that may not have run yet.
 */
export async function finishStartUp(limitMs, scriptCame) {
  if (limitMs > 0 && (scriptCame || askWatcher('state')?.owed)) {
    await untilNothingOwed(performance.now() + limitMs);
    await nextFrameAndTimers();
  }
  return !askWatcher('state')?.owed;
}

/** Waits until the page's observers have been told that el was scrolled to. Only then may they ask for its code. @param {Element} el */
export async function untilSeen(el) {
  let told = false;
  const observer = new IntersectionObserver(() => (told = true));
  observer.observe(el);
  for (let frame = 0; frame < EXTRA_FRAMES && !told; frame++) await nextFrameAndTimers();
  observer.disconnect();
}
