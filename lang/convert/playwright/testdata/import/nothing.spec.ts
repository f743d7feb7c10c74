// null, undefined, and what else a check must not take for a value.
import { expect, test, type Page } from '@playwright/test';
import { userInfo } from 'node:os';

async function setting(page: Page, key: string) {
  await page.locator('#go').hover();
  return page.evaluate((key) => ({ empty: null })[key], key);
}

async function expectNull(page: Page, value: unknown) {
  await page.locator('#go').hover();
  expect(value).toBeNull();
}

async function nameBeside(page: Page, selector: string) {
  if (await page.locator(selector).isHidden()) return;
  return page.locator('#name').inputValue();
}

const reply = (page: Page) => page.evaluate((): any => ({ user: null, list: {} }));

test.beforeEach(async ({ page }) => {
  await page.goto('/api.html');
});

test('null and undefined stay apart', async ({ page }) => {
  const [none, missing] = [await setting(page, 'empty'), await setting(page, 'other')];
  expect(none).toBeNull();
  expect(none).toBeDefined();
  expect(missing).toBeUndefined();
  expect(missing).not.toBeNull();
  expect([missing === null, missing == null, typeof missing]).toEqual([false, true, 'undefined']);
  expect(await page.evaluate((given) => given === undefined, missing)).toBe(true);
  const both = { none, missing };
  expect(both.missing).toBeUndefined();
  await expectNull(page, none);
  await expectNull(page, missing ?? null);
  const absent = await page.locator('#go').getAttribute('title');
  expect(absent).toBeNull();
  expect(absent).toBeDefined();
  const inNode = (userInfo() as any).other;
  expect(inNode).not.toBeNull();
  const body = await reply(page);
  expect(body.user?.name).toBeUndefined();
  expect(body).toEqual({ user: null, list: expect.anything(), other: undefined });
});

test('fails with undefined from an element for null', async ({ page }) => {
  expect(await page.locator('#go').evaluate((el: any) => el.other)).toBeNull();
});

test('fails with undefined in a param for null', async ({ page }) => {
  await expectNull(page, await page.evaluate(() => undefined));
});

test('fails with undefined in a poll for null', async ({ page }) => {
  await expect.poll(() => page.evaluate(() => undefined), { timeout: 200 }).toBeNull();
});

test('fails with a missing attribute for undefined', async ({ page }) => {
  expect(await page.locator('#go').getAttribute('title')).toBeUndefined();
});

test('fails with a null field for undefined', async ({ page }) => {
  const { user } = await reply(page);
  expect(user).toBeUndefined();
});

test('fails with a missing field for null', async ({ page }) => {
  expect(await reply(page)).toMatchObject({ other: null });
});

test('fails on a field of null', async ({ page }) => {
  const body = await reply(page);
  expect(body.user.password).toBeUndefined();
});

test('fails on the length of an object', async ({ page }) => {
  expect((await reply(page)).list).toHaveLength(0);
});

test('a variable that only a branch sets', async ({ page }) => {
  let text, flag, title;
  if (await page.locator('#gone').isVisible()) [text, flag] = ['shown', true];
  if (await page.locator('#go').isVisible()) title = await page.locator('#go').getAttribute('title');
  expect(text).toBeUndefined();
  expect(flag).toBeFalsy();
  expect(typeof text).toBe('undefined');
  expect(title).toBeNull();
  expect(title).toBeDefined();
});

test('a variable that both branches set', async ({ page }) => {
  let target;
  if (await page.locator('#gone').isVisible()) target = '#gone';
  else target = '#go';
  await expect(typeof target === 'string' ? page.locator(target) : target).toBeVisible();
});

test('fails without the error that it expects', async ({ page }) => {
  let caught;
  try {
    await page.locator('#go').click();
  } catch (error) {
    caught = error;
  }
  expect(caught).toBeTruthy();
});

test('fails on the result of a helper that has left early', async ({ page }) => {
  expect(await nameBeside(page, '#gone')).toBeTruthy();
});

test('what may not be found', async ({ page }) => {
  expect(await nameBeside(page, '#gone')).toBeUndefined();
  expect(page.frame('outer')).not.toBeNull();
  expect(page.frame('other')).toBeNull();
  expect((await page.$$('option'))[5]).toBeUndefined();
  const rest = await page.evaluate(() => []);
  const last = rest.pop();
  expect(last).toBeUndefined();
});

test('fails on an item that is undefined', async ({ page }) => {
  const ids = await page.locator('option').evaluateAll((all) => all.map((option) => option.dataset.id));
  expect(ids[0]).toBeDefined();
});

test('fails past the end of all matches', async ({ page }) => {
  const options = await page.locator('option').all();
  expect(options[2]).toBeDefined();
});

test('a read without its await is a promise', async ({ page }) => {
  expect(page.locator('#gone').isVisible()).toBeTruthy();
  if (!page.locator('#gone').isVisible()) throw new Error('a promise is truthy');
  await expect(page.locator('option').count()).resolves.toBe(2);
});

test('a Set keeps equal objects apart', async ({ page }) => {
  expect(new Set(await page.evaluate(() => [{ id: 1 }, { id: 1 }, 2, 2])).size).toBe(3);
});

test('a property that is a Date', async ({ page }) => {
  const button = page.locator('#go');
  await button.evaluate((el) => void Object.assign(el, { made: new Date(5), ms: 5 }));
  await expect(button).toHaveJSProperty('made', new Date(5));
  await expect(button).not.toHaveJSProperty('ms', new Date(5));
  await expect(button).not.toHaveJSProperty('other', null);
});

test('fails on the shown text of a drawing', async ({ page }) => {
  await page.setContent('<svg><text y="20">Drawn</text></svg>');
  await page.locator('text').innerText();
});

test('fails on an invalid selector whose handle is not used', async ({ page }) => {
  await page.$('##go');
});

test('fails on several matches of a read that is not used', async ({ page }) => {
  await page.locator('option').isVisible();
});

test('fails on a read that a check takes for granted', async ({ page }) => {
  expect(await page.locator('#nowhere').inputValue({ timeout: 200 })).toBeDefined();
});

test('fails on a property whose path has brackets', async ({ page }) => {
  expect(await page.evaluate(() => ({ rows: [{ id: 1 }] }))).not.toHaveProperty('rows[0].id');
});

test('thousands of matches reach a script', async ({ page }) => {
  await page.evaluate(() => void (document.body.innerHTML = '<p>x</p>'.repeat(4999) + '<p>last</p>'));
  expect(await page.$$eval('p', (all) => all.length)).toBe(5000);
  expect((await page.locator('p').allTextContents()).indexOf('last')).toBe(4999);
});

test('a field that is null is not a missing one, outside a matcher too', async ({ page }) => {
  const data = await reply(page);
  expect([data.user === null, data.user !== undefined, data.other === undefined, data.other === null]).toEqual([true, true, true, false]);
  if (data.list.first !== undefined) throw new Error('there is no first');
});
