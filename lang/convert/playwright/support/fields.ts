import type { Locator } from '@playwright/test';
import { eventually, failWith, masked, mismatchOf, settings, timeLimit, waitLimit, type Entered } from '../../internal/jsgen/support';
import { typeAtFocus } from './input';
import { expect } from './matchers';
import { controlOf } from './targets';

// Fields. Playwright's own methods do not look whether the page has kept the text.

type Filling = { verify?: boolean; timeout?: number };
type Typing = Filling & { append?: boolean; delay?: number; compose?: boolean };

/** Enters text, and fails unless the field then holds it. */
async function enter(target: Locator, entered: Omit<Entered, 'before'>, options: Filling, act: (isList: boolean) => Promise<unknown>) {
  const { verify = true, timeout = timeLimit(waitLimit()) } = options;
  // The target may cease to match, as by its placeholder.
  const field = await controlOf(target, timeout);
  // A field that has left with its page took its text along.
  const [isList, before] = await field.evaluate((el) => [el.matches('select'), String(el.value ?? '')] as const).catch(() => [false, ''] as const);
  await act(isList);
  if (!verify || isList) return;
  await eventually(async () => {
    const held = await field.evaluate(mismatchOf, { ...entered, before }).catch(() => null);
    if (held !== null) failWith('VALUE_MISMATCH', masked(`${target} did not keep its text, and holds ${held}`));
  }, { timeout });
}

/** Replaces a field's text, or chooses in a list. */
export function fillIn(field: Locator, text: string, options: Filling = {}): Promise<void> {
  const { timeout = timeLimit(waitLimit()) } = options;
  return enter(field, { text }, options, async (isList) => {
    if (!isList || settings.likePlaywright) return field.fill(text, { timeout });
    const hasLabel = (el: any, label: string) => [...(el.control ?? el).options].some((option) => option.label === label);
    return field.selectOption((await field.evaluate(hasLabel, text)) ? { label: text } : text, { timeout });
  });
}

export function clearField(field: Locator, options: Filling = {}): Promise<void> {
  return fillIn(field, '', options);
}

export function typeInto(field: Locator, text: string, options: Typing = {}): Promise<void> {
  const [timeout, { append, delay, verify }] = [timeLimit(waitLimit()), options];
  if (append && verify === false && settings.likePlaywright) return field.pressSequentially(text, { delay, timeout });
  return enter(field, { text, append, typed: true }, options, async () => {
    if (append) {
      await expect(field).toBeEditable({ timeout });
      await field.press(process.platform === 'darwin' ? 'Meta+ArrowDown' : 'Control+End', { timeout });
    } else {
      await field.clear({ timeout });
    }
    await typeAtFocus(field.page(), text, options);
  });
}

/** Playwright's own `check` fails unless the box then shows its tick, even if it has gone with its menu. */
async function setTick(box: Locator, checked: boolean, { verify = true }: Filling): Promise<void> {
  const timeout = timeLimit(waitLimit());
  if (verify) await box.setChecked(checked, { timeout });
  else if ((await box.isChecked({ timeout })) !== checked) await box.click({ timeout });
}

export function checkBox(box: Locator, options: Filling): Promise<void> {
  return setTick(box, true, options);
}

export function uncheckBox(box: Locator, options: Filling): Promise<void> {
  return setTick(box, false, options);
}
