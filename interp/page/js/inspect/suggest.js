// The locator that a person would write for an element: by role and name where that is unique,
// else inside the row or region that sets it apart, and by position only as a last resort.

import {
  accessibleName, attrOf, boxOf, collapseSpace, composedClosest, findIn, followLinks, hasAuthoredName, inOneLookup,
  isPresentational, labelTextsOf, matchesNative, nameOf, ownTextRuns, parentOrHost, prop, roleHas, roleOf, selectNative, tagOf,
  testIDAttribute, textOf,
} from '../core/index.js';
/** @import { Link } from '../core/locate.js' */
/** @import { Match } from '../core/text.js' */

export const CLICKABLE_CSS = `a[href], button, input, select, textarea, summary, label, [contenteditable]:not([contenteditable=false]),
  [role=button], [role=link], [role=checkbox], [role=radio], [role=switch], [role=tab], [role=option], [role=treeitem],
  [role=menuitem], [role=menuitemcheckbox], [role=menuitemradio]`;

const LARGEST_ICON = 100;

/** Whether el is SVG that is too large for an icon, as a diagram or its background is. @param {Element} el */
export function isDrawing(el) {
  return el instanceof SVGElement && Math.min(boxOf(el).width, boxOf(el).height) > LARGEST_ICON;
}

/** The control that a click on el is meant for: the button, not the icon in it; the icon, not a line of it. @param {Element} el */
export function intendedTarget(el) {
  const picture = composedClosest(el, 'svg');
  // A straight line has no area that a step could aim at.
  const standsAlone = !picture || (isDrawing(picture) && boxOf(el).width * boxOf(el).height > 0);
  return composedClosest(el, CLICKABLE_CSS) ?? (standsAlone ? el : picture);
}

/**
 * A locator that matches el and nothing else in its document.
 * @param {Element} el
 * @param {boolean} [byOwnText] false if the element's text is what will be tested, or will change
 * @param {Element} [alike] another element that is much like el. It rules links out without a search of the whole page.
 * @returns {Link[]}
 */
export function bestLocator(el, byOwnText = true, alike = undefined) {
  return inOneLookup(() => {
    const isUnique = (/** @type {Link[]} */ links) => isOnlyMatch(el, links);
    const meaningful = meaningfulLinks(el, byOwnText);
    const structural = structuralLinks(el);
    const fitsAlike = (/** @type {Link} */ link) => alike && findIn(parentOrHost(alike) ?? document, link).includes(alike);
    const alone = (/** @type {Link[]} */ links) => links.filter((link) => !fitsAlike(link)).map((link) => [link]).find(isUnique);
    // A text with a number in it, such as a counter's, is likelier to change than an id.
    const lasting = meaningful.filter((link) => link.kind !== 'text' || !/\d/.test(link.match?.text ?? ''));
    return (
      alone(lasting) ??
      alone(structural.filter((link) => lasting.length < meaningful.length && link.selector?.startsWith('#'))) ??
      alone(meaningful) ??
      withinContainer(el, meaningful) ??
      alone(structural) ??
      containerLocators(el).find((links) => byOwnText && isUnique(links)) ??
      withinContainer(el, structural) ??
      byPosition(el, [...meaningful, ...structural])
    );
  });
}

/** @param {Element} el @param {Link[]} links */
export function isOnlyMatch(el, links) {
  const found = followLinks(document, links);
  return found.length === 1 && found[0] === el;
}

/** A text as a loose match, then as an exact one; a long text by its first words. @param {string | null} raw @returns {Match[]} */
function matchesFor(raw) {
  const text = collapseSpace(raw ?? '');
  // The character of an icon font says nothing to a reader.
  if (!/[^\p{Co}\s]/u.test(text)) return [];
  if (text.length > 60) return [{ text: text.slice(0, 50).replace(/\s\S*$|[\ud800-\udbff]$/, '') }];
  return [{ text }, { text, exact: true }];
}

/** Links by what a person sees of el, best first. @param {Element} el @param {boolean} byOwnText @returns {Link[]} */
function meaningfulLinks(el, byOwnText) {
  /** @param {string} kind @param {string | null} text @returns {Link[]} */
  const by = (kind, text) => matchesFor(text).map((match) => ({ kind, match }));
  const isField = matchesNative(el, `textarea, select,
    input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=image])`);
  const role = isPresentational(roleOf(el)) ? '' : roleOf(el);
  const namedByText = roleHas(role, 'namedByContent') && !hasAuthoredName(el);
  const byRole = role && (byOwnText || !namedByText) ? by('role', accessibleName(el)).map((link) => ({ ...link, role })) : [];
  // The text of a label that wraps a list or a text area runs on into the choices or the content.
  const name = collapseSpace(nameOf(el));
  const byLabel = labelTextsOf(el).length ? by('label', name || labelTextsOf(el)[0]) : [];
  const byPlaceholder = by('placeholder', attrOf(el, 'placeholder'));
  const testID = attrOf(el, testIDAttribute());
  return [
    ...(isField ? [...byLabel, ...byPlaceholder, ...byRole] : [...byRole, ...byLabel]),
    ...(testID ? [{ kind: 'testid', match: { text: testID } }] : []),
    ...by('alt', attrOf(el, 'alt')),
    ...(byOwnText && !isField && isOnePhrase(el) ? by('text', textOf(el)) : []),
    ...by('title', attrOf(el, 'title')),
  ];
}

/** Whether the text of el reads as one phrase that stays: not several blocks run together, nor what is being edited. @param {Element} el */
function isOnePhrase(el) {
  const blocks = [...selectNative(el, '*')].slice(0, 50)
    .filter((part) => getComputedStyle(part).display !== 'inline' && ownTextRuns(part).join('').trim());
  return blocks.length < 2 && !matchesNative(el, ':read-write');
}

/**
 * Whether a name seems chosen by a person, not made up by a build tool or at run time.
 * @param {string | null} name
 * @returns {name is string}
 */
function looksStable(name) {
  return name !== null && /^[a-z][a-z_-]*\d?$/i.test(name) && name.length <= 30 &&
    !/^(css|sc|jsx|ng|svelte|ember|radix|headlessui|mui)-/.test(name);
}

/** Links by the markup of el, best first. @param {Element} el @returns {Link[]} */
function structuralLinks(el) {
  const tag = CSS.escape(tagOf(el));
  const [id, name, role] = [attrOf(el, 'id'), attrOf(el, 'name'), roleOf(el)];
  const passing = /active|hover|focus|selected|open|touched|dirty|pristine|valid/;
  const classes = [...prop(el, 'classList')].filter((each) => looksStable(each) && !passing.test(each)).slice(0, 3);
  const css = (/** @type {string} */ selector) => ({ kind: 'css', selector });
  return [
    ...(looksStable(id) ? [css(`#${id}`)] : []),
    ...(looksStable(name) ? [css(`${tag}[name=${name}]`)] : []),
    ...(role && !isPresentational(role) ? [{ kind: 'role', role }] : []),
    ...classes.map((each) => css(`.${each}`)),
    css(tag),
  ];
}

/** Locators for a row, an item or a card, by a short text in it. @param {Element} container @returns {Link[][]} */
export function containerLocators(container) {
  const role = roleOf(container);
  const parts = [
    ...selectNative(container, 'h1, h2, h3, h4, h5, h6, th'),
    container,
    ...[...selectNative(container, ':not(button, script, style, option, textarea)')].slice(0, 30),
  ];
  const texts = [...new Set(parts.flatMap(ownTextRuns).map(collapseSpace))].filter((text) => text.length > 1 && text.length <= 60);
  // Words say which row is meant; numbers, such as an order's, tend to differ on the next run.
  const ranked = [...texts.filter((text) => !/\d/.test(text)), ...texts.filter((text) => /\d/.test(text))].slice(0, 5);
  const base = structuralLinks(container).find((link) => link.kind === 'role' || link.selector?.startsWith('.'));
  if (!base) return [];
  return ranked.map((text) => (role === 'row' ? [{ ...base, match: { text } }] : [base, { kind: 'having', match: { text } }]));
}

/** One of the links, inside the nearest ancestor that makes it unique. @param {Element} el @param {Link[]} links */
function withinContainer(el, links) {
  const ancestors = [];
  for (let at = parentOrHost(el); at && tagOf(at) !== 'body' && ancestors.length < 12; at = parentOrHost(at)) ancestors.push(at);
  const isLandmark = (/** @type {Element} */ at) => !['', 'cell', 'gridcell', 'rowgroup', 'paragraph'].includes(roleOf(at));
  for (const container of [...ancestors.filter(isLandmark), ...ancestors.filter((at) => !isLandmark(at))]) {
    const inner = links.find((link) => {
      const found = findIn(container, link);
      return found.length === 1 && found[0] === el;
    });
    if (!inner) continue;
    const repeated = ['row', 'listitem', 'article'].includes(roleOf(container));
    const own = [...meaningfulLinks(container, false), ...(repeated ? [] : structuralLinks(container).slice(0, -1))].map((link) => [link]);
    const outer = [...own, ...containerLocators(container)].find((each) => isOnlyMatch(container, each));
    if (outer) return [...outer, inner];
  }
  return undefined;
}

/** @param {Element} el @param {Link[]} links ending in the tag, which always matches el @returns {Link[]} */
function byPosition(el, links) {
  for (const link of links) {
    const index = findIn(document, link).indexOf(el);
    if (index >= 0) return [link, { kind: 'nth', index }];
  }
  return links.slice(-1);
}
