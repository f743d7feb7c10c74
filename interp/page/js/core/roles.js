// Roles and states, after WAI-ARIA 1.2 and HTML-AAM. Where those give a control no role (a password
// or date field, a file chooser), it gets the one that Playwright's locators find it by.

import { firstAttribute, nameTest } from './accname.js';
import { isLikePlaywright } from './conventions.js';
import {
  attrOf, checkedStateOf, composedChildren, composedClosest, composedContains, composedParent, isDisabledItself, isRendered,
  isVisibleText, matchesNative, memo, namedError, parentOrHost, referencedBy, selectDeep, tagOf,
} from './dom.js';
import { elementAt } from './hit.js';
import { holdsNoText, textOf } from './text.js';
/** @import { Link } from './locate.js' */

/** @param {string} words */
export function wordSet(words) {
  return new Set(words.split(/\s+/));
}

function buildRoleTables() {
  return {
    known: wordSet(`alert alertdialog application article banner blockquote button caption cell checkbox code
      columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis feed
      figure form generic grid gridcell group heading img insertion link list listbox listitem log main mark marquee
      math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph
      presentation progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator
      slider spinbutton status strong subscript superscript switch tab table tablist tabpanel term textbox time timer
      toolbar tooltip tree treegrid treeitem`),
    /** The tags whose role depends on nothing else. */
    byTag: new Map(Object.entries({
      address: 'group', article: 'article', blockquote: 'blockquote', button: 'button', caption: 'caption',
      code: 'code', datalist: 'listbox', dd: 'definition', del: 'deletion', details: 'group', dfn: 'term',
      dialog: 'dialog', dt: 'term', em: 'emphasis', fieldset: 'group', figure: 'figure', h1: 'heading', h2: 'heading',
      h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading', hgroup: 'group', hr: 'separator', html: 'document', ins: 'insertion',
      li: 'listitem', main: 'main', mark: 'mark', math: 'math', menu: 'list', meter: 'meter', nav: 'navigation',
      ol: 'list', optgroup: 'group', option: 'option', output: 'status', p: 'paragraph', progress: 'progressbar',
      s: 'deletion', search: 'search', strong: 'strong', sub: 'subscript', sup: 'superscript', svg: 'img', table: 'table',
      tbody: 'rowgroup', textarea: 'textbox', tfoot: 'rowgroup', thead: 'rowgroup', time: 'time', tr: 'row', ul: 'list',
    })),
    byInputType: new Map(Object.entries({
      button: 'button', checkbox: 'checkbox', file: 'button', hidden: '', image: 'button', number: 'spinbutton',
      radio: 'radio', range: 'slider', reset: 'button', submit: 'button',
    })),
    /** The tags that have a role under some condition. */
    conditional: new Map(Object.entries({
      banner: 'header', button: 'input', cell: 'td, th', checkbox: 'input', columnheader: 'th', combobox: 'input, select',
      complementary: 'aside', contentinfo: 'footer', form: 'form', gridcell: 'td, th', group: 'g',
      img: 'img, image, [role~=image i]', link: 'a, area', list: '[role~=directory i]', listbox: 'select',
      presentation: 'img, li, dd, dt, tbody, thead, tfoot, tr, td, th', none: 'li, dd, dt, tbody, thead, tfoot, tr, td, th',
      radio: 'input', region: 'section', rowheader: 'th', searchbox: 'input', slider: 'input', spinbutton: 'input',
      textbox: 'input',
    })),
    traits: {
      checked: wordSet('checkbox menuitemcheckbox menuitemradio option radio switch treeitem'),
      pressed: wordSet('button'),
      selected: wordSet('columnheader gridcell option row rowheader tab treeitem'),
      level: wordSet('heading listitem row treeitem'),
      expanded: wordSet(`application button checkbox columnheader combobox gridcell link listbox menuitem
        menuitemcheckbox menuitemradio row rowheader switch tab treeitem`),
      readonly: wordSet(`checkbox columnheader combobox grid gridcell listbox radiogroup rowheader searchbox slider
        spinbutton switch textbox treegrid`),
      disabled: wordSet(`application button checkbox columnheader combobox grid gridcell group link listbox menu menubar
        menuitem menuitemcheckbox menuitemradio option radio radiogroup row rowheader scrollbar searchbox separator
        slider spinbutton switch tab tablist textbox toolbar tree treegrid treeitem`),
      nameless: wordSet(`caption code definition deletion emphasis generic insertion mark paragraph presentation strong
        subscript superscript term time`),
      namedByContent: wordSet(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
        menuitemradio option radio row rowheader switch tab tooltip treeitem`),
      /** Roles whose content counts towards the name of an ancestor, though not towards their own. */
      lendsContent: wordSet(`caption code contentinfo definition deletion emphasis generic insertion list listitem mark none
        paragraph presentation region rowgroup strong subscript superscript table term time`),
      ranged: wordSet('meter progressbar scrollbar slider spinbutton'),
    },
  };
}

/** @type {ReturnType<typeof buildRoleTables> | undefined} */
let builtRoleTables;

function roleTables() {
  return (builtRoleTables ??= buildRoleTables());
}

/** @param {string} role @param {keyof ReturnType<typeof buildRoleTables>['traits']} trait */
export function roleHas(role, trait) {
  return roleTables().traits[trait].has(role);
}

/** The role of el, or '' if it has none. @param {Element} el @returns {string} */
export function roleOf(el) {
  const explicit = explicitRoleOf(el);
  if (explicit && !(isPresentational(explicit) && insistsOnRole(el))) return explicit;
  const implicit = implicitRoleOf(el);
  return (implicit && inheritedPresentation(el)) || implicit;
}

/** @param {Element} el */
function explicitRoleOf(el) {
  const tokens = attrOf(el, 'role')?.toLowerCase().split(/\s+/);
  const roles = tokens?.map((token) => (token === 'image' ? 'img' : token === 'directory' ? 'list' : token));
  const lacksName = (/** @type {string} */ role) => (role === 'region' || role === 'form') && !isNamedLandmark(el);
  if (isLikePlaywright()) return attrOf(el, 'role')?.split(/\s+/).find((role) => roleTables().known.has(role)) ?? '';
  return roles?.find((role) => roleTables().known.has(role) && !lacksName(role)) ?? '';
}

/** @param {string} role */
export function isPresentational(role) {
  return role === 'none' || role === 'presentation';
}

/**
 * Whether el keeps its role when told to be presentational, as what takes focus or has a global ARIA attribute does.
 * @param {Element} el
 */
function insistsOnRole(el) {
  return matchesNative(
    el,
    `:is(a[href], area[href], button, details, input:not([type=hidden]), select, textarea, [tabindex]):not(:disabled),
    [aria-atomic], [aria-busy], [aria-controls], [aria-current], [aria-describedby], [aria-details], [aria-dropeffect],
    [aria-flowto], [aria-grabbed], [aria-hidden], [aria-keyshortcuts], [aria-label], [aria-labelledby], [aria-live],
    [aria-owns], [aria-relevant], [aria-roledescription]`,
  );
}

/** The parts of a presentational list or table are presentational too. @param {Element} el @returns {string} */
function inheritedPresentation(el) {
  const owners = ownerTagsOf(tagOf(el));
  const parent = owners && parentOrHost(el);
  if (!parent || !owners.includes(tagOf(parent))) return '';
  const role = explicitRoleOf(parent);
  return isPresentational(role) && !insistsOnRole(parent) ? role : inheritedPresentation(parent);
}

/** @param {string} tag */
function ownerTagsOf(tag) {
  switch (tag) {
    case 'li': return ['ul', 'ol'];
    case 'dd': case 'dt': return ['dl', 'div'];
    case 'td': case 'th': return ['tr'];
    case 'tr': return ['table', 'tbody', 'thead', 'tfoot'];
    case 'tbody': case 'thead': case 'tfoot': return ['table'];
    default: return null;
  }
}

/** @param {Element} el @returns {string} */
function implicitRoleOf(el) {
  const tag = tagOf(el);
  if (isLikePlaywright() && ['address', 'hgroup', 's', 'g', 'image'].includes(tag)) return '';
  switch (tag) {
    case 'a': case 'area': return matchesNative(el, '[*|href]') ? 'link' : '';
    case 'aside': return asideRoleOf(el);
    case 'g': return hasAuthoredName(el) ? 'group' : '';
    case 'image': return hasAuthoredName(el) ? 'img' : '';
    case 'input': return el instanceof HTMLInputElement ? inputRoleOf(el) : '';
    case 'select': return el instanceof HTMLSelectElement && (el.multiple || el.size > 1) ? 'listbox' : 'combobox';
    case 'img': return attrOf(el, 'alt') === '' && !attrOf(el, 'title') && !insistsOnRole(el) ? 'presentation' : 'img';
    case 'header': return sectionAround(el) ? '' : 'banner';
    case 'footer': return sectionAround(el) ? '' : 'contentinfo';
    case 'form': return isNamedLandmark(el) ? 'form' : '';
    case 'section': return isNamedLandmark(el) ? 'region' : '';
    case 'td': return cellRoleOf(el);
    case 'th': return headerCellRoleOf(el);
    default: return roleTables().byTag.get(tag) ?? '';
  }
}

/** @param {HTMLInputElement} input */
function inputRoleOf(input) {
  const type = input.type;
  if (input.list && ['text', 'search', 'email', 'tel', 'url'].includes(type)) return 'combobox';
  return type === 'search' ? 'searchbox' : (roleTables().byInputType.get(type) ?? 'textbox');
}

/** @param {Element} el */
export function hasAuthoredName(el) {
  return matchesNative(el, '[aria-label], [aria-labelledby]');
}

/** Whether el has the name without which it is no landmark. @param {Element} el */
function isNamedLandmark(el) {
  if (isLikePlaywright()) return hasAuthoredName(el);
  return firstAttribute(el, 'aria-label', 'title') !== null || referencedBy(el, 'aria-labelledby').length > 0;
}

/** The nearest part of the page around el that has a header, a footer and asides of its own. @param {Element} el */
function sectionAround(el) {
  const sections = `:is(article, aside, main, nav, section):not([role]),
    [role=article], [role=complementary], [role=main], [role=navigation], [role=region]`;
  return composedClosest(composedParent(el), sections);
}

/** An aside within anything but the main content is a landmark only by its name. @param {Element} aside */
function asideRoleOf(aside) {
  const section = isLikePlaywright() ? null : sectionAround(aside);
  return !section || matchesNative(section, 'main, [role=main]') || isNamedLandmark(aside) ? 'complementary' : '';
}

/** @param {Element} cell */
function cellRoleOf(cell) {
  const table = composedClosest(cell, 'table');
  const role = table && explicitRoleOf(table);
  return role === 'grid' || role === 'treegrid' ? 'gridcell' : 'cell';
}

/** A header cell heads what its scope says; else its row, if it stands beside data. @param {Element} cell */
function headerCellRoleOf(cell) {
  const scope = attrOf(cell, 'scope');
  if (scope === 'col' || scope === 'colgroup') return 'columnheader';
  if (scope === 'row' || scope === 'rowgroup') return 'rowheader';
  const neighbours = [cell.previousElementSibling, cell.nextElementSibling].filter((el) => el !== null);
  if (!neighbours.length) return cell.closest('table')?.rows.length === 1 ? '' : 'columnheader';
  const holdsData = (/** @type {Element} */ el) => tagOf(el) === 'td' && (el.childElementCount > 0 || textOf(el).trim() !== '');
  return neighbours.some(holdsData) ? 'rowheader' : 'columnheader';
}

/** Whether assistive technology is kept from el. @param {Element} el @returns {boolean} */
export function isAriaHidden(el) {
  if (holdsNoText(el)) return true;
  if (isRendered(el)) return memo(isUnderAriaHidden, el);
  // What has no box of its own is exposed through its content, or through the list that it is a choice of.
  const list = el instanceof HTMLOptionElement || el instanceof HTMLOptGroupElement ? el.closest('select') : null;
  const style = getComputedStyle(el);
  if (list) return style.display === 'none' || memo(isUnderAriaHidden, el) || isAriaHidden(list);
  if (style.display !== 'contents' || memo(isUnderAriaHidden, el)) return true;
  return composedChildren(el).every((child) =>
    child instanceof Element ? isAriaHidden(child) : !(child instanceof Text && style.visibility === 'visible' && isVisibleText(child)),
  );
}

/** @param {Element} el @returns {boolean} */
export function isUnderAriaHidden(el) {
  if (attrOf(el, 'aria-hidden')?.toLowerCase() === 'true') return true;
  const parent = composedParent(el);
  return parent !== null && memo(isUnderAriaHidden, parent);
}

/** Whether el is inert: by the attribute or the style, or by lying outside a modal dialog. @param {Element} el */
export function isInert(el) {
  const modal = memo(topModalOf, document);
  if (modal && !composedContains(modal, el)) return true;
  const nearest = composedClosest(el, '[inert], dialog:modal');
  return (nearest !== null && attrOf(nearest, 'inert') !== null) || getComputedStyle(el).getPropertyValue('interactivity') === 'inert';
}

/** The modal dialog that was opened last. @param {Document} root */
function topModalOf(root) {
  const modals = selectDeep(root, 'dialog:modal');
  // The others are inert, so a hit test can meet only this one, or its backdrop.
  return (modals.length > 1 ? composedClosest(elementAt({ x: 0, y: 0 }), 'dialog:modal') : null) ?? modals.at(-1) ?? null;
}

/** The level of a heading or nested item, or 0. @param {Element} el */
export function levelOf(el) {
  const native = /^h([1-6])$/.exec(tagOf(el));
  const stated = roleHas(roleOf(el), 'level') ? Number(attrOf(el, 'aria-level')) : 0;
  if (native) return Number(native[1]);
  return Number.isInteger(stated) && stated > 0 ? stated : 0;
}

/**
 * One of checked, disabled, expanded, pressed and selected; null where el does not say.
 * @param {Element} el
 * @param {string} state
 * @returns {boolean | 'mixed' | null}
 */
export function ariaStateOf(el, state) {
  const stated = attrOf(el, `aria-${state}`);
  switch (state) {
    case 'checked': return checkedStateOf(el) ?? false;
    case 'disabled': return isDisabledItself(el);
    case 'selected': return el instanceof HTMLOptionElement ? el.selected : roleHas(roleOf(el), state) && stated?.toLowerCase() === 'true';
    case 'pressed': return roleHas(roleOf(el), state) && (stated === 'mixed' ? stated : stated === 'true');
    case 'expanded':
      if (el instanceof HTMLDetailsElement) return el.open;
      return stated !== null && roleHas(roleOf(el), state) ? stated === 'true' : null;
    default: throw namedError('BadLocator', `a role has no state "${state}"`);
  }
}

/** CSS for every element that may have the role. @param {string} role */
function roleCandidatesCSS(role) {
  const { byTag, conditional } = roleTables();
  const tags = [...byTag.keys()].filter((tag) => byTag.get(tag) === role);
  return [`[role~="${CSS.escape(role)}" i]`, ...tags, conditional.get(role)].filter(Boolean).join(', ');
}

/** @param {ParentNode} scope @param {string} role */
function withRole(scope, role) {
  const computed = role === 'directory' && !isLikePlaywright() ? 'list' : role;
  return selectDeep(scope, memo(roleCandidatesCSS, role)).filter((el) => roleOf(el) === computed);
}

/** @param {string} role */
function allWithRole(role) {
  return withRole(document, role);
}

/** @param {ParentNode} scope @param {Link} link */
export function findByRole(scope, link) {
  const role = (link.role ?? '').toLowerCase();
  const { includeHidden = false, ...states } = link.states ?? {};
  const wanted = Object.entries(states);
  const hasName = link.match && nameTest(link.match, includeHidden);
  return (scope === document ? memo(allWithRole, role) : withRole(scope, role)).filter((el) => {
    if (link.level && levelOf(el) !== link.level) return false;
    if (!wanted.every(([state, value]) => ariaStateOf(el, state) === value)) return false;
    // The name rules out most candidates, and spares them the second question.
    return (!hasName || hasName(el)) && (includeHidden || !(isAriaHidden(el) || hidesByInertness(el)));
  });
}

/** Whether a role misses el for being inert. Playwright's do not. @param {Element} el */
export function hidesByInertness(el) {
  return !isLikePlaywright() && isInert(el);
}
