// Runs in the page's own world and in its workers, and only under a policy on origins. The browser lets no driver
// intercept these connections, so they are stopped where they are made. Each then fails as a refused one does.

/* global allowedOrigins, browserPrefetches, outlastsRun, workersEscape -- Go declares them around this script. */
(() => {
  'use strict';
  const scope = /** @type {any} */ (globalThis);
  const tell = scope.seqConnectionStopped ?? (() => {});
  delete scope.seqConnectionStopped;

  const { apply, construct } = Reflect;
  const [NativeURL, { exec }] = [URL, RegExp.prototype];
  // @ts-expect-error Go declares them.
  const [allowed, prefetches, outlasts, noWorkers] = [new RegExp(allowedOrigins), browserPrefetches, outlastsRun, workersEscape];
  /** No server can be at port 0, and the browser refuses it without a look-up. */
  const NOWHERE = 'localhost:0';
  let retired = false;

  /** @param {URL} url */
  function mayReach({ protocol, hostname, port }) {
    const secure = protocol === 'wss:' || protocol === 'https:';
    return apply(exec, allowed, [`${secure ? 'https' : 'http'}://${hostname}:${port || (secure ? 443 : 80)}`]) !== null;
  }

  /** Has a class's arguments pass through `limit`. @param {string} name @param {(args: any[]) => void} limit */
  function guardClass(name, limit) {
    if (!scope[name]) return;
    scope[name] = scope[name].prototype.constructor = new Proxy(scope[name], {
      construct(Native, args, newTarget) {
        if (!retired) limit(args);
        return construct(Native, args, newTarget);
      },
    });
  }

  /** @param {string} scheme */
  const limitAddress = (scheme) => (/** @type {any[]} */ args) => {
    if (args.length === 0) return;
    // The native gets the address that was judged, not an object that could spell another.
    args[0] = `${args[0]}`;
    const url = NativeURL.parse(args[0], scope.document?.baseURI ?? scope.location?.href);
    if (url && mayReach(url)) return;
    if (url) tell(url.href);
    args[0] = url ? `${scheme}://${NOWHERE}/` : 'invalid:';
  };

  /** A peer has no origin. With relays alone allowed and none named, no packet leaves. @param {any[]} args */
  function withoutPeers(args) {
    tell('');
    args[0] = { ...args[0], iceServers: [], iceTransportPolicy: 'relay' };
  }

  guardClass('WebSocket', limitAddress('wss'));
  guardClass('WebSocketStream', limitAddress('wss'));
  guardClass('WebTransport', limitAddress('https'));
  if (scope.RTCPeerConnection) {
    const { prototype } = RTCPeerConnection;
    prototype.setConfiguration = new Proxy(prototype.setConfiguration, {
      apply(native, self, args) {
        if (!retired) withoutPeers(args);
        return apply(native, self, args);
      },
    });
    guardClass('RTCPeerConnection', withoutPeers);
    scope.webkitRTCPeerConnection = scope.RTCPeerConnection;
  }

  function refuseWorker() {
    tell('worker');
    throw new DOMException('The policy lets no worker start in this browser.', 'SecurityError');
  }
  if (noWorkers) {
    guardClass('Worker', refuseWorker);
    guardClass('SharedWorker', refuseWorker);
    if (scope.ServiceWorkerContainer) scope.ServiceWorkerContainer.prototype.register = async () => refuseWorker();
  }

  // A browser that seq launches prefetches nothing. Any other must not see the rules that ask for it.
  if (prefetches && scope.document) {
    new MutationObserver(() => {
      if (!retired) for (const rules of document.querySelectorAll('script[type=speculationrules i]')) rules.remove();
    }).observe(document, { childList: true, subtree: true });
  }
  if (outlasts) scope.performance?.addEventListener('seq:retire', () => (retired = true));
})();
