// Refs: short names for elements, which ref() turns back into targets.

import { namedError, prop } from './dom.js';
/** @import { Link } from './locate.js' */

/** @type {Map<string, WeakRef<Element>>} */
const elementsByRef = new Map();
/** @type {WeakMap<Element, string>} */
const refsByElement = new WeakMap();

/**
 * Go carries `last` from one document to the next, so that an old ref never names a new element.
 * `prefix` is the way to this document, such as "f5:" for the inside of the frame element e5.
 */
const refNumbering = { last: 0, prefix: '' };

/** @param {number} last @param {string} prefix */
export function continueRefs(last, prefix) {
  Object.assign(refNumbering, { last: Math.max(refNumbering.last, last), prefix });
  return refNumbering;
}

/** The ref of el, which it keeps for as long as it lives. @param {Element} el */
export function refOf(el) {
  let ref = refsByElement.get(el);
  if (!ref) {
    ref = `e${++refNumbering.last}`;
    refsByElement.set(el, ref);
    elementsByRef.set(ref, new WeakRef(el));
  }
  return refNumbering.prefix + ref;
}

/** The element of this document that a ref names. @param {string} ref */
export function elementOfRef(ref) {
  const own = ref.slice(ref.lastIndexOf(':') + 1);
  const el = elementsByRef.get(own)?.deref();
  if (el && prop(el, 'isConnected')) return el;
  const why = elementsByRef.has(own) ? 'names an element that has left the page' : 'is not from a snapshot of this page';
  throw namedError('StaleRef', `ref "${ref}" ${why}`);
}

/** The links that a ref stands for: "f5:e2" is e2 inside the frame element e5. @param {Link} link @returns {Link | Link[]} */
export function expandRef(link) {
  if (link.kind !== 'ref') return link;
  const ref = link.selector ?? '';
  if (!/^(f\d+:)*e\d+$/.test(ref)) throw namedError('BadLocator', `"${ref}" is not a ref; a snapshot gives ones like "e12" and "f3:e12"`);
  const [, frame, inner] = /^f(\d+):(.+)$/.exec(ref) ?? [];
  return frame ? [{ kind: 'ref', selector: `e${frame}` }, { kind: 'frame' }, { kind: 'ref', selector: inner }] : link;
}
