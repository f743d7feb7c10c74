// What the recorder calls.

export { chosenFile, startCapture } from './capture.js';
export { showRecorderState } from './overlay.js';
