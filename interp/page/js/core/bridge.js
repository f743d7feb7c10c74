// The page script's link to Go, and its clock.

import { observeDocument } from './changes.js';
import { installGuard } from './guard.js';
import { listenForTurns } from './revert.js';
import { listenForClosedRoots } from './shadows.js';
import { listenToWatcher } from './work.js';

/**
 * The globals of the isolated world: Go's binding, and the entry point that Go calls.
 * @typedef {Record<string, Function>} Functions
 * @typedef {{document: Document, invoke: Function, functions: Functions, scripts: Record<string, Functions>}} PageEntry
 */
const isolated = /** @type {{seqPage?: PageEntry, seqReport?: (payload: string) => void}} */ (/** @type {unknown} */ (globalThis));

/** A frame that the browser throttles draws nothing, so no wait for one is longer than this. */
const LONGEST_FRAME_MS = 250;

let framesAwaited = 0;
export let hasDrawn = false;

/** Runs once in each document, before the page's own scripts. @param {Record<string, Function>} functions */
export function installPage(functions) {
  if (isolated.seqPage?.document === document) return;
  isolated.seqPage = { document, invoke, functions, scripts: Object.create(null) };
  installGuard();
  observeDocument();
  listenToWatcher();
  listenForTurns();
  listenForClosedRoots();
  requestAnimationFrame(() => {
    hasDrawn = true;
  });
}

/**
 * Calls a function for Go, and gives its outcome as JSON.
 * @param {string} script The name of a script loaded on demand, or '' for the page script.
 * @param {string} name
 * @param {unknown[]} args
 */
async function invoke(script, name, args) {
  const functions = script ? isolated.seqPage?.scripts[script] : isolated.seqPage?.functions;
  if (!functions) return JSON.stringify({ missing: true });
  const [before, began] = [framesAwaited, performance.now()];
  try {
    const result = functions[name](...args);
    const returned = performance.now();
    const value = await result;
    // What the page script awaits is the page. A script loaded on demand awaits its own work.
    const ownMs = (script ? performance.now() : returned) - began;
    return JSON.stringify({ value, frames: framesAwaited - before, ownMs });
  } catch (error) {
    const failure = error instanceof Error ? error : new Error(String(error));
    return JSON.stringify({ error: { name: failure.name, message: failure.message } });
  }
}

/** Tells Go something at once; the document may be gone a moment later. @param {string} payload */
export function report(payload) {
  isolated.seqReport?.(payload);
}

/** Waits for the next frame, and counts it as a cost of the step. */
export function nextFrame() {
  framesAwaited++;
  return untilFrame();
}

/** Resolves after the frame callbacks that the page has asked for so far. @returns {Promise<void>} */
export function untilFrame(longestMs = LONGEST_FRAME_MS) {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      cancelAnimationFrame(callback);
      hasDrawn = true;
      resolve();
    };
    const timer = setTimeout(done, longestMs);
    const callback = requestAnimationFrame(done);
  });
}
