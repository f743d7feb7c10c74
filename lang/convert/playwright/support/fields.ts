import type { Locator } from '@playwright/test';
import {
  eventually, mismatchOf, refuseMismatch, settings, stateOfField, timeLimit, waitLimit, type Entered, type FieldState,
} from '../../internal/jsgen/support';
import { typeAtFocus } from './input';
import { expect } from './matchers';
import { controlOf } from './targets';

// Fields. Playwright's own methods do not look whether the page has kept the text.

type Filling = { verify?: boolean; timeout?: number };
type Typing = Filling & { append?: boolean; delay?: number; compose?: boolean };

/** Enters text, and fails unless the field then holds it. */
async function enter(target: Locator, entered: Entered, options: Filling, act: (state: FieldState) => Promise<unknown>) {
  const { verify = true, timeout = timeLimit(waitLimit()) } = options;
  // The target may cease to match, as by its placeholder.
  const field = await controlOf(target, timeout);
  // The page may have left meanwhile.
  const state = await field.evaluate(stateOfField).catch(() => ({ before: '', isList: false, isTextarea: false, isProxy: false }));
  await act(state);
  if (!verify || state.isList) return;
  await eventually(async () => {
    const held = await field.evaluate(mismatchOf, { ...entered, ...state }).catch(() => null);
    refuseMismatch(target, entered.text, held);
  }, { timeout });
}

/** A textarea may front an editor with a selection of its own, which only keys change. */
async function replaceText(field: Locator, text: string, { isTextarea }: FieldState, timeout: number): Promise<void> {
  if (!isTextarea || settings.likePlaywright) return field.fill(text, { timeout });
  await field.waitFor({ timeout });
  await expect(field).toBeEditable({ timeout });
  await field.press('ControlOrMeta+A', { timeout });
  const { keyboard } = field.page();
  await (text ? keyboard.insertText(text) : keyboard.press('Delete'));
}

/** Replaces a field's text, or chooses in a list. */
export function fillIn(field: Locator, text: string, options: Filling = {}): Promise<void> {
  const { timeout = timeLimit(waitLimit()) } = options;
  return enter(field, { text }, options, async (state) => {
    if (!state.isList || settings.likePlaywright) return replaceText(field, text, state, timeout);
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
  return enter(field, { text, append, typed: true }, options, async (state) => {
    if (append) {
      await expect(field).toBeEditable({ timeout });
      await field.press(process.platform === 'darwin' ? 'Meta+ArrowDown' : 'Control+End', { timeout });
    } else {
      await replaceText(field, '', state, timeout);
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
