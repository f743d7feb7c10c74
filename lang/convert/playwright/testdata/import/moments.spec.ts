import { expect, test, type Page } from '@playwright/test';

// Each value is that of the moment at which the spec asked for it.

async function add(page: Page, note: string) {
  await page.getByLabel('Note').fill(note);
  await page.getByTestId('add').click();
}

async function hasNotes(page: Page, { count }: { count: number }) {
  await expect(page.getByRole('status')).toHaveText(`${count} notes`);
}

const unique = () => `note ${Date.now()}`;

test.describe('on a page', () => {
  test.beforeEach(({ page }) => page.goto('/app.html'));

  test.afterEach(async ({ page }, info) => {
    if (info.status !== info.expectedStatus) console.log(page.url());
  });

  test('lists, handles and variables keep what they held', async ({ page }) => {
    const before = await page.locator('li').all();
    const handle = await page.$('li');
    const seen = [];
    let status = await page.getByRole('status').textContent();
    seen.push(status);
    await add(page, unique());
    await add(page, unique());
    status = await page.getByRole('status').textContent();
    seen.push(status);
    await expect(page.locator('li')).toHaveCount(before.length + 2);
    expect(handle).toBeNull();
    expect(seen[0]).not.toBe(seen[1]);
    const notes = await page.locator('li').locator('span').allInnerTexts();
    expect(notes[0]).not.toBe(notes[1]);
  });

  test('a round starts with what the last one left', async ({ page }) => {
    await page.route('**/api/items', (route) => route.abort());
    await page.route('**/api/items', (route) => route.continue());
    await page.click('#load');
    await expect(page.locator('li')).toHaveCount(3);
    const seen: string[] = [];
    let previous;
    let pairs = 0;
    for (const name of await page.locator('li span').allTextContents()) {
      if (previous !== undefined && seen.length > 0) pairs++;
      previous = name;
      seen.push(name);
    }
    expect(pairs).toBe(2);
  });

  test('the left side is read first', async ({ page }) => {
    const address = new URL(page.url());
    const more = async () => {
      await add(page, 'tea');
      return page.locator('li').count();
    };
    expect(await page.locator('li').count()).not.toBe(await more());
    expect((await page.locator('li').count()) - (await more())).toBe(-1);
    expect(address.search).toBe('');
    await hasNotes(page, { count: await page.locator('li').count() });
  });

  test('fails as time passes', async ({ page }) => {
    const began = Date.now();
    await page.waitForTimeout(20);
    expect(Date.now() - began).toBeLessThan(10);
  });

  test('fails at the first answer of a script', async ({ page }) => {
    expect(await page.evaluate(() => (document.title += '!'))).toBe('Notes!!');
  });

  test('waits follow the action that they stand before', async ({ page }) => {
    const first = page.locator('li').waitFor();
    await add(page, 'milk');
    await first;
    await Promise.all([page.waitForSelector('text=Guests'), expect(page.locator('li')).toHaveCount(4), page.click('#load')]);
    await Promise.all([page.waitForNavigation(), page.reload()]);
    await Promise.all([page.waitForURL((url) => url.hash === '#end'), page.evaluate(() => (location.hash = 'end'))]);
  });

  test('fails without a navigation', async ({ page }) => {
    await Promise.all([page.waitForNavigation({ timeout: 100 }), page.click('#urgent')]);
  });

  test('a popup closes itself', async ({ page }) => {
    const [help] = await Promise.all([page.waitForEvent('popup'), page.click('text=Help')]);
    await help.evaluate(() => addEventListener('storage', () => close()));
    await Promise.all([help.waitForEvent('close'), page.evaluate(() => localStorage.setItem('done', 'yes'))]);
  });

  test('fails while a popup stays open', async ({ page }) => {
    const [help] = await Promise.all([page.waitForEvent('popup'), page.click('text=Help')]);
    await help.waitForEvent('close', { timeout: 100 });
  });

  test('hidden text is no inner text', async ({ page }) => {
    expect(await page.innerText('body')).not.toContain('Offer');
    await expect(page.locator('body')).not.toContainText('Offer', { useInnerText: true });
    await expect(page).toHaveURL('/APP.html', { ignoreCase: true });
  });

  test('null is not undefined', async ({ page }) => {
    const data = await page.evaluate(() => ({ gone: null, count: '3' }) as any);
    expect(data).toHaveProperty('gone');
    expect(data).not.toHaveProperty('other.deep');
    expect(data.other).toBeUndefined();
    expect(data.count == 3).toBe(true);
  });

  test('fails on a missing field that should be null', async ({ page }) => {
    const data = await page.evaluate(() => ({}) as any);
    expect(data.gone).toBeNull();
  });

  test('fails on a null field that should be missing', async ({ page }) => {
    expect(await page.evaluate(() => ({ gone: null }))).not.toHaveProperty('gone');
  });
});

test('a response is that of its own visit', async ({ page, baseURL }) => {
  await expect(await page.request.get('/api/items')).toBeOK();
  const first = await page.goto('/app.html?first');
  await page.goto(`${baseURL}/app.html`);
  expect(first).toBeTruthy();
  expect(first!.url()).toContain('first');
  expect(page.url()).toBe(`${baseURL}/app.html`);
});
