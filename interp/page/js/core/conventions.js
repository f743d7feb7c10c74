// Whose conventions hold where seq's and Playwright's differ.

/** Whether Go's `FollowPlaywright` has been called for this document's context. */
export function isLikePlaywright() {
  return 'seqLikePlaywright' in globalThis;
}
