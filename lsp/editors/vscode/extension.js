'use strict';

const path = require('node:path');
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');
const { findSeq } = require('./find.js');

/** @type {LanguageClient | undefined} */
let client;

/** Restarts wait for each other, so that two servers never run at once. */
let restarted = Promise.resolve();

function program() {
  const configured = vscode.workspace.getConfiguration('seq').get('path', '');
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const isRelative = folder && configured !== path.basename(configured);
  return findSeq(isRelative ? path.resolve(folder, configured) : configured, process.env);
}

async function stop() {
  if (client?.isRunning()) await client.stop();
  client = undefined;
}

async function start() {
  if (!vscode.workspace.isTrusted) return;
  const headed = vscode.workspace.getConfiguration('seq').get('headed', false);
  const server = { command: await program(), args: headed ? ['lsp', '--headed'] : ['lsp'] };
  client = new LanguageClient('seq', 'seq', server, {
    documentSelector: [
      { language: 'seq', scheme: 'file' },
      { language: 'seq', scheme: 'untitled' },
      { language: 'json', scheme: 'file' },
      { pattern: '**/seq.toml', scheme: 'file' },
    ],
  });
  await client.start();
}

/** @param {unknown} error */
async function complain(error) {
  const openSetting = 'Open the Setting';
  if ((await vscode.window.showErrorMessage(error instanceof Error ? error.message : String(error), openSetting)) === openSetting) {
    await vscode.commands.executeCommand('workbench.action.openSettings', 'seq.path');
  }
}

function restart() {
  restarted = restarted.then(stop).then(start).catch((error) => void complain(error));
  return restarted;
}

/**
 * Lets F5 debug the open file when there is no launch.json.
 * @param {vscode.WorkspaceFolder | undefined} _folder
 * @param {vscode.DebugConfiguration} configuration
 * @returns {vscode.DebugConfiguration}
 */
function resolveDebugConfiguration(_folder, configuration) {
  return configuration.request ? configuration : { type: 'seq', request: 'launch', name: 'Debug this sequence', program: '${file}', headed: true };
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand('seq.restart', restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('seq') && restart()),
    vscode.debug.registerDebugConfigurationProvider('seq', { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory('seq', {
      createDebugAdapterDescriptor: async () => new vscode.DebugAdapterExecutable(await program(), ['dap']),
    }),
  );
  return restart();
}

module.exports = { activate, deactivate: stop };
