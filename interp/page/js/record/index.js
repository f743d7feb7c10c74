// What the recorder calls.

export { startCapture } from './capture.js';
export { chosenFile } from './files.js';
export { showRecorderState } from './overlay.js';
