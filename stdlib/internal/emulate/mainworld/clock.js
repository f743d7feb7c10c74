// A clock that a sequence can set and advance. This runs in the page's own world, before its scripts.
//
// Timers still run on real ones, so a page that nobody advances behaves as ever. Each is also kept
// in a table with the time at which it is due, from which advancing calls it early.

/**
 * @typedef {object} ClockOrder
 * @property {number} offset How far the page's time is ahead of the real one, in milliseconds.
 * @property {number | null} frozenAt The time at which it stands still, if it does.
 * @property {number | null} fixedAt The date that it gives whatever the timers do, if there is one.
 * @property {number} advance How much of the change is time passing, rather than the clock being set.
 * @property {boolean} skip Whether that time passes in one jump.
 * @property {boolean} remove
 */

/** @param {ClockOrder} order */
function orderClock(order) {
  const key = Symbol.for('seq.clock');
  const home = /** @type {Record<symbol, ((order: ClockOrder) => unknown) | undefined>} */ (/** @type {unknown} */ (window));
  if (home[key]) return home[key](order);
  if (order.remove) return undefined;

  const real = { Date, setTimeout, setInterval, clearTimeout, clearInterval };
  const realElapsed = performance.now.bind(performance);
  const format = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(Intl.DateTimeFormat.prototype, 'format'));
  const { formatToParts } = Intl.DateTimeFormat.prototype;
  const MOST_CALLS = 100000;
  let { offset, frozenAt, fixedAt } = order;
  /** The page's own stopwatch, which never jumps back: its reading at a real moment, and whether it has stood still since. */
  let watch = { reading: realElapsed(), at: realElapsed(), still: frozenAt !== null };

  /** @typedef {{call: () => void, due: number, every: number | null, handle: number}} Timer */
  /** @type {Map<number, Timer>} */
  const timers = new Map();

  const now = () => Math.floor(fixedAt ?? frozenAt ?? real.Date.now() + offset);
  const elapsed = () => watch.reading + (watch.still ? 0 : realElapsed() - watch.at);

  /** @param {number} id @param {Timer} timer */
  function schedule(id, timer) {
    real.clearTimeout.call(window, timer.handle);
    const wait = timer.due - elapsed();
    if (watch.still && wait > 0) return;
    timer.handle = real.setTimeout.call(window, () => fire(id, timer), Math.max(wait, 0));
  }

  /** @param {number} id @param {Timer} timer */
  function fire(id, timer) {
    real.clearTimeout.call(window, timer.handle);
    if (timer.every === null) {
      timers.delete(id);
    } else {
      timer.due = Math.max(timer.due, elapsed() - timer.every) + timer.every;
      schedule(id, timer);
    }
    timer.call();
  }

  /** @param {boolean} repeats */
  const starter = (repeats) => (/** @type {unknown} */ handler, delay = 0, /** @type {unknown[]} */ ...args) => {
    if (typeof handler !== 'function') return (repeats ? real.setInterval : real.setTimeout).call(window, String(handler), delay);
    const wait = Math.max(delay | 0, repeats ? 1 : 0);
    // A real timer's number cannot clash with that of one from before the clock was set.
    const id = real.setTimeout.call(window, () => {}, 2 ** 30);
    const timer = { call: () => handler.apply(window, args), due: elapsed() + wait, every: repeats ? wait : null, handle: id };
    timers.set(id, timer);
    schedule(id, timer);
    return id;
  };

  /** @param {unknown} id */
  function stop(id) {
    real.clearTimeout.call(window, timers.get(Number(id))?.handle ?? Number(id));
    timers.delete(Number(id));
  }

  /** Lets a task go by, so that promises settle between timers as they would in real time. */
  const breathe = () => new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resume;
    port2.postMessage(null);
  });

  /** @param {ClockOrder} change */
  async function advance({ advance: length, skip }) {
    const [from, began] = [now(), elapsed()];
    const standAt = (/** @type {number} */ reading) => {
      watch = { reading, at: realElapsed(), still: true };
      frozenAt = from + reading - began;
    };
    standAt(began);
    timers.forEach((timer) => real.clearTimeout.call(window, timer.handle));
    if (skip) timers.forEach((timer) => (timer.due = Math.max(timer.due, began + length)));
    for (let calls = 0; ; calls++) {
      /** @type {[number, Timer] | undefined} */
      let next;
      for (const entry of timers) if (entry[1].due <= began + length && (!next || entry[1].due < next[1].due)) next = entry;
      if (!next) break;
      if (calls === MOST_CALLS) throw new Error(`over ${MOST_CALLS} timers are due in that time`);
      standAt(Math.max(next[1].due, elapsed()));
      try {
        fire(...next);
      } catch (error) {
        reportError(error);
      }
      await breathe();
    }
    standAt(began + length);
  }

  /** @param {ClockOrder} next */
  function take(next) {
    ({ offset, frozenAt, fixedAt } = next);
    watch = { reading: elapsed(), at: realElapsed(), still: frozenAt !== null };
    timers.forEach((timer, id) => schedule(id, timer));
    if (!next.remove) return;
    Object.assign(window, { Date: real.Date, setTimeout: real.setTimeout, setInterval: real.setInterval });
    Object.defineProperty(Intl.DateTimeFormat.prototype, 'format', format);
    Intl.DateTimeFormat.prototype.formatToParts = formatToParts;
    real.Date.prototype.constructor = real.Date;
    Reflect.deleteProperty(performance, 'now');
    Reflect.deleteProperty(window, key);
  }

  const PageDate = new Proxy(real.Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [now()], newTarget),
    apply: () => new real.Date(now()).toString(),
    get: (target, name, receiver) => (name === 'now' ? now : Reflect.get(target, name, receiver)),
  });
  real.Date.prototype.constructor = PageDate;
  Object.assign(window, {
    Date: PageDate,
    setTimeout: starter(false),
    setInterval: starter(true),
    clearTimeout: stop,
    clearInterval: stop,
  });
  performance.now = elapsed;
  Object.defineProperty(Intl.DateTimeFormat.prototype, 'format', {
    configurable: true,
    get() {
      const native = format.get?.call(this);
      return (/** @type {unknown} */ date = now()) => native(date);
    },
  });
  Intl.DateTimeFormat.prototype.formatToParts = function (date = now()) {
    return formatToParts.call(this, date);
  };
  /** @param {ClockOrder} next */
  const obey = (next) => (next.advance > 0 ? advance(next).finally(() => take(next)) : take(next));
  Object.defineProperty(window, key, { configurable: true, value: obey });
  return undefined;
}
