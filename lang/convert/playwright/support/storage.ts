import type { Page } from '@playwright/test';
import { absolute } from '../../internal/jsgen/support';
import { settle } from './events';

// Cookies, storage and the clock.

export function getCookies(page: Page, { url = page.url(), all = false } = {}): Promise<any[]> {
  return page.context().cookies(all ? [] : absolute(page, url));
}

type NewCookie = { name: string; value: string; url?: string; [more: string]: any };

export function setCookie(page: Page, { url = page.url(), ...cookie }: NewCookie): Promise<void> {
  return page.context().addCookies([{ domain: new URL(absolute(page, url)).hostname, path: '/', ...cookie }]);
}

export function removeCookie(page: Page, name: string): Promise<void> {
  return page.context().clearCookies({ name });
}

/** Sets an entry, or with null removes it, and gives the entries: with a key, only that one. */
function webStorage(area: 'localStorage' | 'sessionStorage', removes = false) {
  return async (page: Page, key?: string | number, value?: string): Promise<any> => {
    await settle(page);
    return page.evaluate((step) => {
      if (step.removes) window[step.area].removeItem(`${step.key}`);
      if (step.value !== undefined) window[step.area].setItem(`${step.key}`, step.value);
      return Object.fromEntries(Object.entries(window[step.area]).filter(([name]) => step.key === undefined || name === `${step.key}`));
    }, { area, removes, key, value });
  };
}

export const getLocalStorage = webStorage('localStorage');
export const setLocalStorage = getLocalStorage;
export const removeLocalStorage = webStorage('localStorage', true);
export const getSessionStorage = webStorage('sessionStorage');
export const setSessionStorage = getSessionStorage;
export const removeSessionStorage = webStorage('sessionStorage', true);

export async function clearStorage(page: Page, { types = ['cookies', 'localStorage', 'sessionStorage'] } = {}): Promise<void> {
  await settle(page);
  if (types.includes('cookies')) await page.context().clearCookies();
  await page.evaluate(async (kinds) => {
    for (const area of ['localStorage', 'sessionStorage'] as const) if (kinds.includes(area)) window[area].clear();
    if (kinds.includes('indexedDB')) for (const { name } of await indexedDB.databases()) indexedDB.deleteDatabase(name!);
  }, types.filter((type) => type !== 'cookies'));
}

export async function setClock(page: Page, time: string | number, { frozen = false, fixed = false } = {}): Promise<void> {
  if (frozen) await page.clock.install({ time: new Date(time).getTime() - 60_000 }).then(() => page.clock.pauseAt(time));
  else await page.clock.install({ time }).then(() => page.clock.resume());
  if (fixed) await page.clock.setFixedTime(time);
}

export function advanceClock(page: Page, by: number, { skip = false } = {}): Promise<void> {
  return skip ? page.clock.fastForward(by) : page.clock.runFor(by);
}
