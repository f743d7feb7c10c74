const { test, expect } = require('@playwright/test');

test.describe.serial('one page for all', () => {
  let page;

  test.beforeAll(async ({ browser }) => {
    page = await browser.newPage();
    await page.goto('/app.html');
  });

  test.afterAll(() => page.close());

  test('loads', async () => {
    await page.click('#load');
  });

  test('skipped alone', async () => {
    test.skip(!process.env.SEQ_NEVER_SET);
    await page.reload();
  });

  test.describe('further in', () => {
    test.beforeAll(() => page.click('#load'));

    test('still has them', async () => {
      await expect(page.locator('li')).toHaveCount(6);
    });
  });
});
