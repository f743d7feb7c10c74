// What a locator that found nothing may have meant, for a failure's message.

import { accessibleName } from './accname.js';
import { frameSelectorOf } from './describe.js';
import { attrOf, inOneLookup, isVisible, prop, selectDeep } from './dom.js';
import { findBrokenLink, findIn, followLinks, testIDAttribute } from './locate.js';
import { ariaStateOf, findByRole, isAriaHidden, isInert, levelOf } from './roles.js';
import { spellLinks } from './spell.js';
import { collapseSpace, hasText, holdsNoText, labelTextsOf, ownTextRuns, textTest } from './text.js';
import { canBeSeen } from './visible.js';
/** @import { Link } from './locate.js' */

/** How alike two texts are, from 0 to 1, by the pairs of letters that they share. @param {string} a @param {string} b */
function likeness(a, b) {
  const pairsOf = (/** @type {string} */ text) => {
    const padded = ` ${text.slice(0, 200).toLowerCase()} `;
    return new Set(Array.from({ length: padded.length - 1 }, (_, i) => padded.slice(i, i + 2)));
  };
  const [first, second] = [pairsOf(a), pairsOf(b)];
  return (2 * [...first].filter((pair) => second.has(pair)).length) / (first.size + second.size);
}

/** @typedef {{links: Link[], score: number, el: Element, note?: string}} Candidate */

/** How many elements a search for near misses looks at, which bounds its time on a huge page. */
const CANDIDATE_LIMIT = 2000;

/**
 * Up to five lines on what a locator that matches nothing may have meant. Each starts with a locator.
 * @param {Link[]} links
 * @returns {string[]}
 */
export function nearestCandidates(links) {
  return inOneLookup(() => {
    const broken = findBrokenLink(links);
    if (!broken) return [];
    const ranked = candidatesFor(broken.link, broken.before).sort((a, b) => b.score - a.score);
    const lines = ranked
      .slice(0, 20)
      .filter(({ score }) => score >= ranked[0].score / 2)
      .map(({ links: found, el, note = canBeSeen(el) ? '' : 'hidden' }) => spellLinks(found) + (note && ` (${note})`));
    return [...new Set([...(links.length > 1 ? [chainNote(broken)] : []), ...lines])].slice(0, 5);
  });
}

/** Says which link of a chain found nothing. @param {{before: Link[], link: Link}} broken */
function chainNote({ before, link }) {
  if (before.length === 0) return `${spellLinks([link])} (the start of the chain matches nothing)`;
  return `${spellLinks(before)} (matches ${followLinks(document, before).length}, but .${spellLinks([link])} then finds nothing)`;
}

/** @param {Link} link the one that found nothing @param {Link[]} before @returns {Candidate[]} */
function candidatesFor(link, before) {
  const scopes = before.length ? followLinks(document, before) : [document];
  const inScope = (/** @type {string} */ css) => scopes.flatMap((scope) => selectDeep(scope, css)).slice(0, CANDIDATE_LIMIT);
  const wanted = link.match?.text ?? '';
  /** @type {Candidate[]} */
  let near = [];
  switch (link.kind) {
    case 'selector': case 'css': case 'frame':
      near = selectorCandidates(link, inScope);
      break;
    case 'role':
      near = [...roleCandidates(link, scopes), ...otherKindCandidates(link, scopes)];
      break;
    case 'having':
      near = link.match ? textCandidates(link.kind, wanted, scopes.flatMap((scope) => selectDeep(scope, '*')), ownTextRuns) : [];
      break;
    case 'text':
      near = [...textCandidates(link.kind, wanted, inScope('body *, :host *'), ownTextRuns), ...otherKindCandidates(link, scopes)];
      break;
    case 'label':
      near = [
        ...textCandidates(link.kind, wanted, inScope('input, textarea, select, [aria-label], [aria-labelledby]'), labelTextsOf),
        ...otherKindCandidates(link, scopes),
      ];
      break;
    case 'placeholder': case 'alt': case 'title': case 'testid': {
      const name = link.kind === 'testid' ? testIDAttribute() : link.kind;
      near = [
        ...textCandidates(link.kind, wanted, inScope(`[${CSS.escape(name)}]`), (el) => [attrOf(el, name) ?? '']),
        ...otherKindCandidates(link, scopes),
      ];
    }
  }
  const sought = link.kind === 'having' ? (link.inner ?? [{ ...link, kind: 'text' }]) : link.match && link.kind !== 'without' && [link];
  const elsewhere = before.length && sought ? followLinks(document, sought).slice(0, 1) : [];
  return [
    ...near.map((candidate) => ({ ...candidate, links: [...before, ...candidate.links] })),
    ...elsewhere.map((el) => ({ links: sought || [], el, score: 0.5, note: `outside ${spellLinks(before)}` })),
  ];
}

/**
 * Links of one kind, with the texts of the elements that are like the wanted one.
 * @param {string} kind
 * @param {string} wanted
 * @param {Element[]} elements
 * @param {(el: Element) => string[]} textsOf
 * @returns {Candidate[]}
 */
function textCandidates(kind, wanted, elements, textsOf) {
  return elements.slice(0, CANDIDATE_LIMIT).filter((el) => !holdsNoText(el)).flatMap((el) =>
    textsOf(el).map(collapseSpace).filter((text) => text && text.length <= 80)
      .map((text) => ({ links: [{ kind, match: { text } }], el, score: likeness(wanted, text) }))
      .filter(({ score }) => score >= 0.3 || kind === 'label'),
  );
}

/** Elements of the same role, under their real names and states. @param {Link} link @param {ParentNode[]} scopes @returns {Candidate[]} */
function roleCandidates(link, scopes) {
  const { kind, role, match } = link;
  const elements = scopes.flatMap((scope) => findByRole(scope, { kind, role, states: { includeHidden: true } }));
  return elements.slice(0, CANDIDATE_LIMIT).flatMap((el) => {
    const hidden = isAriaHidden(el);
    const name = accessibleName(el, hidden).slice(0, 80);
    const note = whyNotExposed(el);
    /** @type {Link} */
    const found = { kind, role, match: name ? { text: name } : undefined, level: link.level && levelOf(el) };
    if (match && !name) {
      const loose = { ...match, exact: false };
      return hasText(el, textTest(loose)) ? [{ links: [found, { kind: 'having', match: loose }], el, score: 1, note }] : [];
    }
    const differing = Object.entries(link.states ?? {}).filter(([state, on]) => state !== 'includeHidden' && ariaStateOf(el, state) !== on);
    const states = differing.map(([state, on]) => (on ? `not ${state}` : state));
    const score = likeness(match?.text ?? '', name) - (hidden ? 0.05 : 0);
    return [{ links: [found], el, score, note: [note, ...states].filter(Boolean).join(', ') }];
  });
}

/** Why a role does not find el, or ''. @param {Element} el */
function whyNotExposed(el) {
  if (isAriaHidden(el)) return isVisible(el) ? 'hidden from assistive technology by aria-hidden' : 'hidden';
  return isInert(el) ? 'inert, as is all behind a modal dialog' : '';
}

/**
 * What has the wanted text, but as another role or kind of label.
 * @param {Link} link
 * @param {ParentNode[]} scopes
 * @returns {Candidate[]}
 */
function otherKindCandidates({ kind, role, match }, scopes) {
  if (!match) return [];
  const roles = [
    'button', 'link', 'tab', 'menuitem', 'checkbox', 'radio', 'switch', 'option',
    'textbox', 'searchbox', 'combobox', 'spinbutton', 'heading',
  ];
  /** @type {Link[]} */
  const others = [
    ...roles.map((each) => ({ kind: 'role', role: each, match })),
    ...['label', 'placeholder', 'text', 'alt', 'title'].map((each) => ({ kind: each, match })),
  ];
  const evenHidden = { kind, role, match, states: { includeHidden: true } };
  const named = new Set(kind === 'role' ? scopes.flatMap((scope) => findByRole(scope, evenHidden)) : []);
  return others.filter((other) => other.kind !== kind || other.role !== role).flatMap((other) => {
    const el = scopes.flatMap((scope) => findIn(scope, other)).find((each) => !named.has(each));
    if (!el) return [];
    named.add(el);
    return [{ links: [other], el, score: 0.9 }];
  });
}

/**
 * The selector with one id, class or text replaced by a like one from the page, where that matches.
 * @param {Link} link
 * @param {(css: string) => Element[]} inScope
 * @returns {Candidate[]}
 */
function selectorCandidates(link, inScope) {
  const selector = link.selector ?? '';
  const elements = inScope('*');
  /** @type {Candidate[]} */
  const found = [];
  /** @param {Link} other @param {number} score @param {string} [note] */
  const offer = (other, score, note) => {
    try {
      const [el] = findIn(document, other);
      if (el) found.push({ links: [other], el, score, note });
    } catch {
      // A spelling that the other dialect refuses is no candidate.
    }
  };
  if (link.kind === 'selector') offer({ kind: 'css', selector }, 1, 'css() also looks inside shadow roots');
  for (const { 0: part, index } of selector.matchAll(/[#.][\w-]+|"[^"]+"|'[^']+'/g)) {
    const alike = [...new Set(elements.flatMap((el) => replacementsFor(part, el)))]
      .map((text) => ({ text, score: likeness(part.slice(1), text.slice(1)) }))
      .filter(({ text, score }) => text !== part && score >= 0.4)
      .sort((a, b) => b.score - a.score);
    for (const { text, score } of alike.slice(0, 5)) {
      offer({ ...link, selector: selector.slice(0, index) + text + selector.slice(index + part.length) }, score);
    }
  }
  if (link.kind === 'selector' && /^[\p{L}\s]+$/u.test(selector)) {
    offer({ kind: 'text', match: { text: selector } }, 0.9, 'a plain string is CSS');
  }
  if (link.kind === 'frame') {
    const frames = inScope('iframe, frame');
    for (const frame of frames) offer({ ...link, selector: frameSelectorOf(frame, frames) }, 0.3);
  }
  return found;
}

/** What el offers in place of an id, a class or a quoted text. @param {string} part @param {Element} el */
function replacementsFor(part, el) {
  if (part[0] === '"' || part[0] === "'") {
    const values = [...prop(el, 'attributes')].filter(({ name }) => name !== 'value').map(({ value }) => value);
    return [...ownTextRuns(el), ...values]
      .map((text) => text.trim())
      .filter((text) => text.length <= 80 && !/["'\\\n]/.test(text))
      .map((text) => part[0] + text + part[0]);
  }
  const id = attrOf(el, 'id');
  return [...(id ? [`#${CSS.escape(id)}`] : []), ...[...prop(el, 'classList')].map((name) => `.${CSS.escape(name)}`)];
}
