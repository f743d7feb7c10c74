// A request from the page, for `request` with destination "browser". Bodies come and go in base64.

import { bytesAsText } from '../core/index.js';

/** @param {string} method @param {string} url @param {Record<string, string>} headers @param {string | null} body */
export async function send(method, url, headers, body) {
  // A browser would carry the step's own headers along a redirect to another origin, and lets no script see the hops.
  const guarded = Object.keys(headers).some((name) => !['content-type', 'accept', 'accept-language', 'authorization'].includes(name));
  try {
    /** @type {RequestInit} */
    const staysPut = new URL(url).origin === self.origin ? { mode: 'same-origin' } : { redirect: 'error' };
    const response = await fetch(url, {
      method,
      headers,
      body: body === null ? null : Uint8Array.from(atob(body), (byte) => byte.charCodeAt(0)),
      ...(guarded && staysPut),
    });
    const { status, statusText } = response;
    const binary = await bytesAsText(await response.blob());
    /** @type {Record<string, string>} */
    const received = {};
    response.headers.forEach((text, name) => (received[name] = text));
    return { status, statusText, url: response.url, headers: received, body: btoa(binary) };
  } catch (error) {
    return { failure: error instanceof Error ? error.message : String(error) };
  }
}
