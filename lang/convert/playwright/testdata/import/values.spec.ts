// The values of JavaScript that JSON lacks, and what its operators make of them.
import { expect, test, type Page } from '@playwright/test';
import { URL as NodeURL } from 'node:url';
import { deserialize, serialize } from 'node:v8';

const sample = (page: Page) => page.evaluate((): any => ({
  list: [1, undefined, null], none: null, missing: undefined, text: 'abc', digits: '10', empty: '', deep: { in: { n: 1 } },
  zero: -0, nan: NaN, endless: Infinity, day: new Date(5), big: 5n, pattern: /a/g, set: new Set([1]),
}));

async function next(page: Page, n: any = 1) {
  await page.hover('#go');
  return n + 1;
}

async function second(page: Page, first: number, other = first + 1) {
  await page.hover('#go');
  return other;
}

async function shownText(page: Page, selector: string) {
  if (await page.isVisible(selector)) return page.innerText(selector);
}

// `late` is undefined when it is first read.
const setLater = (page: Page) => page.evaluate(() => {
  let reads = 0;
  Object.defineProperty(window, 'late', { get: () => (reads++ > 0 ? { n: 1 } : undefined) });
});

test.beforeEach(async ({ page }) => {
  await page.goto('/api.html');
});

test('numbers that JSON lacks', async ({ page }) => {
  const it = await sample(page);
  expect(it.nan).toBeNaN();
  expect(it.nan).toBe(it.nan);
  expect([it.nan === it.nan, it.zero === 0, !it.zero, !it.nan, !it.endless]).toEqual([false, true, true, true, false]);
  expect(it.zero).not.toBe(0);
  expect(it.endless).toBe(Infinity);
  expect(it.nan).not.toBeLessThan(5);
  expect(await page.evaluate(() => -Infinity)).toBeLessThan(0);
  expect(await page.locator('#go').evaluate(() => NaN)).toBeNaN();
  expect(await page.evaluate(() => 5n)).not.toBe(5);
});

test('operators convert', async ({ page }) => {
  const it = await sample(page);
  expect([it.digits + 1, it.digits - 1, it.none + 1, it.missing + 1]).toEqual(['101', 9, 1, NaN]);
  expect([it.digits > 9, it.none < 1, it.missing < 1, it.digits < it.text]).toEqual([true, true, false, true]);
  expect([it.none == it.missing, it.none === it.missing, 'missing' in it]).toEqual([true, false, true]);
  expect([Number(it.empty), Number(it.text), Number(it.day), parseInt(it.text), parseInt(`0x${it.digits}`)]).toEqual([0, NaN, 5, NaN, 16]);
  expect(parseFloat(`${it.digits}.5e1px`)).toBe(105);
  expect(`${it.list}|${it.missing}|${it.deep}|${it.zero}|${it.big}|${it.pattern}`).toBe('1,,|undefined|[object Object]|0|5|/a/g');
});

test('a value goes back into a script as it came', async ({ page }) => {
  const seen = (it) => [it.day.getTime(), typeof it.big, it.pattern.flags, 'missing' in it, it.list[1] === undefined, 1 / it.zero];
  expect(await page.evaluate(seen, await sample(page))).toEqual([5, 'bigint', 'g', true, true, -Infinity]);
  const order = { placed: new Date(5) };
  expect(await page.evaluate((given) => given.placed.getTime(), order)).toBe(5);
  expect(JSON.stringify(order)).toContain('1970');
});

test('what evaluate makes of the classes of a page', async ({ page }) => {
  const it = await sample(page);
  expect(it.day).toEqual(new Date(5));
  expect(it.day).not.toBe('1970-01-01T00:00:00.005Z');
  expect(it.set).toEqual({});
  expect(await page.evaluate(() => ({ toJSON: () => 1, at: new (class { toJSON = undefined; })() }))).toEqual({ toJSON: {}, at: {} });
  expect(await page.evaluate(() => function () {})).toBeUndefined();
  expect((await page.evaluate(() => new RangeError('far'))).message).toBe('far');
  expect((await page.evaluate(() => new URL('http://a/b'))).pathname).toBe('/b');
  expect(await page.evaluate(() => new Uint8Array([1, 2]))).toHaveLength(2);
  expect(await page.evaluate(() => [document.body, () => 1])).toEqual(['ref: <Node>', undefined]);
  expect((await page.evaluate(() => document.body.getBoundingClientRect())).height).toBeGreaterThan(1);
});

test('a value from Node', async () => {
  const it = deserialize(serialize({ missing: undefined, nan: NaN, day: new Date(5) }));
  expect(it.missing).not.toBeNull();
  expect(it.nan).toBeNaN();
  expect(new NodeURL('http://a/b').pathname).toBe('/b');
});

test('fields and items that are not there', async ({ page }) => {
  const it = await sample(page);
  expect([it.other, it.list[7], it.list[-1], it.list[it.list.indexOf(9)], it.deep.length, it.text.other]).toEqual(Array(6).fill(undefined));
  expect([it.text.length, it.text[1], (await page.evaluate((): any => '{"a":1}')).a]).toEqual([3, 'b', undefined]);
  expect([it.none?.a, it.none?.a.b, it.none?.trim(), it.text?.toUpperCase(), it?.none]).toEqual([undefined, undefined, undefined, 'ABC', null]);
  expect(it).toHaveProperty('missing');
  expect(it).not.toHaveProperty('none.a.b');
  expect(it).toMatchObject({ missing: undefined, deep: { in: {} } });
  expect(it).not.toMatchObject({ other: undefined });
  expect(it).not.toMatchObject({ none: { a: expect.anything() } });
  expect(it.list).not.toEqual([1, null, null]);
});

test('undefined asks for a default, and null does not', async ({ page }) => {
  const it = await sample(page);
  const { missing = 3, none = 4 } = it;
  expect([missing, none, await next(page, it.missing), await next(page, it.none), await second(page, 1, it.missing)]).toEqual([3, null, 2, 1, 2]);
  expect([await shownText(page, '#end'), await shownText(page, '#gone')]).toEqual(['End', undefined]);
});

test('a matcher of one kind takes no other', async ({ page }) => {
  const it = await sample(page);
  expect(it.text).not.toEqual(expect.arrayContaining(['a']));
  expect(await page.evaluate(() => ['a'])).not.toEqual(expect.stringContaining('a'));
  expect(it.text).not.toEqual([expect.anything(), expect.anything(), expect.anything()]);
  expect(it.text).not.toContainEqual('ab');
  expect(await page.evaluate(() => [{ a: 1, b: 2 }])).toContainEqual(expect.objectContaining({ a: expect.any(Number) }));
  const sparse = await page.evaluate(() => ({ a: 1, b: undefined }));
  expect(sparse).toEqual({ a: expect.anything() });
  expect(sparse).not.toStrictEqual({ a: 1 });
  expect(sparse).toStrictEqual({ b: undefined, a: 1 });
});

test('groups of a match', async ({ page }) => {
  const word = await page.innerText('#end');
  const found = word.match(/(?<first>n)(d)/);
  expect([found[1], found.groups.first, found.index]).toEqual(['n', 'n', 1]);
  expect([word.match(/(z)?E/)[1], word.match(/E/)[1], word.match(/z/)?.[1]]).toEqual([undefined, undefined, undefined]);
});

test('addresses and responses that are not there', async ({ page }) => {
  expect([new URL('http://a:80').href, new URL('http://a/#').hash]).toEqual(['http://a/', '']);
  expect(await page.goto('/api.html#end')).toBeNull();
  expect(await page.goto('/app.html#end')).not.toBeNull();
  expect(await page.goto('about:blank')).toBeNull();
});

test('handles that are not there', async ({ page }) => {
  await (await page.$('#nowhere'))?.click();
  expect(await (await page.$('#end'))?.textContent()).toBe('End');
  expect(await (await page.locator('option').all()).at(-1).textContent()).toBe('B');
});

test('waits that go on', async ({ page }) => {
  await setLater(page);
  await expect(async () => expect(await page.evaluate(() => (window as any).late.n)).toBe(1)).toPass();
  await page.reload();
  await setLater(page);
  await expect.poll(async () => (await page.evaluate(() => (window as any).late))?.n).toBeGreaterThan(0);
});

test('fails when the function of a wait throws', async ({ page }) => {
  await setLater(page);
  await page.waitForFunction(() => (window as any).late.n);
});

test('fails when a poll reads a field of undefined', async ({ page }) => {
  await setLater(page);
  await expect.poll(async () => (await page.evaluate(() => (window as any).late)).n).toBe(1);
});

test('fails on a poll of an attribute that is not set', async ({ page }) => {
  await expect.poll(() => page.locator('#go').getAttribute('title'), { timeout: 100 }).not.toContain('a');
});

test('fails where $eval finds nothing yet', async ({ page }) => {
  await page.evaluate(() => void setTimeout(() => document.body.append(document.createElement('hr')), 8000));
  await page.$eval('hr', () => 1);
});

test('fails on a handle that is null', async ({ page }) => {
  const handle = await page.$('#nowhere');
  expect(await handle.isVisible()).toBe(false);
});

test('fails on a match past the last', async ({ page }) => {
  const options = await page.locator('option').all();
  await expect(options[5]).toBeHidden();
});

test('fails on a question about a field of null', async ({ page }) => {
  if ((await sample(page)).none.a != null) await page.click('#go');
});

test('fails on a field of null that nothing reads', async ({ page }) => {
  const unread = (await sample(page)).none.a;
});

test('fails on a value that nothing reads', async ({ page }) => {
  (await page.evaluate(() => (window as any).nothing.a)) + 1;
});

test('fails on an empty branch whose condition throws', async ({ page }) => {
  if (await page.locator('option').isVisible()) {
    // Nothing.
  }
});

test('fails on two equal lists for the same one', async ({ page }) => {
  expect((await sample(page)).list).toBe((await sample(page)).list);
});

test('fails on two texts for numbers', async ({ page }) => {
  const it = await sample(page);
  expect(it.digits).toBeGreaterThan(it.empty);
});

test('fails on a text that is no address', async ({ page }) => {
  const unread = new URL(await page.innerText('#end'));
});

test('fails on a page for JSON', async ({ request }) => {
  expect((await (await request.get('/api.html')).json()).error).toBeUndefined();
});

test('fails softly inside a try', async () => {
  try {
    expect.soft(1).toBe(2);
  } catch {
    // It does not throw.
  }
});

async function signIn(page: Page, user = 'a', email = `${user}@x.test`) {
  await page.hover('#go');
  await page.fill('#name', email);
}

test('a default that follows from another argument', async ({ page }) => {
  const user = await page.innerText('#end');
  await signIn(page, 'bob');
  await expect(page.locator('#name')).toHaveValue('bob@x.test');
  await signIn(page, 'bob', user);
  await expect(page.locator('#name')).toHaveValue('End');
});

test('a Date stays one in a list and in a mock', async ({ page }) => {
  const days = [];
  for (const text of await page.locator('#end').allInnerTexts()) days.push(new Date(text.length));
  expect(days[0].getTime()).toBe(3);
  expect(days).not.toEqual([3]);
  await page.route('**/day', (route) => route.fulfill({ json: { at: new Date(5) } }));
  await page.route('**/none', (route) => route.fulfill({ json: null }));
  expect(await page.evaluate(async () => (await fetch('/day')).text())).toContain('1970');
  expect(await page.evaluate(async () => (await fetch('/none')).text())).toBe('null');
});

test('a Buffer stays one in a variable', async ({ page }) => {
  const bytes = Buffer.from(await page.innerText('#end'));
  expect([bytes.length, bytes[0], bytes.toString(), bytes.toString('hex'), bytes.includes('nd')]).toEqual([3, 69, 'End', '456e64', true]);
});

test('an error of the page stays one in a list', async ({ page }) => {
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.evaluate(() => queueMicrotask(() => { throw new TypeError('two\nlines'); }));
  await expect.poll(() => errors.length).toBe(1);
  expect(errors.map((error) => [error.name, error.message])).toEqual([['TypeError', 'two\nlines']]);
  expect(`${errors[0]}`).toBe('TypeError: two\nlines');
});

test('an exposed function gets what JSON lacks', async ({ page }) => {
  const seen = [];
  await page.exposeFunction('report', (it) => { seen.push(it); });
  await page.evaluate(() => (window as any).report([undefined, NaN, new Date(5)]));
  expect(seen).toEqual([[undefined, NaN, new Date(5)]]);
});

test('wanted values whose kind only a run knows', async ({ page }) => {
  const it = await page.evaluate((): any => ({ all: ['A', 'B'], some: ['B'], one: 'End' }));
  await expect(page.locator('option')).toHaveText(it.all);
  await expect(page.locator('option')).toContainText(it.some);
  await expect(page.locator('#end')).toHaveText(it.one);
  await expect(page.locator('#end')).not.toContainText(it.some);
  await expect(page.locator('#end', { hasText: it.missing })).toBeVisible();
  expect(it).not.toEqual(expect.arrayContaining([{ one: 'End' }]));
  expect(await Promise.all(it.all.map(async (text) => text.toLowerCase()))).toEqual(['a', 'b']);
  expect([...it.one.matchAll(/(?<letter>[a-z])/g)].map((found) => found.groups.letter + found.index)).toEqual(['n1', 'd2']);
  await setLater(page);
  await expect.poll(() => page.evaluate(() => (window as any).late && ['a'])).toHaveLength(1);
});

test('handles inside an argument', async ({ page }) => {
  const [inner, outer] = [await page.$('#name'), await page.$('#form')];
  expect(await page.evaluate((it) => it.outer.contains(it.inner), { inner, outer })).toBe(true);
});

test('a press where the pointer is moves nothing', async ({ page }) => {
  await page.mouse.move(10, 10);
  await page.evaluate('seen()');
  await page.mouse.down();
  await page.mouse.up();
  expect(await page.evaluate('seen("mousemove")')).toEqual([]);
});

test('a value that holds itself', async ({ page }) => {
  await page.evaluate(() => window);
  const loop = await page.evaluate(() => {
    const it: any = { n: 1 };
    return (it.self = it);
  });
  expect(loop.n).toBe(1);
});

test('fails on an attribute that was missing before too', async ({ page }) => {
  const before = await page.getAttribute('#end', 'title');
  await expect(page.locator('#end')).toHaveAttribute('title', before!, { timeout: 100 });
});

test('fails on a missing text that is not to be there', async ({ page }) => {
  await expect(page.locator('#end')).not.toHaveText((await sample(page)).other, { timeout: 100 });
});

test('fails on an object for a list that lacks an item', async ({ page }) => {
  expect((await sample(page)).deep).not.toContainEqual({ other: 1 });
});

test('fails on the items of an object', async ({ page }) => {
  const [first] = (await sample(page)).deep;
  expect(first).toBeUndefined();
});
