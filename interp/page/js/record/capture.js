// Reports a person's input to Go, each with the locator that is unique at that moment.
// Go decides which of these events become steps.

import {
  boxOf, checkedStateOf, composedClosest, composedContains, composedParent, controlOf, deepActiveElement, inOneLookup, isChecked,
  matchesNative, prop, roleOf, shownTextOf, splitCSSList, tagOf, textOf, valueOfControl,
} from '../core/index.js';
import { tellObserver } from '../inspect/elements.js';
import { isLayerHost } from '../inspect/layer.js';
import { endPicking, eventElement, pickElement } from '../inspect/pick.js';
import { CLICKABLE_CSS, bestLocator, containerLocators, intendedTarget, isDrawing, isOnlyMatch } from '../inspect/suggest.js';
import {
  expectEdit, fields, isRichText, isSecretField, isTextField, notePasswordFields, onFieldInput, reportPageEdits, reportRichText,
} from './fields.js';
import { onChooser, reportFiles } from './files.js';
import { onShortcut, showRecorderState } from './overlay.js';

export const capture = {
  /** Ends every listener. */
  listening: new AbortController(),
  /** Whether the pointer's movements are reported. */
  hovers: false,
  /**
   * The press in progress, described before the page could react to it.
   * @type {{el: Element, about: ReturnType<typeof aboutPointer>, at: number[]} | null}
   */
  press: null,
  /** Whether a key is down that makes the browser click by itself. */
  keyClicks: false,
  /** Whether the last press has been dealt with at its release, which the browser may also call a click. */
  released: false,
  /** @type {WeakMap<Element, number>} */
  serials: new WeakMap(),
  lastSerial: 0,
  /** What was last clicked, or used by a key in place of a click. @type {object | null} */
  activated: null,
  /** Whether a drag that began in this document is in progress. */
  dragging: false,
};

/** Has the recording say that it lacks something that the person did. @param {string} what */
export function reportMissed(what) {
  tellObserver({ kind: 'missed', value: what });
}

/** @param {Element} el */
export function aboutElement(el) {
  if (!capture.serials.has(el)) capture.serials.set(el, ++capture.lastSerial);
  return { target: bestLocator(el), element: `${performance.timeOrigin}/${capture.serials.get(el)}`, tag: tagOf(el) };
}

/** @param {Element} el @param {MouseEvent} event */
function aboutPointer(el, event) {
  const revealer = hoverRevealerOf(el);
  const revealedBy = revealer &&
    (inOneLookup(() => containerLocators(revealer).find((links) => isOnlyMatch(revealer, links))) ?? bestLocator(revealer));
  const [x, y] = [Math.round(event.clientX), Math.round(event.clientY)];
  // Here it matters where the click lands: it sets the caret, the value, or a place in a drawing.
  const isPlaced = isRichText(el) ? textOf(el).trim() !== '' : roleOf(el) === 'slider' || isDrawing(el);
  const at = isPlaced ? placeIn(el, x, y) : undefined;
  return { ...aboutElement(el), x, y, at, viewport: [innerWidth, innerHeight], revealedBy };
}

/** @param {Element} el @param {number} x @param {number} y */
function placeIn(el, x, y) {
  return [Math.round(x - boxOf(el).x), Math.round(y - boxOf(el).y)];
}

/**
 * A frame's coordinates are not the tab's. So there a drag goes by the frame's root, which stays put when the dragged element moves.
 * @param {number[]} at Where the press was in its element.
 * @param {number} toX
 * @param {number} toY
 */
function aboutDragInFrame(at, toX, toY) {
  const root = prop(document, 'documentElement');
  return window === top ? {} : { at, to: bestLocator(root, false), toAt: placeIn(root, toX, toY) };
}

/** The style rules of a sheet or a group, at any depth. @param {CSSStyleSheet | CSSRule} parent @returns {CSSStyleRule[]} */
function styleRulesOf(parent) {
  try {
    const rules = 'cssRules' in parent ? [...parent.cssRules] : [];
    return rules.flatMap((rule) => (rule instanceof CSSStyleRule ? [rule, ...styleRulesOf(rule)] : styleRulesOf(rule)));
  } catch {
    return []; // A sheet from another origin is closed to us.
  }
}

/** The element that has to be under the pointer for a style to show el, or null. @param {Element} el */
function hoverRevealerOf(el) {
  for (const { selectorText, style } of [...prop(document, 'styleSheets')].flatMap(styleRulesOf)) {
    if (!selectorText.includes(':hover') || !(style.visibility === 'visible' || (style.display && style.display !== 'none'))) continue;
    for (const pieces of splitCSSList(selectorText)) {
      const at = pieces.indexOf(':hover');
      const shown = at > 0 ? composedClosest(el, pieces.join('')) : null;
      const hovered = shown && composedClosest(composedParent(shown), pieces.slice(0, at + 1).join(''));
      if (hovered) return hovered;
    }
  }
  return null;
}

/** @param {Element} el @param {KeyboardEvent} event */
function onKeyDown(el, event) {
  const { key, ctrlKey, metaKey, altKey } = event;
  if (!key || event.isComposing || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/.test(key)) return;
  const chord = (ctrlKey || metaKey || altKey) && !event.getModifierState('AltGraph');
  if (matchesNative(el, 'select') && !chord && key !== 'Tab') return; // The choice is what counts.
  if (isRichText(el)) {
    if (!chord && [...key].length === 1) return reportRichText(el, key);
    if ((ctrlKey || metaKey) && key.toLowerCase() === 'v') return; // The paste brings the text.
  } else if (isTextField(el) && editsText(el, event, chord)) {
    return expectEdit(el, spellKey(event, chord));
  }
  fields.typing = fields.expected = null;
  capture.keyClicks = key === 'Enter' || key === ' ';
  capture.activated = capture.keyClicks && matchesNative(el, `[tabindex], ${CLICKABLE_CSS}`) ? aboutElement(el) : null;
  // A focused element that cannot take the focus hosts a closed shadow root that is not known, and the text may be a password.
  const isTyped = !chord && [...key].length === 1 && el === deepActiveElement();
  if (isTyped && !matchesNative(el, `body, [tabindex], dialog, video, audio, ${CLICKABLE_CSS}`)) return;
  tellObserver({ kind: 'key', key: spellKey(event, chord), repeat: event.repeat });
}

/** @param {KeyboardEvent} event @param {boolean} chord */
function spellKey({ key, ctrlKey, metaKey, altKey, shiftKey }, chord) {
  const modifiers = [ctrlKey && 'Control', metaKey && 'Meta', altKey && 'Alt', shiftKey && (chord || key.length > 1) && 'Shift'];
  return [...modifiers, key === ' ' ? 'Space' : key].filter(Boolean).join('+');
}

/**
 * Whether a key only works on the field's text, whose final value is recorded instead.
 * @param {Element} field
 * @param {KeyboardEvent} event
 * @param {boolean} chord
 */
function editsText(field, { key, ctrlKey, metaKey }, chord) {
  if (/^(Backspace|Delete|Home|End|Insert|ArrowLeft|ArrowRight)$/.test(key)) return true;
  if ([...key].length === 1) return !chord || !(ctrlKey || metaKey) || /^[acvxyz]$/i.test(key);
  if (/^(ArrowUp|ArrowDown|PageUp|PageDown)$/.test(key)) {
    return !matchesNative(field, 'input:is(:not([type]), [type=text], [type=search], [type=email])');
  }
  return false;
}

/** @param {Element} el @param {MouseEvent} event */
function onClick(el, event) {
  const target = intendedTarget(el);
  const pressed = capture.press;
  const byKey = event.detail === 0 && capture.keyClicks;
  // A label passes its click on to its control, and the choice in a list or on a slider comes as input.
  if (byKey || capture.released || controlOf(target) !== target) return;
  if (matchesNative(target, 'select, input[type=file], input[type=range]')) return;
  reportClick(pressed && composedContains(target, pressed.el) ? pressed.about : aboutPointer(target, event), event);
  if (isTextField(target)) watchForReaction();
}

/** Reports whether the click in progress changes the page, as one that opens a field's list does. */
function watchForReaction() {
  const watcher = new MutationObserver(() => {
    watcher.disconnect();
    tellObserver({ kind: 'reaction' });
  });
  watcher.observe(document, { subtree: true, childList: true, attributes: true });
  setTimeout(() => watcher.disconnect());
}

/** @param {ReturnType<typeof aboutPointer>} about @param {MouseEvent} event */
function reportClick(about, event) {
  const modifiers = [event.altKey && 'Alt', (event.ctrlKey || event.metaKey) && 'ControlOrMeta', event.shiftKey && 'Shift'].filter(Boolean);
  tellObserver({ kind: 'click', ...about, count: event.detail, modifiers });
}

/** @param {Element} el @param {MouseEvent} event */
function onPointerDown(el, event) {
  const target = intendedTarget(el);
  fields.typing = fields.expected = null;
  const about = aboutPointer(target, event);
  const press = { el: target, about, at: placeIn(target, about.x, about.y) };
  Object.assign(capture, { keyClicks: false, released: false, dragging: false, press, activated: about });
  if (event.button === 2) tellObserver({ kind: 'rightClick', ...about });
}

/**
 * A press that travelled is a drag, unless it selected text outside an editor or only slipped on a control.
 * @param {Element} el
 * @param {MouseEvent} event
 */
function onPointerUp(el, event) {
  const pressed = capture.press;
  if (!pressed || event.button !== 0 || (isTextField(pressed.el) && !isRichText(pressed.el)) || matchesNative(pressed.el, 'select')) return;
  const [toX, toY] = [Math.round(event.clientX), Math.round(event.clientY)];
  const slipped = intendedTarget(el) === pressed.el && matchesNative(pressed.el, CLICKABLE_CSS) && !isRichText(pressed.el);
  if (Math.hypot(toX - pressed.about.x, toY - pressed.about.y) > 12 && !slipped) {
    capture.released = true;
    if (getSelection()?.toString() && !isRichText(pressed.el)) return;
    tellObserver({ kind: 'drag', ...pressed.about, toX, toY, ...aboutDragInFrame(pressed.at, toX, toY) });
  } else if (!pressed.el.isConnected) {
    // A suggestion often acts at the press and goes away, and then gets no click.
    capture.released = true;
    reportClick(pressed.about, event);
  }
}

/** @param {Element} el @param {DragEvent} event */
function onDrop(el, event) {
  const zone = composedClosest(el, '[id], [data-testid], [aria-label], [ondrop], li, tr') ?? el;
  if (capture.dragging && capture.press) {
    const [toX, toY] = [Math.round(event.clientX), Math.round(event.clientY)];
    return tellObserver({ kind: 'drag', ...capture.press.about, to: bestLocator(zone, false), toX, toY });
  }
  if (matchesNative(el, 'input[type=file]')) return; // It comes as input.
  if (event.dataTransfer?.files.length) reportFiles(aboutElement(el), event.dataTransfer.files);
  else if (!isTextField(el) || isRichText(el)) reportMissed('a drop from outside the document');
}

/**
 * Follows input into closed shadow roots, which hide its target from a listener outside.
 * The focus does not tell it: a label may stand for a hidden box or file input.
 * @param {Event} event
 */
function onInput(event) {
  const [el] = event.composedPath();
  if (!event.isTrusted || !(el instanceof Element) || isLayerHost(el) || endPicking) return;
  const root = prop(el, 'shadowRoot');
  if (root?.mode === 'closed') root.addEventListener('input', onInput, { capture: true, once: true });
  else onFieldInput(el, event);
}

/**
 * The browser does not say whether the person or the page went back in the history.
 * @param {{navigationType: string, userInitiated: boolean}} event
 */
function onNavigate({ navigationType, userInitiated }) {
  if (navigationType === 'traverse' && !userInitiated) tellObserver({ kind: 'traverse' });
}

/** Runs in each document before the page's own scripts, so that these listeners come first. */
export function startCapture() {
  // A popup's first page takes over the window of the blank one before it, listeners and all.
  const world = /** @type {{seqStopCapture?: () => void}} */ (globalThis);
  world.seqStopCapture?.();
  world.seqStopCapture = () => showRecorderState(null);
  const options = { capture: true, signal: capture.listening.signal };
  /** @type {[string, (event: any) => void][]} */
  const listeners = [['input', onInput]];
  /** @template {keyof WindowEventMap} T @param {T} type @param {(el: Element, event: WindowEventMap[T]) => void} handle */
  const on = (type, handle) => listeners.push([type, (event) => {
    const el = eventElement(event);
    if (event.isTrusted && el && !endPicking) handle(el, event);
  }]);
  // Input can come faster than the timer that looks at what the page has done to a field.
  for (const type of /** @type {const} */ (['pointerdown', 'keydown', 'keyup'])) on(type, reportPageEdits);
  on('pointerdown', notePasswordFields);
  on('focusin', notePasswordFields);
  on('pointerdown', onPointerDown);
  on('pointerup', onPointerUp);
  on('click', onClick);
  on('dragstart', () => (capture.dragging = true));
  on('dragend', () => (capture.dragging = false));
  on('drop', onDrop);
  on('paste', (el) => expectEdit(el, ''));
  on('paste', (el, event) => reportRichText(el, event.clipboardData?.getData('text/plain')));
  on('compositionend', (el, event) => reportRichText(el, event.data));
  on('keydown', (el, event) => {
    if (!onShortcut(event)) onKeyDown(el, event);
  });
  on('wheel', (el, { clientX, clientY, deltaX, deltaY }) => {
    tellObserver({ kind: 'scroll', x: clientX, y: clientY, deltaX, deltaY, target: window === top ? undefined : bestLocator(el, false) });
  });
  on('pointermove', (_, { clientX, clientY, buttons }) => {
    if (capture.hovers && !buttons && window === top) tellObserver({ kind: 'move', x: clientX, y: clientY });
  });
  const listen = () => listeners.forEach(([type, listener]) => addEventListener(type, listener, options));
  listen();
  // document.open(), with which editors fill their frames, drops every listener as it replaces the root.
  new MutationObserver(listen).observe(document, { childList: true });
  /** @type {any} */ (globalThis).navigation?.addEventListener('navigate', onNavigate, options);
  performance.addEventListener('seq:chooser', onChooser, options);
  tellObserver({ kind: 'hello' });
  const tellParsed = () => tellObserver({ kind: 'parsed' });
  if (prop(document, 'readyState') === 'loading') addEventListener('DOMContentLoaded', tellParsed, options);
  else tellParsed();
}

/** Lets the person pick an element, and reports what to expect of it. */
export async function captureExpectation() {
  const el = await pickElement();
  if (el) tellObserver({ kind: 'expect', ...expectationOf(el) });
  tellObserver({ kind: 'picked' });
}

/** @param {Element} picked */
function expectationOf(picked) {
  const el = controlOf(picked);
  const checked = checkedStateOf(el) === null ? null : isChecked(el);
  if (checked !== null) return { target: bestLocator(el), state: checked ? 'checked' : 'unchecked' };
  if (matchesNative(el, 'select, input, textarea') && !isSecretField(el) && roleOf(el) !== 'button') {
    return { target: bestLocator(el), state: 'value', value: valueOfControl(el) };
  }
  // Where an element can be told without its text, a failure can say what the text was instead.
  const text = shownTextOf(el);
  const target = bestLocator(el, false);
  const isAnchored = target.length === 1 &&
    (target[0].match || target[0].selector?.startsWith('#') || ['alert', 'status'].includes(target[0].role ?? ''));
  if (!text || matchesNative(el, CLICKABLE_CSS)) return { target: bestLocator(el), state: 'visible' };
  if (isAnchored) return { target, state: 'text', value: text };
  // A locator holds only the first words of a long text.
  return text.length > 60 ? { target: bestLocator(el), state: 'text', value: text } : { target: bestLocator(el), state: 'visible' };
}
