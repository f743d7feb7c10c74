'use strict';

const { randomUUID } = require('node:crypto');
const vscode = require('vscode');
const { Progress } = require('./progress.js');
const { EXIT_CANCELLED, Results } = require('./results.js');
const { argumentsOfRun, runSeq } = require('./run.js');
const { Traces } = require('./traces.js');
const { Tree } = require('./tree.js');

/** @typedef {ReturnType<Tree['select']>[number]} Chosen */

/** Runs, debugs and watches what the Testing view asks for. */
class Testing {
  controller = vscode.tests.createTestController('seq', 'seq');
  tree = new Tree(this.controller);
  progress = new Progress();

  /** @param {string} storage a folder for the reports */
  constructor(storage) {
    this.traces = new Traces(storage);
    const { Run, Debug } = vscode.TestRunProfileKind;
    this.controller.createRunProfile('Run', Run, (request, token) => this.run(request, token), true, undefined, true);
    this.controller.createRunProfile('Debug', Debug, (request, token) => this.debug(request, token), true);
  }

  /** @param {vscode.TestRunRequest} request @param {vscode.CancellationToken} token */
  async run(request, token) {
    const selected = this.tree.select(request);
    if (request.continuous) return void (await Promise.all(selected.map((chosen) => this.#runIn(chosen, request, token))));
    // Workspaces may share a port or a database.
    for (const chosen of selected) {
      if (!token.isCancellationRequested) await this.#runIn(chosen, request, token);
    }
  }

  /** @param {Chosen} chosen @param {vscode.TestRunRequest} request @param {vscode.CancellationToken} token */
  async #runIn(chosen, request, token) {
    const stopping = new vscode.CancellationTokenSource();
    token.onCancellationRequested(() => stopping.cancel());
    const report = this.traces.newDestination(chosen.root);
    const begin = () => {
      // VS Code adds all the runs of one request to one result, in which a failure would outlast its mending.
      const own = request.continuous ? new vscode.TestRunRequest(request.include, request.exclude, request.profile, true) : request;
      const run = this.controller.createTestRun(own);
      run.token.onCancellationRequested(() => stopping.cancel());
      return new Results(run, chosen, this, this.traces.expect(report));
    };
    /** A watch has one run after another. @type {Results | undefined} */
    let results = begin();
    /** @param {string} line */
    const hear = (line) => {
      const event = JSON.parse(line);
      results ??= begin();
      results.hear(event);
      if (event.event === 'end') results = undefined;
    };
    const args = argumentsOfRun(chosen.ids, report, request.continuous ?? false);
    const ended = await runSeq(args, chosen.root, stopping.token, hear).catch((error) => ({ status: null, errors: error.message }));
    results?.print(ended.errors);
    results?.end(ended.status);
    if (request.continuous && !token.isCancellationRequested) {
      void vscode.window.showInformationMessage('seq has stopped watching. Turn the continuous run off and on to start again.');
    }
  }

  /** @param {vscode.TestRunRequest} request @param {vscode.CancellationToken} token */
  async debug(request, token) {
    for (const chosen of this.tree.select(request)) {
      if (!token.isCancellationRequested) await this.#debugIn(chosen, request, token);
    }
  }

  /** @param {Chosen} chosen @param {vscode.TestRunRequest} request @param {vscode.CancellationToken} token */
  async #debugIn(chosen, request, token) {
    const results = new Results(this.controller.createTestRun(request), chosen, this);
    const runId = randomUUID();
    const isOurs = (/** @type {vscode.DebugSession} */ session) => session.configuration.runId === runId;
    let status = EXIT_CANCELLED;
    /** @type {vscode.Disposable[]} */
    const listeners = [
      vscode.debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
        if (!isOurs(session) || event !== 'seq') return;
        if (body.event === 'end') status = body.status;
        else results.hear(body);
      }),
      vscode.debug.onDidStartDebugSession((session) => {
        if (isOurs(session)) listeners.push(token.onCancellationRequested(() => vscode.debug.stopDebugging(session)));
      }),
    ];
    const ended = new Promise((resolve) => {
      listeners.push(vscode.debug.onDidTerminateDebugSession((session) => isOurs(session) && resolve(undefined)));
    });
    // A list that is empty would mean the first project only.
    const ids = chosen.ids.length > 0 ? chosen.ids : this.tree.fileIDsOf(chosen.root);
    const launch = { type: 'seq', request: 'launch', name: 'seq', program: chosen.root, ids, headed: true, events: true, runId };
    try {
      if (await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(vscode.Uri.file(chosen.root)), launch)) await ended;
    } finally {
      listeners.forEach((listener) => listener.dispose());
      results.end(status);
    }
  }

  dispose() {
    this.progress.dispose();
    this.controller.dispose();
  }
}

module.exports = { Testing };
