// Exported by seq from pages.seq.
import { expect } from '@playwright/test';
import { address, adoptTab, answerDialogs, answeredDialogs, clearStorage, closeTab, consoleMessages, countOf, defined, dismissDialog, emulate, eventually, expectScreenshot, filesIn, find, findAll, forgetResponses, frameElement, given, holdDialogs, initScript, inside, is, js, lengthOf, mayOpenDialog, mockRoute, nextDownload, nextResponse, onPage, openBrowser, pause, setClock, settle, startAt, stored, test, textOf, toText, typeInto, unmock, uploadFiles, valueOf, vars, waitUntil } from './seq-support';
import { addNote, logIn } from './helpers/notes';

test('tabs-and-files', {
  tag: ['@smoke', '@two words'],
  annotation: { type: 'outcome', description: 'Every page is reached' },
}, async ({ page }) => {
  await given(page, logIn);
  await startAt(page, address('http://localhost:9/app.html'));
  await openBrowser(page, 'guest', { role: 'has no cookie' });

  await eventually(async () => expect(await valueOf(stored(page, 'cookie', 'sid')) === 'hunter2' && vars.who === 'Ada').toBe(true));
  const heading = page.getByRole('heading', { name: 'Notes' });
  await onPage('guest', async (page) => {
    await eventually(async () => expect(await is(stored(page, 'cookie', 'sid'), 'absent')).toBe(true));
    await addNote(page, { 'note-text': 'only here' });
    await expect(find(page, heading)).toBeVisible();
  });
  await expect(page.getByRole('listitem').first()).not.toBeAttached();
  await page.getByRole('link', { name: 'Help' }).click();
  await adoptTab('help', { title: 'Help' });
  await onPage('help', async (page) => {
    await expect.poll(() => page.url()).toBe(address('http://localhost:9/app.html?help'));
  });
  await closeTab('help');
  await page.getByRole('link', { name: 'Save' }).click();
  const file = await nextDownload(page);
  expect(file.size).toBeGreaterThan(0);
  await uploadFiles(page.getByRole('button', { name: 'Pick' }), filesIn('.', 'note.txt'));
  await eventually(async () => expect(await textOf(page.locator('#status').first())).toMatch(/^attached note\.txt$/));
  const side = frameElement(page.frameLocator('#side'));
  await typeInto(inside(findAll(page, side)).getByLabel('Search'), 'lamp'); // seq: verify: false
  await expect(inside(findAll(page, side)).getByLabel('Search')).toHaveValue('lamp');
  await page.locator('#source').first().dragTo(page.locator('#bin').first());
  await expect(page.getByRole('status'), 'the card stayed').toHaveText('dropped', { timeout: 2000 });
});

test('dialogs-and-network', async ({ page }) => {
  holdDialogs();

  await page.goto('/app.html');
  await mayOpenDialog(find(page, "button:has-text('wipe')").click());
  const asked = await dismissDialog(page);
  expect(asked.message).toBe('Remove all notes?');
  await answerDialogs(page, 'accept', { text: 'Ideas', times: 1 });
  await pause(10);
  await page.locator('#rename').first().click();
  await expect(page.locator('h1').first()).toHaveText(' Ideas ');
  const met = await answeredDialogs(page);
  expect(met).toEqual([{ type: 'prompt', message: 'New name?' }]);
  const names: any = ['Mocked'];
  await mockRoute(page, '**/api/items', { json: { items: [{ name: defined(names[0]) }] } });
  await page.locator('#load').first().click();
  const first = await nextResponse(page, '**/api/items');
  await unmock(page);
  await forgetResponses(page);
  await page.locator('#load').first().click();
  const second = await nextResponse(page, /items$/, { method: 'GET' });
  expect(lengthOf(first.body.items) === 1 && lengthOf(second.body.items) === 3).toBe(true);
  await waitUntil(async () => await countOf(page.locator('li')) === 0, {
    before: async () => {
      await mayOpenDialog(page.getByRole('button', { name: 'Delete' }).first().click());
    },
  });
});

test('settles-before-a-look', async ({ page }) => {
  await emulate(page, { colorScheme: 'dark', locale: 'de-DE', timezone: 'Asia/Tokyo' });
  await initScript(page, 'window.early = $value', { $value: 1 + 1 });
  await page.goto('/app.html');
  await eventually(async () => expect(await js(page, '[window.early, navigator.language, (1.5).toLocaleString(), new Date(0).getHours()]')).toEqual([2, 'de-DE', '1,5', 9]));
  await page.locator('#slow').first().click();
  const said = await textOf(page.locator('#status').first());
  expect(said).toBe('done');
  const warnings = await consoleMessages(page, { type: 'warning' });
  expect(warnings[0].text).toBe('was slow');
  await addNote(page, { 'note-text': 'milk' });
  const last = await valueOf(stored(page, 'localStorage', 'last'));
  expect(JSON.parse(toText(last)).text).toBe('milk');
  await clearStorage(page, {});
  await settle(page);
  await eventually(async () => expect(await is(stored(page, 'localStorage', 'last'), 'absent')).toBe(true));
});

test('time-and-pictures', async ({ page }) => {
  await setClock(page, '2031-04-09T10:00:00Z', { frozen: true });
  await page.goto('/app.html');
  await page.locator('#slow').first().click();
  await settle(page);
  await expect(page.locator('#banner').filter({ visible: true })).toHaveCount(0);
  await page.clock.runFor(1000);
  await expect(page.locator('#banner').first()).toBeVisible();
  await eventually(async () => expect(await js(page, 'new Date().toISOString()')).toBe('2031-04-09T10:00:01.000Z'));
  await js(page, 'document.body.innerHTML = \'<div style="width: 8px; height: 8px; background: #00f"></div>\'');
  await expectScreenshot(page, filesIn('.', 'blue.png'), { target: page.locator('div').first() });
});
