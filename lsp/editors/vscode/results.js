'use strict';

const path = require('node:path');
const vscode = require('vscode');

/**
 * The stream of `seq run --events`.
 * @typedef {{file: string, line: number, column: number}} Place
 * @typedef {Place & {code: string, message: string, calls?: Place[], found?: string[], next?: string, url?: string,
 *   notes?: string[], expected?: string, actual?: string}} Failure
 * @typedef {{status: string, durationMs: number, setup?: string, error?: Failure, softErrors?: Failure[]}} Outcome
 * @typedef {{event: 'begin', ids: string[]} | {event: 'start', id: string} | {event: 'step', id: string, stack: Place[]}
 *   | {event: 'result', id: string, sequence: Outcome} | {event: 'output', text: string} | {event: 'end', status: number}} RunEvent
 */

const EXIT_CANCELLED = 130;

/** @param {Failure} failure */
function describe({ code, message, found = [], notes = [], next, url }) {
  const facts = Object.entries({ [code === 'NOT_FOUND' ? 'nearest' : 'found']: found, note: notes, next: [next], page: [url] });
  const lines = facts.flatMap(([label, texts]) => texts.filter(Boolean).map((text) => `${label}: ${text}`));
  return [`${code}: ${message}`, ...lines].join('\n');
}

/** Shows one run of one workspace in the Testing view. */
class Results {
  /** @type {Set<vscode.TestItem>} those that have no verdict yet */
  #waiting;
  #output = '';
  #hasFailures = false;

  /**
   * @param {vscode.TestRun} run
   * @param {{root: string, leaves: vscode.TestItem[]}} chosen
   * @param {{tree: import('./tree.js').Tree, progress: import('./progress.js').Progress}} view
   * @param {import('./traces.js').Trace} [trace]
   */
  constructor(run, chosen, view, trace) {
    this.run = run;
    this.root = chosen.root;
    this.view = view;
    this.trace = trace;
    this.#waiting = new Set(chosen.leaves);
  }

  /** @param {RunEvent} event */
  hear(event) {
    if (event.event === 'output') return this.print(event.text);
    if (event.event === 'end') return this.end(event.status);
    if (event.event === 'begin') {
      this.#waiting = new Set(event.ids.flatMap((id) => this.view.tree.find(this.root, id) ?? []));
      return this.#waiting.forEach((item) => this.run.enqueued(item));
    }
    const item = this.view.tree.find(this.root, event.id);
    if (!item) return;
    if (event.event === 'start') this.run.started(item);
    else if (event.event === 'step') this.view.progress.show(item, event.stack.map((place) => this.#locate(place)));
    else if (!event.sequence.setup) this.#conclude(item, event.sequence);
  }

  /** @param {string} text */
  print(text) {
    this.#output += text;
    this.run.appendOutput(text.replace(/\r?\n/g, '\r\n'));
  }

  /** What never got a verdict did not pass, and the output says why. @param {number | null} status */
  end(status) {
    const reason = this.#output.trim() || `seq ended with status ${status}.`;
    for (const item of this.#waiting) {
      this.view.progress.show(item, []);
      if (status === EXIT_CANCELLED) this.run.skipped(item);
      else this.run.errored(item, new vscode.TestMessage(reason));
    }
    const isExplained = this.#hasFailures || this.#waiting.size > 0 || status === 0 || status === EXIT_CANCELLED;
    if (!isExplained) void vscode.window.showErrorMessage('The run failed, though no sequence did. Its output in Test Results says why.');
    this.trace?.keep();
    this.run.end();
  }

  /** @param {vscode.TestItem} item @param {Outcome} outcome */
  #conclude(item, outcome) {
    this.#waiting.delete(item);
    this.view.progress.show(item, []);
    this.trace?.covers(item);
    if (outcome.status === 'passed') return this.run.passed(item, outcome.durationMs);
    if (outcome.status !== 'failed') return this.run.skipped(item);
    this.#hasFailures = true;
    const failures = [outcome.error ?? [], outcome.softErrors ?? []].flat();
    const messages = failures.flatMap((failure) => this.#messagesOf(failure));
    for (const message of messages) this.trace?.link(message);
    this.run.failed(item, messages, outcome.durationMs);
  }

  /** A failure in a helper is shown there, and at the call in the sequence. @param {Failure} failure */
  #messagesOf(failure) {
    const text = describe(failure);
    const { expected = '', actual = '' } = failure;
    return [failure, ...(failure.calls ?? []).slice(-1)].map((place) => {
      const message = expected === actual ? new vscode.TestMessage(text) : vscode.TestMessage.diff(text, expected, actual);
      message.location = this.#locate(place);
      return message;
    });
  }

  /** @param {Place} place */
  #locate(place) {
    const position = new vscode.Position(Math.max(place.line - 1, 0), Math.max(place.column - 1, 0));
    return new vscode.Location(vscode.Uri.file(path.resolve(this.root, place.file)), position);
  }
}

module.exports = { Results, EXIT_CANCELLED };
