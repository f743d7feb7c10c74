// A layer for what seq draws over a page. It is a closed shadow root in the top layer, so the
// page's styles do not reach it, and neither its scripts nor locators see into it.

import { prop, selectNative, tagOf } from '../core/index.js';

/** @typedef {{host: HTMLElement, root: ShadowRoot}} Layer */

// Important rules from inside a shadow root win over all of the page's.
const LAYER_CSS = `
  :host { all: initial !important; position: fixed !important; inset: 0 !important; display: block !important;
    pointer-events: none !important; z-index: 2147483647 !important; }
  :host::before, :host::after, :host::backdrop { display: none !important; }
  * { box-sizing: border-box; font: 13px/1.4 system-ui, sans-serif; }
  [hidden] { display: none !important; }`;

/** @param {string} css @returns {Layer} */
export function createLayer(css) {
  const host = drawn('seq-layer');
  host.popover = 'manual';
  host.ariaHidden = 'true';
  const root = host.attachShadow({ mode: 'closed' });
  // A constructed sheet is allowed where a content security policy forbids <style>.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(LAYER_CSS + css);
  root.adoptedStyleSheets = [sheet];
  return { host, root };
}

/**
 * Shows a layer above all else. Outside an open modal dialog it would take no input, so one that needs input goes inside.
 * @param {Layer} layer
 * @param {boolean} [takesInput]
 */
export function raiseLayer({ host }, takesInput = false) {
  const modal = takesInput ? [...selectNative(document, 'dialog:modal')].at(-1) : null;
  const parent = modal ?? prop(document, 'documentElement');
  if (!parent || (takesInput && host.parentNode === parent)) return;
  parent.append(host);
  host.showPopover();
}

/** @param {string} tag @param {string} [className] @param {string} [text] */
export function drawn(tag, className = '', text = '') {
  const el = /** @type {HTMLElement} */ (prop(document, 'createElementNS').call(document, 'http://www.w3.org/1999/xhtml', tag));
  if (className) el.className = className;
  el.textContent = text;
  return el;
}

/** @param {EventTarget | null} target */
export function isLayerHost(target) {
  return target instanceof Element && tagOf(target) === 'seq-layer';
}
