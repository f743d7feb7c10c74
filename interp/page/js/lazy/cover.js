// Restyles a document for a picture. Animations and highlights do it, not elements: they follow their content
// into dialogs, scrollers and shadow trees, no policy of the page forbids them, and no observer of it sees them.

import { attrOf, boxOf, composedClosest, frameByNumber, isVisible, lookUp, selectNative, treesUnder, untilFrame } from '../core/index.js';
/** @import { Links } from '../core/lookup.js' */

const MASK = { filter: 'contrast(0)', backgroundColor: '#000', boxShadow: 'inset 0 0 0 9999px #000', color: '#000', clipPath: 'inset(0)' };
const MARK = { outlineStyle: 'solid', outlineColor: '#e4002b', outlineWidth: '3px', outlineOffset: '2px' };
const LEFT_OUT = { visibility: 'hidden', opacity: 0 };
const HIGHLIGHT = 'seq-secret';
const BLOTTED = 'background: #808080; color: transparent; -webkit-text-fill-color: transparent; text-shadow: none';
const LONGEST_PAINT_MS = 2000;
/** A field that holds this much of the start of a secret gives it away. */
const TELLING_START = 4;
/** A text of fewer characters turns up by chance in others. */
const DISTINCTIVE = 6;
/** What a field puts between the characters of a card or telephone number, and takes out of them. */
const SEPARATORS = /[\s./()-]/g;

/** @type {(() => void)[]} */
const undoSteps = [];

export function uncover() {
  for (const undo of undoSteps.splice(0)) undo();
}

/** @param {Element} el @param {Keyframe} look */
function restyle(el, look) {
  const animation = Element.prototype.animate.call(el, [look, look], { fill: 'forwards' });
  undoSteps.push(() => animation.cancel());
}

/** @param {Document | ShadowRoot} tree @param {string} rules */
function addRules(tree, rules) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(rules);
  tree.adoptedStyleSheets.push(sheet);
  undoSteps.push(() => (tree.adoptedStyleSheets = tree.adoptedStyleSheets.filter((other) => other !== sheet)));
}

/** @param {string} text */
function significant(text) {
  return text.replace(SEPARATORS, '').toLowerCase();
}

/** The source of a regex that finds a secret, also spaced out or cut short. @param {string} secret */
function secretSource(secret) {
  const escape = (/** @type {string} */ text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const exact = secret.trim().split(/\s+/).map(escape).join('\\s*');
  const characters = [...significant(secret)].slice(0, 64).map(escape);
  // A beginning of letters alone may be any word, so that it counts only with the first character that is none.
  const firstOther = characters.findIndex((character) => !/\p{L}/u.test(character));
  const least = firstOther < 0 ? characters.length : Math.max(firstOther + 1, DISTINCTIVE);
  if (characters.length < DISTINCTIVE || secret.includes('://')) return exact;
  const gap = `${SEPARATORS.source}{0,3}`;
  const rest = characters.slice(least).reduceRight((inner, character) => `(?:${gap}${character}${inner})?`, '');
  return `${exact}|${characters.slice(0, least).join(gap)}${rest}`;
}

/** @param {string[]} secrets @param {string[]} passwords those that count, if they are short, only as words of their own */
export function secretPattern(secrets, passwords) {
  const isShortPassword = (/** @type {string} */ secret) => passwords.includes(secret) && /^\w{1,5}$/.test(secret);
  return new RegExp(secrets.map((secret) => (isShortPassword(secret) ? `\\b${secret}\\b` : secretSource(secret))).join('|'), 'gi');
}

/** @param {string[]} secrets @param {string[]} dotted @param {boolean} still @param {boolean} forPrint */
export async function prepare(secrets, dotted, still, forPrint) {
  const trees = /** @type {(Document | ShadowRoot)[]} */ (treesUnder(document));
  if (still) {
    await Promise.race([document.fonts.ready, new Promise((resolve) => setTimeout(resolve, 2000))]);
    trees.forEach(holdStill);
  }
  if (secrets.length === 0) return;
  const pattern = secretPattern(secrets, dotted);
  const highlight = new Highlight();
  highlight.priority = 2 ** 31 - 1;
  for (const tree of trees) {
    coverFields(tree, secrets, dotted, pattern, forPrint ? LEFT_OUT : MASK);
    const ranges = rangesOf(tree, pattern);
    if (ranges.length > 0) addRules(tree, `::highlight(${HIGHLIGHT}) { ${BLOTTED} }`);
    for (const range of ranges) {
      highlight.add(range);
      for (const el of [range.startContainer.parentElement, range.endContainer.parentElement]) {
        // A PDF would keep the text under a highlight, and a list's options take none.
        const list = el && composedClosest(el, 'select');
        if (el && (forPrint || el instanceof SVGElement)) restyle(list ?? el, LEFT_OUT);
        else if (list) restyle(list, MASK);
      }
    }
  }
  CSS.highlights.set(HIGHLIGHT, highlight);
  undoSteps.push(() => CSS.highlights.delete(HIGHLIGHT));
}

/** @param {Document | ShadowRoot} tree */
function holdStill(tree) {
  addRules(tree, '* { caret-color: transparent !important }');
  for (const animation of tree.getAnimations()) {
    if (animation.playState !== 'running' || animation.playbackRate === 0 || !(animation.timeline instanceof DocumentTimeline)) continue;
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) {
      animation.finish();
    } else {
      animation.cancel();
      undoSteps.push(() => animation.play());
    }
  }
}

/** @param {Document | ShadowRoot} tree @param {string[]} secrets @param {string[]} dotted @param {RegExp} pattern @param {Keyframe} look */
function coverFields(tree, secrets, dotted, pattern, look) {
  for (const el of selectNative(tree, 'input, textarea, img[alt]')) {
    const value = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el.value : '';
    if (el instanceof HTMLInputElement && el.type === 'password' && dotted.includes(value)) continue;
    const held = significant(value.replaceAll('_', ''));
    const begun = held.length >= TELLING_START && secrets.some((secret) => significant(secret.replaceAll('_', '')).startsWith(held));
    if (begun || [value, attrOf(el, 'placeholder'), attrOf(el, 'alt')].some((text) => (text ?? '').search(pattern) >= 0)) restyle(el, look);
  }
}

/** Finds a pattern in a tree's text, also where it runs over several nodes. @param {Document | ShadowRoot} tree @param {RegExp} pattern */
export function rangesOf(tree, pattern) {
  /** @type {{node: Node, start: number}[]} */
  const pieces = [];
  let text = '';
  const walker = Document.prototype.createTreeWalker.call(document, tree, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    pieces.push({ node, start: text.length });
    text += node.nodeValue;
  }
  return [...text.matchAll(pattern)].map(({ index, 0: found }) => {
    const first = pieces.findLast(({ start }) => start <= index) ?? pieces[0];
    const last = pieces.findLast(({ start }) => start < index + found.length) ?? first;
    const range = new Range();
    range.setStart(first.node, index - first.start);
    range.setEnd(last.node, index + found.length - last.start);
    return range;
  });
}

/** @param {Links} links */
export function maskTarget(links) {
  const { seen, elements } = lookUp(links, false);
  for (const el of elements ?? []) restyle(el, MASK);
  return seen;
}

/** @param {Links} links */
export function markTarget(links) {
  const { seen, elements } = lookUp(links, false);
  for (const el of elements?.slice(0, 20) ?? []) restyle(el, MARK);
  return seen;
}

/** @param {Element} el */
function bringIntoView(el) {
  Element.prototype.scrollIntoView.call(el, { block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return boxOf(el);
}

/** @param {Links} links @param {boolean} single */
export function showTarget(links, single) {
  const { seen, elements } = lookUp(links, single);
  if (!elements?.length || !isVisible(elements[0])) return seen;
  const { x, y, width, height } = bringIntoView(elements[0]);
  return { ...seen, area: { x, y, width, height } };
}

/** Another site's frame draws nothing while it is out of view, and a picture does not wait for it to begin. */
export async function untilPainted() {
  const ends = performance.now() + LONGEST_PAINT_MS;
  for (let frame = 0; frame < 3; frame++) await untilFrame(ends - performance.now());
}

/**
 * Carries an area of a frame's view out into this document's.
 * @param {number} number
 * @param {{X: number, Y: number, Width: number, Height: number}} area
 */
export function showThroughFrame(number, area) {
  const frame = /** @type {HTMLElement} */ (frameByNumber(number));
  const box = bringIntoView(frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = box.width / frame.offsetWidth || 1;
  return {
    x: box.x + (frame.clientLeft + parseFloat(paddingLeft) + area.X) * scale,
    y: box.y + (frame.clientTop + parseFloat(paddingTop) + area.Y) * scale,
    width: area.Width * scale,
    height: area.Height * scale,
  };
}
