// The manual stops at line 12.
const price = 10;

function show(sum) {
  document.querySelector('#total').textContent = sum;
  return fetch('/api/cart');
}

function total(count) {
  const sum = price * count;

  show(sum);
}

document.querySelector('#add-up').addEventListener('click', () => total(2));
