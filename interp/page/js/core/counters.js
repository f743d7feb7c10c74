// The values of CSS counters, which the browser does not tell. Names need them only where alternative text holds one.

import { generatedStylesOf } from './accname.js';
import { composedChildren, composedParent, memo, prop } from './dom.js';

/** @typedef {{name: string, value: number, scope: Node | null}} Counter */

/**
 * The counters of that name, outermost first, as they stand at an element's ::before or ::after.
 * @param {CSSStyleDeclaration} style One that `generatedStylesOf` gave.
 * @param {string} name
 */
export function counterValuesAt(style, name) {
  const counters = memo(countersByStyle, document).get(style) ?? [];
  const values = counters.filter((counter) => counter.name === name).map((counter) => counter.value);
  return values.length ? values : [0];
}

/** @param {Document} root */
function countersByStyle(root) {
  /** @type {Map<CSSStyleDeclaration, Counter[]>} */
  const found = new Map();
  /** @type {Counter[]} */
  let open = [];
  /** @param {CSSStyleDeclaration} style @param {Node | null} scope the parent, to whose end a new counter lasts */
  const count = (style, scope) => {
    for (const [change, list] of Object.entries({ reset: style.counterReset, increment: style.counterIncrement, set: style.counterSet })) {
      for (const [, name, amount] of list.matchAll(/(\S+) (-?\d+)/g)) {
        let counter = open.findLast((each) => each.name === name);
        if (!counter || (change === 'reset' && counter.scope !== scope)) {
          counter = { name, value: 0, scope };
          open.push(counter);
        }
        counter.value = Number(amount) + (change === 'increment' ? counter.value : 0);
      }
    }
  };
  /** @param {Element} el @param {CSSStyleDeclaration} style */
  const countGenerated = (el, style) => {
    if (style.content === 'none' || style.display === 'none') return;
    count(style, el);
    found.set(style, open.map((counter) => ({ ...counter })));
  };
  /** @param {Element} el */
  const visit = (el) => {
    const style = getComputedStyle(el);
    if (style.display === 'none') return;
    const [before, after] = generatedStylesOf(el);
    count(style, composedParent(el));
    countGenerated(el, before);
    composedChildren(el).filter((child) => child instanceof Element).forEach(visit);
    countGenerated(el, after);
    open = open.filter((counter) => counter.scope !== el);
  };
  visit(prop(root, 'documentElement'));
  return found;
}
