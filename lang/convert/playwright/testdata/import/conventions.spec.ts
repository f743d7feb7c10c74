import { test, expect } from '@playwright/test';

const soon = { timeout: 300 };

test.beforeEach(async ({ page }) => {
  await page.goto('/conventions.html');
});

test('fill, insertText and selectOption press no key, and a list takes no focus', async ({ page }) => {
  await page.locator('#area').fill('New');
  await page.locator('#editor').fill('New');
  await page.keyboard.insertText(' too');
  await page.locator('#list').selectOption('Hidden');
  expect(await page.evaluate('events')).toEqual(['focusin area', 'input area', 'focusin editor', 'input editor', 'input editor', 'input list']);
  await expect(page.locator('#editor')).toHaveText('New too');
});

test('options are chosen by what the code names', async ({ page }) => {
  const list = page.locator('#list');
  await list.selectOption('b');
  await expect(list).toHaveValue('b');
  await list.selectOption({ label: 'b' });
  await expect(list).toHaveValue('a');
  await list.selectOption({ value: 'd' });
  await expect(list).toHaveValue('d');
  await list.selectOption(['d', 'a']);
  await expect(list).toHaveValue('b');
  await list.selectOption({ index: 4 });
  await expect(list).toHaveValue('d');
});

test('what is no field has no value, and takes no text', async ({ page }) => {
  let refused = 0;
  for (const selector of ['#list', '#frame', '#shy']) {
    await page.locator(selector).fill('a', soon).catch(() => refused++);
  }
  await page.locator('#list').selectOption({ label: 'd' }, soon).catch(() => refused++);
  await page.locator('#valued').inputValue(soon).catch(() => refused++);
  await expect(page.locator('#valued')).toHaveValue('7', soon).catch(() => refused++);
  expect(refused).toBe(6);
});

test('roles and roots are those of Playwright', async ({ page }) => {
  await expect(page.getByRole('link')).toHaveText('Asleep');
  await expect(page.getByRole('complementary')).toHaveText('Beside');
  await expect(page.getByRole('region')).toHaveText('Nameless');
  await expect(page.getByRole('button', { name: 'PAY', exact: true })).toHaveCount(0);
  await expect(page.getByText('Closed')).toHaveCount(0);
});

test('handles keep to their elements', async ({ page }) => {
  const buttons = await page.$$('li button');
  await buttons[0].click();
  await buttons[1].click();
  await expect(page.locator('li')).toHaveText('Three x');
  await page.reload();
  for (const button of await page.locator('li button').elementHandles()) await button.click();
  await expect(page.locator('li')).toHaveCount(0);
  expect(buttons.length).toBe(3);
});

test('fails with a handle of the page before', async ({ page }) => {
  const items = await page.$$('li');
  await page.reload();
  await items[0].textContent();
});

test('a dialog without a handler is dismissed', async ({ page }) => {
  await page.locator('#ask').click();
  await expect(page.locator('#ask')).toHaveAttribute('data-answer', 'false');
  page.once('dialog', async (dialog) => {
    expect(dialog.message()).toBe('Sure?');
    await dialog.accept();
  });
  await page.locator('#ask').click();
  await expect(page.locator('#ask')).toHaveAttribute('data-answer', 'true');
  await page.locator('#ask').click();
  await expect(page.locator('#ask')).toHaveAttribute('data-answer', 'false');
  await page.evaluate(() => addEventListener('beforeunload', (event) => event.preventDefault()));
  await page.goto('/api.html');
  await expect(page).toHaveTitle('API');
});

test('one look does not wait for a timer', async ({ page }) => {
  await page.locator('#slow').click();
  expect(await page.locator('#slow').textContent()).toBe('Slow');
});

test('a missing field equals nothing', async ({ page }) => {
  const user = await page.evaluate(() => ({ name: 'Ada' }));
  expect(user.role).not.toBe('admin');
  if (user.role === 'admin') throw new Error('it has no role');
  const { age } = user;
  expect(age).not.toEqual(3);
  expect(await page.evaluate(() => undefined)).not.toBeNull();
  expect(await page.evaluate(() => null)).toBeDefined();
});

test('each context for requests keeps its own cookies', async ({ page, request, playwright, baseURL }) => {
  const cookieOf = async (context) => (await (await context.get('/api/echo')).json()).headers.cookie ?? '';
  await request.get('/api/login');
  expect(await cookieOf(request)).toBe('sid=s-1');
  expect(await cookieOf(page.request)).toBe('');
  expect(await cookieOf(await playwright.request.newContext({ baseURL }))).toBe('');
  await page.route('**/api/login', (route) => route.abort());
  await page.request.get('/api/login');
  expect(await cookieOf(page.request)).toBe('sid=s-1');
  expect(await page.evaluate(async () => (await (await fetch('/api/echo')).json()).headers.cookie)).toBe('sid=s-1');
});

test.describe('with headers', () => {
  test.use({ extraHTTPHeaders: { 'x-team': 'shop' } });

  test('they go to other sites too', async ({ page }) => {
    const other = page.url().replace('127.0.0.1', 'localhost').replace('conventions.html', 'api/echo');
    expect((await (await page.request.get(other)).json()).headers['x-team']).toBe('shop');
    await page.setExtraHTTPHeaders({ 'x-own': 'page' });
    await page.goto(other);
    await expect(page.locator('body')).toContainText(/"x-own":"page".*"x-team":"shop"/);
  });
});

test('keys are those of Playwright', async ({ page }) => {
  await page.evaluate(() => addEventListener('keydown', (event) => (window.keys ??= []).push([event.key, event.shiftKey, event.repeat])));
  await page.locator('#line').fill('end');
  await page.locator('#area').focus();
  await page.locator('#line').pressSequentially('!é');
  await page.keyboard.down('a');
  await page.keyboard.down('a');
  await expect(page.locator('#line')).toHaveValue('!éaaend');
  expect(await page.evaluate('keys')).toEqual([['!', false, false], ['a', false, false], ['a', false, true]]);
});

test('keys go where the page has left the caret', async ({ page }) => {
  await page.locator('#line').evaluate((field) => field.addEventListener('input', () => field.setSelectionRange(0, 0)));
  await page.locator('#line').fill('end');
  await page.locator('#line').pressSequentially('a');
  await page.locator('#line').pressSequentially('b');
  await expect(page.locator('#line')).toHaveValue('baend');
});

test('selectText takes the text of one element, and presses no key', async ({ page }) => {
  await page.locator('aside').selectText();
  expect(await page.evaluate('[String(getSelection()), events]')).toEqual(['Beside', []]);
  await page.locator('#editor').selectText();
  await page.keyboard.type('New');
  await expect(page.locator('#editor')).toHaveText('New');
});

test('some mistakes are refused at once', async ({ page }) => {
  let refused = 0;
  await page.click('li', { strict: true }).catch(() => refused++);
  await page.$('li', { strict: true }).catch(() => refused++);
  await page.locator('[value=c]').click({ force: true }).catch(() => refused++);
  await page.locator('#valued').fill('text').catch(() => refused++);
  await page.locator('#line').selectOption('a').catch(() => refused++);
  await page.keyboard.press('é').catch(() => refused++);
  expect(refused).toBe(6);
});

test('selectors keep their meaning in a chain and in a script', async ({ page }) => {
  await expect(page.locator('#ask >> text="Ask"')).toHaveCount(1);
  await expect(page.locator('text= "Ask"')).toHaveCount(0);
  await expect(page.locator('ul').locator(page.locator('li').or(page.locator('button')))).toHaveCount(6);
  await expect(page.locator('#ask')).not.toHaveText(/ask/i, { ignoreCase: false });
  await page.setContent('<p></p>');
  await page.evaluate(() => (document.querySelector('p').attachShadow({ mode: 'open' }).innerHTML = '<b>Deep</b>'));
  expect(await page.$$eval('p b', (all) => all.length)).toBe(1);
});

test('an assertion that is awaited later sees what came between', async ({ page }) => {
  const shorter = expect(page.locator('li')).toHaveCount(2);
  await page.locator('li button').first().click();
  await shorter;
});

test('a frame takes selectors, and runs scripts in its own document', async ({ page }) => {
  await page.goto('/api.html');
  const frame = page.frame('outer');
  await frame.fill('input', 'Lamp');
  expect(await frame.evaluate((selector) => document.querySelector(selector).value, 'input')).toBe('Lamp');
  await expect(page.locator('#bin >> #card + :scope')).toHaveText('Bin');
});
