import { devices } from '@playwright/test';
import type { BrowserContext, CDPSession, Page } from '@playwright/test';
import { lowerCased, siteOrigin } from '../../internal/jsgen/support';
import { applyHeaders, forgetHeaders, type HeadersByOrigin } from './origins';
import { run } from './run';

// Emulation. What Playwright can set only on a new context goes through Chromium's own protocol.

export type Emulation = NonNullable<Parameters<Page['emulateMedia']>[0]> & {
  locale?: string;
  timezone?: string;
  userAgent?: string;
  device?: string;
  mobile?: boolean;
  touch?: boolean;
  pixelRatio?: number;
  offline?: boolean;
  network?: string;
  cpuThrottling?: number;
  geolocation?: { latitude: number; longitude: number; accuracy?: number };
  permissions?: string[];
  headers?: Record<string, string>;
  origins?: string[];
  clear?: boolean;
};

/** All that has been emulated for the tabs of one context. */
type Emulated = Emulation & { viewport?: { width: number; height: number }; headersByOrigin?: HeadersByOrigin; clipboard?: boolean };

const emulated = new WeakMap<BrowserContext, Emulated>();
const sessions = new WeakMap<Page, Promise<CDPSession>>();

/** The width, height and pixel ratio of each device. Playwright's own list takes room off for the browser's bars. */
const SCREENS: Record<string, number[]> = {
  'Galaxy Fold': [280, 653, 3], 'Galaxy S5': [360, 640, 3], 'Moto G4': [360, 640, 3], 'Surface Duo': [540, 720, 2],
  'Nexus 7': [600, 960, 2], 'Nexus 10': [800, 1280, 2],
  'Pixel 2': [411, 731, 2], 'Pixel 2 XL': [411, 823, 3], 'Pixel 5': [393, 851, 2.75], 'Pixel 7': [412, 915, 2.625],
  'iPad': [768, 1024, 2], 'iPad Mini': [768, 1024, 2], 'iPad Pro': [1024, 1366, 2],
  'iPhone 5/SE': [320, 568, 2], 'iPhone 6/7/8': [375, 667, 2], 'iPhone 6/7/8 Plus': [414, 736, 3], 'iPhone X': [375, 812, 3],
  'iPhone 11': [414, 896, 2], 'iPhone 12': [390, 844, 3], 'iPhone 13': [390, 844, 3], 'iPhone 14': [390, 844, 3],
  'iPhone 15': [393, 852, 3],
};

/** A device, as options for a context. */
export function deviceOptions(name: string) {
  const [width, height, deviceScaleFactor] = SCREENS[name];
  const nearest = name.startsWith('iPad') ? 'iPad Mini' : name.startsWith('iPhone') ? 'iPhone 15' : 'Pixel 7';
  const { userAgent } = devices[name] ?? devices[nearest];
  return { userAgent, viewport: { width, height }, deviceScaleFactor, isMobile: true, hasTouch: true };
}

/** The latency in milliseconds, and the kibibits a second down and up. */
const NETWORKS: Record<string, number[]> = { 'slow-3g': [2000, 50, 50], 'fast-3g': [562.5, 1638, 750], 'fast-4g': [170, 4096, 3072] };

function changed(before: Emulated, wanted: Emulation): Emulated {
  const { device, headers, origins, ...plain } = wanted;
  const next = { ...before };
  if (device) {
    const { userAgent, viewport, deviceScaleFactor: pixelRatio } = deviceOptions(device);
    Object.assign(next, { userAgent, viewport, pixelRatio, mobile: true, touch: true });
  }
  if (plain.network) next.offline = plain.network === 'offline';
  for (const origin of headers ? (origins ?? [siteOrigin()]) : []) {
    next.headersByOrigin = { ...next.headersByOrigin, [origin === '*' ? origin : new URL(origin).origin]: lowerCased(headers) };
  }
  return Object.assign(next, Object.fromEntries(Object.entries(plain).filter(([, value]) => value !== undefined)));
}

export function emulationOf(page: Page): Emulated {
  return emulated.get(page.context()) ?? changed({}, run.use.seq?.emulate ?? {});
}

export async function emulate(page: Page, { clear, ...wanted }: Emulation): Promise<void> {
  if (clear) await clearEmulation(page);
  await adoptEmulation(page, changed(emulationOf(page), wanted));
}

async function clearEmulation(from: Page): Promise<void> {
  const { viewport, clipboard } = emulationOf(from);
  const { colorScheme = 'light', reducedMotion = null, forcedColors = null, offline = false, permissions = [] } = run.use;
  for (const page of from.context().pages()) {
    await (await sessions.get(page))?.detach();
    sessions.delete(page);
    if (viewport) await page.setViewportSize(run.use.viewport ?? { width: 1280, height: 720 });
  }
  forgetHeaders(from.context());
  const media = { media: null, colorScheme, reducedMotion, forcedColors };
  emulated.set(from.context(), changed({ ...media, offline, permissions, clipboard }, run.use.seq?.emulate ?? {}));
}

export async function adoptEmulation(page: Page, wanted: Emulated): Promise<void> {
  const [context, before] = [page.context(), emulationOf(page)];
  const { offline, geolocation, permissions, clipboard, locale } = wanted;
  emulated.set(context, wanted);
  if (offline !== undefined) await context.setOffline(offline);
  if (geolocation) await context.setGeolocation(geolocation);
  if (permissions) await context.clearPermissions();
  const implied = [...(geolocation ? ['geolocation'] : []), ...(clipboard ? ['clipboard-read', 'clipboard-write'] : [])];
  if (permissions || implied.length) await context.grantPermissions([...(permissions ?? []), ...implied]);
  for (const each of context.pages()) await applyEmulation(each, wanted.viewport !== before.viewport);
  if (!locale || locale === before.locale) return;
  // Playwright's own session holds the override of the locale, and Chromium allows only one.
  await context.addInitScript(defaultLocale, locale);
  await page.evaluate(defaultLocale, locale);
}

/** Gives a tab what has been emulated for its context. */
export async function applyEmulation(page: Page, resizes = true): Promise<void> {
  const wanted = emulated.get(page.context()) ?? {};
  const { media, colorScheme, reducedMotion, forcedColors, viewport, mobile, pixelRatio } = wanted;
  const { locale, timezone, userAgent, touch: touches, network, offline = false, cpuThrottling, headersByOrigin } = wanted;
  const send: CDPSession['send'] = async (method, params) => (await sessionOf(page)).send(method, params);
  if ([media, colorScheme, reducedMotion, forcedColors].some((value) => value !== undefined)) {
    await page.emulateMedia({ media, colorScheme, reducedMotion, forcedColors });
  }
  if (viewport && resizes) await page.setViewportSize(viewport);
  if (mobile !== undefined || pixelRatio) {
    const screen = { mobile: mobile ?? run.use.isMobile ?? false, deviceScaleFactor: pixelRatio ?? run.use.deviceScaleFactor ?? 1 };
    await send('Emulation.setDeviceMetricsOverride', { ...page.viewportSize()!, ...screen });
  }
  if (timezone) await send('Emulation.setTimezoneOverride', { timezoneId: timezone });
  if (touches !== undefined) await send('Emulation.setTouchEmulationEnabled', { enabled: touches });
  if (cpuThrottling) await send('Emulation.setCPUThrottlingRate', { rate: cpuThrottling });
  if (locale || userAgent) {
    const agent = userAgent ?? (await page.evaluate(() => navigator.userAgent));
    await send('Emulation.setUserAgentOverride', { userAgent: agent, acceptLanguage: locale });
  }
  if (network) {
    const [latency, downloadThroughput, uploadThroughput] = (NETWORKS[network] ?? [0, -1, -1]).map((n, i) => (i && n > 0 ? n * 128 : n));
    await send('Network.enable');
    await send('Network.emulateNetworkConditions', { offline, latency, downloadThroughput, uploadThroughput });
  }
  if (headersByOrigin) await applyHeaders(page, headersByOrigin);
}

export async function setViewport(page: Page, size: { width: number; height: number }): Promise<void> {
  await page.setViewportSize(size);
  await applyEmulation(page, false);
}

export function throttle(page: Page, network: string): Promise<void> {
  return emulate(page, { network });
}

function sessionOf(page: Page): Promise<CDPSession> {
  if (!sessions.has(page)) sessions.set(page, page.context().newCDPSession(page));
  return sessions.get(page)!;
}

/** Lets the test read the clipboard, and empties it of what an earlier test left. */
export async function useClipboard(page: Page): Promise<void> {
  await adoptEmulation(page, { ...emulationOf(page), clipboard: true });
  await page.evaluate(() => {
    const empty = (event: ClipboardEvent) => {
      event.clipboardData?.setData('text/plain', '');
      event.preventDefault();
    };
    document.addEventListener('copy', empty, { once: true });
    document.execCommand('copy');
  });
}

function defaultLocale(locale: string): void {
  for (const { prototype } of [Number, Date] as any[]) {
    for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString']) {
      const spell = prototype[name];
      if (spell) prototype[name] = function (asked = locale, options?: object) { return spell.call(this, asked, options); };
    }
  }
  for (const name of ['NumberFormat', 'DateTimeFormat', 'Collator', 'PluralRules', 'RelativeTimeFormat', 'ListFormat']) {
    const make = (Format: any, [asked = locale, options]: any[]) => new Format(asked, options);
    Reflect.set(Intl, name, new Proxy(Reflect.get(Intl, name), { construct: make, apply: (Format, _, args) => make(Format, args) }));
  }
}
