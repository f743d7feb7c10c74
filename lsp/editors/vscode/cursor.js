'use strict';

const path = require('node:path');
const vscode = require('vscode');
const { EXIT_CANCELLED } = require('./results.js');
const { runSeq } = require('./run.js');

/**
 * Runs a command of seq at the cursor's line, and returns what it printed.
 * @param {string[]} command
 * @param {string} invitation what to do once the sequence has come there
 * @param {vscode.TextEditor} editor
 */
async function atCursor(command, invitation, { document, selection }) {
  if (document.isUntitled || !(await vscode.workspace.saveAll(false))) throw new Error('Save the file first.');
  const folder = vscode.workspace.getWorkspaceFolder(document.uri)?.uri.fsPath ?? path.dirname(document.uri.fsPath);
  const args = [...command, `${document.uri.fsPath}:${selection.active.line + 1}`];
  /** @type {string[]} */
  const lines = [];
  const options = { location: vscode.ProgressLocation.Notification, title: 'seq', cancellable: true };
  const { status, errors } = await vscode.window.withProgress(options, (progress, token) => {
    progress.report({ message: `Running the sequence to line ${selection.active.line + 1}…` });
    // Until seq first speaks, a click in the window would act on the page.
    return runSeq(args, folder, token, (line) => lines.push(line), () => progress.report({ message: invitation }));
  });
  if (status !== 0 && status !== EXIT_CANCELLED) void vscode.window.showErrorMessage(errors.trim());
  return lines.join('\n');
}

/** Puts the locator of the element that the person clicks at the cursor. @param {vscode.TextEditor} editor */
async function pickLocator(editor) {
  const { document } = editor;
  await document.save(); // Saving may format it, which moves the cursor.
  const { version } = document;
  const { selection } = editor;
  const locator = await atCursor(['pick'], "Click an element in the browser's window.", editor);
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
  const unwritten = await atCursor(['record', '--at'], "Recording. Use the browser's window, then press Finish there.", editor);
  if (unwritten) await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'seq', content: unwritten }));
}

module.exports = { pickLocator, recordAtCursor };
