import { current, masked, settings } from './state';
import { Failure } from './values';
import { pause } from './waiting';

// The errors that input causes in a page, as against those of its clocks and polls.
//
// The page traces what began each piece of work. Just before the browser reports an error, the page logs a mark that says whose it is.

const MARK = 'seq: ';

/** What the test may ask of `traceInput`. */
export type Tracer = {
  /** Lets the input that follows cause errors, or ends that. It gives what held before. */
  allow(allowed: boolean): boolean;
  /** Waits by the page's real clock. */
  nextFrame(): Promise<void>;
  /** Lets the newest work run out. What comes later is not the doing of the input so far. */
  close(): Promise<void>;
  /** Fails the test if work that the newest input began takes a field's text back. */
  keep(field: { value: string }, isTakenBack: (wasUsed: boolean) => boolean): void;
};

/** Runs in each document, and so needs nothing outside itself. */
function traceInput(mark: string, clickWindow: number): void {
  type Input = { at: number; allowed: boolean; sent?: boolean };
  const [LONGEST_BLAME, LONGEST_TIMER] = [10_000, 500];
  const [later, now, { debug }] = [setTimeout.bind(window), performance.now.bind(performance), console];
  const onFrame = requestAnimationFrame.bind(window);
  const [scope, kept] = [window as any, new Set<() => boolean>()];
  let [cause, newest, click]: (Input | undefined)[] = [];
  let [turn, closedAt, clickEnd, requests, allowed] = [0, -1, 0, 0, false];
  const isOpen = (input?: Input): input is Input => !!input && input.at > closedAt && now() - input.at < LONGEST_BLAME;
  const isBlamed = (input?: Input) => isOpen(input) && !input.allowed;
  // An unhandled rejection is told in a task of its own, so a cause outlasts one.
  const soon = (job: () => void) => later(() => later(job));

  function enter(input?: Input): void {
    for (const staysKept of kept) if (!staysKept()) kept.delete(staysKept);
    const own = ++turn;
    cause = isOpen(input) ? input : undefined;
    if (cause) soon(() => own === turn && enter());
  }

  function onInput(event: Event): void {
    // A driver sets lists and dates by script.
    if (!event.isTrusted && !(event.type === 'input' && event.composed)) return;
    enter((newest = { at: now(), allowed }));
    const { key = '', detail } = event as KeyboardEvent;
    if (/^(pointerdown|keydown|beforeinput)$/.test(event.type)) click = undefined;
    // The page may empty a field once its text has been handed over.
    if (/^(pointerdown|submit)$/.test(event.type) || key.length > 1) kept.clear();
    // `check` clicks too, and does not answer for the console.
    const ticks = (node: any) => (node.control ?? node).matches?.('[type=checkbox], [type=radio], [aria-checked]');
    if (!(event.type === 'contextmenu' || (event.type.endsWith('click') && detail)) || event.composedPath().some(ticks)) return;
    [click, clickEnd] = [newest, Infinity];
    later(() => (clickEnd = now() + clickWindow));
  }

  function replace(owner: any, name: string, apply: (native: any, self: any, args: any[]) => unknown): void {
    owner[name] = new Proxy(owner[name], { apply });
  }

  function traceCallbacks(name: string, causeOf: (delay: number) => Input | undefined): void {
    replace(scope, name, (native, self, [job, ...rest]) => {
      const input = causeOf(rest[0]);
      const traced = function (this: unknown, ...args: unknown[]) {
        enter(input);
        return job.apply(this, args);
      };
      return native.call(self, typeof job === 'function' ? traced : job, ...rest);
    });
  }

  /** Notes a request, and gives what to call when it has ended. */
  function request(): () => void {
    const input = cause;
    if (input) [input.sent, requests] = [true, requests + 1];
    return () => {
      if (isOpen(input)) requests--;
      enter(input);
    };
  }

  const inputs = `pointerover pointermove pointerdown pointerup touchstart touchend click auxclick dblclick contextmenu wheel drop
    keydown keyup beforeinput input change submit`;
  for (const type of inputs.split(/\s+/)) addEventListener(type, onInput, { capture: true, passive: true });
  traceCallbacks('setTimeout', (delay) => (delay > LONGEST_TIMER ? undefined : cause));
  traceCallbacks('setInterval', () => undefined);
  traceCallbacks('requestAnimationFrame', () => cause);
  const tracePromise = (native: any, self: any, args: any[]) => native.apply(self, args).finally(request());
  replace(scope, 'fetch', tracePromise);
  for (const name of ['json', 'text', 'blob', 'arrayBuffer']) replace(Response.prototype, name, tracePromise);
  const senders = new WeakMap<object, Input | undefined>();
  const follow = (type: string) => (target: EventTarget) => target.addEventListener(type, () => enter(senders.get(target)));
  const traceMade = (name: string, prepare: (made: any) => void) => {
    const construct = (Native: any, args: unknown[], newTarget: any) => {
      const made = Reflect.construct(Native, args, newTarget) as object;
      prepare(made);
      return made;
    };
    scope[name] = new Proxy(scope[name], { construct });
  };
  traceMade('XMLHttpRequest', follow('readystatechange'));
  replace(XMLHttpRequest.prototype, 'send', (native, self, args) => {
    senders.set(self, cause);
    self.addEventListener('loadend', request(), { once: true });
    return native.apply(self, args);
  });
  // React draws in a task that it posts to itself.
  const twins = new WeakMap<object, object>();
  traceMade('MessageChannel', ({ port1, port2 }) => {
    twins.set(port1, port2).set(port2, port1);
    [port1, port2].forEach(follow('message'));
  });
  replace(MessagePort.prototype, 'postMessage', (native, self, args) => {
    senders.set(twins.get(self) ?? self, cause);
    return native.apply(self, args);
  });

  const isLoading = () => window === top && document.readyState !== 'complete';
  const onThrow = () => debug(mark + (isBlamed(cause) ? 'thrown' : isLoading() ? 'loading' : 'stray'));
  for (const type of ['error', 'unhandledrejection']) addEventListener(type, onThrow);
  scope.navigation?.addEventListener('navigate', ({ destination: { url, sameDocument } }: any) => {
    if (!sameDocument && window === top && isBlamed(cause)) debug(`${mark}leaving ${url.split('#')[0]}`);
  });
  // Looking the trap up tells of each call. There is none, so that the message keeps the place that it came from.
  console.error = new Proxy(console.error, {
    get apply() {
      if (click && !click.allowed && now() <= clickEnd) debug(`${mark}logged`);
      return undefined;
    },
  });

  const tracer: Tracer = {
    allow(wanted) {
      const before = allowed;
      allowed = wanted;
      return before;
    },
    // A tab in the background draws no frames.
    nextFrame: () => new Promise((done) => (onFrame(() => later(done)), later(done, 50))),
    async close() {
      if (!isOpen(newest)) return;
      const deadline = now() + 200;
      do await new Promise<void>(soon); while (requests > 0 && now() < deadline);
      enter();
      kept.clear();
      [closedAt, requests] = [now(), 0];
    },
    keep(field, isTakenBack) {
      const [input, { value }] = [newest, field];
      if (!input) return;
      kept.add(() => {
        const isOwn = cause !== undefined && cause.at <= input.at && cause.at > input.at - 50;
        if (field.value !== value && isOwn && isTakenBack(cause!.sent === true)) debug(`${mark}reverted`);
        return field.value === value;
      });
    },
  };
  scope[Symbol.for('seq.tracer')] = tracer;
}

/** The script for each new document. */
export function tracingScript(): string {
  return `(${traceInput})(${JSON.stringify(MARK)}, ${settings.clickValidation.windowMs ?? 100})`;
}

type Evaluating = { evaluate(code: string): Promise<unknown> };

/** Calls a document's tracer. That may have left, or be held up by a dialog. */
export function askTracer(frame: Evaluating, call: string): Promise<unknown> {
  return Promise.race([frame.evaluate(`window[Symbol.for('seq.tracer')]?.${call}`).catch(() => {}), pause(500)]);
}

/** Runs an action whose errors in the page fail nothing. */
export async function excusing<T>(page: { frames(): Evaluating[] }, action: () => Promise<T>): Promise<T> {
  const allow = (allowed: boolean) => Promise.all(page.frames().map((frame) => askTracer(frame, `allow(${allowed})`)));
  await allow(true);
  const earlier = current.pageErrors.length;
  try {
    return await action();
  } finally {
    // The action may have waited for a new document, which had not been told.
    const untold = (await allow(false)).includes(false) ? current.pageErrors.splice(earlier) : [];
    current.pageErrors.push(...untold.filter(({ code }) => code !== 'CONSOLE_ERROR'));
  }
}

/** Pairs the marks of one tab with the errors that follow them. */
export function newBlame() {
  const [strays, { pageErrors }] = [new Set<string>(), current];
  let [mark, leavingFor, askedFor] = ['', '', ''];
  const blame = (text: string) => {
    const { consoleErrors = 'error', ignore = [] } = settings.clickValidation;
    // A page that is leaving complains of the requests that this has ended.
    const isCutOff = leavingFor !== '' && /Failed to fetch|NetworkError|Load failed/.test(text);
    if (consoleErrors !== 'error' || isCutOff || ignore.some((pattern) => new RegExp(pattern).test(text))) return;
    pageErrors.push(new Failure('CONSOLE_ERROR', masked(`an action caused an error in the page: ${text}`)));
  };
  return {
    /** Reports whether the message is a mark, and so none of the page's own. */
    onConsole(type: string, text: string): boolean {
      const [, word, url] = (type === 'debug' && /^seq: (thrown|loading|stray|logged|reverted|leaving)(?: (\S+))?$/.exec(text)) || [];
      if (type === 'error' && mark === 'logged') blame(text);
      if (word === 'reverted') pageErrors.push(new Failure('VALUE_MISMATCH', 'a field took its text, but the page then undid it'));
      [mark, leavingFor] = [word ?? '', url ?? leavingFor];
      return word !== undefined;
    },
    onException(text: string): void {
      const isCaused = mark === 'thrown' || (mark === 'loading' && leavingFor !== '' && leavingFor === askedFor);
      if (!isCaused) strays.add(text);
      else if (!strays.has(text)) blame(text);
      mark = '';
    },
    /** Takes the address that a navigation of the tab began with, before any redirect. */
    onNavigation: (url: string) => void (askedFor = url.split('#')[0]),
    onLoad: () => void (leavingFor = ''),
  };
}

export function refusePageErrors(): void {
  const [first] = current.pageErrors.splice(0);
  if (first) throw first;
}
