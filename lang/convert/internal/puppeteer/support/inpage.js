import { isOneSlip, MESSAGE_ROLES, NAMED_BY_CONTENT, pageSight } from '../../jsgen/support/index.js';

// These functions run in the page, and find elements as Playwright's locators do.

/** @typedef {string | {source: string, flags: string}} Pattern */
/** @typedef {{kind: string, value?: any, text?: Pattern, inner?: Link[], options?: Record<string, any>}} Link */

/** @param {string} text */
function squeeze(text) {
  return text.replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim();
}

/** @param {Node} node @returns {string} */
function documentText(node) {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLInputElement) return /^(submit|button|reset)$/.test(node.type) ? node.value : '';
  const children = [...node.childNodes].filter((child) => !/^(script|style|noscript|head)$/i.test(child.nodeName));
  return [...children, ...(node instanceof Element && node.shadowRoot ? [node.shadowRoot] : [])].map(documentText).join('');
}

/** @param {string | null} text @param {Link} link */
function fitsText(text, { text: wanted = '', options = {} }) {
  if (text === null) return false;
  if (typeof wanted !== 'string') return new RegExp(wanted.source, wanted.flags).test(squeeze(text));
  return options.exact ? squeeze(text) === squeeze(wanted) : squeeze(text).toLowerCase().includes(squeeze(wanted).toLowerCase());
}

/** @param {Element} el */
function isShown(el) {
  const { width, height } = el.getBoundingClientRect();
  return width > 0 && height > 0 && el.checkVisibility({ visibilityProperty: true });
}

/** Every element under a root, in open shadow roots too. @param {ParentNode} root @returns {Element[]} */
function descendants(root) {
  const own = root instanceof Element && root.shadowRoot ? descendants(root.shadowRoot) : [];
  return [...own, ...[...root.querySelectorAll('*')].flatMap((el) => (el.shadowRoot ? [el, ...descendants(el.shadowRoot)] : [el]))];
}

/** Chrome's role, but for what it takes to be mere layout, or has a word of its own for. @param {any} el */
function roleOf(el) {
  /** @type {Record<string, string>} */
  const byTag = { table: 'table', tr: 'row', td: 'cell', th: 'columnheader', input: 'textbox' };
  if (!el.hasAttribute('role') && el.matches('thead, tbody, tfoot')) return 'rowgroup';
  return el.computedRole === 'image' ? 'img' : el.computedRole || byTag[el.localName];
}

/** @param {any} el @returns {string} */
function nameOf(el) {
  return el.computedName || (roleOf(el) === 'row' ? [...el.children].map(nameOf).join(' ') : '');
}

/** @param {any} el @param {Link} link */
function hasRole(el, link) {
  const { exact, includeHidden, level, disabled, ...states } = link.options ?? {};
  const stateOf = (/** @type {string} */ name) => (name in el ? el[name] : el.getAttribute(`aria-${name}`) === 'true');
  const drawn = el.matches('option') ? el.closest('select, datalist') ?? el : el;
  return roleOf(el) === link.value
    && (includeHidden || (drawn.checkVisibility({ visibilityProperty: true }) && !el.closest('[aria-hidden=true]')))
    && (link.text === undefined || fitsText(nameOf(el) || (includeHidden ? documentText(el) : ''), { ...link, options: { exact } }))
    && (level === undefined || level === Number(el.ariaLevel ?? el.localName[1]))
    && (disabled === undefined || disabled === isDisabled(el))
    && Object.entries(states).every(([name, wanted]) => stateOf(name) === wanted);
}

/** @param {any} el @returns {(string | null)[]} */
function labelsOf(el) {
  const ids = (el.getAttribute('aria-labelledby') ?? '').split(/\s+/);
  const named = ids.flatMap((/** @type {string} */ id) => el.getRootNode().getElementById(id) ?? []);
  return [...named.map(documentText), el.getAttribute('aria-label'), ...[...el.labels ?? []].map(documentText)];
}

/** CSS with a plain string target's text test, which also reads aria-label and title. @param {string} selector */
function bySelector(selector) {
  const [textTest, kind, quoted] = /:(has-text|text-is|text)\(\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')\s*\)/.exec(selector) ?? [];
  if (!textTest) return [...document.querySelectorAll(selector)];
  const wanted = quoted.slice(1, -1).replace(/\\(.)/g, '$1');
  return [...document.querySelectorAll(selector.replace(textTest, '').trim().replace(/(^|[>+~,])$/, '$1*'))].filter((el) => {
    const places = [el.textContent?.trim() ?? '', el.getAttribute('aria-label') ?? '', el.getAttribute('title') ?? ''];
    return kind === 'has-text' ? places.join(' ').toLowerCase().includes(wanted.toLowerCase()) : places.includes(wanted);
  });
}

/** @param {any} scope @param {Link} link @returns {Element[]} */
function findInside(scope, link) {
  const holdsText = (/** @type {Element} */ el) => !el.closest('head, script, style, noscript') && fitsText(documentText(el), link);
  switch (link.kind) {
    case 'selector': return bySelector(link.value);
    case 'css': case 'frame':
      return [scope, ...[scope, ...descendants(scope)].flatMap((el) => el.shadowRoot ?? [])]
        .flatMap((root) => [...root.querySelectorAll(link.value.replace(/^\s*>/, ':scope >'))]);
    case 'xpath': {
      const found = document.evaluate(link.value.replace(/^\//, './'), scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i)).filter((node) => node instanceof Element);
    }
    case 'role': return descendants(scope).filter((el) => hasRole(el, link));
    case 'label': return descendants(scope).filter((el) => labelsOf(el).some((label) => fitsText(label, link)));
    case 'text':
      return descendants(scope).filter((el) => holdsText(el) && ![...el.children, ...el.shadowRoot?.children ?? []].some(holdsText));
    default: return descendants(scope).filter((el) => fitsText(el.getAttribute(link.kind), link));
  }
}

/** @param {any} root @param {Link[]} links @returns {any[]} */
function follow(root, links) {
  return links.reduce((/** @type {any[]} */ found, link) => {
    const other = (/** @type {any} */ scope) => follow(scope, link.inner ?? []);
    switch (link.kind) {
      case 'nth': return [found.at(link.value) ?? []].flat();
      case 'visible': return found.filter(pageSight().canBeSeen);
      case 'having': case 'without':
        return found.filter((el) => (link.inner ? other(el).length > 0 : fitsText(documentText(el), link)) === (link.kind === 'having'));
      case 'and': return other(root).filter((el) => found.includes(el));
      case 'or':
        return [...new Set([...found, ...other(root)])]
          .sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
      default: return link.kind === 'frame' && !link.value ? found : [...new Set(found.flatMap((scope) => findInside(scope, link)))];
    }
  }, [root]);
}

/** @param {any} el */
function isDisabled(el) {
  const control = el.control ?? el.closest('button') ?? el;
  return control.matches(':disabled') || !!control.closest('[aria-disabled=true]');
}

/**
 * A point of the element that nothing covers, from its top left corner, or null.
 * @param {any} el @param {{x: number, y: number}} [position]
 */
function reach(el, position) {
  for (const block of ['nearest', 'center', 'end', 'start']) {
    el.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    const whole = el.getBoundingClientRect();
    for (const box of el.getClientRects()) {
      const x = position ? whole.x + position.x : (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
      const y = position ? whole.y + position.y : (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
      let hit = el.getRootNode().elementFromPoint(x, y);
      while (hit && hit !== el && hit.control !== el) hit = hit.assignedSlot ?? hit.parentNode ?? hit.host;
      if (hit) return { x: x - whole.x, y: y - whole.y };
    }
  }
  return null;
}

/**
 * Where the pointer can act on the element once it is at rest, or why it cannot.
 * @param {any} el @param {{enabled?: boolean, position?: {x: number, y: number}}} needs
 */
async function aimAt(el, { enabled, position }) {
  if (!isShown(el)) return 'hidden';
  if (enabled && isDisabled(el)) return 'disabled';
  const middle = () => {
    const { x, y, width, height } = el.getBoundingClientRect();
    return `${Math.round(x + width / 2)},${Math.round(y + height / 2)}`;
  };
  const [point, before] = [reach(el, position), middle()];
  await new Promise((done) => (requestAnimationFrame(() => requestAnimationFrame(done)), setTimeout(done, 600)));
  return middle() === before ? point ?? 'covered' : 'moving';
}

/** @param {any} el @param {string} what @param {any} arg */
function readOne(el, what, arg) {
  const control = el.control ?? el;
  switch (what) {
    case 'rendered': return isShown(el);
    case 'visible': return pageSight().isSeenWhenReached(el);
    case 'hittable': return isShown(el) && reach(el) !== null;
    case 'enabled': case 'disabled': return isDisabled(el) === (what === 'disabled');
    case 'focused': return el.getRootNode().activeElement === el;
    case 'editable':
      return (control.isContentEditable || control.matches('input, textarea, select')) && !isDisabled(el) && !control.readOnly;
    case 'checked':
      if (control.matches('[type=checkbox], [type=radio], [aria-checked]')) return control.checked ?? control.ariaChecked === 'true';
      throw new Error('the element is no checkbox, radio button or switch');
    case 'text': return pageSight().shownText(el, true);
    case 'content': return squeeze(documentText(el));
    case 'textContent': return el.textContent.trim();
    case 'value': return String(control.value ?? control.innerText);
    case 'html': return el.outerHTML;
    case 'attr': return el.getAttribute(arg);
    case 'style': return getComputedStyle(el).getPropertyValue(arg).trim();
    default: return aimAt(el, arg);
  }
}

/** What a link may have been meant to be. @param {Link} link @param {string} testId the attribute @returns {Link[][]} */
function alternatives(link, testId) {
  const { kind, value, text, options } = link;
  if (kind === 'role' && text !== undefined && !NAMED_BY_CONTENT.includes(value)) {
    const unnamed = { ...link, text: MESSAGE_ROLES.includes(value) ? undefined : { source: '^$', flags: '' } };
    return [[unnamed, { kind: 'having', text, options }]];
  }
  const slips = (/** @type {string} */ attribute, /** @type {string} */ id) => {
    const used = descendants(document).flatMap((el) => el.getAttribute(attribute) ?? []);
    return used.includes(id) ? [] : used.filter((other) => isOneSlip(id, other));
  };
  if (kind === testId && typeof text === 'string') return slips(testId, text).map((other) => [{ ...link, text: other }]);
  const ids = kind === 'css' ? [...value.matchAll(/#([\w-]+)/g)] : [];
  return ids.flatMap(([whole, id]) => slips('id', id).map((other) => [{ kind, value: value.replace(whole, `#${CSS.escape(other)}`) }]));
}

/** Why a chain that matches nothing is surely a mistake, or ''. @param {Link[]} links @param {string} testId */
function nearMissOf(links, testId) {
  const own = links.slice(0, links.findIndex(({ kind }) => kind === 'frame') + 1 || undefined);
  const broken = own.findIndex((_, i) => !follow(document, own.slice(0, i + 1)).length);
  if (broken < 0) return '';
  const isShownWith = (/** @type {Link[]} */ others) => (
    follow(document, [...own.slice(0, broken), ...others, ...own.slice(broken + 1)]).some(pageSight().canBeSeen));
  if (alternatives(own[broken], testId).some(isShownWith)) return 'the page shows what it surely means';
  return own[broken].kind === 'frame' ? 'its frame is missing' : '';
}

/** Answers a question about all matches, or about the first. @param {Link[]} links @param {string} what @param {any} arg */
async function answerInPage(links, what, arg) {
  const found = follow(document, links);
  const summary = (/** @type {any} */ el, /** @type {number} */ index) => ({
    index,
    text: el.textContent.trim(),
    id: el.id || null,
    className: el.getAttribute('class') ?? '',
    href: el.getAttribute('href'),
    value: el.matches('li') ? undefined : el.value,
  });
  if (what === 'element') return found[0];
  if (what === 'control') return found[0]?.control ?? found[0];
  const ofAll = /** @type {Record<string, () => unknown>} */ ({
    count: () => found.length,
    hidden: () => !found.some(pageSight().canBeSeen),
    texts: () => found.map((el) => pageSight().shownText(el, false)).filter((text) => text !== null),
    contents: () => found.map((el) => squeeze(documentText(el))),
    all: () => found.map(summary),
    nearMiss: () => nearMissOf(links, arg),
  })[what];
  return { count: found.length, value: ofAll ? ofAll() : found.length && await readOne(found[0], what, arg) };
}

const PAGE_CODE = [
  `const [NAMED_BY_CONTENT, MESSAGE_ROLES] = ${JSON.stringify([NAMED_BY_CONTENT, MESSAGE_ROLES])};`,
  squeeze, documentText, fitsText, isShown, descendants, roleOf, nameOf, hasRole, labelsOf, bySelector, findInside, follow, isDisabled,
  reach, aimAt, readOne, pageSight, isOneSlip, alternatives, nearMissOf, answerInPage,
];

/** answerInPage with all that it calls, as one function that Puppeteer can send. */
export const inPage = /** @type {typeof answerInPage} */ (
  new Function('...args', `${PAGE_CODE.join('\n')}\nreturn answerInPage(...args);`));
