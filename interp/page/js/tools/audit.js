// Runs the user's copy of axe-core, which Go has loaded into this world, on this document.

import { describe, prop, refOf } from '../core/index.js';

/**
 * @typedef {{id: string, impact?: string, help: string, helpUrl: string, nodes: {element?: Element, failureSummary?: string}[]}}
 *   AxeFinding
 */

export function rootRef() {
  return refOf(prop(document, 'documentElement'));
}

/** @param {Element} el @param {Record<'rules' | 'tags' | 'skip', string[] | null>} choice */
export async function auditElement(el, choice) {
  const { rules, tags } = choice;
  // What a whole page must have, a frame in it need not.
  const ofWholePages = ['region', 'landmark-one-main', 'page-has-heading-one', 'bypass', 'document-title', 'html-has-lang'];
  const skip = [...(choice.skip ?? []), ...(window === top ? [] : ofWholePages)];
  const axe = /** @type {any} */ (globalThis).axe;
  const known = new Set(axe.getRules().map((/** @type {{ruleId: string}} */ rule) => rule.ruleId));
  const unknown = [...(rules ?? []), ...skip].find((rule) => !known.has(rule)) ?? tags?.find((tag) => axe.getRules([tag]).length === 0);
  if (unknown !== undefined) return { unknown };
  /** @type {{violations: AxeFinding[], incomplete: AxeFinding[]}} */
  const results = await axe.run(el === prop(document, 'documentElement') ? document : el, {
    runOnly: rules?.length ? { type: 'rule', values: rules } : tags?.length ? { type: 'tag', values: tags } : undefined,
    rules: Object.fromEntries(skip.map((rule) => [rule, { enabled: false }])),
    resultTypes: ['violations', 'incomplete'],
    elementRef: true,
    iframes: false,
    preload: false,
  });
  const violations = results.violations.map(({ id, impact = '', help, helpUrl, nodes }) => ({
    rule: id,
    impact,
    help,
    helpUrl,
    elements: nodes.flatMap(({ element, failureSummary = '' }) =>
      (element ? { ref: refOf(element), description: describe(element), fix: failureSummary } : [])),
  }));
  return { violations, undecided: results.incomplete.map(({ id }) => id) };
}
