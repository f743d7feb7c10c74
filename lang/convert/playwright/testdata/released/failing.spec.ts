// Exported by seq from failing.seq.
// Names in seq: reply2 is "reply".
import { expect } from '@playwright/test';
import { defined, each, eventually, expectScreenshot, filesIn, isTrue, js, param, sendRequest, settle, test, textOf, vars } from './seq-support';

test('fails-path-that-leads-nowhere', async ({ page }) => {
  const reply2 = await sendRequest(page, '/api/items');
  expect(defined(reply2.body.typo)).not.toBe('x');
});

test('fails-missing-element-is-not-different', async ({ page }) => {
  await page.goto('/app.html');
  await eventually(async () => expect(await textOf(page.locator('.typo').first())).not.toMatch(/x/), { timeout: 200 });
});

test('fails-no-coercion', async ({ page }) => {
  await page.goto('/app.html');
  await eventually(async () => expect(await js(page, '1')).toBe('1'), { timeout: 200 });
});

test('fails-nothing-is-truthy', async ({ page }) => {
  await page.goto('/app.html');
  if (isTrue(await js(page, '1'))) {
    console.log('no');
  }
});

test('fails-loop-limit', async ({ page }) => {
  await page.goto('/app.html');
  for await (const n of each(await js(page, '[...Array(101).keys()]'))) {
    const last = n;
  }
});

test('fails-what-comes-late', async ({ page }) => {
  await page.goto('/app.html');
  await page.locator('#slow').first().click();
  await settle(page);
  await expect(page.locator('#banner').filter({ visible: true })).toHaveCount(0, { timeout: 200 });
});

test('fails-unset-variable', async ({ page }) => {
  const go = param('go', { default: false });

  if (go) {
    vars.maybe = 1;
  }
  expect(vars.maybe).not.toBe(2);
});

test('fails-other-picture', async ({ page }) => {
  await page.goto('/app.html');
  await js(page, 'document.body.innerHTML = \'<div style="width: 8px; height: 8px; background: #f00"></div>\'');
  await expectScreenshot(page, filesIn('.', 'blue.png'), { target: page.locator('div').first(), timeout: 1000 });
});
