import { expect, test, type Page } from '@playwright/test';
import path from 'path';

declare const seen: (type: string) => string[];

const note = path.join(__dirname, 'note.txt');

async function saw(page: Page, type: string, wanted: string[]) {
  expect(await page.evaluate((kind) => seen(kind), type)).toEqual(wanted);
}

test.use({ hasTouch: true });

test.beforeEach(({ page }) => page.goto('/api.html'));

test('ways to find an element', async ({ page }) => {
  const form = page.locator('#form');
  await expect(page.getByTitle('In full').and(page.getByPlaceholder('Your name'))).toHaveId('name');
  await expect(page.getByAltText('Dot').or(page.locator('#go'))).toHaveCount(2);
  await expect(form.locator('input').last()).toHaveId('file');
  await expect(form.locator('input').nth(1).describe('the fixed one')).toHaveId('fixed');
  await expect(page.locator('p').visible()).toHaveText('End');
  await expect(page.locator('body').getByTestId('go').getByText('Go')).toHaveJSProperty('localName', 'b');
  await expect(page.locator('body').frameLocator('iframe').getByTitle('Words')).toBeEditable();
  await expect(page.frameLocator('iframe').last().getByPlaceholder('Find')).toHaveRole('textbox');
  await expect(page.frameLocator('iframe').nth(0).getByAltText('Dot')).toBeAttached();
  await expect(page.frameLocator('iframe').frameLocator('iframe').getByText('Deep')).toHaveCSS('font-style', 'italic');
  await expect(page.frameLocator('iframe').owner()).toHaveAttribute('name', 'outer');
  await expect(page.frame('outer')!.getByTestId('note')).toHaveText('Inner');
  await expect(page.mainFrame().getByRole('textbox', { name: 'Fix' })).toHaveAccessibleName('Fixed');
  expect(await page.locator('#go').page().title()).toBe('API');
  await expect(page.locator('#go')).toMatchAriaSnapshot('- button "Go on"');
  await expect(page).toMatchAriaSnapshot('- link "Save"');
});

test('reads of a locator', async ({ page }) => {
  expect(await page.locator('#go').innerHTML()).toBe('<b>Go</b> on');
  expect(await page.locator('#name').inputValue()).toBe('Ada');
  expect(await page.locator('#name').getAttribute('lang')).toBeNull();
  expect(await page.locator('#box').isChecked()).toBe(false);
  expect(await page.locator('#off').isDisabled()).toBe(true);
  expect(await page.locator('#off').isEnabled()).toBe(false);
  expect(await page.locator('#fixed').isEditable()).toBe(false);
  expect(await page.locator('#patch').boundingBox()).toEqual({ x: 8, y: 8, width: 20, height: 20 });
  expect(await page.locator('#gone').boundingBox()).toBeNull();
  expect(await page.locator('#go').evaluate((el, end) => el.id + end, '!')).toBe('go!');
  expect(await page.locator('option').evaluateAll((all) => all.map((el) => el.textContent))).toEqual(['A', 'B']);
  expect(await page.getByRole('link').evaluateAll((all) => all.map((el) => el.id))).toEqual(['save', 'other']);
  expect(await page.$$eval('text=Nothing', (all) => all.length)).toBe(0);
  expect(await page.locator('option').elementHandles()).toHaveLength(2);
  await expect(page.locator('#off')).toBeDisabled();
  await expect(page.locator('#end')).not.toBeInViewport();
  await page.locator('#end').scrollIntoViewIfNeeded();
  await expect(page.locator('#end')).toBeInViewport();
});

test('actions of a locator', async ({ page }) => {
  await page.locator('#go').highlight();
  await page.locator('#card').dblclick();
  await saw(page, 'dblclick', ['card']);
  await page.locator('#bin').tap();
  await saw(page, 'touchend', ['bin']);
  await page.locator('#go').dispatchEvent('ping');
  await saw(page, 'ping', ['go']);
  await page.locator('#card').dragTo(page.locator('#bin'));
  await saw(page, 'drop', ['bin']);
  await page.locator('#box').setChecked(true);
  await expect(page.locator('#box')).toBeChecked();
  await page.locator('#box').uncheck();
  await expect(page.locator('#box')).not.toBeChecked();
  await page.locator('#many').selectOption(['a', 'b']);
  await expect(page.locator('#many')).toHaveValues(['a', 'b']);
  await page.locator('#file').setInputFiles(note);
  await expect(page.locator('#file')).toHaveValue(/note\.txt$/);
});

test('keys', async ({ page }) => {
  await page.locator('#name').focus();
  await expect(page.locator('#name')).toBeFocused();
  await page.locator('#name').selectText();
  await page.locator('#name').press('B');
  await page.locator('#name').pressSequentially('e');
  await page.locator('#name').type('a');
  await page.keyboard.press('Home');
  await page.keyboard.insertText('é');
  await expect(page.locator('#name')).toHaveValue('éBea');
  await page.locator('#name').clear();
  await page.locator('#name').blur();
  await saw(page, 'focusout', ['name']);
  await page.locator('#name').clear();
  await page.locator('#fixed').pressSequentially('ab');
  await saw(page, 'keydown', ['name:Delete', 'fixed:a', 'fixed:b']);
});

test('the pointer', async ({ page }) => {
  await page.mouse.click(10, 10);
  await saw(page, 'click', ['patch']);
  await page.mouse.dblclick(10, 10);
  await saw(page, 'dblclick', ['patch']);
  await page.mouse.move(40, 10, { steps: 3 });
  await saw(page, 'mousemove', ['patch', '', '']);
  await page.mouse.down();
  await saw(page, 'click', []);
  await page.mouse.move(40, -300);
  await page.mouse.up();
  await saw(page, 'mousemove', ['']);
  await page.touchscreen.tap(10, 10);
  await saw(page, 'touchend', ['patch']);
  await page.mouse.move(10, 10);
  await page.mouse.wheel(0, 100);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(100);
});

test('the page takes a selector', async ({ page }) => {
  expect(await page.$$eval('option', (all) => all.length)).toBe(2);
  expect(await page.inputValue('input')).toBe('Ada');
  expect([await page.isDisabled('#off'), await page.isEnabled('#off'), await page.isEditable('#fixed')]).toEqual([true, false, false]);
  expect([await page.isHidden('#gone'), await page.isVisible('#gone')]).toEqual([true, false]);
  await page.check('#box');
  await page.uncheck('#box');
  await page.setChecked('#box', false);
  await saw(page, 'click', ['box', 'box']);
  await page.dblclick('#card');
  await saw(page, 'dblclick', ['card']);
  await page.tap('#bin');
  await saw(page, 'touchend', ['bin']);
  await page.dispatchEvent('button', 'ping');
  await saw(page, 'ping', ['off']);
  await page.dragAndDrop('#card', '#bin');
  await saw(page, 'drop', ['bin']);
  await page.focus('input');
  await page.hover('#go');
  await expect(page.locator('#name:focus, #go:hover')).toHaveCount(2);
  await page.setInputFiles('#file', note);
  expect(await page.inputValue('#file')).toContain('note.txt');
});

test('handles of elements', async ({ page }) => {
  const element = (await page.locator('#form').elementHandle())!;
  expect(await element.$('#go')).toBeNull();
  expect(await element.$$('input')).toHaveLength(4);
  expect(await element.$eval('input', (el) => el.id)).toBe('name');
  expect(await element.$$eval('option', (all) => all.length)).toBe(2);
  expect(await (await element.waitForSelector('input')).inputValue()).toBe('Ada');
  await element.dispose();
});

test('a handle stays with its element', async ({ page }) => {
  await page.goto('/app.html');
  await page.getByTestId('add').click();
  const element = await page.waitForSelector('li');
  await page.getByText('Delete').click();
  expect(await element.isVisible()).toBe(false);
  await page.getByTestId('add').click();
  expect(await element.evaluate((el) => el.isConnected)).toBe(false);
  expect(await page.locator('li').evaluate((el, old) => el === old, element)).toBe(false);
});

test('fails with a handle whose element was replaced', async ({ page }) => {
  await page.goto('/app.html');
  await page.getByTestId('add').click();
  const element = await page.$('li');
  await page.getByText('Delete').click();
  await page.getByTestId('add').click();
  await element!.click();
});

test('handles of other values', async ({ page }) => {
  const handle = await page.evaluateHandle(() => document.getElementById('go')!);
  const label = await handle.evaluateHandle((el) => el.textContent);
  await page.evaluate(() => (document.getElementById('go')!.outerHTML = '<p id="go">Done</p>'));
  const later = await page.locator('#go').evaluateHandle((el) => el);
  expect(await handle.evaluate((el) => el.isConnected)).toBe(false);
  expect(await page.evaluate(({ handle: a, later: b }) => a === b, { handle, later })).toBe(false);
  expect(await label.jsonValue()).toBe('Go on');
  expect(await handle.jsonValue()).toBeTruthy();
  await handle.dispose();
});

test('fails with the handle of an earlier document', async ({ page }) => {
  const handle = await page.evaluateHandle(() => document.body);
  await page.reload();
  expect(await page.evaluate((body) => body.localName, handle)).toBe('body');
});

test("the browser's own objects come back as data", async ({ page }) => {
  const found = await page.locator('#patch').evaluate((el) => ({ box: el.getBoundingClientRect(), place: location }));
  expect(found.box.right).toBe(28);
  expect(found.place.pathname).toBe('/api.html');
});

test('pictures', async ({ page }, info) => {
  await page.setViewportSize({ width: 28, height: 28 });
  await page.screenshot({ path: info.outputPath('page.png') });
  await page.locator('#patch').screenshot();
  await expect(page).toHaveScreenshot('corner.png');
});

test('fails on another picture', async ({ page }) => {
  await expect(page.locator('#patch')).toHaveScreenshot('corner.png', { timeout: 300 });
});
