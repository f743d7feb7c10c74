// Core Web Vitals of this document, from the entries that the browser buffers for every page.

import { describe, nextFrame, prop, selectNative } from '../core/index.js';

/** @param {string} type @returns {any[]} */
function buffered(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** The worst burst of shifts: those less than 1 s apart, over 5 s at most. @param {any[]} shifts */
function worstBurst(shifts) {
  /** @type {any[][]} */
  const bursts = [];
  for (const shift of shifts.filter((entry) => !entry.hadRecentInput)) {
    const burst = bursts.at(-1);
    if (burst && shift.startTime - burst.at(-1).startTime < 1000 && shift.startTime - burst[0].startTime < 5000) burst.push(shift);
    else bursts.push([shift]);
  }
  return bursts.sort((a, b) => scoreOf(b) - scoreOf(a))[0] ?? [];
}

/** @param {any[]} burst */
function scoreOf(burst) {
  return burst.reduce((sum, shift) => sum + shift.value, 0);
}

/** The slowest interaction, passing over one for every fifty that there were. */
function slowestInteraction() {
  const longest = new Map();
  for (const { interactionId, duration } of [...buffered('first-input'), ...buffered('event').filter((entry) => entry.interactionId)]) {
    longest.set(interactionId, Math.max(duration, longest.get(interactionId) ?? 0));
  }
  const durations = [...longest.values()].sort((a, b) => b - a);
  return durations[Math.min(durations.length - 1, Math.floor((Reflect.get(performance, 'interactionCount') ?? 0) / 50))];
}

/** A paint is reported only once it is on the screen, which is some frames after it was drawn. */
async function paintsReported() {
  const hasContent = () => prop(document, 'body')?.innerText.trim() || selectNative(document, 'img').length > 0;
  await nextFrame();
  await nextFrame();
  for (let frames = 0; frames < 60 && buffered('largest-contentful-paint').length === 0 && hasContent(); frames++) await nextFrame();
}

export async function readVitals() {
  await paintsReported();
  const rounded = (/** @type {number | undefined} */ ms) => (ms === undefined ? null : Math.round(ms * 10) / 10);
  const largest = buffered('largest-contentful-paint').at(-1);
  const burst = worstBurst(buffered('layout-shift'));
  const moved = burst.toSorted((a, b) => b.value - a.value)
    .flatMap((shift) => shift.sources.map((/** @type {any} */ source) => source.node));
  const tasks = buffered('longtask');
  return {
    lcp: rounded(largest?.startTime),
    cls: Math.round(scoreOf(burst) * 10000) / 10000,
    inp: rounded(slowestInteraction()),
    fcp: rounded(buffered('paint').find((entry) => entry.name === 'first-contentful-paint')?.startTime),
    ttfb: rounded(buffered('navigation')[0]?.responseStart),
    lcpElement: largest?.element ? describe(largest.element) : '',
    shifted: [...new Set(moved)].filter((node) => node instanceof Element).slice(0, 5).map((el) => describe(el)),
    longTasks: tasks.length,
    blockingMs: rounded(tasks.reduce((sum, task) => sum + task.duration - 50, 0)),
  };
}
