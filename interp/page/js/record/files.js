// Reports the files that a person gives to a page, through a chooser or by a drop.

import { tellObserver } from '../inspect/elements.js';
import { capture, reportMissed } from './capture.js';

/** The files given last, for Go to ask the browser for their paths. @type {File[]} */
let given = [];

/** @param {number} index */
export function chosenFile(index) {
  return given[index];
}

/** @param {object} about what a replay gives them to @param {FileList} files */
export function reportFiles(about, files) {
  given = [...files];
  tellObserver({ kind: 'upload', ...about, values: given.map((file) => file.name) });
}

/** What opened each input's chooser. @type {WeakMap<EventTarget, typeof capture.activated>} */
const openers = new WeakMap();

/** Hears from mainworld/choosers.js that a script opens a chooser, as it does for the button that was just used. @param {Event} event */
export function onChooser(event) {
  const input = /** @type {FocusEvent} */ (event).relatedTarget;
  if (!input) return reportMissed('a choice in a picker of the File System Access API');
  tellObserver({ kind: 'chooser' });
  openers.set(input, capture.activated);
  input.addEventListener('input', onDetachedInput, { capture: true, signal: capture.listening.signal });
}

/** No locator reaches an input that is not in the document, so the files go to what opened its chooser. @param {Event} event */
function onDetachedInput(event) {
  const input = /** @type {HTMLInputElement} */ (event.currentTarget);
  if (!event.isTrusted || !input.files || event.composedPath().includes(window)) return;
  const opener = openers.get(input);
  if (opener) reportFiles(opener, input.files);
  else reportMissed('files from a chooser that no element opened');
}
