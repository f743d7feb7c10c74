import type { Locator } from '@playwright/test';

// The roles for which Playwright's getByRole finds other elements than HTML-AAM says.

type RoleOptions = NonNullable<Parameters<Locator['getByRole']>[1]>;
type Wanted = { role: string; name?: string | [string, string]; exact?: boolean; includeHidden?: boolean };

/** What may have a role though Playwright does not say so. */
const OVERLOOKED: Record<string, string> = {
  group: 'address, hgroup, g:is([aria-label], [aria-labelledby])', deletion: 's', region: 'section[title]', form: 'form[title]',
};
const LANDMARKS = ['region', 'form', 'complementary'];

export function byRole(scope: Pick<Locator, 'getByRole' | 'locator'>, role: any, options: RoleOptions = {}): Locator {
  const { name, exact, includeHidden, ...states } = options;
  const only = (wanted: Wanted) => `seq=${JSON.stringify(wanted)}`;
  let found = scope.getByRole(role, options);
  if (LANDMARKS.includes(role)) found = found.locator(only({ role, includeHidden: true }));
  if (!OVERLOOKED[role] || Object.values(states).includes(true)) return found;
  const wanted: Wanted = { role, name: name instanceof RegExp ? [name.source, name.flags] : name, exact, includeHidden };
  return found.or(scope.locator(`:is(${OVERLOOKED[role]}):not([role])`).locator(only(wanted)));
}

/** Runs in the page. It tests an element whose role takes no name from its content. */
export function fitsRole(el: Element, { role, name, exact, includeHidden }: Wanted): boolean {
  const squeezed = (text?: string | null) => text?.replace(/\s+/g, ' ').trim() ?? '';
  const ids = squeezed(el.getAttribute('aria-labelledby')).split(' ');
  const labels = ids.flatMap((id) => (el.getRootNode() as Document).getElementById(id) ?? []);
  const own = [labels.map((label) => label.textContent).join(' '), el.getAttribute('aria-label'), el.getAttribute('title')];
  const shown = own.map(squeezed).find(Boolean) ?? '';
  const sections = `:is(article, aside, main, nav, section):not([role]),
    [role=article], [role=complementary], [role=main], [role=navigation], [role=region]`;
  const isNested = el.matches('aside:not([role])') && el.parentElement?.closest(sections)?.matches(':not(main, [role=main])');
  if ((role === 'region' || role === 'form' || isNested) && !shown && !labels.length) return false;
  if (!includeHidden && (!el.checkVisibility({ visibilityProperty: true }) || el.closest('[aria-hidden=true], [inert]'))) return false;
  if (name === undefined) return true;
  if (typeof name !== 'string') return new RegExp(...name).test(shown);
  return exact ? shown === squeezed(name) : shown.toLowerCase().includes(squeezed(name).toLowerCase());
}
