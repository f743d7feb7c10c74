/** @typedef {{name: string, blurb: string, price: number}} Product */
/** @typedef {{id: string, email: string, items: string[], delivery: string, total: number}} Order */

/** @type {Record<string, string>} */
const drawings = {
  Lamp: 'M40 14h20l9 24H31zM50 38v28M38 66h24',
  Chair: 'M38 12v56M38 44h26v24M38 20h-3M38 56h26',
  Vase: 'M42 14h16M45 14c0 14-11 18-11 34 0 12 6 18 16 18s16-6 16-18c0-16-11-20-11-34',
  Clock: 'M50 14a26 26 0 1 0 .1 0M50 24v16l10 7',
};
const expressFee = 9;

/**
 * @param {string} css
 * @param {ParentNode} [within]
 */
const find = (css, within = document) => /** @type {HTMLElement} */ (within.querySelector(css));

/** @param {string} css */
const fromTemplate = (css) => document.importNode(/** @type {HTMLTemplateElement} */ (find(css)).content, true);

/**
 * Asks the server, and shows its refusal if there is one.
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>} the answer, or null
 */
async function ask(path, body) {
  const response = await fetch(path, body ? { method: 'POST', body: JSON.stringify(body) } : {});
  const answer = await response.json();
  if (!response.ok) find('#trouble').textContent = answer.error;
  return response.ok ? answer : null;
}

async function showShop() {
  const [me, catalogue] = await Promise.all([ask('/api/me'), ask('/api/products')]);
  if (me.email) find('#greeting').textContent = `Welcome, ${me.email}`;
  find('#sign-in-link').hidden = Boolean(me.email);

  /** @type {Product[]} */
  const cart = [];
  const delivery = /** @type {HTMLSelectElement} */ (find('#delivery'));
  const drawCart = () => {
    find('#lines').replaceChildren(...cart.map((product, at) => {
      const line = document.createElement('li');
      const remove = Object.assign(document.createElement('button'), { textContent: 'Remove' });
      remove.onclick = () => {
        cart.splice(at, 1);
        drawCart();
      };
      line.append(product.name, ' ', remove);
      return line;
    }));
    const fee = cart.length > 0 && delivery.value === 'Express' ? expressFee : 0;
    find('[data-testid=total]').textContent = `€${cart.reduce((sum, product) => sum + product.price, fee)}`;
    find('#cart-count').textContent = String(cart.length);
    find('#pay').toggleAttribute('disabled', cart.length === 0);
  };

  for (const product of /** @type {Product[]} */ (catalogue?.products ?? [])) {
    const card = fromTemplate('#product');
    find('path', card).setAttribute('d', drawings[product.name] ?? '');
    find('h2', card).textContent = product.name;
    find('p', card).textContent = product.blurb;
    find('strong', card).textContent = `€${product.price}`;
    find('button', card).onclick = () => {
      cart.push(product);
      drawCart();
    };
    find('#products').append(card);
  }
  delivery.onchange = drawCart;
  find('#pay').onclick = async () => {
    const order = await ask('/api/orders', { items: cart.map((product) => product.name), delivery: delivery.value });
    if (order) location.href = `/thanks?order=${order.id}`;
  };
}

function showSignIn() {
  const form = /** @type {HTMLFormElement} */ (find('form'));
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await ask('/api/sign-in', Object.fromEntries(new FormData(form)))) location.href = '/';
  };
}

function showThanks() {
  find('[data-testid=order-id]').textContent = new URLSearchParams(location.search).get('order');
}

function showOrders() {
  const socket = new WebSocket(`ws://${location.host}/api/sync`);
  socket.onclose = () => { find('[role=status]').textContent = 'Offline'; };
  socket.onmessage = ({ data }) => {
    find('[role=status]').textContent = 'Live';
    find('tbody').replaceChildren(.../** @type {Order[]} */ (JSON.parse(data).orders).map((order) => {
      const row = document.createElement('tr');
      for (const text of [order.id, order.email, order.items.join(', '), order.delivery, `€${order.total}`]) {
        row.insertCell().textContent = text;
      }
      return row;
    }));
  };
}

const banner = find('.cookie-banner');
banner.hidden = localStorage.getItem('cookies') === 'accepted';
find('button', banner).onclick = () => {
  localStorage.setItem('cookies', 'accepted');
  banner.hidden = true;
};

/** @type {Record<string, () => unknown>} */
const pages = { '/': showShop, '/sign-in': showSignIn, '/thanks': showThanks, '/orders': showOrders };
find('main').append(fromTemplate(`[data-path="${location.pathname}"]`));
pages[location.pathname]?.();
