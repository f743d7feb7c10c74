// The controls of a page, and the faults that a look at its layout can show.

import {
  accessibleName, attrOf, boxOf, composedClosest, composedContains, composedParent, describe, hitAt, inOneLookup, isDisabled,
  isVisible, labelsOf, matchesNative, prop, refOf, roleOf, selectDeep, selectNative, tagOf, textOf, textTest,
} from '../core/index.js';
import { CLICKABLE_CSS } from '../inspect/suggest.js';
import { locatedSummary } from './dom.js';

function interactiveElements() {
  return selectDeep(document, `${CLICKABLE_CSS}, [onclick]`).filter((el) => !matchesNative(el, 'label, input[type=hidden]'));
}

/** The kind of control, by which `types` chooses. @param {Element} el */
function interactiveTypeOf(el) {
  const role = roleOf(el);
  if (el instanceof HTMLInputElement) {
    if (['text', 'email', 'password', 'number', 'tel', 'url', 'search', 'file', 'date'].includes(el.type)) return el.type;
  } else if (matchesNative(el, 'textarea, select')) {
    return tagOf(el);
  }
  return ['link', 'button', 'checkbox', 'radio'].includes(role) ? role : 'other';
}

/** @param {{types?: string[], showHidden?: boolean, search?: string}} filter @param {number} limit */
export function findInteractive({ types, showHidden, search }, limit) {
  return inOneLookup(() => {
    const test = textTest({ text: search ?? '' });
    const found = interactiveElements().filter((el) =>
      (!types?.length || types.includes(interactiveTypeOf(el))) && (showHidden || isVisible(el)) &&
      (!search || [accessibleName(el, true), textOf(el), attrOf(el, 'href') ?? '', attrOf(el, 'name') ?? ''].some(test)));
    const elements = found.slice(0, limit).map((el) => ({ ...locatedSummary(el), type: interactiveTypeOf(el), href: attrOf(el, 'href') }));
    return { count: found.length, elements };
  });
}

/** @param {Element} el @param {string} axis */
function scrollsAlong(el, axis) {
  return /auto|scroll/.test(getComputedStyle(el).getPropertyValue(`overflow-${axis}`));
}

/** Each check says what is wrong with a control, or gives ''. @type {Record<string, (el: Element) => string>} */
const CONTROL_CHECKS = {
  viewport(el) {
    const box = boxOf(el);
    if (box.left + scrollX >= -1 && box.top + scrollY >= -1 && box.right + scrollX <= innerWidth + 1) return '';
    for (let at = composedParent(el); at; at = composedParent(at)) if (scrollsAlong(at, 'x')) return '';
    return 'reaches outside the window';
  },
  touch(el) {
    const { width, height } = boxOf(el);
    const inSentence = getComputedStyle(el).display === 'inline' && roleOf(el) === 'link';
    if (inSentence || labelsOf(el).length || (width >= 24 && height >= 24)) return '';
    return `is ${Math.round(width)} by ${Math.round(height)} pixels, under the 24 by 24 that a finger needs`;
  },
  overflow(el) {
    const box = boxOf(el);
    for (let at = composedParent(el); at && tagOf(at) !== 'body'; at = composedParent(at)) {
      if (scrollsAlong(at, 'y') || scrollsAlong(at, 'x')) break;
      const edge = boxOf(at);
      const sticksOut = box.left < edge.left - 1 || box.top < edge.top - 1 || box.right > edge.right + 1 || box.bottom > edge.bottom + 1;
      if (sticksOut && /hidden|clip/.test(getComputedStyle(at).overflow)) return `is cut off by ${describe(at)}`;
    }
    return '';
  },
  clickability(el) {
    if (isDisabled(el)) return '';
    if (getComputedStyle(el).pointerEvents === 'none') return 'takes no clicks: pointer-events is none';
    const { x, y, width, height } = boxOf(el);
    const { top, reaches } = hitAt(el, { x: x + width / 2, y: y + height / 2 });
    // An ancestor shows only where the control is cut off.
    return top && !reaches && !composedContains(top, el) ? `is covered by ${describe(top)}` : '';
  },
  links(el) {
    const href = tagOf(el) === 'a' ? attrOf(el, 'href')?.trim() : undefined;
    if (href === undefined) return '';
    if (href === '' || href === '#' || href.startsWith('javascript:')) return 'leads nowhere';
    if (!/^#[\w-]+$/.test(href) || href === '#top') return '';
    const name = CSS.escape(href.slice(1));
    return selectNative(document, `#${name}, a[name="${name}"]`).length ? '' : `leads to ${href}, which is not on the page`;
  },
};

/** The faults that the checks find. Those of `handlers` are only suspects: Go asks the browser who listens. @param {string[]} checks */
export function verifyPage(checks) {
  return inOneLookup(() => {
    const controls = interactiveElements().filter(isVisible);
    /** @param {string} check @param {Element} el @param {string} fault */
    const issue = (check, el, fault) => ({ check, ref: refOf(el), message: `${describe(el)} ${fault}` });
    return checks.flatMap((check) => {
      if (check === 'scroll') {
        const root = prop(document, 'documentElement');
        const excess = root.scrollWidth - root.clientWidth;
        return excess > 1 ? [{ check, ref: refOf(root), message: `the page scrolls sideways by ${excess} pixels` }] : [];
      }
      if (check === 'handlers') {
        return controls.filter(needsScript).map((el) => issue(check, el, 'does nothing: no click handler is on it or above it'));
      }
      return controls.flatMap((el) => {
        const fault = CONTROL_CHECKS[check](el);
        return fault ? [issue(check, el, fault)] : [];
      });
    });
  });
}

/** Whether el is a button that the browser itself does nothing for. @param {Element} el */
function needsScript(el) {
  if (roleOf(el) !== 'button' || isDisabled(el)) return false;
  if (composedClosest(el, 'a[href], summary, label, [popovertarget], [commandfor], [type=file]')) return false;
  return !((el instanceof HTMLButtonElement || el instanceof HTMLInputElement) && el.form && el.type !== 'button');
}
