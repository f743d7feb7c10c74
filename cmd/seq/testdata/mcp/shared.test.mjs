// A browser that this file starts, in which Puppeteer stands in for a person.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { after, test } from 'node:test';
import { SITE, connect, require, until } from './client.mjs';

const browser = await require('puppeteer-core').launch({ executablePath: process.env.BROWSER, headless: 'shell', args: ['--no-sandbox'] });
const person = (await browser.pages())[0];
await person.goto(`${SITE}/form?theirs`);
await person.evaluate(() => { document.cookie = 'who=person'; });
await person.type('#name', 'unsaved');

const shared = ['--connect', browser.wsEndpoint()];
const first = await connect({}, [...shared, '--signed-in', '--client-name', 'first agent']);
const second = await connect({}, shared);
after(async () => {
  await Promise.all([first.close(), second.close()]);
  await browser.close();
});

async function addresses() {
  const session = await browser.target().createCDPSession();
  const { targetInfos } = await session.send('Target.getTargets');
  return targetInfos.filter((target) => target.type === 'page').map((target) => target.url);
}

test('two agents take turns at the tab of a person, and leave it as it was', async () => {
  for (const agent of [first, second]) await agent.ok('tab', { action: 'adopt', reference: 'theirs', url: '?theirs' });
  const save = { action: 'hover', selector: '#save', connectionReason: 'theirs' };
  await first.ok('input', save);
  await second.fails(/^TAB_CLAIMED: first agent[^]*browser_force_claim/, 'input', save);
  const { browsers, link } = await second.ok('browser_status');
  assert.equal(link, 'CONNECTED');
  assert.match(browsers[0].tabs.find((tab) => tab.url.endsWith('?theirs')).driver, /^first agent/);
  await second.ok('browser_select_client', { id: (await second.ok('browser_list_clients')).browsers[0].id });

  await second.ok('browser_force_claim', { connectionReason: 'theirs' });
  await second.ok('input', save);
  await first.fails(/^LEASE_LOST: test-client/, 'input', save);
  await second.seq('goto "/form?mine"', 'mine');
  await second.ok('browser_release_client');
  await first.ok('input', save);
  await first.ok('browser_release_client');
  assert.deepEqual([await addresses(), await person.$eval('#name', (field) => field.value)], [[`${SITE}/form?theirs`], 'unsaved']);
});

test('only the first connection is signed in as the person', async () => {
  const seen = [];
  for (const name of ['one', 'two']) {
    await first.seq('goto "/form"', name);
    seen.push((await first.seq('cookie("who") is present', name)).value);
  }
  assert.deepEqual(seen, [true, false]);
  await first.ok('browser_release_client');
});

test('what a person does is recorded until they close the window, and replays', async () => {
  const recording = first.replay('recordInteraction', { connectionReason: 'recorded', startUrl: `${SITE}/form?recorded`, issueType: 'bug', outputFormat: 'review' });
  const page = await (await browser.waitForTarget((target) => target.url().endsWith('?recorded'))).page();
  await until(() => page.evaluate(() => document.documentElement.children.length > 2));
  await page.bringToFront();
  await page.type('#name', 'Ada');
  await page.click('#save');
  await page.close();
  const { text: source, output } = await recording;
  assert.match(source, /tags "?bug[^]*(fill|type) (label|textbox)\("Name"\), "Ada"\n {2}click button\("Save"\)/);
  assert.match(output, /Save/);
  await first.replay('run', { name: 'recorded', variables: {}, wait: true, killChromeOnFinish: true });
  await first.refuses(/^CONFLICT/, 'recordInteraction', { connectionReason: 'recorded' });
});

test('the prompt of seq debug gives the locator of what the person clicks', async (t) => {
  const prompt = spawn('seq', ['debug', `${SITE}/form?picked`, ...shared, '--signed-in'], { cwd: first.folder });
  t.after(() => prompt.kill());
  prompt.stdin.end(':pick\n');
  const said = text(prompt.stdout);
  const page = await (await browser.waitForTarget((target) => target.url().endsWith('?picked'))).page();
  await page.bringToFront();
  const { x, y } = await (await page.waitForSelector('#save')).clickablePoint();
  // Picking has begun once the element under the pointer gets its outline.
  await until(async () => {
    await page.mouse.move(x - 2, y);
    await page.mouse.move(x, y);
    return page.evaluate(() => document.documentElement.children.length > 2);
  });
  await page.mouse.click(x, y).catch(() => {}); // The tab may close before the click's reply.
  assert.match(await said, /^button\("Save"\)$/m);
});

test('when the client goes away, its tabs are closed', async () => {
  await second.seq('goto "/form?left"', 'left');
  await second.client.close();
  await until(async () => (await addresses()).length === 1);
});
