// Tests the extension's grammar with the tokenizer that VS Code uses, and how it finds the program.
// SEQ_BIN is a folder that holds seq.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const extension = join(root, 'lsp/editors/vscode');
const require = createRequire(join(root, '.ci/package.json'));
const textmate = require('vscode-textmate');
const oniguruma = require('vscode-oniguruma');
const read = (...path) => readFileSync(join(...path), 'utf8');
const { contributes, main } = JSON.parse(read(extension, 'package.json'));

await oniguruma.loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')));
// Like the real one, this grammar of JavaScript has rules that would swallow a closing backtick.
const javascript = {
  scopeName: 'source.js',
  patterns: [{ name: 'keyword.js', match: '\\bconst\\b' }, { name: 'comment.js', match: '//.*' }, { name: 'string.js', begin: '[`"]', end: '[`"]' }],
};
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => (scope === 'source.js' ? javascript : JSON.parse(read(extension, contributes.grammars[0].path))),
}).loadGrammar('source.seq');

function tokenize(text) {
  let stack = textmate.INITIAL;
  const tokens = text.split('\n').flatMap((line) => {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    return result.tokens.map((token) => ({ text: line.slice(token.startIndex, token.endIndex), scope: token.scopes.at(-1) }));
  });
  return { tokens, depth: stack.depth };
}

const cases = {
  'param größe: number = 1.5s': { param: 'storage.type', größe: 'variable.parameter', number: 'support.type', '1.5s': 'constant.numeric' },
  'fill "#a\\"", "{{len("b")}}"  # why': { fill: 'support.function.verb', '#a': 'string', '\\"': 'constant.character', len: 'support.function', '# why': 'comment' },
  'let r = request "/a",  # why\n\n  method: type': { let: 'storage.type', request: 'support.function.verb', method: 'variable.other.property', type: 'variable.other' },
  'let n = count of a / b / c': { count: 'support.function.seq', of: 'keyword.operator', b: 'variable.other' },
  'expect url matches /#["/]/i and\n  not-yet.or(x) is not visible': {
    '/#["/]/i': 'string.regexp', and: 'keyword.operator', 'not-yet': 'variable.other', or: 'support.function', visible: 'support.constant',
  },
  'if a { click b } else if c { hover d }': { click: 'support.function.verb', else: 'keyword.control', hover: 'support.function.verb', d: 'variable.other' },
  'forEach x in [{a: 1}] where x.a max 2 {\n  log {b: true}\n}': { in: 'keyword.control', where: 'keyword.control', max: 'keyword.control', b: 'variable.other.property', true: 'constant' },
  'storage.setCookie name: "a"': { 'storage.setCookie': 'support.function.verb' },
  'eval js`const a = {{b}} // c`, timeout: 1s': { const: 'keyword.js', b: 'variable.other.seq', '// c': 'comment.js', timeout: 'variable.other.property' },
  'eval js```\n  const a = `#`\n```': { const: 'keyword.js', '#': 'string.js' },
  'timeout 2m\n  lock "a"': { timeout: 'storage.type', lock: 'storage.type' },
  'let id = run make, n: 1..last': { run: 'keyword.control', make: 'entity.name.function', '..': 'keyword.operator', last: 'variable.other.seq' },
  'let column(name) = [x for x in name where x]': { column: 'entity.name.function', for: 'keyword.control', where: 'keyword.control' },
  'while a max 2 { break }': { while: 'keyword.control', max: 'keyword.control', break: 'keyword.control' },
  'try { hover a } catch error { return 1 }': { try: 'keyword.control', hover: 'support.function.verb', catch: 'keyword.control', return: 'keyword.control' },
  'log """\n  # "a" {{b}}\n  """': { '  # "a" ': 'string', b: 'variable.other' },
  'node`const a`': { node: 'storage.type', const: 'keyword.js' },
  'fill "never closed': { 'never closed': 'string' },
};

for (const [lines, wants] of Object.entries(cases)) {
  test(lines, () => {
    const { tokens, depth } = tokenize(`sequence my-flow {\n  ${lines}\n  reload\n}`);
    for (const [text, want] of Object.entries({ 'my-flow': 'entity.name.function', ...wants, reload: 'support.function.verb' })) {
      const scope = tokens.find((token) => token.text === text)?.scope;
      assert.ok(scope?.startsWith(want), `${text} is ${scope}, not ${want}`);
    }
    assert.equal(depth, 1);
  });
}

test('every example ends outside all rules', () => {
  const files = readdirSync(join(root, 'examples'), { recursive: true }).filter((name) => name.endsWith('.seq'));
  assert.ok(files.length > 0);
  for (const name of files) assert.equal(tokenize(read(root, 'examples', name)).depth, 1, name);
});

test('the manifest names files that exist', () => {
  assert.ok(existsSync(join(extension, main)));
  const { wordPattern } = JSON.parse(read(extension, contributes.languages[0].configuration));
  assert.equal('größe-1 - 2'.match(new RegExp(wordPattern.pattern, wordPattern.flags))[0], 'größe-1');
});

test("coreutils' seq is passed over, and named if it is the only one", async () => {
  const { findSeq } = require(join(extension, 'find.js'));
  const system = { PATH: ['/usr/bin', '/bin'].join(delimiter), GOPATH: join(root, 'nowhere') };
  assert.equal(await findSeq('', { ...system, PATH: system.PATH + delimiter + process.env.SEQ_BIN }), join(process.env.SEQ_BIN, 'seq'));
  await assert.rejects(findSeq('', system), /\/usr\/bin\/seq is the seq that prints numbers/);
  await assert.rejects(findSeq(join(root, 'nowhere'), system), /There is no program/);
});
