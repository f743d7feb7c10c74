'use strict';

const { spawn } = require('node:child_process');
const { dirname } = require('node:path');
const { createInterface } = require('node:readline');
const { environmentFlags, program, settings, variables } = require('./settings.js');

const TRACE = '--trace=failed';

/**
 * Runs a command of seq to its end. A cancelled token stops it as Ctrl+C would, with its teardown.
 * @param {string[]} args
 * @param {string} cwd
 * @param {import('vscode').CancellationToken} token
 * @param {(line: string) => void} onLine hears standard output
 * @param {(line: string) => void} [onNote] hears standard error
 * @returns {Promise<{status: number | null, errors: string}>}
 */
async function runSeq(args, cwd, token, onLine, onNote) {
  const env = { ...process.env, ...variables(), SEQ_STOP_AT_EOF: '1' };
  const child = spawn(await program(), [...args, ...environmentFlags()], { cwd, env, windowsHide: true });
  const stop = () => child.stdin.destroy();
  const listener = token.onCancellationRequested(stop);
  if (token.isCancellationRequested) stop();
  let errors = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (errors += text));
  createInterface({ input: child.stdout }).on('line', onLine);
  if (onNote) createInterface({ input: child.stderr }).on('line', onNote);
  try {
    const status = await new Promise((resolve, reject) => child.on('error', reject).on('close', resolve));
    return { status, errors };
  } finally {
    listener.dispose();
  }
}

/**
 * @param {string[]} ids none for the whole workspace
 * @param {string} report where in the output folder to write the HTML report
 * @param {boolean} watch
 */
function argumentsOfRun(ids, report, watch) {
  return [
    ...['run', '--events', '--names', TRACE, `--output=${dirname(report)}`, `--report=html=${report}`],
    ...ids.map((id) => `--id=${id}`),
    ...(watch ? ['--watch'] : []),
    ...(settings().get('headed', false) ? ['--headed'] : []),
  ];
}

module.exports = { runSeq, argumentsOfRun };
