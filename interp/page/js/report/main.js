// Draws the report from its JSON. Text only ever becomes text nodes. A sequence's details are
// built when it is opened, so that a report of thousands opens at once.

import { byId, duration, element, figure, folded, suite, table, whenOpened, where } from './parts.js';
import { traceView } from './trace.js';
/** @import { Attempt, Failure, Listing, Sequence, Step } from './parts.js' */
/** @import { Moment } from './trace.js' */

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

/** @param {Failure} failure @param {boolean} hasTrace */
function evidence({ picture, snapshot, console: lines, network }, hasTrace) {
  const screenshot = figure(picture, 'The page at the failure');
  return [
    hasTrace && screenshot ? folded('Screenshot', () => screenshot) : screenshot,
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

/** @param {Attempt} attempt */
function attemptParts(attempt) {
  const steps = [...attempt.steps, ...attempt.teardown?.steps ?? []];
  const ran = Map.groupBy(steps, where);
  /** @type {Map<string, HTMLElement>} */
  const rows = new Map();
  const listings = (attempt.sources ?? []).flatMap((key) => suite.sources?.[key] ?? []).map((source) => listing(source, ran, rows));
  /** @type {Moment[]} */
  const moments = steps.filter((step) => step.trace);
  const { error } = attempt;
  if (error?.trace) moments.push({ ...error, text: error.source.trim(), status: 'failed' });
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
    moments.length > 0 && traceView(moments, rows),
    ...error ? evidence(error, moments.length > 0) : [],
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
    element('span', { class: 'verdict' }, verdictOf(sequence)), ' ',
    element('span', { class: 'title' }, sequence.setup ? `${sequence.setup} ${sequence.title}` : sequence.title), ' ',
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
  const { failing = [], others = [] } = Object.groupBy(suite.givens ?? [], ({ failsSuite }) => (failsSuite ? 'failing' : 'others'));
  const groups = Map.groupBy([...suite.sequences, ...failing], verdictOf);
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
  if (others.length > 0) byId('givens').append(element('h2', {}, 'Setup'), ...others.map(entry));
  if (entries[0]?.sequence.status === 'failed') entries[0].shown.open = true;
  search.oninput = filter;
  filter();
}

draw();
