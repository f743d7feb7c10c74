'use strict';

const path = require('node:path');
const vscode = require('vscode');
const { EXIT_CANCELLED } = require('./results.js');
const { runSeq } = require('./run.js');

/**
 * Runs a command of seq at the cursor's line, and returns what it printed.
 * @param {string[]} command
 * @param {string} title
 * @param {vscode.TextEditor} editor
 */
async function atCursor(command, title, { document, selection }) {
  if (document.isUntitled || !(await vscode.workspace.saveAll(false))) throw new Error('Save the file first.');
  const folder = vscode.workspace.getWorkspaceFolder(document.uri)?.uri.fsPath ?? path.dirname(document.uri.fsPath);
  const args = [...command, `${document.uri.fsPath}:${selection.active.line + 1}`];
  /** @type {string[]} */
  const lines = [];
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const keep = (/** @type {string} */ line) => lines.push(line);
  const { status, errors } = await vscode.window.withProgress(options, (_, token) => runSeq(args, folder, token, keep));
  if (status !== 0 && status !== EXIT_CANCELLED) void vscode.window.showErrorMessage(errors.trim());
  return lines.join('\n');
}

/** Puts the locator of the element that the person clicks at the cursor. @param {vscode.TextEditor} editor */
async function pickLocator(editor) {
  const { document } = editor;
  await document.save(); // Saving may format it, which moves the cursor.
  const { version } = document;
  const { selection } = editor;
  const locator = await atCursor(['pick'], 'Once the sequence has come to this line, click an element in its window', editor);
  if (!locator) return;
  if (document.version !== version) {
    await vscode.env.clipboard.writeText(locator);
    return void vscode.window.showInformationMessage('The file has changed meanwhile, so the locator is on the clipboard.');
  }
  const before = document.lineAt(selection.start.line).text.slice(0, selection.start.character);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, selection, /[\w,]$/.test(before) ? ` ${locator}` : locator);
  await vscode.workspace.applyEdit(edit);
}

/** seq writes the steps into the file itself, and prints them only if it cannot. @param {vscode.TextEditor} editor */
async function recordAtCursor(editor) {
  await editor.document.save();
  const unwritten = await atCursor(['record', '--at'], 'Once the sequence is past this line, use its window, then press Finish', editor);
  if (unwritten) await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'seq', content: unwritten }));
}

module.exports = { pickLocator, recordAtCursor };
