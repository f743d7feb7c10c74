import { expect, Kind, test } from './support';
import NotesPage from './support/notes.js';

test.describe('page objects @objects', () => {
  test('components, getters and results', async ({ notes }) => {
    const count = await notes.count();
    const text = 'stays';
    await notes.add({ text: 'report', kind: Kind.Work, urgent: true });
    expect(await notes.addAndCount('a')).toBe(count + 2);
    expect([await notes.addAndCount('b'), await notes.addAndCount('c')]).toEqual([4, 5]);
    await notes.row('milk').remove();
    expect(count).toBe(1);
    expect(text).toBe('stays');
  });

  test('fails in a page object', async ({ notes }) => {
    await notes.add({ text: 'other' });
    await expect(notes.notes, 'the order').toHaveText(['other', 'milk'], { timeout: 200 });
  });

  test('a fixture that gives data', async ({ book, request }) => {
    const reply = await request.get(book);
    await expect(reply).toBeOK();
    expect(await reply.json()).toMatchObject({ entries: ['opened'] });
  });

  test.describe(() => {
    test.use({ first: 'oats', viewport: { width: 500, height: 400 }, colorScheme: 'dark' });

    test('options', async ({ notes, page }) => {
      await expect(notes.notes).toHaveText([/^oa/]);
      expect(await page.evaluate(() => [innerWidth, matchMedia('(prefers-color-scheme: dark)').matches])).toEqual([500, true]);
    });
  });

  test('two users and a popup', async ({ page, browser, notes }) => {
    const context = await browser.newContext();
    const guest = await new NotesPage(await context.newPage()).open();
    expect(await guest.count()).toBe(0);
    await guest.add({ text: 'theirs' });
    await expect(notes.notes).toHaveText('milk');
    const [help] = await Promise.all([page.waitForEvent('popup'), page.getByText('Help').click()]);
    await help.waitForLoadState();
    await expect(help).toHaveTitle('Help');
    expect(await help.title()).not.toBe(await page.title());
    await help.close();
    await context.close();
  });
});
