// Serves as a dedicated, a shared and a service worker. The last passes the page's requests on, but for one that it answers itself.
const closing = (socket) => new Promise((done) => {
  socket.onmessage = () => done('open');
  socket.onclose = () => done('refused');
});
const jobs = {
  ready: () => true,
  fetch: (address) => fetch(address).then((response) => response.text(), () => 'refused'),
  socket: (address) => closing(new WebSocket(address)),
  transport: (address) => new WebTransport(address).ready.then(() => 'open', () => 'refused'),
  close: () => void setTimeout(() => self.close()),
  fail(text) {
    console.warn(`warned by ${text}`);
    return new Promise((done) => setTimeout(() => {
      setTimeout(done);
      throw new Error(`thrown by ${text}`);
    }));
  },
};
let inner;

async function work({ data, ports }) {
  if (data.nested) {
    inner ??= new Worker('worker.js');
    inner.postMessage({ ...data, nested: false }, [...ports]);
  } else {
    ports[0].postMessage(await jobs[data.job](data.argument));
  }
}

self.onmessage = work;
self.onconnect = ({ ports }) => (ports[0].onmessage = work);
self.oninstall = () => self.skipWaiting();
self.onactivate = (event) => event.waitUntil(self.clients.claim());
self.onfetch = (event) => event.respondWith(event.request.url.endsWith('/made-up') ? new Response('made up') : fetch(event.request));
