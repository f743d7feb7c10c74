// As much of VS Code's API as the Testing view's code uses, which notes what it is told.
// testdata/apps/vscode drives the packaged extension in the real editor.
const { EventEmitter } = require('node:events');
const path = require('node:path');

const disposable = { dispose() {} };

class Items extends Map {
  add(item) {
    this.set(item.id, item);
  }
}

class CancellationTokenSource {
  #events = new EventEmitter();
  token = {
    isCancellationRequested: false,
    onCancellationRequested: (listener) => (this.#events.once('cancel', listener), disposable),
  };

  cancel() {
    this.token.isCancellationRequested = true;
    this.#events.emit('cancel');
  }
}

class TestMessage {
  constructor(message) {
    this.message = message;
  }

  static diff(message, expectedOutput, actualOutput) {
    return Object.assign(new TestMessage(message), { expectedOutput, actualOutput });
  }
}

/** Emits `run` for each test run that ends. */
const heard = new EventEmitter();

function createTestRun() {
  const run = { verdicts: {}, messages: [], output: '', token: new CancellationTokenSource().token };
  for (const state of ['enqueued', 'started', 'passed', 'failed', 'errored', 'skipped']) {
    run[state] = (item, messages) => {
      run.verdicts[item.label] = state;
      if (typeof messages === 'object') run.messages.push(...[messages].flat());
    };
  }
  return Object.assign(run, { appendOutput: (text) => (run.output += text), end: () => heard.emit('run', run) });
}

const fields = (...names) =>
  function (...values) {
    names.forEach((name, i) => (this[name] = values[i]));
  };

const vscode = {
  heard,
  settings: {},
  CancellationTokenSource,
  TestMessage,
  Position: fields('line', 'character'),
  Range: fields('startLine', 'startCharacter', 'endLine'),
  TestRunRequest: fields('include', 'exclude', 'profile', 'continuous'),
  TestTag: fields('id'),
  ThemeColor: fields('id'),
  Location: function (uri, start) {
    Object.assign(this, { uri, range: { start } });
  },
  TestRunProfileKind: {},
  ViewColumn: {},
  Uri: { file: (fsPath) => ({ fsPath }) },
  tests: {
    createTestController: () => ({
      ...disposable,
      items: new Items(),
      createTestItem: (id, label, uri) => ({ id, label, uri, tags: [], children: new Items() }),
      createRunProfile() {},
      createTestRun,
    }),
  },
  window: {
    visibleTextEditors: [],
    onDidChangeVisibleTextEditors: () => disposable,
    createTextEditorDecorationType: () => disposable,
    createWebviewPanel: () => (vscode.window.panel = { webview: {} }),
  },
  workspace: {
    isTrusted: true,
    workspaceFolders: [],
    asRelativePath: (uri) => path.relative(vscode.workspace.workspaceFolders[0].uri.fsPath, uri.fsPath),
    getConfiguration: () => ({ get: (name, otherwise) => vscode.settings[name] ?? otherwise }),
  },
};

module.exports = vscode;
