/** Leaves a person's document as it was before we came. */
function retire() {
  disarm();
  changeObserver.disconnect();
  performance.dispatchEvent(new CustomEvent('seq:retire'));
}
