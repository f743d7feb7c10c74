// The script of every document. It exports what Go calls, and what the scripts that load later import.

export { accessibleName, generatedStylesOf, generatedText } from './accname.js';
export { nextFrame, report, untilFrame } from './bridge.js';
export { bytesAsText } from './bytes.js';
export { findByCSS, inDocumentOrder, splitCSSList } from './css.js';
export { clipText, contentTextOf, describe, frameSelectorOf, nameOf } from './describe.js';
export {
  attrOf, boxOf, checkedStateOf, composedChildren, composedClosest, composedContains, composedParent, controlOf, deepActiveElement,
  inOneLookup, isChecked, isDisabled, isRendered, isVisible, matchesNative, namedError, parentOrHost, prop, referencedBy,
  selectDeep, selectNative, tagOf, treesUnder,
} from './dom.js';
export { pasteText } from './editor.js';
export { aimField, awaitSelection, readField, setByScript } from './field.js';
export { disarm, fence, note } from './guard.js';
export { hitAt } from './hit.js';
export { findBrokenLink, findIn, followLinks, locate, testIDAttribute } from './locate.js';
export { firstMatchOf, frameByNumber, lookUp, matchesOf, nearestTo, numberOfFrame, readLocation, readTarget } from './lookup.js';
export {
  abandonDrag, aimAnywhere, aimBlindly, aimPointer, carryPoints, catchUpWithDrag, changedSince, conclude, isNativeDrag,
  scrollToTarget,
} from './pointer.js';
export { hasFocus, readElements, valueOfControl } from './read.js';
export { continueRefs, elementOfRef, refOf } from './refs.js';
export { retire } from './retire.js';
export {
  ariaStateOf, findByRole, hasAuthoredName, isAriaHidden, isInert, isPresentational, levelOf, roleHas, roleOf, wordSet,
} from './roles.js';
export { noteClosedRoot, pathOf, possibleHosts } from './shadows.js';
export { shownTextOf } from './shown.js';
export { spellLinks } from './spell.js';
export { finishStartUp } from './startup.js';
export {
  collapseSpace, findByAttribute, findByLabel, findByText, holdsNoText, labelTextsOf, labelsOf, ownTextRuns, textOf, textTest,
} from './text.js';
export { aimUpload, armUpload, attemptTarget, dropFileContents, setFileContents, tookFiles, wantsDrop, watchFileDrop } from './upload.js';
export { canBeSeen } from './visible.js';
export { afterAnswer, awaitFreshWork, endSettling, markAction, nextFrameAndTimers, settle } from './work.js';
