'use strict';

const path = require('node:path');
const vscode = require('vscode');
const { findSeq } = require('./find.js');

const settings = () => vscode.workspace.getConfiguration('seq');

/** The path of seq. An untrusted folder gets none, since its settings and its packages could name any program. */
async function program() {
  if (!vscode.workspace.isTrusted) throw new Error('seq runs nothing in a folder that is not trusted.');
  const configured = settings().get('path', '');
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const isRelative = folders[0] && configured !== path.basename(configured);
  // In a repository of several packages, seq is installed beside its seq.toml.
  const manifests = configured ? [] : await vscode.workspace.findFiles('**/seq.toml', '**/node_modules/**', 20);
  const projects = [...folders, ...manifests.map((manifest) => path.dirname(manifest.fsPath))];
  return findSeq(isRelative ? path.resolve(folders[0], configured) : configured, process.env, projects);
}

/** @returns {Record<string, string>} the variables to add to seq's environment */
function variables() {
  return settings().get('variables', {});
}

function environmentFlags() {
  const environment = settings().get('env', '');
  return environment ? [`--env=${environment}`] : [];
}

module.exports = { settings, program, variables, environmentFlags };
