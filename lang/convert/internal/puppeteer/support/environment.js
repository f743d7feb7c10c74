import { siteOrigin } from '../../jsgen/support/index.js';
import { addHeaders, inAllTabs, look } from './events.js';

/** @typedef {import('puppeteer-core').Page} Page */

// What a page runs in: emulation, cookies and storage.

/**
 * @param {Page} page
 * @param {{colorScheme?: string, media?: string, locale?: string, timezone?: string, userAgent?: string, headers?: Record<string, string>,
 *   offline?: boolean, network?: string, cpuThrottling?: number, mobile?: boolean, touch?: boolean, pixelRatio?: number}} wanted
 */
async function emulateTab(page, wanted) {
  const { colorScheme, media, locale, timezone, userAgent, headers, offline, network, cpuThrottling, ...screen } = wanted;
  const viewport = page.viewport() ?? { width: 1280, height: 720 };
  const { mobile: isMobile = viewport.isMobile, touch: hasTouch = viewport.hasTouch, pixelRatio } = screen;
  const deviceScaleFactor = pixelRatio ?? viewport.deviceScaleFactor;
  if (Object.keys(screen).length) await page.setViewport({ ...viewport, isMobile, hasTouch, deviceScaleFactor });
  if (colorScheme) await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: colorScheme }]);
  if (media) await page.emulateMediaType(media);
  if (userAgent) await page.setUserAgent({ userAgent });
  if (headers) await addHeaders(page, siteOrigin(), headers);
  if (network) await throttleTab(page, network);
  if (cpuThrottling) await page.emulateCPUThrottling(cpuThrottling);
  if (timezone) await page.emulateTimezone(timezone);
  if (offline !== undefined) await page.setOfflineMode(offline);
  if (!locale) return;
  const session = await page.createCDPSession();
  await session.send('Emulation.setLocaleOverride', { locale });
  const agent = await page.evaluate(() => navigator.userAgent);
  await session.send('Emulation.setUserAgentOverride', { userAgent: agent, acceptLanguage: locale });
}

/** @param {Page} page @param {Parameters<typeof emulateTab>[1]} wanted */
export function emulate(page, wanted) {
  return inAllTabs(page, 'emulation', (tab) => emulateTab(tab, wanted));
}

/** @param {Page} page @param {string} preset */
export function throttle(page, preset) {
  return emulate(page, { network: preset });
}

/** @param {Page} page @param {string} preset */
function throttleTab(page, preset) {
  /** @type {Record<string, number[]>} */
  const presets = { 'slow-3g': [2000, 50, 50], 'fast-3g': [562.5, 1638, 750], 'fast-4g': [170, 4096, 3072] };
  const [latency, down, up] = presets[preset] ?? [0, 0, 0];
  const conditions = down ? { latency, download: down * 128, upload: up * 128 } : null;
  return Promise.all([page.emulateNetworkConditions(conditions), page.setOfflineMode(preset === 'offline')]);
}

/** @param {Page} page @param {string} name @param {string} value */
export function setCookie(page, name, value, options = {}) {
  return page.setCookie({ name, value, url: page.url(), path: '/', ...options });
}

/**
 * Sets an entry, or with no value removes it.
 * @param {Page} page @param {'localStorage' | 'sessionStorage'} area @param {string} key @param {string} [value]
 */
export function setEntry(page, area, key, value) {
  return look(page, () => page.evaluate((from, name, text) => {
    if (text === null) window[from].removeItem(name);
    else window[from].setItem(name, text);
  }, area, key, value ?? null));
}
