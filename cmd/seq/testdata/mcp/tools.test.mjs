import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { after, test } from 'node:test';
import { SHOP, SITE, connect, posted, require, until } from './client.mjs';

const post = (key, body) => `request "/api/log?key=${key}", method: "POST", body: "${body}"`;
const m = await connect({
  'steps.seq': `sequence steps {
  # the first
  start "/form"
  secret password = env("MCP_PASSWORD")
  ${post('steps', 'one')}
  fill label("Name"), password
  let n = 2
  ${post('steps', 'n={{n}}')}
  teardown {
    ${post('steps', 'down')}
  }
}
`,
  'slow.seq': `sequence slow {\n  start "/form"\n  tags slow\n  ${post('slow', 'up')}\n  wait 1h\n  teardown {\n    ${post('slow', 'down')}\n  }\n}\n`,
  'suite/a.seq': 'sequence a {\n  tags ui\n  fail "planted"\n}\n',
  'suite/b.seq': 'sequence b {\n  tags api\n  run shared\n}\n',
  'suite/_helpers/shared.seq': 'sequence shared {\n  log "shared"\n}\n',
}, [], { MCP_PASSWORD: 'correct-horse-battery' });
after(() => m.close());

test('every tool has a schema that compiles, and those that seq refuses are left out', async () => {
  const { tools } = await m.client.listTools();
  const Ajv = require('ajv');
  for (const tool of tools) new Ajv({ strict: true, strictRequired: false }).compile(tool.inputSchema);
  const named = Object.fromEntries(tools.map((tool) => [tool.name, tool.inputSchema.properties]));
  assert.equal(Object.keys(named).length, tools.length);
  assert.ok(named.input.action.enum.includes('click') && named.input.connectionReason && named.request.saveAs);
  assert.ok(named.replay.action.enum.includes('recordInteraction'));
  assert.ok(!named.server && !named.issues);
});

test('a sequence is built on the shop, saved, and passes from its files', async () => {
  const on = { connectionReason: 'Shop Test One' };
  const indices = [
    await m.ok('navigate', { action: 'goto', url: SHOP, ...on }),
    await m.ok('input', { action: 'click', selector: 'listitem().having("Lamp").button("Add to cart")', ...on }),
    await m.ok('inspect', { action: 'evaluateExpression', expression: '1', saveAs: 'one', ...on }),
    await m.ok('assert', { selector: 'region("Cart").listitem()', condition: 'count', operator: 'equals', right: '{{var:one}}', ...on }),
  ].map((reply) => reply.historyIndex);
  assert.deepEqual(indices, [0, 1, 2, 3]);
  const created = await m.replay('create', { name: 'buy-lamp', indices, description: 'One {{lamp}}' });
  assert.match(created.text, /^ {2}click listitem\(\)\.having\("Lamp"\)\.button\("Add to cart"\)$/m);
  assert.doesNotMatch(created.text, /^ {2}on /m);

  const started = await m.replay('run', { sequenceId: created.sequenceId, baseUrl: SHOP, killChromeOnFinish: true });
  assert.equal(started.state, 'running');
  const ended = await m.replay('status', { runId: started.runId, wait: true });
  assert.deepEqual([ended.state, ended.closed], ['completed', ['buy-lamp-run']]);

  await m.replay('export', { name: 'buy-lamp' });
  const saved = JSON.parse(m.read('.cdp-tools/sequences/buy-lamp.json'));
  assert.deepEqual([saved.description, saved.recordedConnection, saved.commands.length], ['One {{lamp}}', 'shop-test-one', 4]);
  await m.refuses(/^CONFLICT: .*\n.*overwrite/, 'export', { name: 'buy-lamp' });
  await m.replay('export', { name: 'buy-lamp', format: 'playwright' });
  assert.match(m.read('tests/e2e/buy-lamp.spec.ts'), /getByRole\('button', \{ name: 'Add to cart' \}\)/);
  await m.refuses(/^CONFLICT/, 'export', { name: 'buy-lamp', format: 'playwright' });
  await m.replay('export', { name: 'buy-lamp', format: 'puppeteer' });
  assert.ok(m.exists('tests/puppeteer/buy-lamp.test.js'));
  await m.replay('export', { name: 'buy-lamp', format: 'seq' });
  execFileSync('seq', ['run', 'buy-lamp.seq', '.cdp-tools/sequences/buy-lamp.json', '--base-url', SHOP], { cwd: m.folder });
  await m.refuses(/^BAD_ARGS/, 'export', { name: 'buy-lamp', filename: '../outside' });
  assert.equal(JSON.parse((await m.replay('get', { name: 'buy-lamp', outputFormat: 'commands' })).text)[0].tool, 'navigate');
  await m.refuses(/^BAD_ARGS: `events`/, 'get', { name: 'buy-lamp', outputFormat: 'events' });
});

test('a failure has its code, and a way on', async () => {
  await m.seq('goto "/form"', 'form');
  await m.fails(/^AMBIGUOUS: [^]*matches: [^]*Save[^]*next:/, 'input', { action: 'click', selector: 'button()', connectionReason: 'form' });
  await m.fails(/^BAD_ARGS: .*`selecter`.*`selector`/, 'input', { action: 'click', selecter: '#a' });
  await m.fails(/^BAD_ARGS: .*`clik`/, 'input', { action: 'clik' });
  await m.fails(/^TAB_GONE: the connection `from` does not exist/, 'input', { action: 'click', selector: '#save', connectionReason: 'from' });
  await m.fails(/^CHECK_FAILED: <input>:1:/, 'runSeq', { text: 'click #save' });
  await m.refuses(/^BAD_ARGS: `issueId`/, 'recordInteraction', { issueId: 7 });
  await m.refuses(/^NO_BROWSER: .*\n.*--headed/, 'recordInteraction', { connectionReason: 'form' });
  await m.refuses(/^BAD_ARGS: the history has no entry 999/, 'create', { name: 'x', indices: [999] });
  await m.refuses(/^BAD_ARGS: `indices` takes whole/, 'repeat', { indices: [0.5] });
  await m.refuses(/^SEQUENCE_NOT_FOUND: .*`steps`/, 'run', { name: 'step' });
  await m.refuses(/^BAD_ARGS: `startFrom` 9 is past the end/, 'run', { name: 'steps', startFrom: 9 });
  await m.refuses(/^REPLAY_RUN_NOT_FOUND/, 'status', { runId: 'run-0' });
  await m.refuses(/^NOT_PAUSED/, 'step');
});

test('text gives values and matches, a screenshot a picture, and check the line', async () => {
  assert.equal((await m.seq('text of "h1"', 'form')).value, 'Form');
  assert.equal((await m.seq('button()', 'form')).matches, 2);
  assert.equal((await m.ok('screenshot', { action: 'viewport', connectionReason: 'form' })).result.content[1].type, 'image');
  const { diagnostics } = await m.fails(/^CHECK_FAILED/, 'check', { text: 'goto "/"\nclik "#a"' });
  assert.deepEqual(diagnostics.map((d) => [d.line, d.column]), [[2, 1]]);
  await m.ok('check', { paths: ['suite'] });
  const whole = await m.ok('runSeq', { text: 'sequence whole {\n  param x: number\n  expect x == 3\n}', variables: { x: '3' } });
  assert.equal(whole.state, 'completed');
});

test('a run pauses, takes steps by hand and an insertion, and finishes; its secret never shows', async () => {
  const replies = [await m.replay('run', { name: 'steps', stepTo: 2, wait: true })];
  assert.deepEqual([replies[0].state, replies[0].step, await posted('steps')], ['paused', 3, ['one']]);
  replies.push(await m.seq('value of label("Name")'), await m.seq('log password'), await m.seq('log "correct-horse-battery"'));
  assert.equal(replies[1].value, '••••••');
  const spelled = [replies.at(-1).historyIndex];
  await m.refuses(/spells out a secret/, 'create', { name: 'leak', indices: spelled });
  await m.refuses(/spells out a secret/, 'insert', { insertIndices: spelled, overwrite: true });
  const { historyIndex } = await m.seq(post('steps', 'by hand'));
  replies.push(await m.replay('insert'), await m.replay('history'), await m.replay('status'));
  await m.replay('insert', { insertIndices: [historyIndex], overwrite: true });
  assert.match(m.read('steps.seq'), /# the first[^]*password\n {2}request .*"by hand"\n {2}let n/);

  replies.push(await m.replay('step'));
  assert.equal(replies.at(-1).step, 5);
  m.write('steps.seq', m.read('steps.seq').replace('n={{n}}', 'edited {{n}}'));
  replies.push(await m.replay('finish'));
  assert.deepEqual([replies.at(-1).state, await posted('steps')], ['completed', ['one', 'by hand', 'edited 2', 'down']]);
  replies.push(await m.seq('value of label("Name")', 'steps-run'));
  assert.equal(replies.at(-1).value, '••••••');
  assert.doesNotMatch(JSON.stringify(replies) + m.read('.seq-results/history.log'), /correct-horse/);
  await m.refuses(/held a secret/, 'runFromLog', { lines: [2] });
  await m.replay('runFromLog', { lines: [1] });
  assert.equal((await posted('steps')).at(-1), 'by hand');
});

test('cancel stops a run, paused or not, and its teardown happens', async () => {
  const { runId } = await m.replay('run', { name: 'slow', connectionReason: 'form' });
  await until(async () => (await posted('slow')).length > 0);
  await m.fails(new RegExp(`^TAB_CLAIMED: the run .${runId}`), 'runSeq', { text: 'title', connectionReason: 'form' });
  await m.refuses(/^TAB_CLAIMED/, 'run', { name: 'slow', connectionReason: 'form' });
  assert.equal((await m.replay('cancel', { runId })).state, 'cancelled');
  await m.refuses(/^CANCELLED/, 'status', { runId });
  assert.equal((await m.seq('title', 'form')).value, 'The form');

  await m.replay('run', { name: 'slow', stepTo: 1, wait: true });
  assert.equal((await m.replay('cancel')).state, 'cancelled');
  assert.deepEqual(await posted('slow'), ['up', 'down', 'up', 'down']);
});

test('a click that causes an error pauses there, and step runs it again', async () => {
  const text = 'sequence faulty {\n  start "/form"\n  click button("Break")\n  expect text of "#breaks" == "2"\n}';
  const paused = await m.fails(/^CONSOLE_ERROR/, 'runSeq', { text });
  assert.deepEqual([paused.state, paused.step], ['paused', 1]);
  assert.equal((await m.replay('step')).step, 2);
  assert.equal((await m.replay('finish')).state, 'completed');
});

test('a run takes its mocks out of a connection that it borrowed', async () => {
  await m.seq('sequence mocking {\n  mock "**/api/items", status: 503\n  goto "/api/items", status: 503\n}', 'form');
  assert.equal((await m.seq('goto "/form"\nrequest "/api/items", destination: "browser"', 'form')).value.status, 200);
});

test('recorded text asks for variables', async () => {
  const indices = [await m.seq('goto "/form"', 'form'), await m.ok('input', { action: 'type', selector: '#name', text: 'Ada', connectionReason: 'form' })];
  await m.replay('create', { name: 'typing', indices: indices.map((reply) => reply.historyIndex) });
  await m.refuses(/var_1__name = "Ada"/, 'run', { name: 'typing' });
  await m.refuses(/^BAD_ARGS: `variables` var_9/, 'run', { name: 'typing', variables: { var_9: 'x' } });
  await m.replay('run', { name: 'typing', variables: { var_1__name: 'Grace' }, connectionReason: 'form', wait: true });
  assert.equal((await m.seq('value of "#name"', 'form')).value, 'Grace');
});

test('two connections never collapse into one', async () => {
  const index = async (text, name) => (await m.seq(text, name)).historyIndex;
  const indices = [await index('goto "/form?who=owner"', 'owner'), await index('goto "/form?who=member"', 'member')];
  const bare = await index('expect "body" is present');
  assert.match((await m.replay('create', { name: 'mixed', indices: [indices[0], bare] })).warnings[0], /named no connection/);
  assert.match((await m.replay('create', { name: 'duo', indices })).text, /on owner \{[^]*on member \{/);
  await m.refuses(/span the connections/, 'repeat', { indices, connectionReason: 'owner' });
  await m.refuses(/they use: member, owner/, 'run', { name: 'duo', connections: { membr: 'form' } });
  await m.refuses(/share one browser/, 'run', { name: 'duo', connections: { member: 'owner' } });
  await m.refuses(/^TAB_GONE: the connection `nobody`/, 'run', { name: 'duo', connections: { member: 'nobody' } });
  await m.replay('run', { name: 'duo', connections: { Member: 'form' }, wait: true });
  assert.equal((await m.seq('url', 'form')).value, `${SITE}/form?who=member`);
  await m.replay('repeat', { indices: [indices[0]], connectionReason: 'form' });
  assert.equal((await m.seq('url', 'form')).value, `${SITE}/form?who=owner`);

  await m.replay('create', { name: 'solo', indices: [indices[0]] });
  assert.doesNotMatch((await m.replay('insert', { name: 'solo', insertIndices: [indices[0]] })).text, /^ {2}on /m);
  const both = await m.replay('insert', { name: 'solo', insertIndices: [indices[1]], newName: 'both' });
  assert.match(both.text, /on owner \{[^]*on member \{/);

  assert.match((await m.replay('insert', { name: 'solo', insertIndices: [indices[0]] })).warnings[0], /earlier `solo-modified`/);

  const switched = [];
  for (const reference of ['owner', 'member']) {
    await m.ok('switchConnection', { reference });
    switched.push(await index(`expect url contains "${reference}"`));
  }
  await m.replay('repeat', { indices: switched });
  assert.match((await m.replay('create', { name: 'switched', indices: switched })).text, /on owner \{[^]*on member \{/);
  await m.ok('switchConnection', { reference: 'form' });

  await m.ok('tab', { action: 'close', reference: 'member' });
  await m.refuses(/^TAB_GONE: .*`member`/, 'run', { name: 'duo', wait: true });
  await m.replay('declare', { name: 'duo', requiredConnections: [{ reference: 'member', role: 'the second user' }] });
  assert.deepEqual((await m.replay('run', { name: 'duo', wait: true })).closed, ['member']);
});

test('declare and addConditional write a JSON file back, and refuse what cannot be meant', async () => {
  const file = '.cdp-tools/sequences/old.json';
  const commands = [{ tool: 'navigate', params: { action: 'goto', url: `${SITE}/form` }, comment: 'open it' }];
  m.write(file, JSON.stringify({ id: 'seq-1', name: 'old', theirs: { kept: true }, commands }));
  await m.replay('create', { name: 'save-it', indices: [(await m.seq('click button("Save")', 'form')).historyIndex] });
  await m.replay('declare', { name: 'old', tags: [' UI', 'ui', 'slow-ui'], requiredSockets: ['/sync'] });
  await m.replay('declare', { name: 'old', requiredSockets: [] });
  await m.replay('addConditional', { name: 'old', condition: '{{selector:#save}}', thenSequence: 'save-it', comment: 'if it is there' });
  const text = m.read(file);
  assert.deepEqual(JSON.parse(text), {
    id: 'seq-1', name: 'old', theirs: { kept: true }, tags: ['ui', 'slow-ui'],
    commands: [...commands, { tool: 'conditional', params: { if: '{{selector:#save}}', then: 'save-it' }, comment: 'if it is there' }],
  });
  assert.match((await m.replay('run', { name: 'old', wait: true, killChromeOnFinish: true })).said, /click button\("Save"\)/);

  const conditional = { name: 'old', condition: '{{selector:#a}}', thenSequence: 'save-it' };
  for (const change of [{ condition: '{{selektor:#a}}' }, { condition: '{{url:matches:(}}' }, { thenSequence: 'old' }, { thenSequence: 'none' }, { insertAfterStep: 3 }]) {
    await m.refuses(/^[A-Z_]+: /, 'addConditional', { ...conditional, ...change });
  }
  const twins = [{ reference: 'a', profile: 'p' }, { reference: 'b', profile: 'p' }];
  for (const change of [{ tags: ['slow ui'] }, { requiredSockets: [''] }, { requiredConnections: twins }, { requiredConnections: [{ reference: 'a', profile: '../p' }] }]) {
    await m.refuses(/^BAD_ARGS/, 'declare', { name: 'old', ...change });
  }
  assert.equal(m.read(file), text);
});

test('an edited file is what runs, and a half-written one leaves the loaded copy', async () => {
  const file = '.cdp-tools/sequences/edited.json';
  const saying = (text) => JSON.stringify({ name: 'edited', commands: [{ tool: 'log', params: { value: text } }] });
  m.write(file, saying('first'));
  const { sequenceId, history } = await m.replay('load', { filename: 'edited.json', intoHistory: true });
  assert.equal(history[0].step, 'log "first"');
  m.write(file, saying('second'));
  assert.match((await m.replay('run', { sequenceId, wait: true })).said, /log: second/);
  m.write(file, saying('third').slice(0, 40));
  assert.match((await m.replay('run', { sequenceId, wait: true })).said, /log: second[^]*warning: the copy in memory ran/);
  m.write(file, saying('x').replace('"log"', '"logg"'));
  await m.refuses(/^CHECK_FAILED: .*`logg`.*`log`/, 'load', { filename: 'edited.json' });
  await m.replay('deleteSaved', { filename: 'edited.json' });
  assert.ok(!m.exists(file));
  await m.refuses(/^SEQUENCE_NOT_FOUND/, 'deleteSaved', { filename: 'seq.toml' });
  await m.replay('delete', { sequenceId });
  assert.ok(!(await m.replay('list')).sequences.some((s) => s.name === 'edited'));
});

test('an export neither loses nor copies the other sequences of a file', async () => {
  const pair = 'sequence left {\n  log 1\n}\n\nsequence right {\n  log 2\n}\n';
  m.write('left.seq', pair);
  await m.seq('sequence left {\n  run aid\n}\nsequence third {\n  log 3\n}\nhelper aid {\n  log 4\n}');
  await m.refuses(/^CONFLICT: .*`right`/, 'export', { name: 'left', format: 'seq', overwrite: true });
  assert.equal(m.read('left.seq'), pair);
  await m.replay('export', { name: 'left', format: 'seq', filename: '_copies/left' });
  assert.deepEqual(m.read('_copies/left.seq').match(/^\w+ \w+/gm), ['sequence left', 'helper aid']);
});

test('a sequence whose file was deleted can be saved again', async () => {
  const text = 'sequence back {\n  log 1\n}\n';
  m.write('back.seq', text);
  await m.replay('load', { filename: 'back.seq' });
  await m.replay('deleteSaved', { filename: 'back.seq' });
  await m.replay('export', { name: 'back', format: 'seq' });
  assert.equal(m.read('back.seq'), text);
});

test('a step inserted behind a pause does not run, even among its like', async () => {
  const step = post('alike', 'x');
  m.write('alike.seq', `sequence alike {\n  ${step}\n  ${step}\n}\n`);
  await m.replay('run', { name: 'alike', stepTo: 1, wait: true });
  await m.replay('insert', { insertIndices: [(await m.seq(step)).historyIndex], insertAfterStep: 0, overwrite: true });
  await m.replay('finish');
  assert.equal((await posted('alike')).length, 3);
});

test('the address of a connection hides the secret of a run that is under way', async () => {
  m.write('busy.seq', `sequence busy {\n  secret key\n  goto "/form?key={{key}}"\n  ${post('busy', 'up')}\n  wait 1h\n}\n`);
  const { runId } = await m.replay('run', { name: 'busy', connectionReason: 'form', variables: { key: 'open-sesame' } });
  await until(async () => (await posted('busy')).length > 0);
  assert.match((await m.ok('browser_status')).said, /key=••••••/);
  await m.replay('cancel', { runId });
});

test('finish runs every further row, and repeat stops at a skip', async () => {
  m.write('rows.seq', 'sequence rows {\n  param n\n  examples [{n: 1}, {n: 2}]\n  log n\n  log "end"\n}\n');
  await m.replay('run', { name: 'rows', stepTo: 1, wait: true });
  assert.equal((await m.replay('finish')).state, 'completed');
  const indices = [await m.seq('skip "not today"'), await m.seq('log 1')].map((reply) => reply.historyIndex);
  assert.equal((await m.replay('repeat', { indices })).ran, 0);
});

test('runAll runs a folder without its helpers, and splits by tag', async () => {
  const statuses = (reply) => reply.sequences.map((s) => `${s.name} ${s.status}`);
  assert.deepEqual(statuses(await m.refuses(/^ASSERT_FAILED: planted/, 'runAll', { folder: 'suite' })), ['a failed', 'b passed']);
  assert.deepEqual(statuses(await m.refuses(/^ASSERT_FAILED/, 'runAll', { folder: 'suite', continueOnFailure: false })), ['a failed', 'b skipped']);
  assert.deepEqual(statuses(await m.replay('runAll', { tags: ['API'] })), ['b passed']);
  const names = async (showAll) => (await m.replay('listSaved', { showAll })).sequences.map((s) => s.name);
  assert.deepEqual([(await names(false)).includes('shared'), (await names(true)).includes('shared')], [false, true]);
});

test('connections are listed, switched and released, and no running browser can be selected', async () => {
  await m.ok('switchConnection', { reference: 'Owner' });
  assert.equal((await m.seq('url')).value, `${SITE}/form?who=owner`);
  const status = await m.ok('browser_status');
  assert.deepEqual([status.clientName, status.connections.filter((c) => c.selected).map((c) => c.reference)], ['test-client', ['owner']]);
  await m.fails(/^NO_BROWSER/, 'browser_select_client', { browser: 'chrome' });
  assert.ok((await m.ok('browser_release_client')).released.includes('form'));
  assert.deepEqual((await m.ok('listConnections')).connections, []);
});

test('a Node process is a connection like any other, in a run and by hand', async (t) => {
  const node = spawn('node', ['--inspect=127.0.0.1:0', '--eval', 'globalThis.answer = 42; console.log("up"); setInterval(() => {}, 1000)']);
  t.after(() => node.kill());
  const [[announced]] = await Promise.all([once(node.stderr, 'data'), once(node.stdout, 'data')]);
  const attach = `connectDebugger reference: "api", host: "127.0.0.1", port: ${/:(\d+)\//.exec(announced)[1]}`;
  const ran = await m.seq(`sequence attaches {\n  ${attach}\n  on api { expect js\`answer\` == 42 }\n}`);
  assert.deepEqual([ran.state, ran.open], ['completed', undefined]);

  await m.seq(attach);
  await m.seq('goto "/form"', 'page');
  assert.equal((await m.seq('js`answer`', 'api')).value, 42);
  assert.deepEqual((await m.ok('listConnections')).connections.map((c) => [c.reference, c.selected]), [['api', false], ['page', true]]);
  assert.deepEqual((await m.ok('browser_force_claim')).claimed, ['page']);
  await m.seq('disconnectDebugger reference: "api"');
  assert.deepEqual((await m.ok('browser_release_client')).released, ['page']);
});

test('the policy holds for tools, text and runs, and the server receives nothing', async () => {
  const text = `sequence posting {\n  ${post('guarded', 'x')}\n}\n`;
  const guarded = await connect({ '.cdp-tools/sequences/posting.seq': text }, ['--read-only', '--no-eval']);
  try {
    await guarded.fails(/^READ_ONLY/, 'request', { url: `${SITE}/api/log?key=guarded`, method: 'POST', body: 'x' });
    await guarded.fails(/^EVAL_BLOCKED/, 'runSeq', { text: 'js`1`' });
    await guarded.refuses(/^READ_ONLY/, 'run', { name: 'posting', wait: true });
    assert.deepEqual(await posted('guarded'), []);
  } finally {
    await guarded.close();
  }
});

test('when the client goes away, a paused run has its teardown', async () => {
  const other = await connect({ 'left.seq': `sequence left {\n  log 1\n  log 2\n  teardown {\n    ${post('left', 'down')}\n  }\n}\n` });
  await other.replay('run', { name: 'left', stepTo: 1, wait: true });
  await other.close();
  await until(async () => (await posted('left')).length > 0);
});
