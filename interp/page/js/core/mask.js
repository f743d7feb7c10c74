// Reading a field through an input mask, or across several boxes.

export const MASKED_TYPES = ['text', 'tel', 'search'];
/** What a mask puts between characters, and in place of those still to come. */
const MASK_MARK = /[\s()\-–./,:_'’%#*•\p{Sc}]/u;
const COUNTRY_CODE = /^\+\d{1,3}(?=\D)/;
/** Letters in a row, with what parts them, as in `km/h`, `°C` and `per month`. */
const WORDS = /[\p{L}°²³]+(?:[\s./]+[\p{L}°²³]+)*/gu;
const [LONGEST_UNIT, LONGEST_TOUCHING_UNIT] = [6, 3];

/**
 * Whether value is the wanted text with only a mask's marks, country code or empty decimals added.
 * @param {string} value
 * @param {string} wanted
 */
export function holdsUnderMask(value, wanted) {
  // A sign changes a number.
  if (/^\W*-\W*\d/.test(value) && !wanted.includes('-')) return false;
  const readings = [value, value.replace(COUNTRY_CODE, ''), value.replace(/^\+/, ''), value.replace(/[.,]0{1,2}(?=\D*$)/, '')];
  return readings.some((reading) => {
    const left = [...wanted];
    for (const char of reading) {
      if (char === left[0]) left.shift();
      else if (!MASK_MARK.test(char)) return false;
    }
    return left.length === 0;
  });
}

/**
 * Whether a field holds a number with only a mask's marks and units added, as in `12 kg`, `USD 5` and `10:30 AM`.
 * @param {HTMLInputElement} el
 * @param {string} value
 * @param {string} before
 * @param {string} added
 * @param {boolean} [append]
 */
export function holdsWithUnits(el, value, before, added, append) {
  // A completion that the page offers is selected, so that the next key replaces it.
  if (value === '' || (el.selectionStart !== el.selectionEnd && el.selectionStart !== 0)) return false;
  const [, typed, half] = /^(.*?)(?:\s*([ap])m?)?$/is.exec(added) ?? [];
  if (/\p{L}/u.test(typed) || (half && !new RegExp(`\\d\\s*${half}\\.?m\\.?$`, 'i').test(value))) return false;
  // Letters that were the whole of the old text, and touch the new, have merely not been replaced.
  if (/^\p{L}+$/u.test(before) && (value === before || value.startsWith(before + typed.slice(0, 1)))) return false;
  if (added === '') return showsOnlyUnits(value, before);
  const caret = el.value === value ? (el.selectionStart ?? value.length) : value.length;
  const wanted = (append ? withoutUnits(before, before.length, before).replace(/[\s_]/g, '') : '') + typed;
  return /\d/.test(wanted) && holdsUnderMask(withoutUnits(value, caret, before), wanted);
}

/** Whether value is what stood around the old number, with a gap in its place. @param {string} value @param {string} before */
function showsOnlyUnits(value, before) {
  const letters = (/** @type {string} */ text) => text.replace(/[^\p{L}]/gu, '');
  const hasGap = /\d/.test(before) || /^\s|\s$|\s\s|_/.test(value);
  return hasGap && letters(value) === letters(before) && isMaskPattern(value.replace(WORDS, ''));
}

/**
 * A unit is a short word by a number. A longer one, or several, must lie behind the caret, or have stood by the old number too.
 * @param {string} value
 * @param {number} caret
 * @param {string} before
 */
function withoutUnits(value, caret, before) {
  return value.replace(WORDS, (words, /** @type {number} */ at) => {
    const touching = [value[at - 1], value[at + words.length]].filter((char) => /\d/.test(char ?? '')).length;
    const isShort = !/\s/.test(words) && words.replace(/[^\p{L}]/gu, '').length <= (touching ? LONGEST_TOUCHING_UNIT : LONGEST_UNIT);
    const isFixed = (caret > 0 && caret <= at) || (/[\d_]/.test(before) && before.match(WORDS)?.includes(words));
    return touching < 2 && (isShort || isFixed) ? '' : words;
  });
}

/** Whether value is what an empty mask shows, such as `+1 (___) ___` or `dd/mm/yyyy`. @param {string} value */
export function isMaskPattern(value) {
  const marks = value.replace(COUNTRY_CODE, '').replace(/\b(dd|mm|yy|yyyy|hh|ss)\b/gi, '');
  return [...marks].every((char) => MASK_MARK.test(char));
}

/** The blanks of a mask's pattern that follow the caret, which is where added text goes; or ''. @param {Element} el */
export function blanksAfterCaret(el) {
  if (!(el instanceof HTMLInputElement) || el.selectionStart !== el.selectionEnd || /\p{L}/u.test(el.value)) return '';
  const rest = el.value.slice(el.selectionStart ?? el.value.length);
  return rest.includes('_') && isMaskPattern(rest) ? rest : '';
}

/** Whether the caret stands between a number and its unit, where a mask keeps it. @param {Element} el */
export function isCaretBeforeUnit(el) {
  if (!(el instanceof HTMLInputElement) || !el.selectionStart || el.selectionStart !== el.selectionEnd) return false;
  const [start, rest] = [el.value.slice(0, el.selectionStart), el.value.slice(el.selectionStart)];
  return /\d$/.test(start) && /\p{L}/u.test(rest) && withoutUnits(rest, rest.length, '').trim() === '';
}

/**
 * Whether the page moved the focus on as each box filled, as for a one-time code, and the boxes together hold the text.
 * A page that merely steals the focus leaves a field that is not full.
 * @param {Element[]} boxes
 * @param {string} wanted
 */
export function holdAcrossBoxes(boxes, wanted) {
  const inputs = boxes.filter((box) => box instanceof HTMLInputElement);
  if (inputs.length < 2 || inputs.length < boxes.length) return false;
  const isFull = (/** @type {HTMLInputElement} */ input) =>
    input.value.length === input.maxLength || (input.hasAttribute('size') && input.value.length === input.size) ||
    /one-time-code|cc-/.test(input.autocomplete);
  const oneEach = inputs.length > 2 && inputs.every((input) => input.value.length === 1);
  return (oneEach || inputs.slice(0, -1).every(isFull)) && holdsUnderMask(inputs.map((input) => input.value).join(''), wanted);
}
