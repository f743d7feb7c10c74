// What Go calls to describe a document, and to draw on it.

export { tellMatchesApart } from './apart.js';
export { showInput } from './cursor.js';
export { callNumberingRefs, locateElement, locateElements, visibleFrames } from './elements.js';
export { cancelPick, highlightMatches, outlineElements, pickLocator } from './pick.js';
export { snapshotLines } from './snapshot.js';
export { bestLocator } from './suggest.js';
export { watchTargets } from './watch.js';
