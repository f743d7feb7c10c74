// Runs in the page's own world, in a browser that accepts every bad certificate and shows a driver no socket.
// It stops each secure socket whose certificate nobody has checked, and each worker, which could open one unseen.

/* global exemptOrigins -- Go declares it around this script. */
(() => {
  'use strict';
  const scope = /** @type {any} */ (globalThis);
  const tell = scope.seqUncheckedCertificate ?? (() => {});
  delete scope.seqUncheckedCertificate;
  // The certificate of the page's own origin was checked when the page was asked for.
  // @ts-expect-error Go declares it.
  const allowed = new Set([...exemptOrigins, origin]);
  const [NativeURL, { construct }] = [URL, Reflect];

  /** @param {string} name @param {(args: any[]) => string} unchecked Says what is to be stopped, or gives ''. */
  function guardClass(name, unchecked) {
    if (!scope[name]) return;
    scope[name] = scope[name].prototype.constructor = new Proxy(scope[name], {
      construct(Native, args, newTarget) {
        const stopped = unchecked(args);
        if (!stopped) return construct(Native, args, newTarget);
        tell(stopped);
        throw new DOMException('This run cannot check the certificate.', 'SecurityError');
      },
    });
  }

  /** @param {any[]} args */
  function uncheckedOrigin(args) {
    if (args.length === 0) return '';
    args[0] = `${args[0]}`;
    const url = NativeURL.parse(args[0], document.baseURI);
    const secure = url && ['wss:', 'https:'].includes(url.protocol) ? `https://${url.host}` : '';
    return allowed.has(secure) ? '' : secure;
  }

  guardClass('WebSocket', uncheckedOrigin);
  guardClass('WebTransport', uncheckedOrigin);
  guardClass('Worker', () => 'worker');
})();
