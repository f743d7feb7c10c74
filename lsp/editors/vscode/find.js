'use strict';

const { execFile } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/**
 * Asks a program who it is. coreutils, BusyBox and the BSDs all have a `seq` that prints numbers.
 * @param {string} program
 * @returns {Promise<'ours' | 'other' | 'missing'>}
 */
function identify(program) {
  return new Promise((resolve) => {
    execFile(program, ['--version'], { timeout: 10_000 }, (error, stdout) => {
      if (/^seq \d+\.\d+/.test(stdout)) resolve('ours');
      else resolve(typeof error?.code === 'string' ? 'missing' : 'other');
    });
  });
}

/** The folder of the program in a project's npm package, or else in that of a folder above. @param {string} folder @returns {string[]} */
function npmFolders(folder) {
  const modules = path.join(folder, 'node_modules');
  const scopes = fs.existsSync(modules) ? fs.readdirSync(modules).filter((name) => name.startsWith('@')) : [];
  const here = scopes.filter((scope) => fs.existsSync(path.join(modules, scope, 'seq'))).flatMap((scope) => {
    // With pnpm, the platform's package may lie only beside the real place of the one that picks it.
    const picker = path.join(modules, scope, 'seq');
    return [fs.realpathSync(picker), picker].map((place) => path.join(place, '..', `seq-${process.platform}-${process.arch}`, 'bin'));
  });
  return folder === path.dirname(folder) ? here : [...here, ...npmFolders(path.dirname(folder))];
}

/**
 * @param {NodeJS.ProcessEnv} env
 * @param {string[]} projects
 * @returns {string[]} where a seq may be, in order
 */
function candidates(env, projects) {
  const goPaths = (env.GOPATH || path.join(os.homedir(), 'go')).split(path.delimiter);
  const folders = [
    ...projects.flatMap(npmFolders),
    ...(env.PATH ?? '').split(path.delimiter),
    env.GOBIN ?? '',
    ...goPaths.map((root) => path.join(root, 'bin')),
    '/usr/lib/seq/bin',
  ];
  const name = process.platform === 'win32' ? 'seq.exe' : 'seq';
  return [...new Set(folders.filter((folder) => path.isAbsolute(folder)))].map((folder) => path.join(folder, name));
}

/**
 * Finds the program that speaks the language. If there is none, the error says what was found instead.
 * @param {string} configured the setting seq.path
 * @param {NodeJS.ProcessEnv} env
 * @param {string[]} projects folders whose npm packages come first
 * @returns {Promise<string>}
 */
async function findSeq(configured, env, projects = []) {
  let other = '';
  for (const program of configured ? [configured] : candidates(env, projects)) {
    const identity = await identify(program);
    if (identity === 'ours') return program;
    if (identity === 'other') other ||= program;
  }
  const found = other
    ? `${other} is the seq that prints numbers, from coreutils or the like, not the one that runs .seq files.`
    : `There is no program ${configured || 'seq on PATH'}.`;
  throw new Error(`${found} Install seq, or name it in the setting seq.path.`);
}

module.exports = { findSeq };
