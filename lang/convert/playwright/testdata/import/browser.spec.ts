import { chromium, expect, test } from '@playwright/test';
import fs from 'fs';

test('the page as a whole', async ({ page }) => {
  await page.goto('/api.html');
  await page.goto('/app.html');
  await page.goBack();
  await expect(page).toHaveTitle('API');
  await page.goForward();
  await page.bringToFront();
  await page.pause();
  await page.setViewportSize({ width: 500, height: 400 });
  expect(page.viewportSize()).toEqual({ width: 500, height: 400 });
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(true);
  await page.setContent('<p>New</p>');
  expect(await page.content()).toBe('<html><head></head><body><p>New</p></body></html>');
  expect(await page.context().cookies()).toEqual([]);
});

test('a context', async ({ page, context }) => {
  await context.addInitScript(() => sessionStorage.setItem('early', 'yes'));
  await context.setExtraHTTPHeaders({ 'x-team': 'red' });
  await page.goto('/api/login');
  await context.clearCookies();
  await page.goto('/api.html');
  const { headers } = await page.evaluate(() => fetch('/api/echo').then((reply) => reply.json()));
  const { cookie } = headers;
  expect(cookie).toBeUndefined();
  expect(headers['x-team']).toBe('red');
  await page.setExtraHTTPHeaders({ 'x-team': 'blue' });
  expect(await page.evaluate(() => fetch('/api/echo').then((reply) => reply.text()))).toContain('blue');
  expect(await page.evaluate(() => sessionStorage.getItem('early'))).toBe('yes');
  const opening = context.waitForEvent('page');
  await page.click('#other');
  await expect(await opening).toHaveTitle('Notes');
  await context.setOffline(true);
  await page.waitForFunction(() => !navigator.onLine);
});

test('permissions add up', async ({ page, context }) => {
  const isGranted = (name: PermissionName) =>
    page.evaluate(async (it) => (await navigator.permissions.query({ name: it })).state === 'granted', name);
  await page.goto('/api.html');
  await context.grantPermissions(['geolocation']);
  await context.grantPermissions(['camera']);
  await context.setGeolocation({ latitude: 48, longitude: 2 });
  const latitude = await page.evaluate(() => new Promise((done) => {
    navigator.geolocation.getCurrentPosition((at) => done(at.coords.latitude));
  }));
  expect(latitude).toBe(48);
  await context.clearPermissions();
  expect(await isGranted('camera')).toBe(false);
});

test('a page of the same browser', async ({ context }) => {
  const tab = await context.browser()!.newPage();
  await tab.goto('/api/login');
  await expect(tab.locator('body')).toContainText('tok-123');
  await tab.close();
});

test('a browser of its own', async ({ baseURL }, info) => {
  const browser = await chromium.launch();
  const context = await browser.newContext();
  const tab = await context.newPage();
  await tab.goto(`${baseURL}/api.html`);
  await expect(tab).toHaveTitle('API');
  await context.storageState({ path: info.outputPath('context.json') });
  await browser.close();
});

test('routes of a context', async ({ page, context }) => {
  const status = () => page.evaluate(() => fetch('/api/items').then((reply) => reply.status));
  await page.goto('/api.html');
  await context.route('**/api/items', (route) => route.fulfill({ status: 201 }));
  await page.route('**/items', (route) => route.fallback());
  expect(await status()).toBe(201);
  await page.unroute('**/items');
  await context.unroute('**/api/items');
  expect(await status()).toBe(200);
  await context.route(/items/, (route) => route.fulfill({ status: 202 }));
  await context.unrouteAll();
  expect(await status()).toBe(200);
});

test('a recorded answer', async ({ page, context }) => {
  const answer = (path: string) =>
    page.evaluate((it) => fetch(it).then((reply) => reply.text(), () => 'failed'), `http://localhost:4444${path}`);
  await page.goto('/api.html');
  await page.routeFromHAR(`${__dirname}/stock.har`, { url: '**/stock', update: false });
  await context.routeFromHAR(`${__dirname}/stock.har`, { url: '**/price' });
  expect([await answer('/stock'), await answer('/price')]).toEqual(['7', 'failed']);
});

test('a handler reads its request', async ({ page }) => {
  await page.goto('/api.html');
  await page.route('**/api/items', async (route) => {
    const all = await route.request().allHeaders();
    const sent = route.request();
    const json = [sent.url(), sent.headers()['x-a'], all['x-a'], sent.postData(), sent.postDataJSON()];
    await route.fulfill({ json });
  });
  const told = await page.evaluate(() => {
    const headers = { 'x-a': 'b', 'content-type': 'application/json' };
    return fetch('/api/items', { method: 'POST', headers, body: '[1]' }).then((it) => it.json());
  });
  expect(told).toEqual([expect.stringMatching(/items$/), 'b', 'b', '[1]', [1]]);
});

test('a request and its response', async ({ page }) => {
  await page.goto('/api.html');
  const [sent, reply] = await Promise.all([
    page.waitForRequest('**/api/echo'),
    page.waitForResponse('**/api/items'),
    page.evaluate(() => {
      void fetch('/api/echo', { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"a":1}' }).then((it) => it.text());
      void fetch('/api/items').then((it) => it.text());
    }),
  ]);
  expect(sent.url()).toBe(new URL('api/echo', page.url()).href);
  expect(sent.postDataJSON()).toEqual({ a: 1 });
  const missing = sent.headers()['x-none'];
  expect(missing).toBeUndefined();
  expect((await sent.response())!.status()).toBe(200);
  await reply.finished();
  expect([reply.ok(), reply.statusText()]).toEqual([true, 'OK']);
  expect(reply.headers()['content-type']).toContain('json');
  expect(await reply.headerValue('Content-Type')).toContain('json');
  expect(await reply.allHeaders()).toHaveProperty('content-type');
  expect((await reply.body()).toString()).toContain('Guests');
  expect(await reply.text()).toContain('Guests');
});

test('requests of its own', async ({ request }) => {
  const answer = await request.patch('/api/echo', { data: { a: 1 } });
  expect([answer.ok(), answer.status(), answer.statusText()]).toEqual([true, 200, 'OK']);
  expect(await answer.json()).toMatchObject({ method: 'PATCH', body: '{"a":1}' });
  expect((await answer.body()).toString()).toContain('PATCH');
  expect(await answer.text()).toContain('PATCH');
  expect(answer.headers()['content-type']).toContain('json');
  expect(answer.url()).toMatch(/echo$/);
  await answer.dispose();
  expect((await (await request.delete('/api/echo')).json()).method).toBe('DELETE');
  expect((await (await request.fetch('/api/echo', { method: 'put' })).json()).method).toBe('PUT');
  expect(await (await request.head('/api/echo')).text()).toBe('');
  await request.dispose();
});

test('fails when a listener has heard nothing since it began', async ({ page }) => {
  async function asks(action: () => Promise<void>) {
    let asked = false;
    page.on('request', () => (asked = true));
    await action();
    expect(asked).toBe(true);
  }
  await page.goto('/app.html');
  await asks(() => page.click('#urgent'));
});

test('fails on a text without the base URL', async ({ page, baseURL }) => {
  await page.goto(`${baseURL}/api.html`);
  expect(await page.title()).toContain(baseURL);
});

test('fails when no document loads', async ({ page }) => {
  await page.goto('/app.html');
  await Promise.all([page.waitForEvent('load', { timeout: 100 }), page.getByTestId('add').click()]);
});

test('files', async ({ page }, info) => {
  await page.goto('/api.html');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
  expect(await download.failure()).toBeNull();
  const copy = info.outputPath('copy.json');
  await download.saveAs(copy);
  expect(fs.existsSync(copy)).toBe(true);
  await download.cancel();
  await download.delete();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('#file')]);
  await chooser.setFiles(`${__dirname}/note.txt`);
  await expect(page.locator('#file')).toHaveValue(/note/);
});

test('a fixed date leaves the timers running', async ({ page }) => {
  await page.clock.setFixedTime('2031-04-09T10:00:00Z');
  await page.goto('/app.html');
  await page.click('#slow');
  await expect(page.getByRole('status')).toHaveText('done');
  expect(await page.evaluate(() => new Date().toISOString())).toBe('2031-04-09T10:00:00.000Z');
});

test('a paused clock', async ({ page }) => {
  await page.clock.install({ time: '2031-04-09T10:00:00Z' });
  await page.goto('/app.html');
  await page.evaluate(() => void setTimeout(() => (document.title = 'Due'), 600_000));
  await page.clock.pauseAt('2031-04-09T11:00:00Z');
  expect(await page.title()).toBe('Due');
  await page.clock.setSystemTime('2031-04-09T12:00:00Z');
  await page.clock.runFor(1000);
  expect(await page.evaluate(() => new Date().toISOString())).toBe('2031-04-09T12:00:01.000Z');
  await page.click('#slow');
  await page.clock.resume();
  await expect(page.getByRole('status')).toHaveText('done');
});

test('fails within the default timeout of a page', async ({ page, context }) => {
  context.setDefaultNavigationTimeout(60_000);
  context.setDefaultTimeout(60_000);
  page.setDefaultNavigationTimeout(60_000);
  page.setDefaultTimeout(100);
  await page.goto('/api.html');
  await page.evaluate(() => void setTimeout(() => (document.getElementById('gone')!.hidden = false), 5000));
  await page.click('#gone');
});

test('matchers of values', async ({ page }) => {
  await page.goto('/api.html');
  const data = await page.evaluate(() => ({ share: 0.1 + 0.2, list: [{ id: 1 }], word: 'tea' }));
  expect(data.share).toBeCloseTo(0.3);
  expect(data.share).toBeLessThanOrEqual(1);
  expect(data.word).toBeDefined();
  expect(parseInt('10', 16)).toBe(16);
  expect(`${['a', 'b']} ${await page.locator('option').allTextContents()}`).toBe('a,b A,B');
  expect(data.list).toBeInstanceOf(Array);
  expect(data.list).toContainEqual({ id: 1 });
  expect(data).toEqual({ share: expect.closeTo(0.3), list: expect.anything(), word: expect.any(String) });
});

test('what a test says of itself', async ({ browser, context }, info) => {
  test.slow();
  expect(test.info().retry).toBe(0);
  info.slow(false);
  test.setTimeout(90_000);
  info.setTimeout(90_000);
  info.skip(false);
  info.fixme(false);
  if (await context.cookies().then((all) => all.length === 0)) info.fail(false);
  await info.attach('note', { body: 'text' });
  const tab = await browser.newPage();
  await tab.goto('/api.html');
  await expect(tab).toHaveTitle('API');
});

test.fixme('skipped until it is mended', async ({ page }) => {
  await page.click('#nowhere');
});
