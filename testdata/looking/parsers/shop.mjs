export default {
  name: 'prices',
  description: 'The prices in a table',
  match: /article/,
  waitFor: () => document.querySelector('.price') !== null,
  extract: () => [...document.querySelectorAll('.price')].map((el) => Number(el.textContent)),
};
