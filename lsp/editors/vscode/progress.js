'use strict';

const vscode = require('vscode');

/** Marks the lines that running sequences are at. */
class Progress {
  /** @type {Map<vscode.TestItem, vscode.Location[]>} */
  #steps = new Map();
  /** @type {NodeJS.Timeout | undefined} */
  #redraw;
  #mark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.rangeHighlightBackground'),
    after: { contentText: 'running', margin: '0 0 0 2em', color: new vscode.ThemeColor('editorCodeLens.foreground') },
  });
  #listener = vscode.window.onDidChangeVisibleTextEditors(() => this.#draw());

  /** @param {vscode.TestItem} item @param {vscode.Location[]} stack empty once it has ended */
  show(item, stack) {
    if (stack.length > 0) this.#steps.set(item, stack);
    else this.#steps.delete(item);
    // Steps may come far faster than anyone could follow.
    this.#redraw ??= setTimeout(() => this.#draw(), 50);
  }

  #draw() {
    this.#redraw = undefined;
    const locations = [...this.#steps.values()].flat();
    for (const editor of vscode.window.visibleTextEditors) {
      const here = locations.filter((location) => location.uri.fsPath === editor.document.uri.fsPath);
      const lines = new Set(here.map((location) => location.range.start.line));
      editor.setDecorations(this.#mark, [...lines].map((line) => new vscode.Range(line, 0, line, 0)));
    }
  }

  dispose() {
    clearTimeout(this.#redraw);
    this.#listener.dispose();
    this.#mark.dispose();
  }
}

module.exports = { Progress };
