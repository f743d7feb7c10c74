// Letting a new document finish starting before its first input: see startup.go.

/**
 * Waits for what the document's loading has put off, and says whether that was all.
 * @param {number} limitMs
 * @param {boolean} scriptCame Whether a script has arrived that may not have run yet.
 */
async function finishStartUp(limitMs, scriptCame) {
  if (limitMs > 0 && (scriptCame || askWatcher('state')?.owed)) {
    await untilNothingOwed(performance.now() + limitMs);
    await nextFrameAndTimers();
  }
  return !askWatcher('state')?.owed;
}
