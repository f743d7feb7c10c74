// Draws the report from its JSON. Text only ever becomes text nodes. A sequence's details are
// built when it is opened, so that a report of thousands opens at once.

/** @typedef {{file: string, line: number, column: number}} Place */
/**
 * @typedef {Place & {code: string, message: string, found?: string[], notes?: string[], next?: string, mayHaveActed?: boolean,
 *   calls?: (Place & {text: string})[], url?: string, picture?: string, snapshot?: string,
 *   console?: {level: string, text: string}[],
 *   network?: {method: string, url: string, status?: number, failure?: string, durationMs: number}[]}} Failure
 */
/**
 * @typedef {Place & {text: string, status: string, durationMs: number, logs?: string[], picture?: string, caught?: Failure,
 *   unproved?: boolean, files?: {label: string, path: string, picture?: string}[]}} Step
 */
/**
 * @typedef {{status: string, durationMs: number, error?: Failure, softErrors?: Failure[], knownError?: Failure,
 *   skipReason?: string, steps: Step[],
 *   warnings: (Place & {message: string})[], teardown?: {steps: Step[], errors?: Failure[]}, sources?: string[]}} Attempt
 */
/**
 * @typedef {Attempt & {title: string, file: string, line: number, description?: string, tags: string[], project?: string,
 *   flaky?: boolean, attempts?: Attempt[], fails?: string, failedSetup?: string, setup?: string}} Sequence
 */
/** @typedef {{name: string, file: string, line: number, text: string}} Listing */
/**
 * @typedef {{startedAt: string, durationMs: number, shard?: {index: number, total: number}, environment?: string,
 *   sequences: Sequence[], givens?: Sequence[], sources?: Record<string, Listing>, pictures?: Record<string, string>}} SuiteReport
 */
/** @typedef {Node | string | false | undefined} Child */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {SuiteReport} */
const suite = JSON.parse(byId('report').textContent ?? '');

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, text] of Object.entries(attributes)) made.setAttribute(name, text);
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param {number} ms */
function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(ms / 60000)} min ${Math.floor(ms / 1000) % 60} s`;
}

/** @param {Place} place */
const where = (place) => `${place.file}:${place.line}`;

/** @param {string | undefined} key */
function pictureAddress(key) {
  const data = suite.pictures?.[key ?? ''];
  return data ? `data:image/${data.startsWith('/9j/') ? 'jpeg' : 'png'};base64,${data}` : '';
}

/**
 * @param {string | undefined} key
 * @param {string} caption
 */
function figure(key, caption) {
  const src = pictureAddress(key);
  return src && element('figure', {}, element('img', { src, alt: caption }), element('figcaption', {}, caption));
}

/**
 * @param {string} title
 * @param {() => Child} build
 */
function folded(title, build) {
  return whenOpened(element('details', {}, element('summary', {}, title)), build);
}

/**
 * @param {HTMLDetailsElement} details
 * @param {() => Child} build
 */
function whenOpened(details, build) {
  details.addEventListener('toggle', () => details.append(build() || ''), { once: true });
  return details;
}

/** @param {string[][]} rows */
function table(rows) {
  const cell = (/** @type {string} */ text, /** @type {boolean} */ last) => element('td', last ? {} : { class: 'margin' }, text);
  const body = element('table', {});
  for (const row of rows) body.append(element('tr', {}, ...row.map((text, i) => cell(text, i === row.length - 1))));
  return element('div', { class: 'scroll' }, body);
}

/**
 * @param {Failure} failure
 * @param {string} [prefix]
 * @param {string} [verdict] the one whose colour it takes
 */
function explanation(failure, prefix = '', verdict = 'failed') {
  const facts = [
    ['at', where(failure)],
    ['called from', failure.calls?.map((call) => `${where(call)}  ${call.text}`).join('\n')],
    ['found', failure.found?.join('\n')],
    ['note', failure.mayHaveActed ? 'The step may have taken effect.' : ''],
    ['note', failure.notes?.join('\n')],
    ['next', failure.next],
    ['page', failure.url],
  ].filter(([, text]) => text);
  return element('div', { class: `failure ${verdict}` }, element('strong', {}, prefix + failure.code), ` ${failure.message}`,
    element('dl', {}, ...facts.flatMap(([label, text]) => [element('dt', {}, label), element('dd', {}, text)])));
}

/** @param {Failure} failure */
function evidence({ picture, snapshot, console: lines, network }) {
  return [
    figure(picture, 'The page at the failure'),
    snapshot && folded('Accessibility snapshot', () => element('div', { class: 'scroll' }, element('pre', {}, snapshot))),
    lines && folded(`Console (${lines.length})`, () => table(lines.map((line) => [line.level, line.text]))),
    network && folded(`Network (${network.length})`, () =>
      table(network.map((line) => [line.method, line.failure ?? String(line.status ?? 'pending'), duration(line.durationMs), line.url]))),
  ];
}

/**
 * Shows a source with each step's time beside it, and notes each line's row in `rows`.
 * @param {Listing} source
 * @param {Map<string, Step[]>} ran
 * @param {Map<string, HTMLElement>} rows
 */
function listing(source, ran, rows) {
  const body = element('table', { 'aria-label': `Source of ${source.name}` });
  source.text.split(/\r\n?|\n/).forEach((text, i) => {
    const place = { file: source.file, line: source.line + i, column: 1 };
    const steps = ran.get(where(place)) ?? [];
    const status = steps.find((step) => step.status !== 'passed')?.status ?? steps[0]?.status ?? '';
    // A block on one line holds its own steps, whose time is already in its own.
    const outermost = steps.filter((step) => step.column === steps[0].column);
    const time = steps.length ? duration(outermost.reduce((sum, step) => sum + step.durationMs, 0)) : '';
    const said = steps.flatMap((step) => step.logs ?? []).map((line) => element('span', { class: 'said' }, line));
    const row = element('tr', { class: status },
      element('td', { class: 'margin time' }, outermost.length > 1 ? `${outermost.length}× ${time}` : time),
      element('td', { class: 'margin' }, String(place.line)), element('td', {}, text, ...said));
    rows.set(where(place), row);
    body.append(row);
  });
  return element('section', {}, element('h3', {}, `${source.name} · ${source.file}`), element('div', { class: 'scroll' }, body));
}

/**
 * @param {Step[]} steps those that have a picture
 * @param {Map<string, HTMLElement>} rows
 */
function filmStrip(steps, rows) {
  const screen = element('img', { alt: 'The page after the chosen step' });
  const caption = element('figcaption', {});
  const slider = element('input', { type: 'range', min: '1', max: String(steps.length), 'aria-label': 'Step' });
  const frames = steps.map((step, i) => {
    const picture = element('img', { src: pictureAddress(step.picture), alt: `Step ${i + 1}`, loading: 'lazy' });
    const frame = element('button', { title: step.text }, picture);
    frame.onclick = () => show(i);
    return frame;
  });
  const strip = element('div', { class: 'strip' }, ...frames);
  /** @param {number} at */
  function show(at) {
    slider.value = String(at + 1);
    screen.src = pictureAddress(steps[at].picture);
    caption.textContent = `${at + 1} of ${steps.length}: ${steps[at].text}`;
    frames.forEach((frame, i) => frame.setAttribute('aria-pressed', String(i === at)));
    for (const [place, row] of rows) row.classList.toggle('current', place === where(steps[at]));
    strip.scrollLeft = frames[at].offsetLeft - strip.offsetLeft - strip.clientWidth / 2;
  }
  slider.oninput = () => show(Number(slider.value) - 1);
  show(0);
  return element('section', { 'aria-label': 'Film strip' }, element('h3', {}, 'Step by step'),
    element('figure', {}, screen, caption), slider, strip);
}

/** @param {Attempt} attempt */
function attemptParts(attempt) {
  const steps = [...attempt.steps, ...attempt.teardown?.steps ?? []];
  const ran = Map.groupBy(steps, where);
  /** @type {Map<string, HTMLElement>} */
  const rows = new Map();
  const listings = (attempt.sources ?? []).flatMap((key) => suite.sources?.[key] ?? []).map((source) => listing(source, ran, rows));
  const filmed = steps.filter((step) => pictureAddress(step.picture));
  const files = steps.flatMap((step) => step.files ?? [])
    .map((file) => figure(file.picture, file.label) || element('p', { class: 'aside' }, `${file.label}: ${file.path}`));
  return [
    attempt.skipReason && element('p', { class: 'warning skipped' }, element('strong', {}, 'Skipped'), ` ${attempt.skipReason}`),
    attempt.error && explanation(attempt.error),
    ...(attempt.softErrors ?? []).map((failure) => explanation(failure, 'Soft: ')),
    attempt.knownError && explanation(attempt.knownError, 'Known: ', 'flaky'),
    ...steps.map((step) => step.caught && explanation(step.caught, 'Caught: ', 'skipped')),
    ...(attempt.teardown?.errors ?? []).map((failure) => explanation(failure, 'Teardown: ')),
    ...attempt.warnings.map((warning) =>
      element('p', { class: 'warning flaky' }, element('strong', {}, 'Warning'), ` ${warning.message} (${where(warning)})`)),
    ...steps.map((step) => step.unproved
      && element('p', { class: 'warning skipped' }, element('strong', {}, 'Unproved'), ` ${step.text} (${where(step)})`)),
    files.length > 0 && element('div', { class: 'pictures' }, ...files),
    ...attempt.error ? evidence(attempt.error) : [],
    filmed.length > 0 && filmStrip(filmed, rows),
    ...listings,
    listings.length === 0 && steps.length > 0 && table(steps.map((step) => [duration(step.durationMs), step.text])),
  ];
}

/** @param {Sequence} sequence */
function verdictOf(sequence) {
  if (sequence.knownError) return 'known';
  return sequence.flaky ? 'flaky' : sequence.status;
}

/** @param {Sequence} sequence */
function entry(sequence) {
  const summary = element('summary', {},
    element('span', { class: 'verdict' }, verdictOf(sequence)), ' ', element('span', { class: 'title' }, sequence.title), ' ',
    element('span', { class: 'aside' }, sequence.file),
    ...sequence.tags.flatMap((tag) => [' ', element('span', { class: 'tag' }, tag)]), ' ',
    element('span', { class: 'aside' }, duration(sequence.durationMs)));
  return whenOpened(element('details', { class: `sequence ${verdictOf(sequence)}`, 'aria-label': sequence.title }, summary), () =>
    element('div', { class: 'body' },
      sequence.description && element('p', {}, sequence.description),
      sequence.fails && element('p', {}, `Known to fail: ${sequence.fails}`),
      sequence.failedSetup && element('p', {}, `It did not run, because ${sequence.failedSetup} failed.`),
      ...attemptParts(sequence),
      ...(sequence.attempts ?? []).map((attempt, i) =>
        folded(`Attempt ${i + 1}, which failed`, () => element('div', { class: 'body' }, ...attemptParts(attempt))))));
}

function draw() {
  const verdicts = ['failed', 'cancelled', 'flaky', 'known', 'passed', 'skipped'];
  const groups = Map.groupBy(suite.sequences, verdictOf);
  const entries = verdicts.flatMap((verdict) => groups.get(verdict) ?? []).map((sequence) => ({ sequence, shown: entry(sequence) }));
  const search = /** @type {HTMLInputElement} */ (byId('search'));
  /** @type {Set<string>[]} */
  const [chosenVerdicts, chosenTags, chosenProjects] = [new Set(), new Set(), new Set()];

  function filter() {
    const text = search.value.toLowerCase();
    for (const { sequence, shown } of entries) {
      shown.hidden = (chosenVerdicts.size > 0 && !chosenVerdicts.has(verdictOf(sequence)))
        || (chosenTags.size > 0 && !sequence.tags.some((tag) => chosenTags.has(tag)))
        || (chosenProjects.size > 0 && !chosenProjects.has(sequence.project ?? ''))
        || !`${sequence.title} ${sequence.file}`.toLowerCase().includes(text);
    }
    byId('shown').textContent = `Showing ${entries.filter(({ shown }) => !shown.hidden).length} of ${entries.length}`;
  }

  /**
   * @param {string} name
   * @param {number} count
   * @param {Set<string>} chosen
   */
  function toggle(name, count, chosen) {
    const button = element('button', { 'aria-pressed': 'false' }, `${name} ${count}`);
    button.onclick = () => {
      if (!chosen.delete(name)) chosen.add(name);
      button.setAttribute('aria-pressed', String(chosen.has(name)));
      filter();
    };
    return button;
  }

  const shard = suite.shard ? ` · shard ${suite.shard.index} of ${suite.shard.total}` : '';
  const environment = suite.environment ? ` · ${suite.environment}` : '';
  byId('when').textContent = `${new Date(suite.startedAt).toLocaleString()} · ${duration(suite.durationMs)}${environment}${shard}`;
  for (const verdict of verdicts) {
    const count = groups.get(verdict)?.length;
    if (!count) continue;
    byId('bar').append(element('div', { class: verdict, style: `flex-grow: ${count}` }));
    byId('statuses').append(toggle(verdict, count, chosenVerdicts));
  }
  for (const [tag, all] of Map.groupBy(suite.sequences.flatMap((sequence) => sequence.tags).sort(), String)) {
    byId('tags').append(toggle(tag, all.length, chosenTags));
  }
  for (const [project, all] of Map.groupBy(suite.sequences.flatMap((sequence) => sequence.project ?? []), String)) {
    byId('projects').append(toggle(project, all.length, chosenProjects));
  }
  for (const { shown } of entries) byId('sequences').append(shown);
  if (suite.givens?.length) byId('givens').append(element('h2', {}, 'Setup'), ...suite.givens.map(entry));
  if (entries[0]?.sequence.status === 'failed') entries[0].shown.open = true;
  search.oninput = filter;
  filter();
}

draw();
