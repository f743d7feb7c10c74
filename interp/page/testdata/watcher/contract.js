// Uses every function that the watcher stands in front of, and tells what it saw.
window.observe = async () => {
  const seen = [];
  const attempt = async (name, work) => {
    try {
      seen.push(`${name}: ${await work()}`);
    } catch (error) {
      seen.push(`${name} threw ${error.name}`);
    }
  };
  const zone = () => window.Zone?.current.name;
  const inZone = (work) => (window.Zone ? window.Zone.current.fork({ name: 'app' }).run(work) : work());
  const natives = [setTimeout, setInterval, clearTimeout, requestAnimationFrame, fetch, MessageChannel, XMLHttpRequest.prototype.send, Response.prototype.json];

  await attempt('looks', () => natives.map((native) => `${native.name}/${native.length}/${/native code/.test(native)}`));
  await attempt('globals', () => Object.getOwnPropertyNames(window).filter((name) => /^seq/i.test(name)));
  await attempt('arguments', () => new Promise((done) => setTimeout(function (...args) { done([this === window, args]); }, 0, 1, 2)));
  await attempt('text', () => new Promise((done) => { window.fromText = done; setTimeout('fromText("ran")'); }));
  await attempt('ids', () => { const [a, b] = [setTimeout(() => {}), setTimeout(() => {})]; return b - a; });
  await attempt('order', () => new Promise((done) => {
    const order = [];
    clearInterval(String(setTimeout(() => order.push('cleared'))));
    setTimeout(() => { order.push('first'); queueMicrotask(() => order.push('its microtask')); });
    setTimeout(() => done(order));
  }));
  await attempt('frame', () => new Promise((done) => requestAnimationFrame((time) => done(typeof time))));
  await attempt('bad frame', () => requestAnimationFrame(1));
  await attempt('wrong this', () => Response.prototype.json.call({}));
  await attempt('error', () => new Promise((done) => {
    addEventListener('error', (event) => done(event.message), { once: true });
    setTimeout(() => { throw new Error('thrown'); });
  }));
  await attempt('fetch', () => inZone(() => fetch(new Request('/api/echo')).then((response) => response.json()).then(({ method }) => [method, zone()])));
  await attempt('aborted', () => fetch('/api/echo', { signal: AbortSignal.abort() }));
  await attempt('read twice', async () => { const response = new Response('a'); await response.text(); return response.text(); });
  const unhandled = (work) => new Promise((done) => {
    addEventListener('unhandledrejection', (event) => done(event.reason.name), { once: true });
    work();
  });
  if (!window.Zone) {
    await attempt('unhandled', () => unhandled(() => fetch('http://localhost:1/')));
    await attempt('unhandled in a chain', () => unhandled(() => fetch('http://localhost:1/').then(() => {})));
    await attempt('unhandled in a function', () => unhandled(async () => { await fetch('http://localhost:1/'); }));
  }
  await attempt('xhr', () => inZone(() => new Promise((done) => {
    const [call, states] = [new XMLHttpRequest(), []];
    call.onreadystatechange = () => states.push(call.readyState);
    call.onload = () => done([[...new Set(states)], zone()]);
    call.open('GET', '/api/echo');
    call.send();
  })));
  await attempt('channel', () => new Promise((done) => {
    const channel = new (class extends MessageChannel {})();
    channel.port1.onmessage = ({ data }) => done([data, channel instanceof MessageChannel]);
    channel.port2.postMessage('sent');
  }));
  await attempt('classes', () => [new XMLHttpRequest().constructor === XMLHttpRequest, XMLHttpRequest.DONE]);
  await attempt('task', () => scheduler.postTask(() => 'result'));
  await attempt('zone', () => inZone(() => new Promise((done) => setTimeout(() => done(zone())))));
  await attempt('fake clock', () => {
    const [clock, fired] = [window.FakeTimers?.install({ toFake: ['setTimeout', 'clearTimeout', 'requestAnimationFrame'] }), []];
    setTimeout(() => fired.push('timer'), 5000);
    requestAnimationFrame(() => fired.push('frame'));
    clock?.tick(5000);
    clock?.uninstall();
    return fired;
  });
  return seen;
};
