// Exported by seq from scopes.seq.
// Names in seq: class2 is "class", itS is "it's", page2 is "page".
import { expect, type Page } from '@playwright/test';
import { atOwnEnd, equals, lending, lengthOf, param, tearDown, test, vars } from './seq-support';

test('params-are-lent-and-given-back', async ({ page }) => {
  const page2 = param('page', { default: 'outer' });
  const class2 = param('class', { type: 'number', default: 2 });
  let n: any;

  vars.shade = 'store';
  await lending({ page: page2 }, () => middle(page, { shade: 'param' }));
  expect(equals(vars.seen, ['outer', 'param']) && vars.shade === 'store').toBe(true);
  for ([vars.nIndex, n] of [1, 2].entries()) {
    vars.total = n * class2;
  }
  expect(vars.total === 4 && vars.nIndex === 1).toBe(true);
  await lending({ page: page2 }, () => alsoATest(page, { word: 'called' }));
  expect(vars.tidied).toBe('called');
});

test('also-a-test', async ({ page }) => {
  const word = param('word', { default: 'alone' });

  await alsoATest(page, { word });
});

test('failing-teardown-is-a-note', async ({ page }) => {
  atOwnEnd(async () => {
    throw new Error('not tidy');
  });

  const itS = '`${1}` \\ */';
  expect(itS).toContain('${1}');
});

async function middle(page: Page, { shade }: { shade: any }) {
  await lending({ shade }, () => inner(page));
}

async function inner(page: Page) {
  vars.seen = [vars.page, vars.shade];
}

/** @sequence */
async function alsoATest(page: Page, { word = 'alone' }: { word?: any } = {}) {
  try {
    expect(lengthOf(word)).toBeGreaterThan(1);
  } finally {
    await tearDown(async () => {
      vars.tidied = word;
    });
  }
}
