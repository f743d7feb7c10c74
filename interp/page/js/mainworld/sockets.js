// Runs in the page's own world and in its workers, and only for a run that depends on a socket. It reports each close that the
// page did not ask for. A socket that goes with its document gets no close event, so it is not reported.
(() => {
  'use strict';
  const scope = /** @type {{seqSocketBroke?: (payload: string) => void, WebSocket: typeof WebSocket}} */ (globalThis);
  const tell = scope.seqSocketBroke;
  if (!tell || !scope.WebSocket) return; // A worklet has none.
  delete scope.seqSocketBroke;

  const { stringify } = JSON;
  const { addEventListener } = EventTarget.prototype;
  const { prototype, OPEN } = WebSocket;
  /** @type {WeakSet<WebSocket>} */
  const hungUp = new WeakSet();

  prototype.close = new Proxy(prototype.close, {
    apply(close, socket, args) {
      if (socket?.readyState <= OPEN) hungUp.add(socket);
      return Reflect.apply(close, socket, args);
    },
  });
  scope.WebSocket = prototype.constructor = new Proxy(WebSocket, {
    construct(Native, args, newTarget) {
      const socket = /** @type {WebSocket} */ (Reflect.construct(Native, args, newTarget));
      addEventListener.call(socket, 'close', (event) => {
        const { code, reason, isTrusted } = /** @type {CloseEvent} */ (event);
        if (!isTrusted || hungUp.has(socket)) return;
        tell(stringify({ url: socket.url, how: `closed with code ${code}${reason && ` (${reason})`}` }));
      });
      return socket;
    },
  });
})();
