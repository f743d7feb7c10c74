import type { Locator, Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { failWith, filesIn } from '../../internal/jsgen/support';
import { settle } from './events';
import { theOne } from './targets';

// Faults of accessibility and of layout.

type AuditChoice = { rules?: string[]; tags?: string[]; skip?: string[] };

/** Runs in the page, once axe-core is there. */
async function runAxe(root: Element, { rules = [], tags = [], skip = [] }: AuditChoice) {
  const axe = Reflect.get(window, 'axe');
  const known = axe.getRules().map(({ ruleId }: any) => ruleId);
  const unknown = [...rules, ...skip].find((rule) => !known.includes(rule)) ?? tags.find((tag) => !axe.getRules([tag]).length);
  // What a whole page must have, a frame in it need not.
  const wholePageRules = ['region', 'landmark-one-main', 'page-has-heading-one', 'bypass', 'document-title', 'html-has-lang'];
  const ofPages = window === top ? [] : wholePageRules;
  if (unknown) return { unknown, violations: [], undecided: [] };
  const { violations, incomplete } = await axe.run(root === document.documentElement ? document : root, {
    runOnly: [{ type: 'rule', values: rules }, { type: 'tag', values: tags }].find(({ values }) => values.length),
    rules: Object.fromEntries([...skip, ...ofPages].map((rule) => [rule, { enabled: false }])),
    iframes: false,
    preload: false,
  });
  const element = ({ target, html, failureSummary = '' }: any) => ({ ref: String(target), description: html, fix: failureSummary });
  const violation = ({ id, impact, help, helpUrl, nodes }: any) => ({ rule: id, impact, help, helpUrl, elements: nodes.map(element) });
  return { violations: violations.map(violation), undecided: incomplete.map(({ id }: any) => id) };
}

/** Runs the project's own copy of axe-core on a target, or on the page and its frames. */
export async function auditPage(page: Page, { selector, axePath, ...choice }: AuditChoice & { selector?: Locator; axePath?: string }) {
  const axe = readFileSync(axePath ?? createRequire(filesIn('.', 'seq-support.ts')).resolve('axe-core/axe.min.js'), 'utf8');
  const report = { violations: [] as any[], undecided: [] as string[] };
  await settle(page);
  for (const subject of selector ? [await theOne(selector)] : page.frames().map((frame) => frame.locator(':root'))) {
    const element = (await subject.elementHandle())!;
    await (await element.ownerFrame())!.evaluate(`${axe}; 0`);
    const { unknown, violations, undecided } = await element.evaluate(runAxe, choice);
    if (unknown) failWith('BAD_ARGS', `axe-core has no rule or tag ${unknown}`);
    report.violations.push(...violations);
    report.undecided.push(...undecided);
  }
  return report;
}

const CONTROLS = `:is(a[href], button, input:not([type=hidden]), select, textarea, summary, [onclick], [role=button], [role=link],
  [role=checkbox], [role=radio], [role=tab], [role=menuitem], [role=option], [role=switch]):visible`;

/** Runs in the page. It gives the faults that each check finds. Those of `handlers` are only suspects. */
function layoutIssues(controls: Element[], checks: string[]) {
  const ancestors = (el: Element): Element[] => (el.parentElement ? [el.parentElement, ...ancestors(el.parentElement)] : []);
  const scrolls = (el: Element, axis: string) => /auto|scroll/.test(getComputedStyle(el).getPropertyValue(`overflow-${axis}`));
  const isDisabled = (el: Element) => el.matches(':disabled, [aria-disabled=true], [aria-disabled=true] *');
  const faults: Record<string, (el: any, box: DOMRect) => unknown> = {
    handlers: (el) => el.matches('button, [type=button], [type=submit], [role=button]') && !isDisabled(el)
      && !el.closest('a[href], summary, label, [popovertarget], [commandfor]') && !(el.form && el.type !== 'button') && 'does nothing',
    viewport: (el, { left, top, right }) => (left + scrollX < -1 || top + scrollY < -1 || right + scrollX > innerWidth + 1)
      && !ancestors(el).some((at) => scrolls(at, 'x')) && 'reaches outside the window',
    touch: (el, { width, height }) => (width < 24 || height < 24) && !el.labels?.length
      && !(el.matches('a, [role=link]') && getComputedStyle(el).display === 'inline') && 'is too small for a finger',
    overflow(el, box) {
      for (const at of ancestors(el)) {
        if (at === document.body || scrolls(at, 'x') || scrolls(at, 'y')) break;
        const edge = at.getBoundingClientRect();
        const sticksOut = Math.max(edge.left - box.left, edge.top - box.top, box.right - edge.right, box.bottom - edge.bottom) > 1;
        if (sticksOut && /hidden|clip/.test(getComputedStyle(at).overflow)) return 'is cut off';
      }
      return false;
    },
    clickability(el, { x, y, width, height }) {
      if (isDisabled(el)) return false;
      if (getComputedStyle(el).pointerEvents === 'none') return 'takes no clicks';
      const hit = el.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
      return hit && !el.contains(hit) && !hit.contains(el) && hit.closest('label')?.control !== el && 'is covered';
    },
    links(el) {
      const href = el.matches('a[href]') ? el.getAttribute('href').trim() : '/';
      const isAnchor = /^#[\w-]+$/.test(href) && href !== '#top';
      const isMissing = isAnchor && !document.querySelector(`[id="${href.slice(1)}"], a[name="${href.slice(1)}"]`);
      return (isMissing || /^(#?$|javascript:)/.test(href)) && 'leads nowhere';
    },
  };
  const excess = document.documentElement.scrollWidth - document.documentElement.clientWidth;
  return checks.flatMap((check) => {
    if (check === 'scroll') return excess > 1 ? [{ check, ref: '', message: `the page scrolls sideways by ${excess} pixels` }] : [];
    return controls.flatMap((el, place) => {
      const fault = faults[check](el, el.getBoundingClientRect());
      return fault ? [{ check, ref: String(place), message: `${el.outerHTML.slice(0, 80)} ${fault}` }] : [];
    });
  });
}

/** Whether anything listens for a click on a control or above it. Only Chromium's console can tell. */
async function hearsClicks(page: Page, control: Locator): Promise<boolean> {
  await control.evaluate((el) => void Reflect.set(window, Symbol.for('seq.control'), el));
  const expression = `((hears) => hears(hears, window[Symbol.for('seq.control')]))((hears, at) => Boolean(at) && (
    Object.keys(getEventListeners(at)).some((type) => /^(click|(mouse|pointer)(down|up)|touch(start|end))$/.test(type))
    || hears(hears, at.parentNode ?? at.host ?? at.defaultView)))`;
  const session = await page.context().newCDPSession(page);
  return (await session.send('Runtime.evaluate', { expression, includeCommandLineAPI: true })).result.value;
}

export async function verifyLayout(page: Page, { checks = [] }: { checks?: string[] }): Promise<{ issues: any[] }> {
  const all = ['handlers', 'viewport', 'touch', 'overflow', 'clickability', 'links', 'scroll'];
  const controls = page.locator(CONTROLS);
  const issues = [];
  await settle(page);
  for (const issue of await controls.evaluateAll(layoutIssues, checks.length ? checks : all)) {
    if (issue.check !== 'handlers' || !(await hearsClicks(page, controls.nth(Number(issue.ref))))) issues.push(issue);
  }
  return { issues };
}
