import type { Browser, BrowserContext, CDPSession, Page } from '@playwright/test';
import { lowerCased, originHeaders, settings } from '../../internal/jsgen/support';

// What holds for one origin alone: its headers, and the acceptance of its bad certificate.
//
// Playwright's own options give either to every site, so both go through Chromium's protocol. They are set on the browser,
// since Playwright tells of a popup only once that has begun to load.

/** The headers that `emulate` has added, by origin or under '*'. */
export type HeadersByOrigin = Record<string, object>;

const emulatedHeaders = new WeakMap<BrowserContext, HeadersByOrigin>();
const browserSessions = new WeakMap<Browser, Promise<CDPSession>>();
/** The contexts that have emulated headers, by Chromium's id. */
const contextsById = new Map<string | undefined, BrowserContext>();
const intercepted = new WeakSet<Browser | Page>();

export function acceptsBadCertificate(url: string): boolean {
  const { origin } = new URL(url.replace(/^ws/, 'http'));
  return Object.entries(settings.origins).some(([name, own]) => own.ignoreCertificateErrors && new URL(name).origin === origin);
}

export function addedHeaders(context: BrowserContext, url: string): Record<string, string> {
  const emulated = emulatedHeaders.get(context) ?? {};
  return { ...originHeaders(url), ...emulated['*'], ...emulated[new URL(url).origin] };
}

/** Makes [origins] hold in a browser. */
export async function applyOrigins(browser: Browser): Promise<void> {
  const origins = Object.values(settings.origins);
  if (origins.some((own) => own.ignoreCertificateErrors)) await browserSession(browser);
  if (origins.some((own) => own.headers)) await interceptBrowser(browser);
}

/** Makes the headers that `emulate` has added hold in a tab, and in the popups of its context. */
export async function applyHeaders(page: Page, headers: HeadersByOrigin): Promise<void> {
  const context = page.context();
  emulatedHeaders.set(context, headers);
  if (intercepted.has(page)) return;
  intercepted.add(page);
  const session = await context.newCDPSession(page);
  const id = (await session.send('Target.getTargetInfo')).targetInfo.browserContextId;
  if (!contextsById.has(id)) context.once('close', () => contextsById.delete(id));
  contextsById.set(id, context);
  // The browser cannot tell whose a frame is, unless that has a process of its own.
  await intercept(session, async () => context);
  await interceptBrowser(context.browser()!);
}

export function forgetHeaders(context: BrowserContext): void {
  emulatedHeaders.delete(context);
}

function browserSession(browser: Browser): Promise<CDPSession> {
  if (!browserSessions.has(browser)) browserSessions.set(browser, openBrowserSession(browser));
  return browserSessions.get(browser)!;
}

async function openBrowserSession(browser: Browser): Promise<CDPSession> {
  const session = await browser.newBrowserCDPSession();
  session.on('Security.certificateError', ({ eventId, requestURL }) => {
    const action = acceptsBadCertificate(requestURL) ? 'continue' : 'cancel';
    // The request may have ended meanwhile.
    session.send('Security.handleCertificateError', { eventId, action }).catch(() => {});
  });
  await session.send('Security.enable');
  await session.send('Security.setOverrideCertificateErrors', { override: true });
  return session;
}

async function interceptBrowser(browser: Browser): Promise<void> {
  if (intercepted.has(browser)) return;
  intercepted.add(browser);
  const session = await browserSession(browser);
  await intercept(session, async (targetId) => {
    const found = contextsById.size ? await session.send('Target.getTargetInfo', { targetId }).catch(() => undefined) : undefined;
    return found && contextsById.get(found.targetInfo.browserContextId);
  });
}

/** It is asked again at each hop, so no header follows a redirect. */
async function intercept(session: CDPSession, contextOf: (frameId: string) => Promise<BrowserContext | undefined>): Promise<void> {
  session.on('Fetch.requestPaused', async ({ requestId, frameId, request: { url, headers } }) => {
    const [context, sent] = [await contextOf(frameId), lowerCased(headers)];
    const added = Object.entries(context ? addedHeaders(context, url) : originHeaders(url))
      // A tab's own session comes first, and may have set the header already.
      .filter(([name]) => context || !(name in sent && isEmulated(name)));
    const all = Object.entries({ ...sent, ...Object.fromEntries(added) }).map(([name, value]) => ({ name, value }));
    // The page may have closed meanwhile.
    await session.send('Fetch.continueRequest', { requestId, headers: added.length ? all : undefined }).catch(() => {});
  });
  await session.send('Fetch.enable');
}

function isEmulated(header: string): boolean {
  return [...contextsById.values()].some((context) => Object.values(emulatedHeaders.get(context) ?? {}).some((set) => header in set));
}
