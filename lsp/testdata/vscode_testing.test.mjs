// Tests the Testing view's code against the real binary, with sequences that need no browser.
// SEQ_BIN is a folder that holds seq.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';

const require = createRequire(import.meta.url);
const vscode = require('./vscode_api.cjs');
const load = Module._load;
Module._load = (name, ...rest) => (name === 'vscode' ? vscode : load(name, ...rest));
const { Testing } = require('../editors/vscode/testing.js');
const { resolveDebugConfiguration } = require('../editors/vscode/debugging.js');
const rpc = createRequire(new URL('../../.ci/package.json', import.meta.url))('vscode-jsonrpc/node');

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'seq view ')));
function write(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}
write('shop/seq.toml', 'policy.noEval = true\n[projects.wide]\n[projects.phone]\ntags = ["small"]\n');
write('shop/cart.seq', `sequence rows {
  tags small
  param n: number
  examples [
    {n: 1},
    {n: 2},
  ]
  run check, total: n
}
sequence slow {
  wait 1m
  teardown { log "tidied" }
}`);
write('shop/_lib/check.seq', 'helper check {\n  param total\n  expect {total: total} == {total: 1}\n}');
write('shop/broken.seq', 'sequence broken {\n  clik "#a"\n}');
write('plain.seq', 'sequence plain {\n  expect env("WHO", "") == "Ada"\n}');

vscode.settings = { path: join(process.env.SEQ_BIN, 'seq'), variables: { WHO: 'Ada', SEQ_BROWSER: join(folder, 'none') } };
vscode.workspace.workspaceFolders = [{ uri: vscode.Uri.file(folder) }];
const testing = new Testing(join(folder, '.storage'));
const server = spawn(vscode.settings.path, ['lsp']);
const connection = rpc.createMessageConnection(server.stdout, server.stdin);
connection.listen();
await connection.sendRequest('initialize', { capabilities: {}, rootUri: pathToFileURL(folder).href });
const list = (...uris) => connection.sendRequest('workspace/executeCommand', { command: 'seq.list', arguments: uris });
testing.tree.replace(await list());
after(() => {
  server.stdin.end();
  testing.dispose();
  rmSync(folder, { recursive: true });
});

const outline = (items) => [...items.values()].map((item) => item.label + (item.children.size ? `{${outline(item.children)}}` : '')).join(' ');
const inShop = (id) => testing.tree.find(join(folder, 'shop'), id);

async function run(request, source = new vscode.CancellationTokenSource()) {
  const [[ended]] = await Promise.all([once(vscode.heard, 'run'), testing.run(request, source.token)]);
  return ended;
}

test('the tree has folders, files, sequences, rows and projects, also of a file with an error', () => {
  const rows = 'rows{[1: n = 1] (wide) [1: n = 1] (phone) [2: n = 2] (wide) [2: n = 2] (phone)}';
  assert.equal(outline(testing.controller.items), `plain.seq{plain} shop{broken.seq{broken{(wide)}} cart.seq{${rows} slow{(wide)}}}`);
  assert.equal(inShop('cart.seq::rows[2]@wide').range.startLine, 5);
});

test('a failure has its difference, its places and its trace', async () => {
  const ended = await run({ include: [inShop('cart.seq::rows')], exclude: [inShop('cart.seq::rows[2]@phone')] });
  assert.deepEqual(ended.verdicts, { '[1: n = 1] (wide)': 'passed', '[1: n = 1] (phone)': 'passed', '[2: n = 2] (wide)': 'failed' });
  const [inHelper, atCall] = ended.messages;
  assert.deepEqual([inHelper.expectedOutput, inHelper.actualOutput], ['{\n  "total": 1\n}', '{\n  "total": 2\n}']);
  const places = [inHelper, atCall].map(({ location }) => [location.uri.fsPath, location.range.start.line]);
  assert.deepEqual(places, [[join(folder, 'shop/_lib/check.seq'), 2], [join(folder, 'shop/cart.seq'), 7]]);
  await testing.traces.show({ message: atCall });
  assert.match(vscode.window.panel.webview.html, /ASSERT_FAILED/);
});

test('a refused run is an error that says why', async () => {
  const ended = await run({ include: [inShop('broken.seq')] });
  assert.deepEqual(ended.verdicts, { '(wide)': 'errored' });
  assert.match(ended.messages[0].message, /did you mean `click`/);
});

test('the running line is marked, and Stop runs the teardown', async () => {
  const source = new vscode.CancellationTokenSource();
  const setDecorations = (_, ranges) => ranges[0]?.startLine === 10 && source.cancel();
  vscode.window.visibleTextEditors = [{ document: { uri: inShop('cart.seq').uri }, setDecorations }];
  const ended = await run({ include: [inShop('cart.seq::slow')] }, source);
  assert.deepEqual(ended.verdicts, { '(wide)': 'skipped' });
  assert.match(ended.output, /log: tidied/);
});

test('a watch runs again at each save, and leaves the workspace inside alone', async () => {
  const source = new vscode.CancellationTokenSource();
  const watching = testing.run({ include: [testing.tree.find(folder, 'plain.seq')], continuous: true }, source.token);
  const verdicts = async () => (await once(vscode.heard, 'run'))[0].verdicts;
  try {
    assert.deepEqual(await verdicts(), { plain: 'passed' });
    write('plain.seq', 'sequence plain {\n  expct\n}');
    assert.deepEqual(await verdicts(), { plain: 'errored' });
    write('plain.seq', 'sequence plain {\n  expect env("WHO", "") == "Grace"\n}');
    assert.deepEqual(await verdicts(), { plain: 'failed' });
  } finally {
    source.cancel();
    await watching;
  }
});

test('the tree follows unsaved text, and files that go', async () => {
  const uri = pathToFileURL(join(folder, 'plain.seq')).href;
  const textDocument = { uri, languageId: 'seq', version: 1, text: 'sequence typed {\n  click\n' };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  testing.tree.replace(await list(uri));
  assert.equal(outline(testing.controller.items), 'plain.seq{typed}');
});

test('Ctrl+F5 stays a run without debugging', () => {
  const { noDebug, program } = resolveDebugConfiguration(undefined, { noDebug: true });
  assert.deepEqual([noDebug, program], [true, '${file}']);
});
