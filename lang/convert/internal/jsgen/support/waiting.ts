import { current, settings } from './state';
import { failWith } from './values';

// Waiting.

export function pause(ms: number): Promise<void> {
  return new Promise((done) => setTimeout(done, ms));
}

/** How long a step may wait for something to arrive. */
export function waitLimit(): number {
  return current.waitLimit ?? settings.targetTimeout;
}

/** A timeout for the library, in which 0 would mean no limit. A step that may not wait still needs time to act. */
export function timeLimit(ms: number): number {
  return ms > 0 ? ms : 1000;
}

export async function withWaitLimit<T>(ms: number, step: () => T | Promise<T>): Promise<T> {
  const outer = current.waitLimit;
  current.waitLimit = ms;
  try {
    return await step();
  } finally {
    current.waitLimit = outer;
  }
}

/** Lets a step wait for `ms`, and no longer. */
export async function within<T>(ms: number, step: () => T | Promise<T>): Promise<T> {
  // The step's own failure says more than this one, so it gets time to come.
  const grace = 250;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const expiry = new Promise((done) => (timer = setTimeout(done, timeLimit(ms) + grace)));
  const expired = expiry.then(() => failWith('STEP_TIMEOUT', `the step took more than ${ms} ms`));
  try {
    return await withWaitLimit(ms, () => Promise.race([step(), expired]));
  } finally {
    clearTimeout(timer);
  }
}

/** Waits for the oldest event that fits, and takes it off its queue. */
export async function take<T>(what: string, queue: T[], fits: (event: T) => boolean | Promise<boolean> = () => true): Promise<T> {
  for (const deadline = Date.now() + waitLimit(); ; await pause(10)) {
    for (const event of [...queue]) if (await fits(event)) return queue.splice(queue.indexOf(event), 1)[0];
    if (Date.now() >= deadline) failWith('NOT_FOUND', `no ${what} came within ${waitLimit()} ms`);
  }
}

export type Retry = { timeout?: number; message?: string; before?: () => Promise<unknown> };

/** Repeats an assertion until it holds. */
export async function eventually(check: () => unknown, { timeout = settings.expectTimeout, before }: Retry = {}): Promise<void> {
  for (const deadline = Date.now() + timeout; ; await pause(50)) {
    await before?.();
    try {
      await withWaitLimit(0, check);
      return;
    } catch (error) {
      // With Playwright's conventions a wait ends when its script throws, or it reads a field of null.
      const threw = error instanceof TypeError || /^Error: \w+\.evaluate: \w*Error/.test(String(error));
      if (Date.now() >= deadline || (threw && settings.likePlaywright)) throw error;
    }
  }
}

/** Waits for a condition, running `before` ahead of each look. */
export function waitUntil(holds: () => unknown, { timeout = settings.waitTimeout, message, before }: Retry = {}): Promise<void> {
  const check = async () => (await holds()) === true || failWith('WAIT_TIMEOUT', message ?? `it never held: ${holds}`);
  return eventually(check, { timeout, before });
}
