import { changeObserver } from './changes.js';
import { disarm } from './guard.js';

/** Leaves a person's document as it was before we came. */
export function retire() {
  disarm();
  changeObserver.disconnect();
  performance.dispatchEvent(new CustomEvent('seq:retire'));
}
