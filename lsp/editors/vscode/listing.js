'use strict';

const vscode = require('vscode');

/** The server hears of a change on disk a quarter of a second after we do. */
const DELAY = 600;

/** Keeps the tree of tests up to date with the files, saved or not. */
class Listing {
  /** @type {Map<string, NodeJS.Timeout>} by a file's URI, or '' for all */
  #due = new Map();

  /**
   * @param {import('./tree.js').Tree} tree
   * @param {(uris: string[]) => Promise<import('./tree.js').ListedFile[] | undefined>} list asks the server, if it is running
   */
  constructor(tree, list) {
    this.tree = tree;
    this.list = list;
    const watcher = vscode.workspace.createFileSystemWatcher('**/{*.seq,seq.toml,*.csv,*.json}');
    // A folder that is deleted or renamed is reported without its files.
    const folders = vscode.workspace.createFileSystemWatcher('**', true, true);
    const changed = (/** @type {vscode.Uri} */ uri) => {
      if (!/\/(node_modules|\.seq-results|\.git)\//.test(uri.path)) this.#soon('');
    };
    this.listeners = [
      ...[watcher, watcher.onDidCreate(changed), watcher.onDidChange(changed), folders, folders.onDidDelete(changed)],
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.#soon('')),
      vscode.workspace.onDidChangeTextDocument(({ document }) => tree.rootOf(document.uri) && this.#soon(document.uri.toString())),
    ];
  }

  /** @param {string} [uri] one file */
  async refresh(uri) {
    const files = await this.list(uri ? [uri] : []);
    if (uri) files?.forEach((file) => this.tree.update(file));
    else if (files) this.tree.replace(files);
  }

  /** @param {string} uri */
  #soon(uri) {
    clearTimeout(this.#due.get(uri));
    this.#due.set(uri, setTimeout(() => void this.refresh(uri), DELAY));
  }

  dispose() {
    this.#due.forEach(clearTimeout);
    this.listeners.forEach((listener) => listener.dispose());
  }
}

module.exports = { Listing };
