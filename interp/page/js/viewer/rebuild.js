// Builds a document again from its copy, in place of this one.

/** @import { DocumentCopy, ElementCopy, NodeCopy, TreeCopy } from '../lazy/serialize.js' */

const HTML = 'http://www.w3.org/1999/xhtml';
/** These would have the browser ask for an address. The report's policy refuses it, and the copy has what they showed. */
const LOADING_ATTRIBUTE = /^(src|data|poster|background|on.*)$/i;

/**
 * @param {DocumentCopy} copy
 * @param {Record<string, string>} assets style sheets as text, and files as data URLs
 * @param {(frame: HTMLIFrameElement, selector: string) => void} fillFrame
 */
export function rebuild(copy, assets, fillFrame) {
  /** What works only on an element that is in the document. @type {(() => void)[]} */
  const afterwards = [];

  /** @param {string} css @param {string} [base] */
  const withFiles = (css, base) => css.replace(/url\(\s*["']?([^"')]+)["']?\s*\)/g, (whole, written) => {
    const address = URL.parse(written, base)?.href ?? '';
    return /^https?:/.test(address) && !written.startsWith('#') ? `url("${assets[address] ?? 'data:,'}")` : whole;
  });

  /** The page keeps the colour scheme that it had, whichever the report is read in. @param {string} css */
  const inOwnScheme = (css) =>
    css.replace(/\(\s*prefers-color-scheme\s*:\s*(\w+)\s*\)/g, (_, scheme) =>
      (scheme === copy.scheme ? '(min-width: 0)' : '(max-width: 0)'));

  /** @param {string} key */
  const sheetText = (key) => inOwnScheme(withFiles(assets[key] ?? '', URL.canParse(key) ? key : undefined));

  /** @param {string} name @param {string} value */
  const adapted = (name, value) => {
    if (name === 'style') return withFiles(value);
    return name === 'media' ? inOwnScheme(value) : value;
  };

  /** @param {Document | ShadowRoot} tree @param {TreeCopy} from */
  const fillTree = (tree, from) => {
    tree.replaceChildren();
    tree.append(...from.children.map(build));
    tree.adoptedStyleSheets = from.adopted.map((key) => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(sheetText(key));
      return sheet;
    });
  };

  /** @param {Element} el @param {ElementCopy} from */
  const showAsset = (el, { asset = '' }) => {
    if (el instanceof HTMLStyleElement) el.textContent = sheetText(asset);
    if (el instanceof HTMLImageElement && assets[asset]) el.src = assets[asset];
    if (el instanceof SVGImageElement) el.setAttribute('href', assets[asset] ?? '');
    if (el instanceof HTMLCanvasElement && assets[asset]) {
      const image = Object.assign(new Image(), { src: assets[asset] });
      image.onload = () => el.getContext('2d')?.drawImage(image, 0, 0);
    }
  };

  /** @param {NodeCopy} from @returns {Node} */
  const build = (from) => {
    if (typeof from === 'string') return new Text(from);
    if (from.defined) unlessRefused(() => customElements.get(from.tag) || customElements.define(from.tag, class extends HTMLElement {}));
    const el = unlessRefused(() => document.createElementNS(from.namespace ?? HTML, from.tag)) ?? document.createElement('span');
    for (const [name, value] of Object.entries(from.attributes ?? {})) {
      const plainName = name.replace(/^xlink:/, '');
      if (!LOADING_ATTRIBUTE.test(name)) unlessRefused(() => el.setAttribute(plainName, adapted(name, value)));
    }
    for (const child of from.children ?? []) el.append(build(child));
    const shadow = from.shadow && unlessRefused(() => el.attachShadow({ mode: 'open' }));
    if (shadow && from.shadow) fillTree(shadow, from.shadow);
    showAsset(el, from);
    if (el instanceof HTMLIFrameElement && from.frame) fillFrame(el, from.frame);
    if (from.layer) afterwards.unshift(() => raise(/** @type {HTMLElement} */ (el)));
    if (from.state) afterwards.push(() => Object.assign(el, from.state));
    return el;
  };

  Object.assign(globalThis, { seqTestID: copy.testID });
  fillTree(document, copy);
  const still = new CSSStyleSheet();
  still.replaceSync('* { scroll-behavior: auto !important; transition: none !important; animation-duration: 0s !important }');
  document.adoptedStyleSheets.push(still);
  afterwards.forEach(unlessRefused);
}

/** Puts a dialog or a popover back in the top layer. @param {HTMLElement} el */
function raise(el) {
  if (el.popover) return el.showPopover();
  el.removeAttribute('open');
  /** @type {HTMLDialogElement} */ (el).showModal();
}

/** The parser takes names and values that a script may not set. @template T @param {() => T} work */
function unlessRefused(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}
