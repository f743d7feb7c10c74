// Copies a document into plain data, from which the report's viewer builds it again. Nothing that could run is copied.

import { frameSelectorOf, matchesNative, prop, selectDeep, tagOf, testIDAttribute, treesUnder } from '../core/index.js';
import { rangesOf, secretPattern } from './cover.js';

export { callNumberingRefs } from '../inspect/elements.js';

/**
 * @typedef {object} ElementCopy
 * @property {string} tag
 * @property {string} [namespace] left out for HTML
 * @property {Record<string, string>} [attributes]
 * @property {NodeCopy[]} [children]
 * @property {TreeCopy} [shadow]
 * @property {string} [asset] the key of its style sheet, or of its picture
 * @property {string} [frame] the selector by which a frame's document is known
 * @property {Record<string, string | boolean | number>} [state] properties that no attribute shows
 * @property {'modal' | 'popover'} [layer]
 * @property {boolean} [defined] whether it is a custom element with a class
 */
/** @typedef {string | ElementCopy} NodeCopy */
/** @typedef {{children: NodeCopy[], adopted: string[]}} TreeCopy */
/** @typedef {TreeCopy & {url: string, width: number, height: number, testID: string, scheme: string}} DocumentCopy */

const HTML = 'http://www.w3.org/1999/xhtml';
const MASKED = '••••••';
/** These keep their place among their siblings, and nothing else. */
const EMPTIED = new Set(['script', 'noscript', 'meta', 'base', 'template', 'source', 'track']);
const DROPPED_ATTRIBUTE = /^(on.*|srcdoc|srcset|nonce|integrity|ping|autofocus|autoplay)$/i;
const CSS_URL = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)/g;
/** The rules of a sheet of at least this many are taken to stay as they are while their number does. */
const LARGE_SHEET = 200;

/** @type {WeakMap<CSSStyleSheet, {count: number, text: string}>} */
const largeSheets = new WeakMap();

/**
 * @param {string[]} secrets
 * @param {string} credential a regex for the names of attributes that hold one
 * @param {string[]} known the keys of the assets that Go has already
 */
export function serializeDocument(secrets, credential, known) {
  const job = {
    /** The text of each new asset, by its key. @type {Record<string, string>} */
    assets: {},
    /** The keys of all that it uses. Those of files are their addresses, and Go finds them. @type {Set<string>} */
    used: new Set(),
    known: new Set(known),
    credential: new RegExp(credential, 'i'),
    masked: maskedTexts(secrets),
    frames: selectDeep(document, 'iframe, frame'),
  };
  const scheme = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  /** @type {DocumentCopy} */
  const copy = {
    ...copyTree(document, job), url: location.href, width: innerWidth, height: innerHeight, testID: testIDAttribute(), scheme,
  };
  return { document: JSON.stringify(copy), assets: job.assets, used: [...job.used] };
}

/**
 * @typedef {{assets: Record<string, string>, used: Set<string>, known: Set<string>, credential: RegExp, masked: Map<Node, string>, frames:
 *   Element[]}} Job
 */

/** The texts to write in place of the nodes that show a secret. Go could not find one that runs over several. @param {string[]} secrets */
function maskedTexts(secrets) {
  /** @type {Map<Node, string>} */
  const texts = new Map();
  const trees = /** @type {(Document | ShadowRoot)[]} */ (secrets.length ? treesUnder(document) : []);
  for (const tree of trees) {
    for (const range of rangesOf(tree, secretPattern(secrets, secrets))) {
      const walker = Document.prototype.createTreeWalker.call(document, tree, NodeFilter.SHOW_TEXT);
      walker.currentNode = range.startContainer;
      for (let node = /** @type {Node | null} */ (range.startContainer); node; node = walker.nextNode()) {
        const text = texts.get(node) ?? node.nodeValue ?? '';
        const start = node === range.startContainer ? range.startOffset : 0;
        const end = node === range.endContainer ? range.endOffset : text.length;
        texts.set(node, text.slice(0, start) + '\0'.repeat(end - start) + text.slice(end));
        if (node === range.endContainer) break;
      }
    }
  }
  return new Map([...texts].map(([node, text]) => [node, text.replace(/\0+/g, MASKED)]));
}

/** @param {Document | ShadowRoot} tree @param {Job} job @returns {TreeCopy} */
function copyTree(tree, job) {
  const adopted = prop(tree, 'adoptedStyleSheets').map((sheet) => keep(textOfSheet(sheet) ?? '', job));
  return { children: copyChildren(tree, job), adopted };
}

/** @param {Node} parent @param {Job} job @returns {NodeCopy[]} */
function copyChildren(parent, job) {
  return [...prop(parent, 'childNodes')].flatMap((node) => {
    if (node instanceof Element) return /** @type {NodeCopy} */ (copyElement(node, job));
    return node instanceof Text ? (job.masked.get(node) ?? node.data).toWellFormed() : [];
  });
}

/** @param {Element} el @param {Job} job @returns {ElementCopy} */
function copyElement(el, job) {
  const namespace = prop(el, 'namespaceURI') ?? HTML;
  /** @type {ElementCopy} */
  const copy = { tag: prop(el, 'localName'), namespace: namespace === HTML ? undefined : namespace };
  if (EMPTIED.has(tagOf(el))) return copy;
  if (el instanceof HTMLLinkElement || el instanceof HTMLStyleElement || el instanceof SVGStyleElement) return copySheet(el, job);
  const shadow = prop(el, 'shadowRoot');
  copy.attributes = attributesOf(el, job);
  copy.children = el instanceof HTMLTextAreaElement || job.frames.includes(el) ? undefined : copyChildren(el, job);
  copy.shadow = shadow ? copyTree(shadow, job) : undefined;
  copy.asset = pictureOf(el, job);
  copy.frame = job.frames.includes(el) ? frameSelectorOf(el, job.frames) : undefined;
  copy.state = stateOf(el);
  if (matchesNative(el, 'dialog:modal, :popover-open')) copy.layer = matchesNative(el, ':modal') ? 'modal' : 'popover';
  if (copy.tag.includes('-') && matchesNative(el, ':defined')) copy.defined = true;
  return copy;
}

/** @param {Element} el @param {Job} job */
function attributesOf(el, job) {
  /** @type {Record<string, string>} */
  const attributes = {};
  for (const { name, value } of prop(el, 'attributes')) {
    const isHidden = name === 'value' ? holdsCredential(el) : job.credential.test(name);
    if (DROPPED_ATTRIBUTE.test(name)) continue;
    attributes[name] = isHidden && value ? MASKED : value.toWellFormed();
    if (name === 'style') attributes.style = useFilesIn(withAbsoluteURLs(attributes.style, prop(el, 'baseURI')), job);
  }
  return Object.keys(attributes).length > 0 ? attributes : undefined;
}

/** @param {Element} el */
function holdsCredential(el) {
  return matchesNative(el, 'input[type=password], input[type=hidden]');
}

/** @param {Element} el */
function stateOf(el) {
  /** @type {NonNullable<ElementCopy['state']>} */
  const state = {};
  if (el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type)) {
    state.checked = el.checked;
    state.indeterminate = el.indeterminate;
  } else if ((el instanceof HTMLInputElement && el.type !== 'file') || el instanceof HTMLTextAreaElement) {
    if (el.value || el.defaultValue) state.value = holdsCredential(el) && el.value ? MASKED : el.value.toWellFormed();
  } else if (el instanceof HTMLOptionElement && el.selected) {
    state.selected = true;
  }
  for (const side of /** @type {const} */ (['scrollTop', 'scrollLeft'])) {
    if (prop(el, side)) state[side] = prop(el, side);
  }
  return Object.keys(state).length > 0 ? state : undefined;
}

/** @param {Element} el */
function sourceOf(el) {
  if (el instanceof SVGImageElement && el.href.baseVal) return URL.parse(el.href.baseVal, el.baseURI)?.href ?? '';
  return el instanceof HTMLImageElement ? el.currentSrc : '';
}

/** @param {Element} el @param {Job} job */
function pictureOf(el, job) {
  const source = sourceOf(el);
  if (/^https?:/.test(source)) {
    job.used.add(source);
    return source;
  }
  if (!(el instanceof HTMLCanvasElement || source.startsWith('blob:'))) return source ? keep(source, job) : undefined;
  try {
    const image = /** @type {HTMLCanvasElement | HTMLImageElement} */ (el);
    const canvas = Object.assign(Document.prototype.createElement.call(document, 'canvas'), { width: image.width, height: image.height });
    /** @type {HTMLCanvasElement} */ (canvas).getContext('2d')?.drawImage(image, 0, 0, image.width, image.height);
    return keep(/** @type {HTMLCanvasElement} */ (canvas).toDataURL('image/webp', 0.8), job);
  } catch {
    return undefined; // A canvas that has drawn another origin's picture, or is empty, cannot be read.
  }
}

/**
 * Every sheet becomes a style element, so that the copy has no link to follow.
 * @param {HTMLLinkElement | HTMLStyleElement | SVGStyleElement} el
 * @param {Job} job
 */
function copySheet(el, job) {
  const { sheet } = el;
  if (!sheet || sheet.disabled) return { tag: 'meta' };
  const text = textOfSheet(sheet);
  if (text === undefined && sheet.href) job.used.add(sheet.href);
  return { tag: 'style', attributes: { media: sheet.media.mediaText }, asset: text === undefined ? (sheet.href ?? '') : keep(text, job) };
}

/** A sheet's rules as they are now, or undefined for one from another origin. @param {CSSStyleSheet} sheet @returns {string | undefined} */
function textOfSheet(sheet) {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return undefined;
  }
  const earlier = largeSheets.get(sheet);
  if (earlier?.count === rules.length) return earlier.text;
  const base = sheet.href ?? prop(document, 'baseURI');
  const text = [...rules].map((rule) => (rule instanceof CSSImportRule ? imported(rule) : withAbsoluteURLs(rule.cssText, base))).join('\n');
  if (rules.length >= LARGE_SHEET) largeSheets.set(sheet, { count: rules.length, text });
  return text;
}

/** @param {CSSImportRule} rule */
function imported({ styleSheet, media, layerName }) {
  const text = (styleSheet && textOfSheet(styleSheet)) ?? '';
  const layered = layerName === null ? text : `@layer ${layerName} {${text}}`;
  return media.length > 0 ? `@media ${media.mediaText} {${layered}}` : layered;
}

/** @param {string} css @param {string} base */
function withAbsoluteURLs(css, base) {
  return css.replace(CSS_URL, (whole, doubly, singly, bare) => {
    const written = doubly ?? singly ?? bare;
    const address = /^(#|data:|$)/.test(written) ? null : URL.parse(written, base);
    return address ? `url("${address.href}")` : whole;
  });
}

/** @param {string} css @param {Job} job */
function useFilesIn(css, job) {
  for (const [, address] of css.matchAll(/url\("(https?:[^"]*)"\)/g)) job.used.add(address);
  return css;
}

/** Returns the key of a text that many copies may share. @param {string} text @param {Job} job */
function keep(text, job) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  const key = `${text.length}-${hash >>> 0}`;
  job.used.add(key);
  if (!job.known.has(key)) job.assets[key] = text.toWellFormed();
  useFilesIn(text, job);
  return key;
}
