// The only script in a frame of the report that shows a page's copy. The frame has an origin of its own, so the two speak by messages.
//
// In: {show} gives the copies; {find} a locator to mark.
// Out: {ready}; {found}, the count or the mistake; {picked}, a clicked element's locator.
// A frame of the page is another such frame, to which this one is the report.

import { locate, spellLinks } from '../core/index.js';
import { bestLocator, intendedTarget } from '../inspect/suggest.js';
import { parseLocator } from './parse.js';
import { rebuild } from './rebuild.js';
/** @import { Link } from '../core/locate.js' */
/** @import { DocumentCopy } from '../lazy/serialize.js' */

/** @typedef {{documents: {frames: string[], copy: DocumentCopy}[], assets: Record<string, string>}} PageCopy */

const MARK = { outline: '3px solid #e4002b', outlineOffset: '-1px' };
const ownSource = `<!doctype html><script>${document.currentScript?.textContent}</${'script'}>`;

/** @type {Map<unknown, {selector: string, element: HTMLIFrameElement, page: PageCopy, isReady: boolean, find?: Link[]}>} */
const frames = new Map();
/** @type {Animation[]} */
let marks = [];

/** @param {object} message */
function tell(message) {
  parent.postMessage(message, '*');
}

/** @param {PageCopy} page */
function show({ documents, assets }) {
  const own = documents.find((each) => each.frames.length === 0);
  if (!own) return;
  /** @type {[HTMLIFrameElement, string][]} */
  const elements = [];
  rebuild(own.copy, assets, (element, selector) => {
    element.setAttribute('sandbox', 'allow-scripts');
    element.removeAttribute('loading');
    element.srcdoc = ownSource;
    elements.push([element, selector]);
  });
  for (const [element, selector] of elements) {
    const inside = documents.filter((each) => each.frames[0] === selector).map((each) => ({ ...each, frames: each.frames.slice(1) }));
    frames.set(element.contentWindow, { selector, element, page: { documents: inside, assets }, isReady: false });
  }
}

/** Marks the matches, and tells their number or leaves that to the frame in which they are. @param {Link[]} links */
function find(links) {
  for (const mark of marks) mark.cancel();
  const { elements, rest } = links.length > 0 ? locate(links) : { elements: [], rest: null };
  marks = rest ? [] : elements.map((el) => el.animate([MARK, MARK], { fill: 'forwards' }));
  // scrollIntoView would move the report too.
  const box = elements[0]?.getBoundingClientRect();
  if (box && (box.bottom < 0 || box.top > innerHeight)) scrollBy(0, box.top - innerHeight / 2);
  let isPassedOn = false;
  for (const frame of frames.values()) {
    frame.find = rest && frame.element === elements[0] ? rest : [];
    isPassedOn ||= frame.find.length > 0;
    if (frame.isReady) frame.element.contentWindow?.postMessage({ find: frame.find }, '*');
  }
  if (links.length > 0 && !isPassedOn) tell({ found: rest ? 0 : elements.length, box: box?.toJSON() });
}

/** @param {Link[]} links */
function tellPicked(links) {
  tell({ picked: links, text: spellLinks(links) });
}

addEventListener('message', ({ source, data }) => {
  const frame = frames.get(source);
  if (frame && data.ready) {
    frame.isReady = true;
    frame.element.contentWindow?.postMessage({ show: frame.page, find: frame.find }, '*');
  } else if (frame && data.picked) {
    tellPicked([{ kind: 'frame', selector: frame.selector }, ...data.picked]);
  } else if (frame) {
    tell({ found: data.found });
  } else if (source === parent) {
    if (data.show) show(data.show);
    try {
      find(typeof data.find === 'string' ? parseLocator(data.find) : (data.find ?? []));
    } catch (error) {
      tell({ found: error instanceof Error ? error.message : String(error) });
    }
  }
});

// The copy only scrolls: no link is followed, and no control changes.
for (const type of ['mousedown', 'auxclick', 'click', 'beforeinput', 'dragstart']) {
  addEventListener(type, (event) => event.preventDefault(), true);
}
addEventListener('click', (event) => {
  const [el] = event.composedPath();
  if (el instanceof Element) tellPicked(bestLocator(intendedTarget(el)));
});

tell({ ready: true });
