import { expect, test, type Page } from '@playwright/test';
import rows from './support/rows.json';

const user = { name: `user-${Math.random().toString(36).substring(7)}`, title: process.env.NOTES_TITLE ?? 'Notes' } as const;
const LABELS = { clear: 'Clear', load: 'Load' };

async function add(page: Page, ...texts: string[]) {
  for (const text of texts) {
    await page.getByPlaceholder('What to do').fill(text);
    await page.getByTestId('add').click();
  }
}

test.beforeEach(async ({ page }) => {
  await page.goto('/app.html');
});

for (const { text, kind } of rows) {
  test(`adds ${text}`, async ({ page }) => {
    await page.selectOption('#kind', kind);
    await add(page, text);
    await expect(page.locator('li')).toHaveClass(`note ${kind}`);
    await expect(page.locator('li')).toContainClass('note');
  });
}

['text=Rename', '//button[@id="load"]'].forEach((selector, i) => {
  test(`finds selector ${i}`, async ({ page }) => {
    await expect(page.locator(selector)).toBeEnabled();
  });
});

test('names that seq has a meaning for', async ({ page }) => {
  const url = page.url();
  const title = await page.locator('h1').innerText();
  await test.step('add', () => add(page, user.name));
  expect(page.url()).toBe(url + '?added');
  await expect(page).toHaveURL('/app.html?added');
  await page.waitForURL('**/app.html?added');
  await expect(page).toHaveTitle(new RegExp(`^${title}$`));
  expect(title).toEqual(user.title);
  await expect(page.getByText(user.name)).toBeVisible();
});

test('loops and branches', async ({ page }) => {
  for (let i = 1; i <= 3; i++) await add(page, `note ${i}`);
  const items = page.locator('li span');
  const seen: string[] = [];
  let letters = 0;
  const n = await items.count();
  for (let i = 0; i < n; i++) {
    const text = (await items.nth(i).textContent()) || '';
    if (text.endsWith('2')) continue;
    seen.push(text.toUpperCase());
    letters += text.length;
  }
  expect(seen).toEqual(['NOTE 1', 'NOTE 3']);
  expect(letters).toBe(12);
  for (const item of await items.all()) await expect(item).toContainText(/note \d/);
  expect((await items.allTextContents()).map((text) => Number(text.split(' ')[1])).reduce((a, b) => a + b, 0)).toBe(6);
  await expect(items).toContainText(['1', '3']);
  for (const [id, label] of Object.entries(LABELS)) await expect(page.locator('#' + id)).toHaveText(label);
  while (await page.getByText('Delete').first().isVisible()) await page.getByText('Delete').first().click();
  switch (await items.count()) {
    case 0:
      await add(page, (await page.locator('#banner').isHidden()) ? 'hidden' : 'shown');
      break;
    default:
      throw new Error('some are left');
  }
  await expect.soft(items).toHaveText('hidden');
});

test('fails in a loop', async ({ page }) => {
  await add(page, 'a', '');
  for (const text of await page.locator('li span').allInnerTexts()) expect(text).toBeTruthy();
});

test('fails with texts out of order', async ({ page }) => {
  await add(page, 'one', 'two');
  await expect(page.locator('li')).toContainText(['two', 'one'], { timeout: 200 });
});

test('fails on a query that is not there', async ({ page }) => {
  await add(page, 'one');
  await expect(page).toHaveURL('/app.html', { timeout: 200 });
});

test.skip('skipped for good', async ({ page }) => {
  await page.click('#nowhere');
});

test('skipped on Chromium', async ({ browserName }) => {
  test.skip(browserName === 'chromium', 'not here');
});

test.describe('hooks', () => {
  let token: string;

  test.beforeAll(async ({ request }) => {
    ({ token } = await (await request.post('/api/login')).json());
  });

  test.afterEach(async ({ page }) => {
    await expect(page.locator('li')).toHaveCount(0, { timeout: 200 });
  });

  test('beforeAll sets a variable', async ({ request }) => {
    const echo = await request.put('/api/echo', { headers: { Authorization: `Bearer ${token}` }, params: { q: 'a b' }, data: { id: 1 } });
    const { headers, query, body } = await echo.json();
    expect(headers).toEqual(expect.objectContaining({ authorization: expect.stringContaining('Bearer tok') }));
    expect(query).toHaveProperty('q', 'a b');
    expect(JSON.parse(body).id).toBeGreaterThan(0);
    expect(query.other).toBeUndefined();
  });

  test('fails in afterEach', async ({ page }) => {
    await add(page, 'left over');
  });
});
