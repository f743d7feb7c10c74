export default {
  name: 'prices',
  extract: () => [...document.querySelectorAll('#total')].map((el) => el.textContent),
};
