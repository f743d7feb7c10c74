// The watcher: our only code in the page's own world.
//
// It passes timers, frame callbacks, posted tasks and requests through, and notes what started each.
// That tells background (a clock, a poll, and all that they start) from work that is owed. It keeps
// what it needs of the built-ins before the page can replace them, and uses no method that the page
// could reach. The page script asks it by events on `performance`, which the two worlds share.
(() => {
  'use strict';

  /**
   * @typedef {object} Job
   * @property {number} serial
   * @property {'timer' | 'frame' | 'task' | 'request'} type
   * @property {unknown} same Its callback or URL. Once among its ancestors makes it a loop.
   * @property {string} like Its callback's source, or its URL's path. Twice makes it a loop.
   * @property {Job | null} parent
   * @property {number} depth
   * @property {boolean} loop
   * @property {boolean} byInput
   * @property {boolean} background
   * @property {number} delay A timer's, in milliseconds.
   * @property {boolean} reads Whether it is a GET request.
   * @property {number} action The number of the action that it descends from, or 0.
   * @property {string} event The type of the input event that it descends from, or ''.
   */

  const LONGEST_OWED_TIMER_MS = 500;
  const LONGEST_CHAIN = 32;
  /** A cause holds for this many turns of the microtask queue after its callback. */
  const MICROTASK_TURNS = 24;
  const INPUT_EVENTS = [
    'pointerover', 'mouseover', 'pointermove', 'mousemove', 'pointerdown', 'mousedown', 'touchstart', 'pointerup', 'mouseup', 'touchend',
    'click', 'auxclick', 'dblclick', 'contextmenu', 'wheel', 'drop', 'keydown', 'keypress', 'beforeinput', 'keyup',
    'blur', 'focus', 'focusin', 'focusout', 'change', 'input', 'compositionend', 'cut', 'copy', 'paste', 'submit', 'reset', 'invalid',
    'toggle', 'hashchange', 'popstate', 'touchmove', 'dragstart', 'dragover', 'dragend',
  ];

  const { apply, construct, getOwnPropertyDescriptor } = Reflect;
  const [NativeProxy, NativeEvent, NativeRequest, NativeURL, bus] = [Proxy, CustomEvent, Request, URL, performance];
  const method = (/** @type {Function} */ native) => Function.prototype.call.bind(native);
  const getter = (/** @type {object} */ owner, /** @type {string} */ name) =>
    method(/** @type {Function} */ (getOwnPropertyDescriptor(owner, name)?.get));
  const listen = method(EventTarget.prototype.addEventListener);
  const unlisten = method(EventTarget.prototype.removeEventListener);
  const dispatch = method(EventTarget.prototype.dispatchEvent);
  const sourceOf = method(Function.prototype.toString);
  const indexOf = method(String.prototype.indexOf);
  const slice = method(String.prototype.slice);
  const weakGet = method(WeakMap.prototype.get);
  const weakSet = method(WeakMap.prototype.set);
  const detailOf = getter(CustomEvent.prototype, 'detail');
  const phaseOf = getter(Event.prototype, 'eventPhase');
  const stateOf = getter(XMLHttpRequest.prototype, 'readyState');
  const requestURL = getter(Request.prototype, 'url');
  const requestMethod = getter(Request.prototype, 'method');
  const hrefOf = getter(URL.prototype, 'href');
  const typeOf = getter(Event.prototype, 'type');
  const timeOf = method(Performance.prototype.now);
  const { scheduler } = /** @type {any} */ (window);
  const queueTask = scheduler?.postTask?.bind(scheduler) ?? setTimeout.bind(window);
  const table = () => /** @type {Record<string | number, any>} */ ({ __proto__: null });
  const tell = (/** @type {string} */ type, detail = '') => dispatch(bus, new NativeEvent(type, { detail }));

  // A popup keeps its window, and so its watcher, when it leaves its first blank page.
  let present = false;
  const notePresent = () => (present = true);
  listen(bus, 'seq:answer', notePresent);
  tell('seq:ask', 'state');
  unlisten(bus, 'seq:answer', notePresent);
  if (present) return;

  const late = document.scripts.length > 0;
  /** @type {Record<number, Job>} */
  const pending = table();
  /** The loops that have once used up a whole settling, by what they are like. */
  const spent = table();
  /** The GET requests that have outlasted a settling and are still open, by what they are like. More of their kind are long polls. */
  const unanswered = table();
  let [serial, marked, owed, turn] = [0, 0, 0, 0];
  let [acted, awaited] = [false, false];
  /** @type {Job | null} */
  let running = null;
  /** An event whose listeners run for a job. @type {{event: Event, job: Job} | null} */
  let delivering = null;
  /** The number of the newest action, until the page has settled. */
  let action = 0;
  /** The input events of that action that have led to a request. */
  let requestedBy = '';
  /** Whether that action has given work to a worker, a socket or a database, whose answers cannot be traced to it. */
  let handedOff = false;
  /** The last action that gave work to a worker. */
  let usedWorker = 0;
  /** The action whose work is running, or 0. */
  let atWork = 0;
  /** The newest marker that is still queued, and the one whose rejections the browser is telling. */
  let [queuedMarker, openMarker] = /** @type {({culprit: string} | null)[]} */ ([null, null]);
  /** When input last came, and when owed work last ended that was no turn of a loop. */
  let [inputAt, workEndedAt] = [-Infinity, -Infinity];

  /** Tells the page script when one action's work gives way to other work. @param {number} next */
  function turnTo(next) {
    if (next === atWork) return;
    atWork = next;
    tell('seq:turn', `${next}`);
  }

  /**
   * The browser tells of a task's rejections in a task that it queues at the end of that one. So they come after
   * a marker that is queued while the job runs, and before a second one that the first queues.
   * @param {Job} job
   */
  function noteRun(job) {
    if (!action) return;
    const isOther = !job.action || job.background;
    turnTo(isOther || job.loop || !job.event ? 0 : job.action);
    const marker = { culprit: isOther ? '0?' : job.event && `${job.action}?` };
    // The callbacks of a frame share one task.
    if (queuedMarker && (queuedMarker.culprit === marker.culprit || (isOther && job.type === 'frame'))) return;
    queuedMarker = marker;
    queueTask(() => {
      openMarker = marker;
      queueTask(() => {
        if (openMarker === marker) openMarker = null;
      });
      if (queuedMarker !== marker) return;
      queuedMarker = null;
      turnTo(0);
    });
  }

  /** Makes job the cause of what an event's listeners start. @param {Event} event @param {Job} job */
  function deliver(event, job) {
    delivering = { event, job };
    noteRun(job);
  }

  function cause() {
    if (delivering && phaseOf(delivering.event) === 0) delivering = null;
    return running ?? delivering?.job ?? null;
  }

  /** Makes job the cause of what starts in the next few microtasks. @param {Job} job */
  async function holdCause(job) {
    running = job;
    noteRun(job);
    const mine = ++turn;
    for (let i = 0; i < MICROTASK_TURNS && turn === mine; i++) await undefined;
    if (turn === mine) running = null;
  }

  /** @param {Job | null} parent @param {unknown} same @param {string} like */
  function repeats(parent, same, like) {
    if (parent && (parent.loop || parent.depth >= LONGEST_CHAIN)) return true;
    let alike = 0;
    for (let at = like ? parent : null; at; at = at.parent) {
      if (at.same === same || (at.like === like && ++alike === 2)) return true;
    }
    return false;
  }

  /**
   * @param {Job['type']} type
   * @param {unknown} same
   * @param {string} like
   * @param {{long?: boolean, interval?: boolean, reads?: boolean}} [traits]
   * @returns {Job}
   */
  function begin(type, same, like, traits = table()) {
    const parent = cause();
    const loop = traits.interval === true || repeats(parent, same, like);
    const byInput = parent ? parent.byInput : acted;
    const background = parent?.background === true || traits.long === true || (loop && (!byInput || like in spent));
    const depth = parent ? parent.depth + 1 : 0;
    const job = {
      serial: ++serial, type, same, like, parent: loop || background ? null : parent, depth, loop, byInput, background,
      delay: 0, reads: traits.reads === true,
      action: parent ? parent.action : action, event: parent ? parent.event : '',
    };
    if (!background) owed++;
    if (!background || type === 'frame') pending[job.serial] = job;
    return job;
  }

  /** Whether a job is a turn of a loop that asks nothing of a server. @param {Job} job */
  function onlyTicks(job) {
    return job.loop && job.type !== 'request';
  }

  /** @param {Job | undefined} job */
  function end(job) {
    if (job?.reads && unanswered[job.like] === job) delete unanswered[job.like];
    if (!job || !(job.serial in pending)) return;
    delete pending[job.serial];
    if (!job.background && !onlyTicks(job)) workEndedAt = timeOf(bus);
    if (job.background || --owed > 0 || !awaited) return;
    awaited = false;
    tell('seq:idle');
  }

  /**
   * Puts a trap in front of a native function, whose name, length and look stay as they are.
   * @param {any} owner
   * @param {string} name
   * @param {(native: Function, self: any, args: any[]) => unknown} trap
   */
  function intercept(owner, name, trap) {
    if (typeof owner?.[name] !== 'function') return;
    replace(owner, name, new NativeProxy(owner[name], /** @type {ProxyHandler<any>} */ ({ __proto__: null, apply: trap })));
  }

  /** Puts the natives back, but for those that the page has wrapped since. */
  let restore = () => {};

  /** @param {any} owner @param {string} name @param {unknown} ours */
  function replace(owner, name, ours) {
    const [native, restoreEarlier] = [owner[name], restore];
    owner[name] = ours;
    restore = () => {
      if (owner[name] === ours) owner[name] = native;
      restoreEarlier();
    };
  }

  /**
   * Has each new instance of a class prepared, so that our listeners come before the page's.
   * @param {string} name
   * @param {(instance: any) => void} prepare
   */
  function interceptClass(name, prepare) {
    const owner = /** @type {any} */ (window);
    const handler = table();
    handler.construct = (/** @type {Function} */ native, /** @type {unknown[]} */ args, /** @type {Function} */ newTarget) => {
      const instance = construct(native, args, newTarget);
      prepare(instance);
      return instance;
    };
    replace(owner, name, new NativeProxy(owner[name], handler));
    replace(owner[name].prototype, 'constructor', owner[name]);
  }

  /** @param {string} name @param {Job['type']} type @param {Record<number, Job>} jobs */
  function watchScheduler(name, type, jobs) {
    const interval = name === 'setInterval';
    intercept(window, name, (native, self, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return apply(native, self, args);
      args[0] = /** @this {unknown} @param {unknown[]} passed */ function (...passed) {
        running = job;
        turn++;
        noteRun(job);
        try {
          return apply(callback, this, passed);
        } finally {
          holdCause(job);
          if (!interval) {
            delete jobs[id];
            end(job);
          }
        }
      };
      const id = apply(native, self, args);
      const delay = type === 'timer' && typeof args[1] !== 'object' ? +args[1] : 0;
      const job = (jobs[id] = begin(type, callback, sourceOf(callback), { long: delay > LONGEST_OWED_TIMER_MS, interval, reads: false }));
      job.delay = delay;
      return id;
    });
  }

  /** @param {string} name @param {Record<number, Job>} jobs */
  function watchCanceller(name, jobs) {
    intercept(window, name, (native, self, args) => {
      const id = args[0];
      if (typeof id === 'number' || typeof id === 'string') {
        end(jobs[+id]);
        delete jobs[+id];
      }
      return apply(native, self, args);
    });
  }

  function watchTimers() {
    const [timers, frames, idlers] = [table(), table(), table()];
    watchScheduler('setTimeout', 'timer', timers);
    watchScheduler('setInterval', 'timer', timers);
    watchScheduler('requestAnimationFrame', 'frame', frames);
    watchScheduler('requestIdleCallback', 'task', idlers);
    watchCanceller('clearTimeout', timers);
    watchCanceller('clearInterval', timers);
    watchCanceller('cancelAnimationFrame', frames);
    watchCanceller('cancelIdleCallback', idlers);
  }

  /**
   * Gives a promise that settles as the given one does. A handler on that one would hide an unhandled rejection.
   * @param {unknown} promise
   * @param {Job} job
   */
  async function follow(promise, job) {
    try {
      return await promise;
    } finally {
      holdCause(job);
      end(job);
    }
  }

  /** The method of a call of fetch, as far as it can be told without running a getter of the page's. @param {any[]} args */
  function methodOfFetch(args) {
    const stated = typeof args[1] === 'object' && args[1] !== null ? getOwnPropertyDescriptor(args[1], 'method') : undefined;
    if (stated) return stated.value;
    return args[0] instanceof NativeRequest ? requestMethod(args[0]) : 'GET';
  }

  /** @param {unknown} address @param {unknown} verb */
  function beginRequest(address, verb) {
    let url = '';
    if (typeof address === 'string') url = address;
    else if (address instanceof NativeRequest) url = requestURL(address);
    else if (address instanceof NativeURL) url = hrefOf(address);
    const query = indexOf(url, '?');
    const path = query < 0 ? url : slice(url, 0, query);
    const reads = path !== '' && (verb === 'GET' || verb === 'get');
    const job = begin('request', url, path, { long: reads && path in unanswered, interval: false, reads });
    if (reads && path in unanswered) unanswered[path] = job;
    requestedBy = including(requestedBy, eventOf(job));
    if (job.event && verb !== 'GET' && verb !== 'get') tell('seq:submitted', `${job.action}`);
    return job;
  }

  /** A worker's exception cannot be traced, so Go is told which actions have given one work. */
  function noteWorkerUse() {
    const job = cause();
    if (!job?.event || job.background || job.action === usedWorker) return;
    usedWorker = job.action;
    tell('seq:posted', `${job.action}`);
  }

  /** Nothing waits for these, but some are a reaction to input, and some bring an answer that may throw. */
  function watchSending() {
    /** @param {any} owner @param {string} name @param {{sends: boolean, answers: boolean}} traits */
    const watch = (owner, name, { sends, answers }) => intercept(owner, name, (native, self, args) => {
      const event = eventOf(cause());
      if (sends) requestedBy = including(requestedBy, event);
      if (answers && event) handedOff = true;
      return apply(native, self, args);
    });
    watch(window, 'open', { sends: true, answers: false });
    watch(WebSocket.prototype, 'send', { sends: true, answers: true });
    watch(Worker.prototype, 'postMessage', { sends: false, answers: true });
    watch(IDBDatabase.prototype, 'transaction', { sends: false, answers: true });
    for (const owner of [Worker.prototype, window.ServiceWorker?.prototype]) {
      intercept(owner, 'postMessage', (native, self, args) => {
        noteWorkerUse();
        return apply(native, self, args);
      });
    }
    interceptClass('Worker', noteWorkerUse);
  }

  function watchPromises() {
    intercept(window, 'fetch', (native, self, args) => follow(apply(native, self, args), beginRequest(args[0], methodOfFetch(args))));
    for (const owner of [Response.prototype, Blob.prototype, ReadableStreamDefaultReader.prototype]) {
      for (const name of ['json', 'text', 'arrayBuffer', 'blob', 'bytes', 'formData', 'read']) {
        intercept(owner, name, (native, self, args) => follow(apply(native, self, args), begin('request', null, '')));
      }
    }
    intercept(/** @type {any} */ (window).Scheduler?.prototype, 'postTask', (native, self, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return apply(native, self, args);
      const long = args[1]?.delay > LONGEST_OWED_TIMER_MS;
      const job = begin('task', callback, sourceOf(callback), { long, interval: false, reads: false });
      args[0] = () => {
        holdCause(job);
        return callback();
      };
      return follow(apply(native, self, args), job);
    });
  }

  function watchXMLHttpRequest() {
    /** @type {WeakMap<XMLHttpRequest, {verb: unknown, url: unknown, job?: Job}>} */
    const calls = new WeakMap();
    /** @this {XMLHttpRequest} @param {Event} event */
    function onEvent(event) {
      const job = weakGet(calls, this)?.job;
      if (!job) return;
      deliver(event, job);
      if (stateOf(this) === 4) end(job);
    }
    const types = ['readystatechange', 'load', 'error', 'abort', 'timeout', 'loadend'];
    interceptClass('XMLHttpRequest', (call) => {
      for (let i = 0; i < types.length; i++) listen(call, types[i], onEvent);
    });
    intercept(XMLHttpRequest.prototype, 'open', (native, self, args) => {
      const result = apply(native, self, args);
      end(weakGet(calls, self)?.job);
      weakSet(calls, self, { verb: args[0], url: args[1], job: undefined });
      return result;
    });
    intercept(XMLHttpRequest.prototype, 'send', (native, self, args) => {
      const result = apply(native, self, args);
      const call = weakGet(calls, self);
      // A synchronous call is over by now.
      if (call && stateOf(self) === 1) {
        call.job = beginRequest(call.url, call.verb);
        listen(self, 'loadend', onEvent); // It may have been made by another frame's class.
      }
      return result;
    });
  }

  /** Messages arrive in the order in which they were posted. */
  function mailbox() {
    const jobs = table();
    let first = 0;
    let next = 0;
    return {
      post() {
        jobs[next++] = begin('task', null, '');
      },
      /** @param {Event} event */
      receive(event) {
        if (first === next) return;
        const job = jobs[first];
        delete jobs[first++];
        deliver(event, job);
        end(job);
      },
    };
  }

  // Schedulers such as React's post themselves a message to run soon.
  function watchMessages() {
    /** For each port, its other end and that end's mailbox. */
    const peers = new WeakMap();
    const portOf = [getter(MessageChannel.prototype, 'port1'), getter(MessageChannel.prototype, 'port2')];
    interceptClass('MessageChannel', (channel) => {
      for (let i = 0; i < 2; i++) {
        const peer = { port: portOf[1 - i](channel), mailbox: mailbox() };
        listen(peer.port, 'message', peer.mailbox.receive);
        weakSet(peers, portOf[i](channel), peer);
      }
    });
    const handlerOf = getter(MessagePort.prototype, 'onmessage');
    intercept(MessagePort.prototype, 'postMessage', (native, self, args) => {
      const result = apply(native, self, args);
      const peer = weakGet(peers, self);
      // A port with no handler here has gone to a worker or a frame, and its messages are not ours to await.
      if (peer && handlerOf(peer.port)) peer.mailbox.post();
      else noteWorkerUse();
      return result;
    });
  }

  // An event's related target is the one way to hand a node to another world; see page/shadows.js.
  function shareClosedRoots() {
    const [NativeFocusEvent, modeOf] = [FocusEvent, getter(ShadowRoot.prototype, 'mode')];
    intercept(Element.prototype, 'attachShadow', (native, self, args) => {
      const root = apply(native, self, args);
      if (modeOf(root) === 'closed') dispatch(bus, new NativeFocusEvent('seq:shadow', { relatedTarget: root }));
      return root;
    });
  }

  /** The input event of the newest action that a job descends from, or ''. @param {Job | null} job */
  function eventOf(job) {
    return job && job.action === action ? job.event : '';
  }

  /** Adds a word to a list in which each follows a comma. @param {string} list @param {string} word */
  function including(list, word) {
    return !word || indexOf(`${list},`, `,${word},`) >= 0 ? list : `${list},${word}`;
  }

  /** An event that a script causes, as by moving the focus, is part of that script's work. @param {Event} event */
  function onInput(event) {
    if (!action || cause()) return;
    const type = typeOf(event);
    inputAt = timeOf(bus);
    // The page script sends these itself, where the browser has no way to.
    if (!event.isTrusted && type !== 'input' && type !== 'change' && type !== 'paste') return;
    deliver(event, {
      serial: 0, type: 'task', same: null, like: '', parent: null, depth: -1, loop: false, byInput: true, background: false,
      delay: 0, reads: false, action, event: type,
    });
  }

  /**
   * Says whose work threw, just before the browser reports it: an action's number or 0, with `?` for a guess; or '' if unknown.
   * @param {Event} event
   */
  function onUncaught(event) {
    if (!event.isTrusted) return;
    const culprit = typeOf(event) === 'error' ? whoThrew() : guessWhoRejected();
    tell('seq:threw', culprit || (handedOff ? `${action}?` : ''));
  }

  function whoThrew() {
    const job = cause();
    if (job && (job.background || !job.action)) return '0';
    return job?.event ? `${job.action}` : '';
  }

  function guessWhoRejected() {
    return action ? ((openMarker ?? queuedMarker)?.culprit ?? '') : '0?';
  }

  /** Listening twice is listening once, and document.open() drops all listeners. */
  function watchEvents() {
    const options = { __proto__: null, capture: true, passive: true };
    for (let i = 0; i < INPUT_EVENTS.length; i++) listen(window, INPUT_EVENTS[i], onInput, options);
    listen(window, 'error', onUncaught);
    listen(window, 'unhandledrejection', onUncaught);
  }

  function giveUp() {
    for (const key in pending) {
      const job = pending[key];
      if (job.loop && job.like && !job.background) spent[job.like] = true;
      if (job.reads) unanswered[job.like] = job;
      makeBackground(job);
    }
    owed = action = 0;
    handedOff = false;
    acted = awaited = false;
  }

  /**
   * Makes background of the loops, if they are all that is owed and each has had two turns to take up the result of other work.
   * The page script asks once the document has been still for a while: loops that do nothing for so long are like a long timer.
   */
  function dropIdleLoops() {
    const now = timeOf(bus);
    const FRAME_MS = 50;
    if (now - inputAt < LONGEST_OWED_TIMER_MS) return;
    for (const key in pending) {
      const job = pending[key];
      if (!job.background && (!onlyTicks(job) || now - workEndedAt < 2 * (job.delay > FRAME_MS ? job.delay : FRAME_MS))) return;
    }
    for (const key in pending) makeBackground(pending[key]);
    owed = 0;
  }

  /** @param {Job} job */
  function makeBackground(job) {
    job.background = true;
    if (job.type !== 'frame') delete pending[job.serial];
  }

  function state() {
    let { fresh, freshTasks, frames, owedFrames } = { fresh: 0, freshTasks: 0, frames: 0, owedFrames: 0 };
    let pendingBy = '';
    for (const key in pending) {
      const job = pending[key];
      if (job.type === 'frame') frames++;
      if (job.background) continue;
      pendingBy = including(pendingBy, eventOf(job));
      if (job.type === 'frame') owedFrames++;
      if (job.serial <= marked) continue;
      fresh++;
      if (job.type === 'timer' || job.type === 'task') freshTasks++;
    }
    const counts = `${owed} ${fresh} ${freshTasks} ${frames} ${owedFrames} ${cause()?.background ? 1 : 0} ${late ? 1 : 0}`;
    return `${counts};${eventOf(cause())};${requestedBy};${pendingBy}`;
  }

  /** @param {Event} event */
  function answer(event) {
    const question = detailOf(event);
    if (typeof question === 'number') {
      if (question !== action) {
        requestedBy = '';
        handedOff = false;
      }
      watchEvents();
      marked = serial;
      inputAt = timeOf(bus);
      acted = true;
      action = question;
    }
    if (question === 'await') awaited = true;
    if (question === 'still') dropIdleLoops();
    if (question === 'settled') giveUp();
    tell('seq:answer', state());
  }

  listen(bus, 'seq:ask', answer);
  listen(bus, 'seq:retire', () => {
    unlisten(bus, 'seq:ask', answer);
    restore();
  });
  shareClosedRoots();
  watchEvents();
  watchSending();
  watchTimers();
  watchPromises();
  watchXMLHttpRequest();
  watchMessages();
})();
