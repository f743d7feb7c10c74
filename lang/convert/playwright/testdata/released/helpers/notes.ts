// Exported by seq from notes.seq.
// Names in seq: logIn is "log in", noteText is "note-text".
import { type Page } from '@playwright/test';
import { address, keepSecret, setCookie, vars } from '../seq-support';

// Shared by several files.
/** Adds one note */
export async function addNote(page: Page, { 'note-text': noteText, kind = 'Home' }: { 'note-text': any; kind?: string }) {
  await page.getByLabel('Note').fill(noteText);
  await page.getByLabel('Kind').selectOption(kind);
  await page.getByRole('button', { name: 'Add' }).click();
}

export async function logIn(page: Page, { password = 'hunter2' }: { password?: any /* secret */ } = {}) {
  keepSecret(password);
  await page.goto(address('/app.html'));
  await setCookie(page, { name: 'sid', value: password });
  vars.who = 'Ada';
}
