// The report's data, and the small elements that its views are made of.

/** @typedef {{file: string, line: number, column: number}} Place */
/**
 * @typedef {Place & {code: string, message: string, found?: string[], notes?: string[], next?: string, mayHaveActed?: boolean,
 *   calls?: (Place & {text: string})[], url?: string, picture?: string, snapshot?: string, trace?: string, source: string,
 *   console?: {level: string, text: string}[],
 *   network?: {method: string, url: string, status?: number, failure?: string, durationMs: number}[]}} Failure
 */
/**
 * @typedef {Place & {text: string, status: string, durationMs: number, logs?: string[], picture?: string, caught?: Failure,
 *   trace?: string, unproved?: boolean, files?: {label: string, path: string, picture?: string}[]}} Step
 */
/**
 * @typedef {{status: string, durationMs: number, error?: Failure, softErrors?: Failure[], knownError?: Failure,
 *   skipReason?: string, steps: Step[],
 *   warnings: (Place & {message: string})[], teardown?: {steps: Step[], errors?: Failure[]}, sources?: string[]}} Attempt
 */
/**
 * @typedef {Attempt & {title: string, file: string, line: number, description?: string, tags: string[], project?: string,
 *   flaky?: boolean, attempts?: Attempt[], fails?: string, failedSetup?: string, setup?: string, failsSuite?: boolean}} Sequence
 */
/** @typedef {{name: string, file: string, line: number, text: string}} Listing */
/**
 * @typedef {{startedAt: string, durationMs: number, shard?: {index: number, total: number}, environment?: string,
 *   sequences: Sequence[], givens?: Sequence[], sources?: Record<string, Listing>, pictures?: Record<string, string>,
 *   traces?: Record<string, string>}} SuiteReport
 */
/** @typedef {Node | string | false | undefined} Child */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {SuiteReport} */
export const suite = JSON.parse(byId('report').textContent ?? '');

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, text] of Object.entries(attributes)) made.setAttribute(name, text);
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(ms / 60000)} min ${Math.floor(ms / 1000) % 60} s`;
}

/** @param {Place} place */
export const where = (place) => `${place.file}:${place.line}`;

/** @param {string | undefined} key */
export function pictureAddress(key) {
  const data = suite.pictures?.[key ?? ''];
  return data ? `data:image/${data.startsWith('/9j/') ? 'jpeg' : 'png'};base64,${data}` : '';
}

/**
 * @param {string | undefined} key
 * @param {string} caption
 */
export function figure(key, caption) {
  const src = pictureAddress(key);
  return src && element('figure', {}, element('img', { src, alt: caption }), element('figcaption', {}, caption));
}

/**
 * @param {string} title
 * @param {() => Child} build
 */
export function folded(title, build) {
  return whenOpened(element('details', {}, element('summary', {}, title)), build);
}

/**
 * @param {HTMLDetailsElement} details
 * @param {() => Child} build
 */
export function whenOpened(details, build) {
  details.addEventListener('toggle', () => details.append(build() || ''), { once: true });
  return details;
}

/** @param {string[][]} rows */
export function table(rows) {
  const cell = (/** @type {string} */ text, /** @type {boolean} */ last) => element('td', last ? {} : { class: 'margin' }, text);
  const body = element('table', {});
  for (const row of rows) body.append(element('tr', {}, ...row.map((text, i) => cell(text, i === row.length - 1))));
  return element('div', { class: 'scroll' }, body);
}
