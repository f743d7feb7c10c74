// Sequences set breakpoints here by line number.
function total(price, count) {
  const order = { price, count, lines: [{ sku: 'lamp' }] };
  const sum = times(price, count);
  globalThis.stage = 'summed';
  return sum;
}
const times = (a, b) => {
  return a * b;
};
function forgotten() {
  debugger;
}
