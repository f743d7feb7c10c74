// What the tools that report on a page call.

export { auditElement, rootRef } from './audit.js';
export { domTreeOf, elementProperties, fieldKindOf, findElements, hitTestOf, locatedSummary } from './dom.js';
export { findInteractive, verifyPage } from './interactive.js';
export { detectModals, isStillShown, modalOver, modalSummary, removeModal } from './modals.js';
export { pageSections, readContent } from './readpage.js';
export { callNumberingRefs } from '../inspect/elements.js';
