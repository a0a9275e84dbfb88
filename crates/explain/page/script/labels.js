// Text for small boxes: short, but never so short that two things read alike or a number misleads.

/** Letters that take two columns in a monospaced font. */
const WIDE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}]/gu;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;
const GREATEST_PRECISION = 6;
const graphemes = new Intl.Segmenter();

/**
 * How many columns a text takes.
 * @param {string} text
 */
export function widthOf(text) {
  return /^[ -~]*$/.test(text) ? text.length : [...text].length + (text.match(WIDE)?.length ?? 0);
}

/**
 * A text that can't reorder the brackets and the other arguments around it.
 * @param {string} text
 */
export function isolated(text) {
  return RIGHT_TO_LEFT.test(text) ? `\u2066${text}\u2069` : text;
}

/**
 * A text without its middle, if it has over `most` letters.
 * @param {string} text
 * @param {number} most
 */
function withEnds(text, most) {
  if (text.length <= most) return text;
  const letters = Array.from(graphemes.segment(text), ({ segment }) => segment);
  if (letters.length <= most) return text;
  const start = Math.ceil((most - 1) / 2);
  return `${letters.slice(0, start).join("")}…${letters.slice(start + 1 - most).join("")}`;
}

/**
 * Texts cut to `most` letters, or to as many more as keep those that differ apart.
 * @param {string[]} all
 * @param {number} most
 * @returns {string[]}
 */
export function distinctlyCut(all, most) {
  const cut = all.map((text) => withEnds(text, most));
  const isWhole = cut.every((text, at) => text === all[at]);
  return isWhole || new Set(cut).size === new Set(all).size ? cut : distinctlyCut(all, most + 6);
}

/**
 * A number rounded to fit in some letters, or else to one digit. Other text gives `undefined`.
 * @param {string} text A `repr`, or a long integer such as `5.1229…e599`.
 * @param {number} letters
 */
export function rounded(text, letters) {
  const [, mantissa, power] = /^(-?\d\.\d+)…e(\d+)$/.exec(text) ?? [];
  const number = Number(mantissa ?? text);
  if (!Number.isFinite(number)) return undefined;
  const forms = (/** @type {number} */ digits) => {
    const [first, exponent] = number.toExponential(digits - 1).split("e");
    const scientific = `${Number(first)}e${Number(exponent) + Number(power ?? 0)}`;
    const isPlain = !power && Number(exponent) < digits;
    return isPlain ? [String(Number(number.toPrecision(digits))), scientific] : [scientific];
  };
  for (let digits = GREATEST_PRECISION; digits > 0; digits--) {
    const fitting = forms(digits).find((form) => form.length <= letters);
    if (fitting) return fitting;
  }
  return forms(1).toSorted((a, b) => a.length - b.length)[0];
}
