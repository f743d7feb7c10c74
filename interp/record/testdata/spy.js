// Lets a test find the buttons in the recorder's closed shadow root, as a person's eyes would.

const { nextFrame } = require('core');

const layers = [];

function spyOnLayers() {
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    layers.push(attach.call(this, options));
    return layers.at(-1);
  };
}

async function awaitButton(label, pressed) {
  for (;;) {
    const button = layers.flatMap((root) => [...root.querySelectorAll('button')]).find((each) => each.textContent === label);
    if (button?.checkVisibility() && (!pressed || button.ariaPressed === 'true')) {
      const { x, y, width, height } = button.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }
    await nextFrame();
  }
}

Object.assign(exports, { spyOnLayers, awaitButton });
