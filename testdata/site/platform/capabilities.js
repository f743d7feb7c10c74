// Uses each capability once, and posts what it observed to /observed.
const scriptOf = (code) => URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
const once = (target, type) => new Promise((done) => target.addEventListener(type, done, { once: true }));
const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
const heard = async (target) => (await once(target, 'message')).data;
const drawn = () => {
  const canvas = add('canvas', { width: 16, height: 16 });
  const pen = canvas.getContext('2d');
  pen.fillStyle = '#f00';
  pen.fillRect(0, 0, 16, 16);
  return { canvas, pen };
};

const capabilities = {
  worker: () => heard(new Worker(scriptOf('postMessage(1 + 1)'))),
  moduleWorker: () => heard(new Worker(scriptOf('postMessage(await Promise.resolve(3))'), { type: 'module' })),
  nestedWorker: () => heard(new Worker(scriptOf(`new Worker("${scriptOf('postMessage(4)')}").onmessage = (e) => postMessage(e.data)`))),
  async workerError() {
    const event = await once(new Worker(scriptOf('throw new Error("no")')), 'error');
    return event.message;
  },
  sharedWorker() {
    const { port } = new SharedWorker(scriptOf('onconnect = (e) => e.ports[0].postMessage(5)'));
    port.start();
    return heard(port);
  },
  async serviceWorker() {
    const controlled = once(navigator.serviceWorker, 'controllerchange');
    await navigator.serviceWorker.register('service.js');
    await controlled;
    return (await fetch('made-up')).text();
  },
  async audioWorklet() {
    const audio = new OfflineAudioContext(1, 128, 8000);
    await audio.audioWorklet.addModule(scriptOf(`registerProcessor("half", class extends AudioWorkletProcessor {
      process(_, [[channel]]) { channel.fill(0.5); return true; } })`));
    new AudioWorkletNode(audio, 'half').connect(audio.destination);
    return (await audio.startRendering()).getChannelData(0)[0];
  },
  paintWorklet: () => CSS.paintWorklet.addModule(scriptOf('registerPaint("none", class { paint() {} })')).then(() => 'added'),
  async webAssembly() {
    const seven = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 127, 3, 2, 1, 0, 7, 5, 1, 1, 102, 0, 0, 10, 6, 1, 4, 0, 65, 7, 11];
    const response = new Response(new Uint8Array(seven), { headers: { 'content-type': 'application/wasm' } });
    return (await WebAssembly.instantiateStreaming(response)).instance.exports.f();
  },
  webGL() {
    const gl = document.createElement('canvas').getContext('webgl2');
    const pixel = new Uint8Array(4);
    gl.clearColor(0, 1, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return [...pixel];
  },
  canvas: () => [...drawn().pen.getImageData(0, 0, 1, 1).data],
  offscreenCanvas() {
    const canvas = add('canvas').transferControlToOffscreen();
    const worker = new Worker(scriptOf('onmessage = (e) => postMessage(e.data.getContext("2d").fillStyle)'));
    worker.postMessage(canvas, [canvas]);
    return heard(worker);
  },
  async media() {
    const { canvas, pen } = drawn();
    const redraw = setInterval(() => pen.fillRect(0, 0, 16, 16), 20);
    const video = add('video', { muted: true, srcObject: canvas.captureStream() });
    await video.play();
    clearInterval(redraw);
    return [video.videoWidth, MediaSource.isTypeSupported('video/webm; codecs=vp8')];
  },
  async webCodecs() {
    const chunks = [];
    const encoder = new VideoEncoder({ output: (chunk) => chunks.push(chunk.type), error: (error) => chunks.push(error.name) });
    const frame = new VideoFrame(drawn().canvas, { timestamp: 0 });
    encoder.configure({ codec: 'vp8', width: 16, height: 16 });
    encoder.encode(frame);
    frame.close();
    await encoder.flush();
    return chunks;
  },
  // No candidate is exchanged, so that the test needs no network interface.
  async webRTC() {
    const [caller, callee] = [0, 1].map(() => new RTCPeerConnection({ iceTransportPolicy: 'relay' }));
    caller.addTransceiver('video');
    const track = once(callee, 'track');
    await caller.setLocalDescription();
    await callee.setRemoteDescription(caller.localDescription);
    await callee.setLocalDescription();
    await caller.setRemoteDescription(callee.localDescription);
    return [caller.signalingState, (await track).track.kind];
  },
  webSocket: () => heard(new WebSocket('/live')),
  streams() {
    const zipped = new Response('round trip').body.pipeThrough(new CompressionStream('gzip'));
    return new Response(zipped.pipeThrough(new DecompressionStream('gzip'))).text();
  },
  abortedFetch: () => fetch('/api/items', { signal: AbortSignal.abort() }).catch((error) => error.name),
  synchronousRequest() {
    const call = new XMLHttpRequest();
    call.open('GET', '/api/status?code=202', false);
    call.send();
    return call.status;
  },
  importMap: async () => (await import('answer')).default,
  viewTransition: () => document.startViewTransition(() => add('p')).finished.then(() => 'finished'),
  animation: async () => (await add('p').animate({ opacity: [0, 1] }, 20).finished).playState,
  observers: () => Promise.all([IntersectionObserver, ResizeObserver].map((Observer) => new Promise((done) => {
    new Observer((entries) => done(entries.length)).observe(add('p', { textContent: 'seen' }));
  }))),
  customElement() {
    customElements.define('x-box', class extends HTMLElement {
      root = this.attachShadow({ mode: 'closed' });
    });
    const box = add('x-box');
    return [box.shadowRoot, box.root.mode];
  },
  topLayer() {
    const [dialog, popover] = [add('dialog'), add('p', { popover: 'manual' })];
    dialog.showModal();
    popover.showPopover();
    const open = [dialog.matches(':modal'), popover.matches(':popover-open')];
    dialog.close();
    return open;
  },
  async navigation() {
    navigation.addEventListener('navigate', (event) => event.intercept(), { once: true });
    await navigation.navigate('#moved').finished;
    return location.hash;
  },
  async frames() {
    const said = heard(window);
    add('iframe', { sandbox: 'allow-scripts', srcdoc: '<script>parent.postMessage(origin, "*")</script>' });
    return said;
  },
  broadcast() {
    const said = heard(new BroadcastChannel('all'));
    new BroadcastChannel('all').postMessage('to all');
    return said;
  },
  indexedDB: async () => (await once(indexedDB.open('notes', 2), 'success')).target.result.version,
  async caches() {
    const cache = await caches.open('pages');
    await cache.put('/kept', new Response('kept'));
    return (await cache.match('/kept')).text();
  },
  async files() {
    const file = await (await navigator.storage.getDirectory()).getFileHandle('note', { create: true });
    await new Response('written').body.pipeTo(await file.createWritable());
    return (await file.getFile()).text();
  },
  async cookies() {
    await cookieStore.set('flavour', 'plain');
    return document.cookie;
  },
  locks: () => navigator.locks.request('one', (lock) => lock.mode),
  crypto: async () => new Uint8Array(await crypto.subtle.digest('SHA-256', new Uint8Array()))[0],
  async taskOrder() {
    const order = [];
    await Promise.all([
      scheduler.postTask(() => order.push('background'), { priority: 'background' }),
      scheduler.postTask(() => order.push('blocking'), { priority: 'user-blocking' }),
      Promise.resolve().then(() => order.push('microtask')),
      new Promise((done) => setTimeout(done)),
      new Promise(requestAnimationFrame),
    ]);
    return order;
  },
  unhandledRejection() {
    fetch('/api/items', { signal: AbortSignal.abort('dropped') });
    return once(window, 'unhandledrejection').then((event) => event.reason);
  },
  natives: () => [fetch, setTimeout, XMLHttpRequest, MessageChannel].map((f) => [f.name, f.length, /\[native code\]/.test(f)]),
  globals: () => Object.getOwnPropertyNames(window).filter((name) => /seq/i.test(name)),
  page: () => [document.visibilityState, isSecureContext, navigator.onLine, navigator.userActivation.hasBeenActive],
};

const observed = {};
for (const [name, use] of Object.entries(capabilities)) {
  const late = new Promise((done) => setTimeout(done, 20_000, 'FAILED: it never finished'));
  observed[name] = await Promise.race([Promise.try(use).catch((error) => `FAILED: ${error}`), late]);
}
await fetch(`/observed`, { method: 'POST', body: JSON.stringify(observed) });
