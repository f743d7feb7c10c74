// Runs in the page's own world, in a browser that shows a driver no request of a shared or a service worker.
// It tells of each such worker, or keeps them from starting.

/* global refusesWorkers -- Go declares it around this script. */
(() => {
  'use strict';
  const scope = /** @type {any} */ (globalThis);
  const tell = scope.seqWorkerStarted ?? (() => {});
  delete scope.seqWorkerStarted;
  // @ts-expect-error Go declares it.
  const refuses = refusesWorkers;
  const { apply, construct } = Reflect;

  /** @param {string} kind */
  function starting(kind) {
    tell(refuses ? `refused ${kind}` : kind);
    if (refuses) throw new DOMException(`This run lets no ${kind} worker start in Firefox.`, 'SecurityError');
  }

  if (scope.SharedWorker) {
    scope.SharedWorker = scope.SharedWorker.prototype.constructor = new Proxy(scope.SharedWorker, {
      construct(Native, args, newTarget) {
        starting('shared');
        return construct(Native, args, newTarget);
      },
    });
  }
  if (!scope.ServiceWorkerContainer) return;
  const { prototype } = ServiceWorkerContainer;
  prototype.register = new Proxy(prototype.register, {
    async apply(native, self, args) {
      starting('service');
      return apply(native, self, args);
    },
  });
  // A profile keeps its service workers from one run to the next.
  if (origin !== 'null' && navigator.serviceWorker?.controller) tell('service');
  // Most pages do without one if the browser has none.
  if (refuses) Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');
})();
