#!/usr/bin/env node
'use strict';

// Starts the program from the package for this platform.

const { spawn } = require('node:child_process');
const os = require('node:os');
const path = require('node:path');
const tty = require('node:tty');

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`seq: ${message}`);
  process.exit(2);
}

function findProgram() {
  const { name, optionalDependencies } = require(path.join(__dirname, 'package.json'));
  const wanted = `${name}-${process.platform}-${process.arch}`;
  if (!(wanted in optionalDependencies)) fail(`this release has no program for ${process.platform} on ${process.arch}`);
  try {
    return require.resolve(`${wanted}/bin/${process.platform === 'win32' ? 'seq.exe' : 'seq'}`);
  } catch {
    return fail(`${wanted} is not installed. Install ${name} again on this machine, and do not omit optional dependencies.`);
  }
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (error) => fail(error.message));
child.on('exit', (status, signal) => process.exit(signal ? 128 + os.constants.signals[signal] : status));

// The program gets to run its teardown. A terminal sends it Ctrl+C by itself, and on Windows passing a signal on would kill it.
const hearsCtrlC = [0, 1, 2].some((stream) => tty.isatty(stream));
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, () => {
    if (process.platform !== 'win32' && !(signal === 'SIGINT' && hearsCtrlC)) child.kill(signal);
  });
}
