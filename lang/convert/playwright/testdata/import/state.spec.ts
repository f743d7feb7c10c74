import { expect as plainExpect, test as base, type Page } from '@playwright/test';
import fs from 'fs';
import http from 'http';
import os from 'os';
import path from 'path';

const watched = new WeakMap<Page, string[]>();

const expect = plainExpect.extend({
  toHaveLogged(page: Page, count: number) {
    const lines = watched.get(page);
    if (lines.length === count) return { pass: true, message: () => 'it has' };
    return { pass: false, message: () => `it has logged ${lines.length}` };
  },
});

function collectErrors(page: Page) {
  const errors: string[] = [];
  page.on('console', (message) => {
    if (message.type() === 'error') errors.push(message.text());
  });
  return errors;
}

class Counter {
  private started = false;
  count = 0;
  warnings = [];

  constructor(readonly page: Page) {
    page.on('console', (message) => this.warnings.push(message.type()));
  }

  async tick() {
    if (!this.started && (await this.page.title()) !== 'nothing') {
      await this.page.evaluate(() => { window.starts = (window.starts ?? 0) + 1; });
      this.started = true;
    }
    this.count++;
  }
}

const test = base.extend({
  greeting: ['Hello', { option: true }],
  locale: async ({}, use) => use('de-DE'),
  context: async ({ context, greeting }, use) => {
    await context.addInitScript((word) => { window.greeting = word; }, greeting);
    await use(context);
    for (const page of context.pages()) await page.evaluate(() => window.greeting.length);
  },
  page: async ({ page }, use, info) => {
    page.notes = info.titlePath.join(' > ');
    const goto = page.goto.bind(page);
    page.goto = async (url) => {
      await goto(url);
      await page.evaluate(() => { window.wrapped = true; });
    };
    await use(page);
  },
});

test.describe('fixtures', () => {
  test.use({ greeting: 'Hi' });

  test('that stand for the context, an option and the page', async ({ page }, info) => {
    await page.goto('/app.html');
    expect(await page.evaluate(() => [window.greeting, navigator.language, window.wrapped])).toEqual(['Hi', 'de-DE', true]);
    expect(page.notes).toMatch(/state\.spec\.ts > fixtures > that stand for/);
    expect(page.other).toBeUndefined();
    expect(info.title).toBe('that stand for the context, an option and the page');
  });
});

test('a list that a listener fills, wherever it is kept', async ({ page }) => {
  await page.goto('/app.html');
  const errors = collectErrors(page);
  const counter = new Counter(page);
  const messages = [];
  let first = '';
  watched.set(page, errors);
  page.on('console', (message) => messages.push(message));
  page.once('console', (message) => { first = message.text(); });
  await expect(page).toHaveLogged(0);
  await page.evaluate(() => { console.error('one'); console.warn('two'); });
  await expect.poll(() => counter.warnings).toEqual(['error', 'warning']);
  expect(errors).toEqual(['one']);
  await expect(page).not.toHaveLogged(0);
  expect(first).toBe('one');
  errors.length = 0;
  await page.route('**/gone.txt', (route) => route.fulfill({ status: 404, body: '' }));
  await page.evaluate(() => fetch('/gone.txt').then((reply) => reply.status));
  await expect.poll(() => errors).toEqual(['Failed to load resource: the server responded with a status of 404 (Not Found)']);
  expect(messages.filter((message) => message.location().url.endsWith('/gone.txt')).length).toBe(1);
  expect(messages.some((message) => message.location().columnNumber > 0)).toBe(true);
  await counter.tick();
  await counter.tick();
  expect([counter.count, await page.evaluate(() => window.starts)]).toEqual([2, 1]);
});

test('functions that a page is handed', async ({ page, context }) => {
  const calls = [];
  let bound = false;
  await page.exposeFunction('note', (word, count) => { calls.push(`${word} ${count}`); });
  await page.exposeBinding('bind', () => (bound = true));
  await context.exposeFunction('twice', (n) => n * 2);
  await context.exposeBinding('nothing', () => {});
  await page.goto('/app.html');
  await page.evaluate(async () => window.note('a', await window.twice(2)));
  await page.goto('/app.html');
  await page.evaluate(() => window.note('b', 1).then(() => window.bind()));
  expect([calls, bound]).toEqual([['a 4', 'b 1'], true]);
  const failure = new Promise((resolve) => page.on('requestfailed', (sent) => resolve(sent.failure().errorText)));
  await page.route('**/cut', (route) => route.abort());
  await page.evaluate(() => { setTimeout(() => fetch('/cut').catch(() => {}), 100); });
  expect(await failure).toBe('net::ERR_FAILED');
});

test('data that is changed in place', async ({ page }) => {
  await page.goto('/app.html');
  const item = await page.evaluate(() => ({ name: 'a', sizes: [3, 1, 3] }));
  item.name = 'b';
  expect([item.name, Math.min(...item.sizes), new Set(item.sizes).size]).toEqual(['b', 1, 2]);
  const seen = new Set();
  for (const letter of await page.evaluate(() => 'aba'.split(''))) seen.add(letter);
  expect([...seen]).toEqual(['a', 'b']);
  expect(new Set(['a']).has(item.name)).toBe(false);
  const prices = new Map([['lamp', 2]]);
  prices.set('desk', 3);
  expect(item.sizes.slice(0, 2)).toEqual([prices.get('desk'), prices.size - 1]);
  const least = 2;
  for (const most of [3]) expect(item.sizes.filter((size) => size <= most)).toHaveLength(3);
  expect(item.sizes.filter((size) => size > least)).toEqual([3, 3]);
  const words = await page.evaluate(() => ['x', 'y']);
  expect(words.shift()).toBe('x');
  words.unshift('z');
  expect(words).toEqual(['z', 'y']);
  const day = new Date('2020-01-31T00:00:00Z');
  day.setUTCDate(day.getUTCDate() + 1);
  expect(day.toISOString()).toBe('2020-02-01T00:00:00.000Z');
});

test('files from memory, tags and trials', async ({ page }) => {
  await page.setContent('<label>Files <input type="file" multiple></label><button onclick="this.remove()">Go</button>');
  await page.getByText('Files').setInputFiles([
    { name: 'a.txt', mimeType: 'text/x-own', buffer: Buffer.from('grün') },
    { name: 'b.bin', mimeType: 'image/png', buffer: Buffer.from('AP8=', 'base64') },
  ]);
  const files = await page.locator('input').evaluate((input) => [...input.files].map((file) => [file.name, file.type, file.size]));
  expect(files).toEqual([['a.txt', 'text/x-own', 5], ['b.bin', 'image/png', 2]]);
  await page.addStyleTag({ content: 'button:hover { color: rgb(1, 2, 3) }' });
  await page.addScriptTag({ content: 'window.tagged = 1' });
  await page.locator('button').click({ trial: true });
  await expect(page.locator('button')).toHaveCSS('color', 'rgb(1, 2, 3)');
  await page.addInitScript({ path: path.join(__dirname, 'support/init.js') });
  expect(await page.evaluate(() => window.tagged)).toBe(1);
  await page.goto('/app.html');
  expect(await page.evaluate(() => window.fromFile)).toBe(true);
});

const signedIn = base.extend({
  storageState: async ({ baseURL }, use) => {
    const file = path.join(os.tmpdir(), `seq-state-${process.pid}.json`);
    const { hostname, origin } = new URL(baseURL);
    const cookie = { name: 'sid', value: '7', domain: hostname, path: '/', expires: -1, httpOnly: false, secure: false, sameSite: 'Lax' };
    fs.writeFileSync(file, JSON.stringify({ cookies: [cookie], origins: [{ origin, localStorage: [{ name: 'who', value: 'Ada' }] }] }));
    await use(file);
    fs.rmSync(file);
  },
});

signedIn('storage from a file that a fixture writes', async ({ page, context }) => {
  await page.goto('/app.html');
  expect(await page.evaluate(() => [document.cookie, localStorage.who])).toEqual(['sid=7', 'Ada']);
  expect((await context.storageState()).cookies[0].name).toBe('sid');
});

for (const word of ['a b', 'c d']) {
  const slug = `${word} ${process.pid > 0}`.replace(/\s+/g, '-');
  base(`each round outside the tests has its own values: ${word}`, async () => {
    expect(slug).toBe(`${word.replaceAll(' ', '-')}-true`);
  });
}

base('dialogs that are answered by what they ask', async ({ page }) => {
  const asked = [];
  page.on('dialog', async (dialog) => {
    asked.push(dialog.type());
    if (dialog.type() === 'prompt') await dialog.accept('Ada');
    else if (dialog.message() !== 'Sure?' && !dialog.message().includes('Delete')) await dialog.accept();
    else await dialog.dismiss();
  });
  await page.goto('/app.html');
  const answers = await page.evaluate(() => [confirm('Sure?'), confirm('Sure? Yes'), prompt('Sure?'), confirm('Delete it?')]);
  expect([answers, asked.length]).toEqual([[false, true, 'Ada', false], 4]);
});

base('an answer that a route changes in place', async ({ page }) => {
  await page.route('**/app.html?list', async (route) => {
    const list = JSON.parse('[1]');
    list.push(route.request().method());
    await route.fulfill({ json: list });
  });
  await page.goto('/app.html');
  const wanted = (await page.title()) === 'nothing' ? 'POST' : 'GET';
  expect(await page.evaluate(() => fetch('/app.html?list').then((reply) => reply.json()))).toEqual([1, wanted]);
});

const greeting = 'served';

function listen(server): Promise<number> {
  return new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(server.address().port)));
}

function later(word: string) {
  return new Promise((resolve) => process.nextTick(() => resolve(`${word} ${greeting}`)));
}

const withServer = base.extend({
  word: ['Ada', { option: true }],
  server: async ({ word }, use) => {
    const server = http.createServer((_, reply) => reply.end(`${greeting} ${word}`));
    await use({ url: `http://127.0.0.1:${await listen(server)}/`, isUp: () => server.listening });
    server.closeAllConnections();
    await new Promise((closed) => server.close(closed));
  },
});

withServer('a fixture and a function that only Node can run', async ({ page, server }) => {
  await page.goto(server.url);
  await expect(page.locator('body')).toHaveText('served Ada');
  expect(server.isUp()).toBe(true);
  expect(await later('is')).toBe('is served');
});

base('the cookies of the request fixture', async ({ request }) => {
  await request.get('/app.html');
  expect((await request.storageState()).cookies).toEqual([]);
});

const watching = base.extend({
  page: async ({ page }, use) => {
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await use(page);
    expect(errors).toEqual(['late']);
  },
});

watching('a fixture sees after its use what the test has caused', async ({ page }) => {
  await page.goto('/app.html');
  const thrown = page.waitForEvent('pageerror');
  await page.addInitScript(() => { if (window === top) throw new Error('late'); });
  await page.goto('/app.html');
  await thrown;
});

base('lists that are put in order in place, or changed inside an object', async ({ page }) => {
  const ranks = await page.evaluate(() => [2, 10, 1]);
  const ordered = ranks.sort((a, b) => a - b);
  expect([ranks, ordered]).toEqual([[1, 2, 10], [1, 2, 10]]);
  const letters = ['a', 'c', 'b'];
  letters.sort();
  letters.reverse();
  expect(letters.join('')).toBe('cba');
  const cart = await page.evaluate(() => ({ lines: ['lamp', 'desk', 'bed'] }));
  expect(cart.lines.pop()).toBe('bed');
  cart.lines.sort();
  expect(cart.lines).toEqual(['desk', 'lamp']);
  expect(new Set(cart.lines)).toEqual(new Set(['lamp', 'desk']));
  expect(new Set(cart.lines)).not.toEqual(new Set(['lamp', 'bed']));
});

base('fails: a list keeps the order that sort gave it', async ({ page }) => {
  const ranks = await page.evaluate(() => [2, 1]);
  expect(ranks.sort()).toEqual([1, 2]);
  expect(ranks).toEqual([2, 1]);
});

base('fails: two Sets differ by their order', async ({ page }) => {
  expect(new Set(await page.evaluate(() => [1, 2]))).not.toEqual(new Set([2, 1]));
});

base('a message that only says that it is uncaught is no error of the page', async ({ page }) => {
  const messages = [];
  const thrown = [];
  page.on('console', (message) => messages.push(message.text()));
  page.on('pageerror', (error) => thrown.push(error.message));
  await page.evaluate(() => {
    console.error('Uncaught error: logged');
    setTimeout(() => { throw new Error('thrown'); });
  });
  await expect.poll(() => thrown).toEqual(['thrown']);
  expect(messages).toEqual(['Uncaught error: logged']);
});
