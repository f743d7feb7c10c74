// Run in an unpacked extension: its code loads with nothing but VS Code and Node, and it holds all that its manifest names.
const assert = require('node:assert/strict');
const { existsSync, readFileSync } = require('node:fs');
const Module = require('node:module');
const { resolve } = require('node:path');

const anything = new Proxy({}, { get: () => class {} });
const load = Module._load;
Module._load = (name, ...rest) => (name === 'vscode' ? anything : load(name, ...rest));

const manifest = readFileSync('package.json', 'utf8');
assert.equal(typeof require(resolve(JSON.parse(manifest).main)).activate, 'function');
for (const [, path] of manifest.matchAll(/"(\.\/[^"]+)"/g)) assert.ok(existsSync(path), path);
assert.match(readFileSync('NOTICES.txt', 'utf8'), /==== vscode-languageclient /);
