import { current, masked } from './state';
import { Failure, failWith, Unsupported } from './values';

// Failures, and the guards against passing by accident.

/** Says that the test must not pass unless one of its expectations runs. */
export function requireCheck(): void {
  current.lacksCheck = true;
}

export function noteCheck(): void {
  current.lacksCheck = false;
}

/** Runs an expectation whose failure lets the test go on, and fails it at its end. */
export async function softly(check: () => unknown, soft = true): Promise<void> {
  try {
    await check();
  } catch (error) {
    if (!soft) throw error;
    current.failures.push(error);
  }
}

export type Status = number | number[] | string | null;

export function allowsStatus(wanted: Status, status: number): boolean {
  return wanted === 'any' || [wanted].flat().includes(status);
}

/** Holds the answer to a navigation or a request to a status, or without one to below 400. */
export function expectStatus(answer: any, wanted: Status = null): any {
  const isPage = typeof answer?.status !== 'number';
  const [status, url] = isPage ? [answer?.status() ?? 0, answer?.url() ?? 'the page'] : [answer.status, answer.url];
  if (wanted === null ? status < 400 : allowsStatus(wanted, status)) return answer;
  const why = `${url} answered ${status}${wanted === null ? '' : `, not ${JSON.stringify(wanted)}`}`;
  return failWith(isPage ? 'NAVIGATION_FAILED' : 'REQUEST_FAILED', why);
}

type Navigating = { url(): string } & Record<'on' | 'off', (event: 'framenavigated', listener: () => void) => unknown>;

/** Fails unless going back or forward reaches a page. The blank one that a tab opens with is none. */
export async function expectMove(page: Navigating, move: () => Promise<unknown>): Promise<void> {
  let moved = false;
  const noteMove = () => (moved = true);
  page.on('framenavigated', noteMove);
  await move().finally(() => page.off('framenavigated', noteMove));
  if (!moved || page.url() === 'about:blank') failWith('NAVIGATION_FAILED', "the tab's history has no page to go to");
}

export function expectNoFindings(report: { violations?: unknown[]; issues?: unknown[] }): void {
  const found = report.violations ?? report.issues ?? [];
  if (found.length) failWith('ASSERT_FAILED', `the page has faults: ${JSON.stringify(found, null, 2)}`);
}

/** Whether two names differ by case, or by one character that is dropped, added, changed or swapped. Digits count as no slip. */
export function isOneSlip(wanted: string, found: string): boolean {
  if (wanted.toLowerCase() === found.toLowerCase()) return wanted !== found;
  let [head, tail] = [0, 0];
  while (wanted[head] === found[head]) head++;
  while (head + tail < Math.min(wanted.length, found.length) && wanted.at(-1 - tail) === found.at(-1 - tail)) tail++;
  const [typed, meant] = [wanted.slice(head, wanted.length - tail), found.slice(head, found.length - tail)];
  const isSmall = Math.max(typed.length, meant.length) === 1 || (typed.length === 2 && meant === typed[1] + typed[0]);
  if (!isSmall || /\d/.test(typed + meant)) return false;
  // A lone letter or a made-up key tells siblings apart: tab-a, optionB, row-3fa.
  const word = /[\p{L}\d]*$/u.exec(found.slice(0, head))![0] + /^[\p{L}\d]*/u.exec(found.slice(head))![0];
  const namesSibling = word.length < 3 || /\d\p{L}/u.test(word) || (tail === 0 && /^\p{Lu}+$/u.test(typed + meant));
  return /^[-_]+$/.test(typed + meant) || !namesSibling;
}

/** A failure of the library has no code, so its message has to tell. */
const CODES: [RegExp, string][] = [
  [/strict mode violation/, 'AMBIGUOUS'],
  [/^(page\.(goto|reload|goBack|goForward):|net::)/, 'NAVIGATION_FAILED'],
  [/^locator\.waitFor: Timeout/, 'WAIT_TIMEOUT'],
  [/^locator\.\w+: Timeout[^]*locator resolved to/, 'NOT_ACTIONABLE'],
  [/^locator\.\w+: Timeout/, 'NOT_FOUND'],
  [/^(page|locator)\.evaluate/, 'EVAL_ERROR'],
  [/^Cannot read properties/, 'UNRESOLVED'],
];

/** What a `catch` sees. A skip, a lost browser, the end of the test and a step that was not exported are thrown again. */
export function caught(thrown: unknown): any {
  const message = String((thrown as Error)?.message ?? thrown);
  if (thrown instanceof Unsupported || /^Test is skipped|Test ended|browser has been closed|Connection closed/.test(message)) throw thrown;
  current.pageErrors.length = 0;
  const code = thrown instanceof Failure ? thrown.code : CODES.find(([pattern]) => pattern.test(message))?.[1];
  return { code: code ?? 'ASSERT_FAILED', message: masked(message) };
}

/** Fails a test that reached its end without having checked anything. */
export function refuseIfUnchecked(): void {
  if (current.lacksCheck) failWith('NOTHING_CHECKED', "none of the test's expectations ran");
}
