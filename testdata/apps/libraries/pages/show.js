import { createElement, useState } from 'react';
import { createRoot } from 'react-dom/client';

// Draws the controls above a line that holds what they last reported, so a sequence can tell that the app heard.
export function show(Controls) {
  function Page() {
    const [said, setSaid] = useState('nothing');
    const say = (name, value) => setSaid(`${name}: ${value}`);
    return createElement('main', { style: { maxWidth: 600, margin: 24 } }, createElement(Controls, { say }), createElement('p', { id: 'said' }, said));
  }
  createRoot(document.getElementById('root')).render(createElement(Page));
}

export const people = ['Ada Lovelace', 'Alan Turing', 'Grace Hopper'];
export const numbered = Array.from({ length: 200 }, (_, i) => `Item ${i + 1}`);
