'use strict';

const { randomUUID } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const vscode = require('vscode');
const { leavesOf } = require('./tree.js');

const MOST_KEPT = 20;

/** package.json shows the button on a message whose context starts so. */
const LINK = 'seq.trace:';

/** VS Code has `contextValue`, and so the button, from 1.84. @typedef {vscode.TestMessage & {contextValue?: string}} Message */

/**
 * The HTML report of one run.
 * @typedef {object} Trace
 * @property {(message: Message) => void} link gives a failure the button that shows it
 * @property {(item: vscode.TestItem) => void} covers
 * @property {() => void} keep is for when seq has written it
 */

/** Keeps the reports of the latest runs, so that each failure's link leads to its own. */
class Traces {
  /** @type {WeakMap<vscode.TestItem, string>} */
  #latest = new WeakMap();

  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder;
  }

  /**
   * A path for seq to write its reports to. It is in the output folder, the only place that a policy allows.
   * @param {string} root the workspace
   */
  newDestination(root) {
    return path.join(root, '.seq-results', `${randomUUID()}.html`);
  }

  /** @param {string} destination @returns {Trace} */
  expect(destination) {
    const name = `${Date.now()}-${randomUUID()}.html`;
    return {
      link: (message) => void (message.contextValue = LINK + name),
      covers: (item) => void this.#latest.set(item, name),
      keep: () => {
        if (!fs.existsSync(destination)) return;
        // The two folders may be on different disks.
        fs.mkdirSync(this.folder, { recursive: true });
        fs.copyFileSync(destination, path.join(this.folder, name));
        fs.rmSync(destination);
        this.#names().slice(0, -MOST_KEPT).forEach((old) => fs.rmSync(path.join(this.folder, old), { force: true }));
      },
    };
  }

  /** @param {{message: Message} | vscode.TestItem} [what] a failure or a test; without either, the last run */
  async show(what) {
    const kept = this.#names();
    const wanted = what ? this.#namesFor(what) : kept;
    const name = kept.findLast((each) => wanted.includes(each));
    if (!name) return void vscode.window.showInformationMessage('There is no trace of that. One is written when a run ends.');
    const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel('seq.trace', 'Trace', vscode.ViewColumn.Beside, options);
    panel.webview.html = await fs.promises.readFile(path.join(this.folder, name), 'utf8');
  }

  /** @param {{message: Message} | vscode.TestItem} what */
  #namesFor(what) {
    if ('message' in what) return [what.message.contextValue?.slice(LINK.length)];
    return leavesOf([what]).map((leaf) => this.#latest.get(leaf));
  }

  /** Oldest first. */
  #names() {
    return fs.existsSync(this.folder) ? fs.readdirSync(this.folder).filter((name) => name.endsWith('.html')).sort() : [];
  }
}

module.exports = { Traces };
