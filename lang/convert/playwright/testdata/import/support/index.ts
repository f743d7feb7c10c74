import { test as base } from '@playwright/test';
import NotesPage from './notes';

export * from './notes';
export { expect } from '@playwright/test';

export const test = base.extend<{ notes: NotesPage; first: string; book: string; visit: void }>({
  first: ['milk', { option: true }],
  visit: [async ({ page }, use) => {
    await page.goto('/app.html');
    await use();
  }, { auto: true }],
  notes: async ({ page, first }, use) => {
    const notes = new NotesPage(page);
    await notes.add({ text: first });
    await use(notes);
    await page.evaluate(() => localStorage.clear());
  },
  book: async ({ request }, use) => {
    const url = `/api/log?key=${Math.random().toString(36).slice(2)}`;
    await request.post(url, { data: 'opened' });
    await use(url);
  },
});
