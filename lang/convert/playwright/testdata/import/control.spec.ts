import { expect as baseExpect, test, type Page } from '@playwright/test';
import { createHash } from 'node:crypto';
import { digest } from './support/digest';

const expect = baseExpect.extend({
  toBeEven(n: number) {
    return { pass: n % 2 === 0, message: () => `${n}` };
  },
});

test.beforeEach(({ page }) => page.goto('/app.html'));

async function firstShown(page: Page) {
  for (const part of await page.locator('#banner, #source, #bin').all()) {
    if (await part.isHidden()) continue;
    return part.getAttribute('id');
  }
  return 'none';
}

async function hasBanner(page: Page) {
  try {
    await page.locator('#banner').waitFor({ timeout: 100 });
  } catch {
    return false;
  }
  return true;
}

test('loops end early', async ({ page }) => {
  expect(await firstShown(page)).toBe('source');
  let rounds = 0;
  while ((await page.getByRole('listitem').count()) < 9) {
    await page.getByTestId('add').click();
    if (++rounds === 2) break;
  }
  for (let left = rounds; left; left--) await page.getByRole('button', { name: 'Delete' }).first().click();
  await expect(page.getByRole('status')).toHaveText('0 notes');
  expect(rounds).toBeEven();
});

test('failures are caught', async ({ page }) => {
  expect(await hasBanner(page)).toBe(false);
  expect(await page.locator('#none').textContent({ timeout: 100 }).catch(() => 'gone')).toBe('gone');
  await expect(async () => {
    await page.getByTestId('add').click();
    expect(await page.getByRole('listitem').count()).toBe(2);
    await page.getByLabel('Urgent').check();
  }).toPass({ timeout: 20_000 });
});

test('code runs in Node', async ({ page }) => {
  const hash = createHash('sha1');
  hash.update(await page.title());
  expect(digest('Notes')).toBe(hash.digest('hex'));
  expect(Buffer.from('é').toString('hex')).toBe('c3a9');
});

test('a route waits for the test, and takes notes', async ({ page }) => {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const methods: string[] = [];
  await page.route('/api/items', async (route) => {
    methods.push(route.request().method());
    await released;
    await route.fulfill({ json: { items: [{ name: 'Late' }] } });
  });
  await page.locator('#load').click();
  await expect(page.getByRole('listitem')).toHaveCount(0);
  release();
  await expect(page.getByRole('listitem')).toContainText('Late');
  expect(methods).toEqual(['GET']);
});

test('a route changes the answer of the server', async ({ page }) => {
  await page.route('**/api/items', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, json: { items: [{ name: `Status ${response.status()}` }] } });
  });
  await page.locator('#load').click();
  await page.waitForLoadState('networkidle');
  await expect(page.getByRole('listitem')).toContainText('Status 200');
});

test('a request is awaited and read', async ({ page }) => {
  const sent = page.waitForRequest('**/api/items');
  await page.evaluate(() => fetch('/api/items', { headers: { 'x-team': 'shop' } }).then(() => {}));
  expect((await sent).headers()).toMatchObject(Object.fromEntries([['x-team', 'shop']]));
});

test('an error is awaited', async ({ page }) => {
  const thrown = page.waitForEvent('pageerror');
  await page.evaluate(() => void setTimeout(() => { throw new Error('late'); }));
  expect((await thrown).message).toBe('late');
});

test('cookies of other paths are listed', async ({ context, baseURL }) => {
  await context.addCookies([{ name: 'deep', value: '1', domain: 'localhost', path: '/deep' }]);
  expect(await context.cookies()).toHaveLength(1);
  expect(await context.cookies(`${baseURL}/`)).toHaveLength(0);
});

test('time is skipped', async ({ page }) => {
  await page.clock.install();
  await page.evaluate('window.ticks = 0; setInterval(() => ticks++, 60000)');
  await page.clock.fastForward('10:00');
  expect(await page.evaluate('ticks')).toBe(1);
});

test('fails in a route', async ({ page }) => {
  await page.route('**/api/items', async (route) => {
    await route.fulfill({ json: { items: [] } });
    expect(route.request().method()).toBe('POST');
  });
  await page.locator('#load').click();
  await page.waitForTimeout(500);
});

test('fails at a look that comes too early', async ({ page }) => {
  await page.evaluate(() => void setTimeout(() => (document.title = 'Later'), 4000));
  expect(await page.title()).toBe('Later');
});

test.describe('with a hook that finds nothing', () => {
  test.afterEach(({ page }) => page.locator('#none').click({ timeout: 100 }));

  test('fails afterwards', ({ page }) => expect(page).toHaveURL('/app.html'));
});
