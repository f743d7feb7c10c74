// Reports a person's input to Go, each with the locator that is unique at that moment.
// Go decides which of these events become steps.

const capture = {
  /** Ends every listener. */
  listening: new AbortController(),
  /** Whether the pointer's movements are reported. */
  hovers: false,
  /** The press in progress, described before the page could react to it. @type {{el: Element, about: ReturnType<typeof aboutPointer>} | null} */
  press: null,
  /** The field being typed in, whose locator stays as it was at the first key. @type {{el: Element, about: ReturnType<typeof aboutElement>, value: string} | null} */
  typing: null,
  /** Whether a key is down that makes the browser click by itself. */
  keyClicks: false,
  /** Whether the last press became a drag, whose release the browser also calls a click. */
  dragged: false,
  /** @type {WeakMap<Element, number>} */
  serials: new WeakMap(),
  lastSerial: 0,
  /** Fields that have been password fields, which a "show" button does not change. @type {WeakSet<Element>} */
  secrets: new WeakSet(),
  /** The files chosen last, for Go to ask the browser for their paths. @type {File[]} */
  files: [],
};

/** @param {Element} el */
function aboutElement(el) {
  if (!capture.serials.has(el)) capture.serials.set(el, ++capture.lastSerial);
  return { target: bestLocator(el), element: `${performance.timeOrigin}/${capture.serials.get(el)}`, tag: tagOf(el) };
}

/** @param {Element} el @param {MouseEvent} event */
function aboutPointer(el, event) {
  const revealer = hoverRevealerOf(el);
  const revealedBy = revealer && (inOneLookup(() => containerLocators(revealer).find((links) => isOnlyMatch(revealer, links))) ?? bestLocator(revealer));
  return { ...aboutElement(el), x: Math.round(event.clientX), y: Math.round(event.clientY), viewport: [innerWidth, innerHeight], revealedBy };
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

/** @param {Element} el */
function isTextField(el) {
  return matchesNative(el, 'textarea, :read-write, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=image])');
}

/** @param {Element} el */
function isSecretField(el) {
  if (matchesNative(el, 'input[type=password], [autocomplete$=-password]')) capture.secrets.add(el);
  return capture.secrets.has(el);
}

/** @param {Element} el */
function typedValueOf(el) {
  return valueOfControl(el) ?? /** @type {HTMLElement} */ (el).innerText.replace(/\n$/, '').replaceAll('\u00a0', ' ');
}

/** @param {Element} el @param {Event} event */
function onFieldInput(el, event) {
  if (el instanceof HTMLSelectElement) return tellObserver({ kind: 'select', ...aboutElement(el), values: [...el.selectedOptions].map((option) => option.label) });
  if (el instanceof HTMLInputElement && el.files) {
    capture.files = [...el.files];
    return tellObserver({ kind: 'upload', ...aboutElement(el), values: [...el.files].map((file) => file.name) });
  }
  if (matchesNative(el, '[type=checkbox], [type=radio]')) return tellObserver({ kind: 'check', ...aboutElement(el), checked: isChecked(el) });
  if (!isTextField(el)) return tellObserver({ kind: 'opaque' }); // A field in a closed shadow root.
  const about = capture.typing?.el === el ? capture.typing.about : aboutElement(el);
  const value = typedValueOf(el);
  const secret = isSecretField(el);
  const keyed = event instanceof InputEvent && /^(insertText|delete)/.test(event.inputType) && !value.includes('\n');
  capture.typing = { el, about, value };
  tellObserver({ kind: 'input', ...about, keyed, secret, value: secret ? '' : value, name: accessibleName(el), empty: value === '' });
  setTimeout(reportRewrite);
}

/** Reports that the page has changed what was just typed, as a masked field does. */
function reportRewrite() {
  const { typing } = capture;
  if (!typing || typedValueOf(typing.el) === typing.value) return;
  capture.typing = null;
  tellObserver({ kind: 'rewrite', element: typing.about.element });
}

/** @param {Element} el @param {KeyboardEvent} event */
function onKeyDown(el, event) {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (!key || event.isComposing || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/.test(key)) return;
  const chord = (ctrlKey || metaKey || altKey) && !event.getModifierState('AltGraph');
  if (matchesNative(el, 'select') && !chord && key !== 'Tab') return; // The choice is what counts.
  if (isTextField(el) && editsText(el, event, chord)) return;
  capture.typing = null;
  capture.keyClicks = key === 'Enter' || key === ' ';
  // A focused element that cannot take the focus hosts a closed shadow root, and the text may be a password.
  if (!chord && [...key].length === 1 && el === deepActiveElement() && !matchesNative(el, `body, [tabindex], dialog, video, audio, ${CLICKABLE_CSS}`)) return;
  const modifiers = [ctrlKey && 'Control', metaKey && 'Meta', altKey && 'Alt', shiftKey && (chord || key.length > 1) && 'Shift'];
  tellObserver({ kind: 'key', key: [...modifiers, key === ' ' ? 'Space' : key].filter(Boolean).join('+'), repeat: event.repeat });
}

/** Whether a key only works on the field's text, whose final value is recorded instead. @param {Element} field @param {KeyboardEvent} event @param {boolean} chord */
function editsText(field, { key, ctrlKey, metaKey }, chord) {
  if (/^(Backspace|Delete|Home|End|Insert|ArrowLeft|ArrowRight)$/.test(key)) return true;
  if ([...key].length === 1) return !chord || !(ctrlKey || metaKey) || /^[acvxyz]$/i.test(key);
  if (/^(ArrowUp|ArrowDown|PageUp|PageDown)$/.test(key)) return !matchesNative(field, 'input:is(:not([type]), [type=text], [type=search], [type=email])');
  return false;
}

/** @param {Element} el @param {MouseEvent} event */
function onClick(el, event) {
  const target = intendedTarget(el);
  const pressed = capture.press;
  const byKey = event.detail === 0 && capture.keyClicks;
  // A label passes its click on to its control, and a list's choice comes as input.
  if (byKey || capture.dragged || controlOf(target) !== target || matchesNative(target, 'select, input[type=file]') || event.detail > 2) return;
  const about = pressed && composedContains(target, pressed.el) ? pressed.about : aboutPointer(target, event);
  const modifiers = [event.altKey && 'Alt', (event.ctrlKey || event.metaKey) && 'ControlOrMeta', event.shiftKey && 'Shift'].filter(Boolean);
  tellObserver({ kind: 'click', ...about, count: event.detail, modifiers });
}

/** @param {Element} el @param {MouseEvent} event */
function onPointerDown(el, event) {
  const target = intendedTarget(el);
  Object.assign(capture, { typing: null, keyClicks: false, dragged: false, press: { el: target, about: aboutPointer(target, event) } });
  if (event.button === 2) tellObserver({ kind: 'rightClick', ...capture.press?.about });
}

/** A press that travelled is a drag, unless it selected text or only slipped on a control. @param {Element} el @param {MouseEvent} event */
function onPointerUp(el, event) {
  const pressed = capture.press;
  if (!pressed || event.button !== 0 || isTextField(pressed.el) || matchesNative(pressed.el, 'select')) return;
  const [toX, toY] = [Math.round(event.clientX), Math.round(event.clientY)];
  const slipped = intendedTarget(el) === pressed.el && matchesNative(pressed.el, CLICKABLE_CSS);
  if (Math.hypot(toX - pressed.about.x, toY - pressed.about.y) <= 12 || slipped) return;
  capture.dragged = true;
  if (!getSelection()?.toString()) tellObserver({ kind: 'drag', ...pressed.about, toX, toY });
}

/** @param {Element} el @param {MouseEvent} event */
function onDrop(el, event) {
  if (!capture.press) return; // It came from outside the page.
  const zone = composedClosest(el, '[id], [data-testid], [aria-label], [ondrop], li, tr') ?? el;
  tellObserver({ kind: 'drag', ...capture.press.about, to: bestLocator(zone, false), toX: Math.round(event.clientX), toY: Math.round(event.clientY) });
}

/** A page that opens a file chooser by script does so for the button that was just clicked. @param {Event} event */
function onScriptedClick(event) {
  const el = eventElement(event);
  if (!event.isTrusted && el && matchesNative(el, 'input[type=file]')) tellObserver({ kind: 'chooser' });
}

/** The browser does not say whether the person or the page went back in the history. @param {{navigationType: string, userInitiated: boolean}} event */
function onNavigate({ navigationType, userInitiated }) {
  if (navigationType === 'traverse' && !userInitiated) tellObserver({ kind: 'traverse' });
}

/** @param {number} index */
function chosenFile(index) {
  return capture.files[index];
}

/** Runs in each document before the page's own scripts, so that these listeners come first. */
function startCapture() {
  // A popup's first page takes over the window of the blank one before it, listeners and all.
  const world = /** @type {{seqStopCapture?: () => void}} */ (globalThis);
  world.seqStopCapture?.();
  world.seqStopCapture = () => showRecorderState(null);
  const options = { capture: true, signal: capture.listening.signal };
  /** @template {keyof WindowEventMap} T @param {T} type @param {(el: Element, event: WindowEventMap[T]) => void} handle */
  const on = (type, handle) => addEventListener(type, (event) => {
    const el = eventElement(event);
    if (event.isTrusted && el && !endPicking) handle(el, event);
  }, options);
  // Input can come faster than the timer that looks for a rewrite.
  on('pointerdown', reportRewrite);
  on('keydown', reportRewrite);
  on('pointerdown', onPointerDown);
  on('pointerup', onPointerUp);
  on('click', onClick);
  on('drop', onDrop);
  on('input', onFieldInput);
  on('focusin', isSecretField);
  on('keydown', (el, event) => {
    if (!onShortcut(event)) onKeyDown(el, event);
  });
  on('wheel', (_, { clientX, clientY, deltaX, deltaY }) => tellObserver({ kind: 'scroll', x: clientX, y: clientY, deltaX, deltaY }));
  on('pointermove', (_, { clientX, clientY, buttons }) => {
    if (capture.hovers && !buttons && window === top) tellObserver({ kind: 'move', x: clientX, y: clientY });
  });
  addEventListener('click', onScriptedClick, options);
  /** @type {any} */ (globalThis).navigation?.addEventListener('navigate', onNavigate, options);
  tellObserver({ kind: 'hello' });
}

/** Lets the person pick an element, and reports what to expect of it. */
async function captureExpectation() {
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
  const isAnchored = target.length === 1 && (target[0].match || target[0].selector?.startsWith('#') || ['alert', 'status'].includes(target[0].role ?? ''));
  return text && text.length <= 120 && isAnchored && !matchesNative(el, CLICKABLE_CSS) ? { target, state: 'text', value: text } : { target: bestLocator(el), state: 'visible' };
}
