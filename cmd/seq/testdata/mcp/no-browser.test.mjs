// What a server does without a browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connect, SITE } from './client.mjs';

async function served(t, ...setup) {
  const m = await connect(...setup);
  t.after(m.close);
  const { tools } = await m.client.listTools();
  return { ...m, tools, names: tools.map((tool) => tool.name) };
}

test('the longest list of tools is short, and its hints are true', async (t) => {
  const { tools } = await served(t, {}, ['--allow-exec', '--connect', SITE]);
  // Such JSON has over four characters to the token, by cl100k_base and by o200k_base.
  assert.ok(JSON.stringify(tools).length < 32_000, `${JSON.stringify(tools).length} characters`);
  assert.deepEqual(tools.filter((tool) => tool.description.length >= 2000), []);
  assert.doesNotMatch(JSON.stringify(tools), /devharness/i);
  const readOnly = tools.filter((tool) => tool.annotations?.readOnlyHint).map((tool) => tool.name);
  assert.ok(readOnly.includes('snapshot') && readOnly.includes('check'));
  assert.deepEqual(readOnly.filter((name) => /screenshot|download|performance|audit|console|runSeq/i.test(name)), []);
});

test('a tool that could only refuse is not listed, and says why', async (t) => {
  const m = await served(t, { 'note.txt': 'mine' });
  assert.deepEqual(['exec', 'browser_force_claim', 'input', 'storage'].filter((name) => m.names.includes(name)), ['input', 'storage']);
  await m.fails(/^EVAL_BLOCKED: [^]*--allow-exec/, 'exec', { command: ['true'] });
  for (const text of ['node`1`', 'readFile("note.txt")', 'sequence a {\n  exec ["true"]\n}']) {
    await m.fails(/^EVAL_BLOCKED/, 'runSeq', { text });
  }
  await m.fails(/^BAD_ARGS: `readPage` only reads/, 'readPage', { selector: 'css(js`document.body.remove()`)' });
  const looking = await served(t, {}, ['--read-only']);
  assert.deepEqual(['fillForm', 'navigate', 'request'].filter((name) => looking.names.includes(name)), ['navigate', 'request']);
});

test('with --allow-exec, programs run and Node keeps its state', async (t) => {
  const m = await served(t, {}, ['--allow-exec']);
  assert.equal((await m.ok('exec', { command: ['printf', '%s', '{{a}} "b"'], saveAs: 'ran' })).value.stdout, '{{a}} "b"');
  await m.ok('assert', { left: '{{var:ran.status}}', operator: 'equals', right: 0 });
  await m.seq('node`globalThis.kept = 7`');
  assert.equal((await m.seq('node`kept`')).value, 7);
  assert.equal((await m.replay('repeat', { indices: [0, 1] })).ran, 2);
});

test('runSeq gives every step its value', async (t) => {
  const m = await served(t);
  const { steps } = await m.seq('let a = 1\nif a == 1 { let b = [a, 2] }\nlet c = "x"');
  assert.deepEqual(steps.map((step) => step.value), [1, true, [1, 2], 'x']);
  const { sequences } = await m.seq(`let twice(n) = n * 2
    sequence doubles {
      let a = twice(1)
      let b = twice(a)
      expect b == 4
    }
    sequence other { fail "no" }`);
  assert.deepEqual(sequences[0].steps.slice(0, 2).map((step) => step.value), [2, 4]);
  await m.replay('export', { name: 'doubles', format: 'seq' });
  await m.ok('check', { paths: ['doubles.seq'] });
});

test('doc explains what the list leaves out', async (t) => {
  const m = await served(t);
  assert.match((await m.ok('doc', { name: 'input.click' })).said, /clickCount +number +How many/);
  assert.match((await m.ok('doc', { name: 'replay' })).said, /create\(name\*, indices\*[^]*stepTo \(number\): Pause/);
  await m.fails(/^NOT_FOUND: .*`input.click`/, 'doc', { name: 'input.clik' });
});

test("a refusal names the parameter, and leaves the user's words alone", async (t) => {
  const m = await served(t, { 'a.seq': 'sequence "--from" {\n  expect timestamp > 0\n}\n' });
  await m.refuses(/^BAD_ARGS: `startFrom` 9 is past the end of `--from`/, 'run', { name: '--from', startFrom: 9 });
  await m.refuses(/^BAD_ARGS: `variables` who: /, 'run', { name: '--from', variables: { who: 'Ada' } });
});
