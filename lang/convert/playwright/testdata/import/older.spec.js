// @ts-check
const { test, expect } = require('@playwright/test');
const fs = require('fs');
const path = require('path');

test.beforeEach(({ page }) => page.goto('/app.html'));

test('selectors of the older kind', async function ({ page }) {
  await page.type('[data-test=note]', 'mi');
  await page.keyboard.type('lk');
  await page.press('id=note', 'Enter');
  await page.waitForSelector('ul >> text=milk');
  expect(await page.textContent('li >> nth=0')).toMatch(/milk/);
  expect(await page.getAttribute('role=button[name="Wipe"]', 'title')).toBe('Remove all');
  expect(await page.$('#nowhere')).toBeNull();
  expect(await page.$$('button:has-text("Delete")')).toHaveLength(1);
  expect(await page.$eval('#kind', (list) => list.value)).toBe('h');
  expect(await page.isChecked('#urgent')).toBeFalsy();
  expect(await page.innerHTML('h1')).toBe('Notes');
  await expect(page.locator('#note')).toBeEmpty();
  await expect(page.locator('#note')).toHaveAttribute('placeholder');
  await expect(page.locator('#banner')).not.toBeVisible();
  await page.frameLocator('#side').getByLabel('Search').fill('x');
  await expect(page.locator('iframe').contentFrame().getByRole('textbox')).not.toBeEmpty();
  await page.keyboard.down('Shift');
  await page.press('#note', 'ArrowUp');
  await page.keyboard.up('Shift');
  await expect(page.locator('#status')).toHaveText('RAISED', { ignoreCase: true });
});

test('dialogs', async ({ page }) => {
  page.once('dialog', (dialog) => dialog.dismiss().catch(() => {}));
  await page.click('#load');
  await expect(page.locator('li')).toHaveCount(3);
  await page.click('#clear');
  await expect(page.getByRole('status')).toHaveText('kept');
  let asked = '';
  page.once('dialog', async (dialog) => {
    expect(dialog.type()).toBe('prompt');
    asked = dialog.message();
    await dialog.accept('Ideas');
  });
  await page.click('#rename');
  expect(asked).toContain('name');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Ideas');
  page.on('dialog', (dialog) => dialog.accept());
  await page.click('#urgent');
  await page.click('#clear');
  await page.click('#clear');
  await expect(page.locator('li')).toHaveCount(0);
});

test('fails in the handler of a dialog', async ({ page }) => {
  page.on('dialog', async (dialog) => {
    await dialog.accept();
    expect.soft(dialog.message()).toBe('Sure?');
  });
  await page.click('#clear');
  await expect(page.locator('#status')).toHaveText('0 notes');
  await page.waitForTimeout(50);
});

test('routes and responses', async ({ page }) => {
  await page.click('#load');
  await expect(page.locator('li')).toHaveCount(3);
  await page.route('**/api/items', async (route) => {
    if (route.request().method() !== 'GET') return route.continue();
    const items = [{ name: 'Mocked' }];
    await route.fulfill({ contentType: 'application/json', body: JSON.stringify({ items }) });
  });
  const loaded = page.waitForResponse((reply) => reply.url().includes('/api/items') && reply.status() === 200);
  await page.click('#load');
  expect((await (await loaded).json()).items[0].name).toBe('Mocked');
  await page.route(/items$/, (route) => route.abort());
  await page.click('#load');
  await expect(page.locator('#status')).toHaveText('failed');
  await page.unrouteAll();
  await page.click('#load');
  await expect.poll(() => page.locator('li').count()).toBeGreaterThanOrEqual(7);
  await expect.poll(async () => (await page.request.get('/api/status?code=202')).status()).toBe(202);
});

test('files and the mouse', async ({ page }) => {
  const downloading = page.waitForEvent('download');
  await page.getByText('Save').click();
  const download = await downloading;
  expect(download.suggestedFilename()).toMatch(/\.\w+$/);
  expect(fs.statSync(await download.path()).size).toBeGreaterThan(0);
  const choosing = page.waitForEvent('filechooser');
  await page.click('#pick');
  await (await choosing).setFiles(path.join(__dirname, 'note.txt'));
  await expect(page.locator('#status')).toHaveText('attached note.txt');
  await page.locator('#source').hover();
  await page.mouse.down();
  await page.locator('#bin').hover();
  await page.locator('#bin').hover();
  await page.mouse.up();
  await expect(page.locator('#status')).toHaveText('dropped');
});

test('waits, scripts and storage', async ({ page, context }) => {
  await context.addCookies([{ name: 'theme', value: 'dark', url: page.url() }]);
  await page.addInitScript((word) => (window.early = word), 'yes');
  const reply = await page.reload();
  expect(reply.status()).toBe(200);
  expect((await context.cookies()).find((cookie) => cookie.name === 'theme')?.value).toBe('dark');
  await page.click('#slow');
  await page.waitForFunction(() => window.early && !document.getElementById('banner').hidden);
  await expect(async () => {
    await page.getByTestId('add').click();
    expect(await page.locator('li').count()).toBe(2);
  }).toPass({ intervals: [10] });
  const last = await page.evaluate(() => JSON.parse(localStorage.getItem('last')));
  expect(last).toStrictEqual({ text: '' });
});

test('listeners', async ({ page }) => {
  const asked = [];
  const warnings = [];
  let loads = 0;
  page.on('console', (message) => message.type() === 'warning' && warnings.push(message.text()));
  page.on('response', (reply) => {
    if (reply.url().endsWith('/api/items') && reply.request().method() === 'GET') loads++;
  });
  page.on('dialog', async (dialog) => {
    asked.push(dialog.message());
    if (dialog.type() === 'prompt') await dialog.accept('Ideas');
    else await dialog.accept();
  });
  await page.click('#load');
  await page.click('#rename');
  expect(asked).toEqual(['New name?']);
  await page.click('#clear');
  await page.click('#slow');
  await expect.poll(() => warnings).toEqual(['was slow']);
  expect(asked).toHaveLength(2);
  expect(loads).toBe(1);
});

test('fails on an uncaught error', async ({ page }) => {
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  await page.evaluate(() => new Promise((done) => setTimeout(() => { setTimeout(done, 50); throw new Error('boom'); })));
  expect(errors).not.toContain('boom');
});

test('the clock', async ({ page }) => {
  await page.clock.install({ time: new Date('2031-04-09T10:00:00Z') });
  await page.reload();
  await page.clock.fastForward('02:00:00');
  expect(await page.evaluate(() => new Date().getUTCHours())).toBe(12);
});
