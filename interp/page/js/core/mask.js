// Reading a field through an input mask, or across several boxes.

export const MASKED_TYPES = ['text', 'tel', 'search'];
/** What a mask puts between characters, and in place of those still to come. */
const MASK_MARK = /[\s()\-–./,:_'’%#*•\p{Sc}]/u;
const COUNTRY_CODE = /^\+\d{1,3}(?=\D)/;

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
