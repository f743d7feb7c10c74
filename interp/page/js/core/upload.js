// Giving files to a file input.

import { describe } from './describe.js';
import { controlOf, isDisabled, namedError, prop } from './dom.js';
import { expectation, setByScript } from './field.js';
import { arm, attempt, attemptWith, disarm, note } from './guard.js';
import { lookUp } from './lookup.js';
import { awaitLateProof, isProved, obstacle } from './pointer.js';
import { reactedTo } from './reaction.js';
import { awaitFreshWork } from './work.js';
/** @import { Plan } from './guard.js' */
/** @import { Point } from './hit.js' */
/** @import { Links } from './lookup.js' */

/** @param {Element | null} el @returns {el is HTMLInputElement} */
function isFileInput(el) {
  return el instanceof HTMLInputElement && el.type === 'file';
}

/**
 * Listens for the files' arrival at an input. Pages hide theirs as a rule, so it need not be rendered.
 * @param {HTMLInputElement} input
 * @param {Plan} plan
 */
export function armUpload(input, plan) {
  const names = plan.options ?? [];
  if (names.length > 1 && !input.multiple && !input.webkitdirectory) {
    throw namedError('BadArgs', `${describe(input)} takes one file, and ${names.length} were given`);
  }
  const shown = (/** @type {Element} */ el) => [...(/** @type {HTMLInputElement} */ (el).files ?? [])].map((file) => file.name).join(', ');
  const wanted = names.join(', ');
  const holds = (/** @type {Element} */ el) => shown(el) === wanted || (input.webkitdirectory && shown(el) !== '');
  // The browser sends cancel for the files that the input holds already. A page often empties the input once it has them.
  const armed = arm({ ...plan, gesture: 'script', proof: ['input', 'change', 'cancel'] }, null, input, [input]);
  armed.expected = { ...expectation(input, wanted, shown, holds), fleeting: true };
}

/** Arms a file input, or says that the target is something else, which may open a chooser. @param {Links} links @param {Plan} plan */
export function aimUpload(links, plan) {
  const { seen, elements } = lookUp(links, plan.strict);
  if (!elements?.length) return seen;
  const input = controlOf(elements[0]);
  if (!isFileInput(input)) return seen;
  if (isDisabled(input)) return { ...seen, ...obstacle(input, 'is disabled') };
  armUpload(input, plan);
  return { ...seen, byScript: true };
}

/** Listens for the page's answer to files that are dragged over the target. @param {number} id @param {string[]} names */
export function watchFileDrop(id, names) {
  const current = attemptWith(id);
  // Many pages cancel every drag at the document, only to keep the browser from opening the file.
  const onDragOver = (/** @type {Event} */ event) => current.heard.add(event.defaultPrevented ? 'zone' : 'passedUp');
  prop(document, 'documentElement').addEventListener('dragover', onDragOver, { signal: current.listeners.signal });
  const mentions = () => (prop(document, 'body')?.textContent ?? '').split(names[0]).length;
  const before = mentions();
  current.showsFiles = () => mentions() > before;
}

/** Whether the page cancelled the last dragover, as it must to get a drop. @param {number} id */
export function wantsDrop(id) {
  return attemptWith(id).dragOver?.defaultPrevented === true;
}

/** Whether the page took the dropped files. @param {number} id */
export async function tookFiles(id) {
  const current = attemptWith(id);
  const { heard, reaction } = current;
  const isZone = heard.has('zone') || !heard.has('passedUp');
  const shown = () => reactedTo(current, ['drop']) || current.showsFiles?.() === true;
  if (reaction.aimed.has('drop') && !(isZone && isProved(current))) await awaitLateProof(shown);
  const took = reaction.aimed.has('drop') && ((isZone && isProved(current)) || shown());
  if (took) await awaitFreshWork();
  disarm();
  return took;
}

/**
 * Drops the files' content, for a browser that cannot read our disk.
 * @param {number} id
 * @param {FileContent[]} files
 * @param {Point} point
 */
export function dropFileContents(id, files, point) {
  const current = attemptWith(id);
  const { target } = current;
  const init = { dataTransfer: transferOf(files), clientX: point.x, clientY: point.y, bubbles: true, cancelable: true, composed: true };
  const isTaken = (/** @type {string} */ type) => target?.dispatchEvent(new DragEvent(type, init)) === false;
  isTaken('dragenter');
  if (!isTaken('dragover')) {
    isTaken('dragleave');
  } else if (isTaken('drop')) {
    current.reaction.aimed.add('drop');
    note(current, 'delivered');
  }
}

/** @typedef {{name: string, type: string, data: string}} FileContent */

/** @param {FileContent[]} files */
function transferOf(files) {
  const transfer = new DataTransfer();
  for (const { name, type, data } of files) {
    transfer.items.add(new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name, { type }));
  }
  return transfer;
}

export function attemptTarget() {
  return attempt?.target;
}

/** Hands over the files' content, for a browser that cannot read our disk. @param {number} id @param {FileContent[]} files */
export function setFileContents(id, files) {
  const { target, expected } = attemptWith(id);
  if (!isFileInput(target) || !expected) return;
  expected.set = () => void (target.files = transferOf(files).files);
  setByScript(id);
}
