'use strict';

const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');
const { pickLocator, recordAtCursor } = require('./cursor.js');
const debugging = require('./debugging.js');
const { Listing } = require('./listing.js');
const { program, settings, variables } = require('./settings.js');
const { Testing } = require('./testing.js');

/** @type {LanguageClient | undefined} */
let client;

/** Restarts wait for each other, so that two servers never run at once. */
let restarted = Promise.resolve();

async function stop() {
  if (client?.isRunning()) await client.stop();
  client = undefined;
}

/** @param {Listing} listing */
async function start(listing) {
  if (!vscode.workspace.isTrusted) return;
  const args = settings().get('headed', false) ? ['lsp', '--headed'] : ['lsp'];
  const server = { command: await program(), args, options: { env: { ...process.env, ...variables() } } };
  client = new LanguageClient('seq', 'seq', server, {
    documentSelector: [
      { language: 'seq', scheme: 'file' },
      { language: 'seq', scheme: 'untitled' },
      { language: 'json', scheme: 'file' },
      { pattern: '**/seq.toml', scheme: 'file' },
    ],
    middleware: {
      // A file of the suite has icons in its gutter in place of the Run lens.
      provideCodeLenses: async (document, token, next) => {
        await restarted;
        return listing.tree.rootOf(document.uri) ? [] : next(document, token);
      },
    },
  });
  await client.start();
  await listing.refresh();
}

/** @param {string[]} uris @returns {Promise<import('./tree.js').ListedFile[] | undefined>} */
async function list(uris) {
  return client?.isRunning() ? client.sendRequest('workspace/executeCommand', { command: 'seq.list', arguments: uris }) : undefined;
}

/** @param {unknown} error */
async function complain(error) {
  const openSetting = 'Open the Setting';
  if ((await vscode.window.showErrorMessage(error instanceof Error ? error.message : String(error), openSetting)) === openSetting) {
    await vscode.commands.executeCommand('workbench.action.openSettings', 'seq.path');
  }
}

/** @param {(editor: vscode.TextEditor) => Promise<void>} command */
const inEditor = (command) => () => vscode.window.activeTextEditor && command(vscode.window.activeTextEditor);

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const testing = new Testing((context.storageUri ?? context.globalStorageUri).fsPath);
  const listing = new Listing(testing.tree, list);
  const restart = () => {
    restarted = restarted.then(stop).then(() => start(listing)).catch((error) => void complain(error));
    return restarted;
  };
  testing.controller.refreshHandler = () => listing.refresh();
  context.subscriptions.push(
    testing,
    listing,
    vscode.commands.registerCommand('seq.restart', restart),
    vscode.commands.registerCommand('seq.showTrace', (what) => testing.traces.show(what)),
    vscode.commands.registerCommand('seq.pickLocator', inEditor(pickLocator)),
    vscode.commands.registerCommand('seq.recordAtCursor', inEditor(recordAtCursor)),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('seq') && restart()),
    vscode.debug.registerDebugConfigurationProvider('seq', debugging),
    vscode.debug.registerDebugAdapterDescriptorFactory('seq', debugging),
  );
  return restart();
}

module.exports = { activate, deactivate: stop };
