import type { Tracer } from './blame';
import { masked } from './state';
import { failWith } from './values';

// Reading a field back after text was entered.

export type FieldState = { before: string; isList: boolean; isTextarea: boolean; isProxy: boolean };
export type Entered = { text: string; append?: boolean; typed?: boolean };

/** Runs in the page, before the text goes in. A proxy is the unseen textarea of an editor that draws its text elsewhere. */
export function stateOfField(field: any): FieldState {
  const { width, height } = field.getBoundingClientRect();
  const isUnseen = width < 20 || height < 10 || getComputedStyle(field).opacity === '0' || field.parentElement?.offsetHeight === 0;
  const isTextarea = field.matches('textarea');
  return { before: String(field.value ?? ''), isList: field.matches('select'), isTextarea, isProxy: isTextarea && isUnseen };
}

/** Runs in the page. It gives what a field holds in place of its text, or null if all is well. */
export async function mismatchOf(field: any, { text, append, typed, before, isProxy }: Entered & FieldState): Promise<string | null> {
  const MASK_MARK = /[\s()\-–./,:_'’%#*•\p{Sc}]/u;
  const essence = (value: string) => value.replace(/[^\p{L}\p{N}]/gu, '');
  const line = typed ? text.replace(/\r?\n/g, '') : text.replace(/[\r\n]+$/, '').replace(/\r?\n/g, ' ');
  const wanted = (append ? before : '') + (field.matches('input') ? line : text.replace(/\r\n?/g, '\n'));
  const lastWord = text.split(/\s+/).map(essence).filter(Boolean).pop() ?? '';

  function holdsUnderMask(value: string, typedText: string): boolean {
    if (/^\W*-\W*\d/.test(value) && !typedText.includes('-')) return false;
    const readings = [value, value.replace(/^\+\d{1,3}(?=\D)/, ''), value.replace(/^\+/, ''), value.replace(/[.,]0{1,2}(?=\D*$)/, '')];
    return readings.some((reading) => {
      const left = [...typedText];
      return [...reading].every((char) => (char === left[0] ? left.shift() : MASK_MARK.test(char))) && !left.length;
    });
  }

  function isMasked(value: string): boolean {
    if (!/^(text|tel|search)$/.test(field.type) || (append && text !== '' && value === before)) return false;
    // A mask may show a unit beside a number, or a pattern in place of one.
    const withoutUnits = (it: string) => it.replace(/[\p{L}°²³]+(?:[\s./]+[\p{L}°²³]+)*/gu, '');
    if (wanted === '') return holdsUnderMask(withoutUnits(value), '') && (value !== before || !/^\p{L}[\p{L}\s]*\p{L}$/u.test(value));
    const added = line.replace(/(\d)\s*[ap]m?$/i, '$1');
    const isNumber = /\d/.test(added) && !/\p{L}/u.test(added);
    const old = append ? withoutUnits(before).replace(/[^\d]/g, '') : '';
    return holdsUnderMask(value, wanted) || (isNumber && holdsUnderMask(withoutUnits(value), old + added))
      || (append === true && holdsUnderMask(value, essence(before) + line));
  }

  /** A page may move the focus on as each box fills, as for a one-time code. */
  function isSpread(): boolean {
    const boxes = [...field.getRootNode().querySelectorAll('input')];
    const values = boxes.slice(boxes.indexOf(field)).map((box) => box.value);
    const holdUpTo = (last: number) => last > 0 && holdsUnderMask(values.slice(0, last + 1).join(''), wanted);
    return typed === true && !field.matches(':focus') && [...values.keys()].some(holdUpTo);
  }

  function holdsLine(): boolean {
    // The browser's own tidying, as of a date or an email address.
    const trial = Object.assign(document.createElement('input'), { type: field.type });
    for (const name of ['min', 'max', 'step']) if (field.hasAttribute(name)) trial.setAttribute(name, field.getAttribute(name));
    trial.value = /^(text|tel|search|password)$/.test(field.type) ? wanted : wanted.trim();
    const isTidied = field.value === trial.value && (trial.value !== '' || wanted.trim() === '');
    // Enter hands a line over to the page, which may then empty it.
    return isTidied || isMasked(field.value) || isSpread() || (typed === true && text.includes('\n'));
  }

  /** An editor may take the text out of its textarea, and draw it elsewhere. */
  function holdsLines(): boolean {
    const isCut = field.maxLength >= 0 && field.value.length >= field.maxLength;
    const isDrawn = () => !isCut && (lastWord === '' ? field.value === '' : essence(document.body.innerText).includes(lastWord));
    return field.value === wanted || isProxy || isDrawn() || (typed === true && text.includes('\n'));
  }

  // The page's handlers may do their work in the next frame.
  const tracer: Tracer | undefined = Reflect.get(window, Symbol.for('seq.tracer'));
  await tracer?.nextFrame();
  if (!field.isConnected) return null;
  if (!field.matches('input, textarea')) {
    // Such an editor formats what it is given, and may draw only its end.
    return !field.isContentEditable || essence(field.textContent).includes(lastWord) ? null : field.innerText;
  }
  if (!(field.matches('input') ? holdsLine() : holdsLines())) return field.type === 'password' ? '***' : field.value;
  if (essence(wanted) === '' || essence(field.value) === '' || text.includes('\n')) return null;
  // Any other change is formatting.
  tracer?.keep(field, (wasUsed) => {
    const [shown, meant] = [field.value.trim(), wanted.trim()];
    if (essence(shown) === '') return !wasUsed;
    if (shown.toLowerCase() === meant.toLowerCase() || Number(shown.replace(',', '.')) === Number(meant.replace(',', '.'))) return false;
    return shown === before.trim() || meant.startsWith(shown);
  });
  return null;
}

/** Fails with what `mismatchOf` gave. A secret that a field has cut or spaced out could not be masked, so that is not shown. */
export function refuseMismatch(target: unknown, text: string, held: string | null): void {
  if (held === null) return;
  const shown = masked(text) === text ? held : '***';
  failWith('VALUE_MISMATCH', masked(`${target} did not keep its text, and holds ${JSON.stringify(shown)}`));
}
