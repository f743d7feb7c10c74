'use strict';

const vscode = require('vscode');
const { program, settings, variables } = require('./settings.js');

/**
 * Lets F5 debug the open file when there is no launch.json. What VS Code has set, as `noDebug` for Ctrl+F5, stays.
 * @param {vscode.WorkspaceFolder | undefined} _folder
 * @param {vscode.DebugConfiguration} given
 * @returns {vscode.DebugConfiguration}
 */
function resolveDebugConfiguration(_folder, given) {
  const openFile = { type: 'seq', request: 'launch', name: 'Debug this file', program: '${file}', headed: true };
  return { env: settings().get('env', ''), ...given, ...(given.request ? {} : openFile) };
}

/** @param {vscode.DebugSession} session */
async function createDebugAdapterDescriptor(session) {
  return new vscode.DebugAdapterExecutable(await program(), ['dap'], { cwd: session.workspaceFolder?.uri.fsPath, env: variables() });
}

module.exports = { resolveDebugConfiguration, createDebugAdapterDescriptor };
