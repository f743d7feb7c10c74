// Runs first in the isolated world of each of Firefox's documents. It tells the engine of the document, and stands in
// for the input that WebDriver BiDi cannot send. The file is one function, which the engine calls with its channel.

/** @param {(message: string) => void} tell @returns {boolean} Whether the document was new to it. */
(tell) => {
  const scope = /** @type {any} */ (globalThis);
  if (scope.seqEngine?.document === document) {
    tell(`document ${scope.seqEngine.name}`);
    return false;
  }

  /** The page script's guard takes this one event for a person's. @param {EventTarget} target @param {Event} event */
  function standIn(target, event) {
    scope.seqStandIn = event;
    return EventTarget.prototype.dispatchEvent.call(target, event);
  }
  const bubbling = { bubbles: true, cancelable: true, composed: true };

  /** Inserts text at the focus, or gives the window of the frame that has it. @param {string} text */
  function insertText(text) {
    let focused = document.activeElement;
    while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
    if (focused instanceof HTMLIFrameElement || focused instanceof HTMLFrameElement) return focused.contentWindow;
    // The command sends a trusted input event, but none before it.
    if (focused && standIn(focused, new InputEvent('beforeinput', { ...bubbling, inputType: 'insertText', data: text }))) {
      Document.prototype.execCommand.call(document, 'insertText', false, text);
    }
    return null;
  }

  // Firefox begins a driver's drag, but then aims at the middle of each element, enters no frame, and never drops.
  /** @type {EventTarget | null} */
  let dragged = null;
  /** @type {{target: Element, effect: string} | null} */
  let over = null;
  let pointer = { clientX: 0, clientY: 0 };
  let swallowsRelease = false;
  /** @param {string} type @param {(event: any) => void} hear */
  const on = (type, hear) => addEventListener(type, (event) => event.isTrusted && hear(event), true);
  /** @param {Event} event */
  const swallow = (event) => event.stopImmediatePropagation();

  on('dragstart', (/** @type {DragEvent} */ event) => {
    [dragged] = event.composedPath();
    // The data can be read only during the event, which the page may stop at any node.
    const listening = new AbortController();
    const read = () => {
      const transfer = /** @type {DataTransfer} */ (event.dataTransfer);
      const items = [...transfer.types].filter((type) => type !== 'Files').map((type) => [type, transfer.getData(type)]);
      const isLast = event.cancelBubble || event.currentTarget === window;
      if (isLast && !event.defaultPrevented) tell(`dragstart ${JSON.stringify({ items, allowed: transfer.effectAllowed })}`);
    };
    for (const node of event.composedPath()) node.addEventListener('dragstart', read, { signal: listening.signal });
    setTimeout(() => listening.abort());
  });
  for (const type of ['dragenter', 'dragover', 'dragleave']) on(type, (event) => dragged && swallow(event));
  for (const type of ['pointerdown', 'keydown']) on(type, () => (swallowsRelease = false));
  for (const type of ['pointerup', 'mouseup', 'click', 'drop', 'dragend']) {
    on(type, (/** @type {Event} */ event) => {
      if (!swallowsRelease) return;
      swallow(event);
      event.preventDefault();
    });
  }

  /**
   * Gives the effect with which the page accepts the drag, or 'none'. It must cancel the event, and choose one that the source allows.
   * @param {EventTarget} target @param {string} type @param {string} payload @param {string} [dropEffect]
   */
  function sendDrag(target, type, payload, dropEffect) {
    const { items, allowed } = JSON.parse(payload);
    const effects = ['move', 'copy', 'link'].filter((effect) => new RegExp(`all|uninitialized|${effect}`, 'i').test(allowed));
    const event = new DragEvent(type, { ...bubbling, ...pointer, dataTransfer: new DataTransfer() });
    const transfer = /** @type {DataTransfer} */ (event.dataTransfer);
    for (const [kind, data] of items) transfer.setData(kind, data);
    transfer.effectAllowed = allowed;
    transfer.dropEffect = /** @type {DataTransfer['dropEffect']} */ (dropEffect ?? effects[0] ?? 'none');
    return !standIn(target, event) && effects.includes(transfer.dropEffect) ? transfer.dropEffect : 'none';
  }

  /**
   * Moves a drag to a point, or gives the window of the frame there, with the point in it.
   * @param {string} payload @param {number} clientX @param {number} clientY
   */
  function dragTo(payload, clientX, clientY) {
    pointer = { clientX, clientY };
    if (dragged) sendDrag(dragged, 'drag', payload);
    let target = document.elementFromPoint(clientX, clientY);
    for (let outer = null; target && target !== outer;) {
      outer = target;
      target = outer.shadowRoot?.elementFromPoint(clientX, clientY) ?? outer;
    }
    // A person's drag enters no frame of another origin either.
    if (target instanceof HTMLIFrameElement && target.contentDocument) {
      const { left, top } = target.getBoundingClientRect();
      return [target.contentWindow, clientX - left - target.clientLeft, clientY - top - target.clientTop];
    }
    if (target !== over?.target) {
      if (target) sendDrag(target, 'dragenter', payload);
      drop(payload, false);
    }
    over = target && { target, effect: sendDrag(target, 'dragover', payload) };
    return null;
  }

  /**
   * Drops on what the drag is over if both want that, and else leaves it. It gives the effect.
   * @param {string} payload @param {boolean} wanted
   */
  function drop(payload, wanted) {
    const effect = wanted && over ? over.effect : 'none';
    if (over) sendDrag(over.target, effect === 'none' ? 'dragleave' : 'drop', payload, effect);
    over = null;
    return effect;
  }

  /** @param {string} payload @param {string} effect */
  function endDrag(payload, effect) {
    if (dragged) sendDrag(dragged, 'dragend', payload, effect);
    dragged = null;
  }

  /** Keeps the next release of the mouse from the page. */
  function swallowRelease() {
    swallowsRelease = true;
  }

  function untilFocused() {
    return document.hasFocus() || new Promise((resolve) => addEventListener('focus', () => resolve(true), { once: true, capture: true }));
  }

  // Firefox logs an exception some tasks after its event, unless the page cancels that.
  for (const type of ['error', 'unhandledrejection']) {
    on(type, (/** @type {Event} */ event) => {
      if (event.eventPhase !== Event.AT_TARGET) return;
      tell('uncaught');
      setTimeout(() => event.defaultPrevented && tell('handled'));
    });
  }

  // Firefox tells of a navigation only once it has begun to load, and of some that it refuses not at all.
  scope.navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    if (!event.destination.sameDocument && event.downloadRequest === null && event.navigationType !== 'traverse') {
      tell(`navigate ${event.destination.url}`);
    }
  });

  const name = String(Math.random());
  scope.seqEngine = { document, name, insertText, dragTo, drop, endDrag, swallowRelease, untilFocused };
  tell(`document ${name}`);
  return true;
};
