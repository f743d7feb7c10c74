// Shows each step's page as it was, with its console, requests and variables. The page is built again by the
// viewer (../viewer), in a frame that has an origin of its own and so cannot reach the report.

import { byId, duration, element, folded, pictureAddress, suite, table, where } from './parts.js';
/** @import { Place } from './parts.js' */

/**
 * @typedef {{method: string, url: string, status?: number, failure?: string, durationMs: number,
 *   requestHeaders?: Record<string, string>, requestBody?: string, headers?: Record<string, string>, body?: string}} TracedRequest
 */
/**
 * @typedef {{before?: string, after?: string, target?: string, pointer?: [number, number],
 *   console?: {level: string, text: string}[], requests?: TracedRequest[], variables: Record<string, string>}} Trace
 */
/** @typedef {{documents: {copy: {url: string, width: number, height: number}}[], assets: Record<string, string>}} StoredPage */
/** @typedef {Place & {text: string, status: string, trace?: string, picture?: string}} Moment */

/** @type {Map<string, Promise<any>>} */
const unpacked = new Map();

/** @param {string} key of the report's traces */
function unpack(key) {
  if (!unpacked.has(key)) {
    const bytes = Uint8Array.from(atob(suite.traces?.[key] ?? ''), (character) => character.charCodeAt(0));
    unpacked.set(key, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json());
  }
  return /** @type {Promise<any>} */ (unpacked.get(key));
}

/** @param {string} key @returns {Promise<StoredPage>} with the assets themselves in place of their keys */
async function unpackPage(key) {
  /** @type {StoredPage} */
  const page = await unpack(key);
  const assets = await Promise.all(Object.entries(page.assets).map(async ([name, stored]) => [name, await unpack(stored)]));
  return { ...page, assets: Object.fromEntries(assets) };
}

/** A frame for one page at a time, and the field in which a locator is tried on it. */
function pageView() {
  const screen = element('div', { class: 'screen' });
  const address = element('p', { class: 'aside address' });
  const input = element('input', { type: 'text', 'aria-label': 'Locator', placeholder: 'Type a locator, or click an element' });
  const matches = element('output', { 'aria-label': 'Matches' });
  /** @type {{frame: HTMLIFrameElement, page: StoredPage, point?: HTMLElement} | null} */
  let shown = null;

  /** @param {object} message */
  const send = (message) => shown?.frame.contentWindow?.postMessage(message, '*');
  const find = () => {
    matches.textContent = '';
    send({ find: input.value });
  };
  const fit = () => {
    const { width = 1, height = 1 } = shown?.page.documents[0].copy ?? {};
    const scale = Math.min(1, screen.clientWidth / width);
    screen.style.setProperty('--scale', String(scale));
    screen.style.height = shown ? `${height * scale}px` : '';
  };
  input.spellcheck = false;
  input.oninput = find;
  new ResizeObserver(fit).observe(screen);
  addEventListener('message', ({ source, data }) => {
    if (!shown || source !== shown.frame.contentWindow) return;
    if (data.ready) return send({ show: shown.page, find: input.value });
    if (data.picked) {
      input.value = String(data.text);
      return find();
    }
    matches.textContent = typeof data.found === 'number' ? `${data.found} ${data.found === 1 ? 'match' : 'matches'}` : String(data.found);
    if (shown.point && data.box) keepWithin(shown.point, data.box);
    shown.point = undefined;
  });

  /** @param {StoredPage | null} page @param {Trace} trace @param {boolean} isBefore */
  function show(page, { target = '', pointer }, isBefore) {
    input.value = target;
    matches.textContent = '';
    shown = null;
    address.textContent = page?.documents[0].copy.url ?? '';
    if (!page) {
      screen.replaceChildren(element('p', { class: 'aside' }, 'The page could not be read at this moment.'));
      return fit();
    }
    const { width, height } = page.documents[0].copy;
    const frame = element('iframe', { sandbox: 'allow-scripts', title: 'The page', width: String(width), height: String(height) });
    frame.srcdoc = `<!doctype html><script>${JSON.parse(byId('viewer').textContent ?? '')}</${'script'}>`;
    const point = pointer && element('div', { class: 'point', title: 'Pointer', style: `--x: ${pointer[0]}px; --y: ${pointer[1]}px` });
    shown = { frame, page, point: isBefore ? point : undefined };
    screen.replaceChildren(frame, point ?? '');
    fit();
  }

  return { show, parts: [element('div', { class: 'locator' }, input, matches), address, screen] };
}

/**
 * A step may scroll to its target after the copy was taken, which leaves the point elsewhere.
 * @param {HTMLElement} point
 * @param {DOMRect} box
 */
function keepWithin(point, { left, right, top, bottom }) {
  const [x, y] = ['--x', '--y'].map((name) => parseFloat(point.style.getPropertyValue(name)));
  point.hidden = x < left || x > right || y < top || y > bottom;
}

/** @param {TracedRequest} request */
function requestEntry(request) {
  /** @param {string} title @param {Record<string, string> | undefined} headers @param {string | undefined} body */
  const message = (title, headers, body) => {
    const lines = Object.entries(headers ?? {}).map(([name, text]) => `${name}: ${text}`);
    return element('div', {}, element('h3', {}, title), element('pre', {}, lines.join('\n')), body && element('pre', {}, body));
  };
  const outcome = request.failure ?? request.status ?? 'pending';
  const path = request.url.replace(/^\w+:\/\/[^/]+/, '');
  return folded(`${request.method} ${outcome} ${path}`, () => element('div', { class: 'exchange' },
    element('pre', {}, request.url),
    message('Request', request.requestHeaders, request.requestBody),
    message(`Response, after ${duration(request.durationMs)}`, request.headers, request.body)));
}

/** @param {Trace} trace */
function tracePanels({ console: lines = [], requests = [], variables }) {
  /** @param {string} title @param {number} count @param {Node} content */
  const panel = (title, count, content) =>
    element('section', { 'aria-label': title }, element('h3', {}, `${title} (${count})`), count > 0 && content);
  const named = Object.entries(variables ?? {});
  return [
    panel('Console', lines.length, table(lines.map((line) => [line.level, line.text]))),
    panel('Requests', requests.length, element('div', { class: 'scroll requests' }, ...requests.map(requestEntry))),
    panel('Variables', named.length, table(named)),
  ];
}

/**
 * @param {Moment[]} moments the steps that have a trace or a picture
 * @param {Map<string, HTMLElement>} rows of the sources, by their place
 */
export function traceView(moments, rows) {
  const view = pageView();
  const caption = element('figcaption', {});
  const panels = element('div', { class: 'panels' });
  const slider = element('input', { type: 'range', min: '1', max: String(moments.length), 'aria-label': 'Step' });
  const sides = ['Before', 'After'].map((name) => element('button', {}, name));
  const frames = moments.map((moment, i) => {
    const picture = element('img', { src: pictureAddress(moment.picture), alt: `Step ${i + 1}`, loading: 'lazy' });
    return element('button', { title: moment.text }, picture);
  });
  const strip = element('div', { class: 'strip' }, ...frames);
  let latest = 0;

  /** @param {number} at @param {boolean} wantsBefore */
  async function show(at, wantsBefore) {
    const turn = ++latest;
    const moment = moments[at];
    slider.value = String(at + 1);
    caption.textContent = `${at + 1} of ${moments.length}: ${moment.text}`;
    frames.forEach((frame, i) => frame.setAttribute('aria-pressed', String(i === at)));
    for (const [place, row] of rows) row.classList.toggle('current', place === where(moment));
    strip.scrollLeft = frames[at].offsetLeft - strip.offsetLeft - strip.clientWidth / 2;
    /** @type {Trace} */
    const trace = moment.trace ? await unpack(moment.trace) : { variables: {} };
    const earlier = moments[at - 1]?.trace;
    const before = trace.before ?? (earlier && /** @type {Trace} */ (await unpack(earlier)).after);
    const isBefore = Boolean(wantsBefore && before);
    const key = isBefore ? before : trace.after;
    const page = key ? await unpackPage(key) : null;
    if (turn !== latest) return;
    sides[0].disabled = !before;
    sides.forEach((side, i) => side.setAttribute('aria-pressed', String(isBefore === (i === 0))));
    view.show(page, trace, isBefore);
    panels.replaceChildren(...tracePanels(trace));
  }

  /** @param {number} at */
  const open = async (at) => {
    /** @type {Trace | undefined} */
    const trace = moments[at].trace ? await unpack(moments[at].trace) : undefined;
    await show(at, trace?.before !== undefined && moments[at].status !== 'failed');
  };
  slider.oninput = () => open(Number(slider.value) - 1);
  frames.forEach((frame, i) => Object.assign(frame, { onclick: () => open(i) }));
  sides.forEach((side, i) => Object.assign(side, { onclick: () => show(Number(slider.value) - 1, i === 0) }));
  open(Math.max(0, moments.findLastIndex((moment) => moment.status === 'failed')));
  return element('section', { class: 'trace', 'aria-label': 'Trace' },
    element('h3', {}, moments.length > 1 ? 'Step by step' : 'The page itself'),
    moments.length > 1 && element('div', {}, strip, slider),
    element('div', { class: 'sides' }, ...sides, caption),
    element('div', { class: 'moment' }, element('div', {}, ...view.parts), panels));
}
