// Spells a locator as a .seq file would. Go does that with the language's printer, but the picker's caption and the
// HTML report have no Go to ask. A test in interp/locator holds the two to the same text.

/** @import { Link } from './locate.js' */

/** @type {Record<string, string>} */
const ESCAPES = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** A string literal, in double quotes unless single ones save escapes. @param {string} text */
export function quote(text) {
  const mark = text.includes('"') && !text.includes("'") ? "'" : '"';
  const escaped = text
    .replace(mark === '"' ? /[\\"]/g : /\\/g, '\\$&')
    .replace(/\{{2,}/g, (braces) => '\\{'.repeat(braces.length))
    .replace(/[^ \P{Z}]|[^\u200c\u200d\P{C}]/gu, (char) => ESCAPES[char] ?? `\\u{${char.codePointAt(0)?.toString(16).toUpperCase()}}`);
  return mark + escaped + mark;
}

/** @param {Link} link @returns {string} */
function spellLink(link) {
  const { kind, selector, match, inner, index = 0 } = link;
  if (kind === 'selector') return quote(selector ?? '');
  if (kind === 'nth') return index === 0 ? 'first()' : index === -1 ? 'last()' : `nth(${index})`;
  const args = [
    selector && quote(selector),
    inner && spellLinks(inner),
    match && (match.regex ? `/${new RegExp(match.text, match.flags).source}/${match.flags ?? ''}` : quote(match.text)),
    match?.exact && 'exact: true',
    link.level && `level: ${link.level}`,
    ...Object.entries(link.states ?? {}).map(([state, on]) => `${state}: ${on}`).sort(),
  ];
  return `${kind === 'role' ? link.role : kind}(${args.filter(Boolean).join(', ')})`;
}

/** @param {Link[]} links */
export function spellLinks(links) {
  return links.map(spellLink).join('.');
}
