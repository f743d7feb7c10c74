// Import reads these as it reads a spec's own functions. They say in Playwright's simpler words what one of its features does.

import type { BrowserContext, Locator, Page } from '@playwright/test';

type StorageState = Awaited<ReturnType<BrowserContext['storageState']>>;
type FileInMemory = { name: string; type: string; text?: string; base64: string };

export const passingTo = (receiver: (first: unknown) => void) => (first: unknown) => receiver(first);

/** Gives a browser the cookies and the localStorage of one of Playwright's storage states. */
export async function loadStorage(page: Page, state: StorageState) {
  for (const cookie of state.cookies) {
    await page.context().addCookies([{
      name: cookie.name, value: cookie.value, domain: cookie.domain, path: cookie.path,
      expires: cookie.expires, httpOnly: cookie.httpOnly, secure: cookie.secure, sameSite: cookie.sameSite,
    }]);
  }
  for (const site of state.origins) {
    const blank = await page.context().newPage();
    await blank.route(`${site.origin}/seq-storage`, (route) => route.fulfill({ contentType: 'text/html', body: '' }), { times: 1 });
    await blank.goto(`${site.origin}/seq-storage`);
    await blank.evaluate((items) => items.forEach(({ name, value }) => localStorage.setItem(name, value)), site.localStorage);
    await blank.close();
  }
}

/** Gives a file input files that are on no disk. Each has a name, a type, and its text or its bytes in base64. */
export async function uploadFromMemory(target: Locator, files: FileInMemory[]) {
  await target.evaluate((element, all) => {
    const input = (element.closest('label')?.control ?? element) as HTMLInputElement;
    if (input.type !== 'file' || (all.length > 1 && !input.multiple)) throw new Error('it does not take these files');
    const chosen = new DataTransfer();
    for (const { name, type, text, base64 } of all) {
      chosen.items.add(new File([text ?? Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
    }
    input.files = chosen.files;
    input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    input.dispatchEvent(new Event('change', { bubbles: true }));
  }, files);
}

/** Selects all the text of an element, or of the field that it labels, and offers it the focus. */
export async function selectText(target: Locator) {
  await target.evaluate((given: HTMLElement) => {
    const isOwn = given.matches('a, input, textarea, button, select') || given.isContentEditable;
    const element = isOwn ? given : given.closest('label')?.control ?? given;
    const isField = element.matches('input, textarea');
    if (isField) (element as HTMLInputElement).select();
    element.focus();
    if (!isField) getSelection()?.selectAllChildren(element);
  });
}
