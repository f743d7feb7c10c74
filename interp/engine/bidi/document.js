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

  /** @type {DragEvent | null} */
  let dragStart = null;
  /** @type {{event: DragEvent, target: EventTarget} | null} */
  let over = null;
  /** @type {EventTarget | null} */
  let dragged = null;
  let swallowsRelease = false;
  /** @param {string} type @param {(event: any) => void} hear */
  const on = (type, hear) => addEventListener(type, (event) => event.isTrusted && hear(event), true);

  on('dragstart', (/** @type {DragEvent} */ event) => {
    [dragStart, dragged] = [event, event.composedPath()[0]];
    // The data can be read only during the event, which the page may stop at any node.
    const listening = new AbortController();
    const read = () => {
      const transfer = /** @type {DataTransfer} */ (event.dataTransfer);
      const items = [...transfer.types].filter((type) => type !== 'Files').map((type) => [type, transfer.getData(type)]);
      const isLast = event.cancelBubble || event.currentTarget === window;
      if (isLast && !event.defaultPrevented) tell(`dragstart ${JSON.stringify(items)}`);
    };
    for (const node of event.composedPath()) node.addEventListener('dragstart', read, { signal: listening.signal });
    setTimeout(() => listening.abort());
  });
  for (const type of ['dragenter', 'dragover']) {
    on(type, (/** @type {DragEvent} */ event) => {
      over = { event, target: event.composedPath()[0] };
      tell('dragover');
    });
  }
  on('pointerdown', () => (swallowsRelease = false));
  for (const type of ['pointerup', 'mouseup', 'click', 'drop', 'dragend']) {
    on(type, (/** @type {Event} */ event) => {
      if (!swallowsRelease) return;
      event.stopImmediatePropagation();
      event.preventDefault();
    });
  }

  /** @param {string} type @param {DragEvent} like @param {string} items */
  function dragEvent(type, like, items) {
    const { clientX, clientY, screenX, screenY } = like;
    const event = new DragEvent(type, { ...bubbling, clientX, clientY, screenX, screenY, dataTransfer: new DataTransfer() });
    for (const [kind, data] of JSON.parse(items)) event.dataTransfer?.setData(kind, data);
    return event;
  }

  /**
   * Drops on what was last dragged over, if that asked for it, or gives the window and the point to go on at.
   * Firefox itself never ends a driver's drag.
   * @param {string} items @param {boolean} wanted
   */
  function drop(items, wanted) {
    if (!over) return false;
    // Firefox keeps a driver's drag out of frames. A person's would enter one of the same origin.
    if (wanted && over.target instanceof HTMLIFrameElement && over.target.contentDocument) {
      const { left, top } = over.target.getBoundingClientRect();
      const [x, y] = [over.event.clientX - left - over.target.clientLeft, over.event.clientY - top - over.target.clientTop];
      return [over.target.contentWindow, x, y];
    }
    const takes = wanted && over.event.defaultPrevented;
    standIn(over.target, dragEvent(takes ? 'drop' : 'dragleave', over.event, items));
    return takes;
  }

  /** @param {string} items @param {number} clientX @param {number} clientY */
  function dropAt(items, clientX, clientY) {
    const target = document.elementFromPoint(clientX, clientY);
    if (!target) return false;
    const place = new DragEvent('drag', { clientX, clientY });
    standIn(target, dragEvent('dragenter', place, items));
    over = { event: dragEvent('dragover', place, items), target };
    standIn(target, over.event);
    return drop(items, true);
  }

  /** @param {string} items @param {boolean} dropped */
  function endDrag(items, dropped) {
    if (dragStart && dragged) {
      const event = dragEvent('dragend', over?.event ?? dragStart, items);
      if (event.dataTransfer) event.dataTransfer.dropEffect = dropped ? 'move' : 'none';
      standIn(dragged, event);
    }
    dragStart = dragged = over = null;
  }

  /** Keeps the next release of the mouse from the page. */
  function swallowRelease() {
    swallowsRelease = true;
  }

  function untilFocused() {
    return document.hasFocus() || new Promise((resolve) => addEventListener('focus', () => resolve(true), { once: true, capture: true }));
  }

  // Firefox tells of a navigation only once it has begun to load, and of some that it refuses not at all.
  scope.navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    if (!event.destination.sameDocument && event.downloadRequest === null && event.navigationType !== 'traverse') {
      tell(`navigate ${event.destination.url}`);
    }
  });

  const name = String(Math.random());
  scope.seqEngine = { document, name, insertText, drop, dropAt, endDrag, swallowRelease, untilFocused };
  tell(`document ${name}`);
  return true;
};
