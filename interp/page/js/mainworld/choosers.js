// Runs in the page's own world during a recording. It tells record/files.js of each file chooser that a script opens,
// since the events of an input that is not in the document reach no listener of ours.

(() => {
  'use strict';
  const { apply } = Reflect;
  const [bus, NativeFocusEvent, dispatch] = [performance, FocusEvent, EventTarget.prototype.dispatchEvent];

  // An event's related target is the one way to hand a node to another world.
  /** @param {EventTarget | null} relatedTarget */
  const tell = (relatedTarget) => apply(dispatch, bus, [new NativeFocusEvent('seq:chooser', { relatedTarget })]);

  /** @param {unknown} target */
  function opening(target) {
    const control = target instanceof HTMLLabelElement ? target.control : target;
    if (control instanceof HTMLInputElement && control.type === 'file') tell(control);
  }

  /** @param {any} owner @param {string} name @param {(self: unknown, args: any[]) => void} hear */
  function before(owner, name, hear) {
    if (typeof owner[name] !== 'function') return;
    owner[name] = new Proxy(owner[name], {
      apply(native, self, args) {
        hear(self, args);
        return apply(native, self, args);
      },
    });
  }

  before(HTMLElement.prototype, 'click', opening);
  before(HTMLInputElement.prototype, 'showPicker', opening);
  before(EventTarget.prototype, 'dispatchEvent', (self, [event]) => event?.type === 'click' && opening(self));
  for (const name of ['showOpenFilePicker', 'showDirectoryPicker']) before(window, name, () => tell(null));
})();
