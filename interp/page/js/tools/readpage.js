// A page's content as plain text or Markdown, and by its sections.

import {
  collapseSpace, composedChildren, holdsNoText, inOneLookup, isRendered, isVisible, levelOf, matchesNative, prop, roleOf,
  selectDeep, tagOf, textOf,
} from '../core/index.js';

/** The page's one main landmark or article, else all of it. */
function mainContent() {
  const only = (/** @type {string} */ css) => {
    const found = selectDeep(document, css).filter(isVisible);
    return found.length === 1 ? found[0] : null;
  };
  return only('main, [role=main]') ?? only('article') ?? wholePage();
}

export function wholePage() {
  return prop(document, 'body') ?? prop(document, 'documentElement');
}

/** @param {Element | null} el what to read; by default the main content @param {'text' | 'markdown' | 'html'} format */
export function readContent(el, format) {
  if (format === 'html') return prop(el ?? prop(document, 'documentElement'), 'outerHTML');
  return renderContent(el ?? mainContent(), { markdown: format === 'markdown', mainOnly: !el });
}

/**
 * @typedef {object} Rendering
 * @property {boolean} markdown
 * @property {boolean} [mainOnly] leave out navigation, and the page's header and footer
 * @property {(heading: Element) => string} [markHeading] text to put before each heading
 */

/** @param {Element} el @param {Rendering} how */
function renderContent(el, how) {
  // Spaces and line breaks that must survive tidying travel as private-use characters.
  return inOneLookup(() => tidyBlocks(renderNode(el, how))).replaceAll('\ue000', ' ').replaceAll('\ue001', '\n').toWellFormed();
}

/** @param {string} text */
function tidyBlocks(text) {
  return text.replace(/ +/g, ' ').replace(/ ?\n ?/g, '\n').replace(/\n{3,}/g, '\n\n').trim();
}

/** @param {Element} el @param {Rendering} how */
function renderChildren(el, how) {
  const showsText = getComputedStyle(el).visibility === 'visible' && !(el instanceof HTMLDetailsElement && !el.open);
  return composedChildren(el).map((child) => {
    if (child instanceof Element) return renderNode(child, how);
    if (!(child instanceof Text) || !showsText) return '';
    const text = child.data.replace(/\s+/g, ' ');
    return how.markdown ? text.replace(/[\\`*[\]<]|\b_|_\b|^ ?[#>]/g, (sign) => sign.replace(/\S/, '\\$&')) : text;
  }).join('');
}

/** @param {Element} el @param {Rendering} how @returns {string} */
function renderNode(el, how) {
  const { display } = getComputedStyle(el);
  if (holdsNoText(el) || matchesNative(el, 'svg, select, textarea')) return '';
  if (display !== 'contents' && !prop(el, 'checkVisibility').call(el)) return '';
  const role = roleOf(el);
  if (how.mainOnly && ['navigation', 'banner', 'contentinfo', 'search'].includes(role)) return '';
  if (role === 'heading') {
    const marks = `${how.markHeading?.(el) ?? ''}${how.markdown ? `${'#'.repeat(levelOf(el) || 2)} ` : ''}`;
    return `\n\n${marks}${collapseSpace(renderChildren(el, how))}\n\n`;
  }
  switch (tagOf(el)) {
    case 'br': return '\n';
    case 'pre': return `\n\n${renderCode(el, how)}\n\n`;
    case 'ul': case 'ol': return `\n\n${renderList(el, how)}\n\n`;
    case 'table': return `\n\n${renderTable(/** @type {HTMLTableElement} */ (el), how)}\n\n`;
  }
  const content = renderChildren(el, how);
  const text = how.markdown ? withMarkdown(el, content) : content;
  return display.startsWith('inline') || display === 'contents' ? text : `\n\n${text}\n\n`;
}

/** @param {Element} el @param {string} content */
function withMarkdown(el, content) {
  const wrap = (/** @type {string} */ open, /** @type {string} */ close) =>
    content.replace(/\S(.*\S)?/s, (core) => open + collapseSpace(core) + close);
  const address = (/** @type {string} */ url) => url.replaceAll('(', '%28').replaceAll(')', '%29');
  if (el instanceof HTMLAnchorElement && el.href && el.protocol !== 'javascript:') return wrap('[', `](${address(el.href)})`);
  if (el instanceof HTMLImageElement && el.alt) {
    return `![${el.alt.replace(/[[\]]/g, '\\$&')}](${el.src.startsWith('data:') ? '' : address(el.src)})`;
  }
  switch (tagOf(el)) {
    case 'strong': case 'b': return wrap('**', '**');
    case 'em': case 'i': return wrap('*', '*');
    case 'del': case 's': return wrap('~~', '~~');
    case 'code': return textOf(el).includes('`') ? `\`\` ${textOf(el)} \`\`` : `\`${textOf(el)}\``;
    case 'blockquote': return tidyBlocks(content).replace(/^/gm, '> ');
    case 'hr': return '---';
    default: return content;
  }
}

/** @param {Element} pre @param {Rendering} how */
function renderCode(pre, how) {
  const code = textOf(pre).trimEnd();
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const kept = code.replaceAll(' ', '\ue000').replaceAll('\n', '\ue001');
  return how.markdown ? `${fence}\n${kept}\n${fence}` : kept;
}

/** @param {Element} list @param {Rendering} how */
function renderList(list, how) {
  const items = composedChildren(list)
    .filter((child) => child instanceof Element)
    .map((item) => tidyBlocks(renderNode(item, how)))
    .filter(Boolean);
  return items.map((item, i) => {
    const bullet = list instanceof HTMLOListElement ? `${list.start + i}. ` : '- ';
    return bullet + item.replace(/\n+|\ue001/g, `\ue001${'\ue000'.repeat(bullet.length)}`);
  }).join('\n');
}

/** @param {HTMLTableElement} table @param {Rendering} how */
function renderTable(table, how) {
  const caption = table.caption ? renderNode(table.caption, how) : '';
  const rows = [...table.rows]
    .filter(isRendered)
    .map((row) => [...row.cells].map((cell) => collapseSpace(renderNode(cell, how).replace(/[\ue000\ue001]/g, ' '))));
  if (!how.markdown || !rows.length) return caption + rows.map((cells) => cells.join('\t')).join('\n');
  const width = rows.reduce((most, cells) => Math.max(most, cells.length), 0);
  const line = (/** @type {string[]} */ cells) =>
    `| ${Array.from({ length: width }, (_, i) => (cells[i] ?? '').replaceAll('|', '\\|')).join(' | ')} |`;
  return caption + [rows[0], Array(width).fill('---'), ...rows.slice(1)].map(line).join('\n');
}

/** The whole page as Markdown, cut at each heading. What comes before the first has level 0. */
export function pageSections() {
  /** @type {Element[]} */
  const headings = [];
  const markHeading = (/** @type {Element} */ heading) => `\ue002${headings.push(heading) - 1}\ue002`;
  const [lead, ...parts] = renderContent(wholePage(), { markdown: true, markHeading }).split(/\ue002(\d+)\ue002/);
  const sections = [{ level: 0, heading: '', text: lead }];
  for (let i = 0; i < parts.length; i += 2) {
    const heading = headings[Number(parts[i])];
    if (heading) sections.push({ level: levelOf(heading) || 2, heading: collapseSpace(textOf(heading)), text: parts[i + 1] });
  }
  return { title: prop(document, 'title'), url: location.href, sections };
}
