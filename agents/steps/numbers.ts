import { isLongNumber } from '../../domain/model/json.ts';

// Reads the one number in what a customer wrote. In doubt it reads none, and the customer is asked again.

/** A JavaScript number holds so many digits exactly. */
const MAX_DIGITS = 15;

/** Digits and what may stand between them. A space counts only before a group of three. */
const WRITTEN = /(?:(?<![\p{L}\d.,])[.,])?\d+(?:[.,'’]\d+| \d{3}(?!\d))*/gu;
/** The number is part of a name, as in "A123" or "#1001". A currency's code may stand there. */
const NAME_BEFORE = /(?:#|\p{L}-?)$/u;
const CURRENCY_BEFORE = /(?<!\p{L})(?:\p{L}{3}|kr|fr|rs|rp|rm|zł)$/iu;
const MINUS_BEFORE = /(?:(?<![\p{L}\d])[-−]\p{Sc}?|\bminus \p{Sc}?)$/iu;
/** The digits are not the whole of the number, as in "5k" or "2 Mio". */
const FACTOR_AFTER =
  /^ ?(?:k|mio|mrd|bn|tsd|mil|mille|mill?i[oa]\p{L}+|billions?|thousand|tausend|hund\p{L}+|dozen|dutzend)(?!\p{L})|^ ?[万千百億⁄]/iu;

/** A long number is given as its digits. */
export function numberIn(given: string, language: string | null): number | string | null {
  const text = inAscii(given);
  const [found, ...others] = text.matchAll(WRITTEN);
  if (!found || others.some(([written]) => written !== found[0])) return null;
  const before = text.slice(Math.max(0, found.index - 10), found.index);
  if (NAME_BEFORE.test(before) && !endsInCurrency(before)) return null;
  if (FACTOR_AFTER.test(text.slice(found.index + found[0].length))) return null;
  const digits = plainOf(found[0], language);
  if (digits === null) return null;
  const signed = MINUS_BEFORE.test(before) ? `-${digits}` : digits;
  if (isLongNumber(signed)) return signed;
  const isExact = Number.isSafeInteger(Number(digits)) || digits.replace('.', '').length <= MAX_DIGITS;
  return isExact ? Number(signed) : null;
}

export function hasDigits(text: string): boolean {
  return /\d/.test(inAscii(text));
}

/** The last four bits of an Arabic or Persian digit are its value. */
function inAscii(text: string): string {
  return text
    .normalize('NFKC')
    .replaceAll(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replaceAll('\u066b', '.')
    .replaceAll('\u066c', "'");
}

function endsInCurrency(text: string): boolean {
  // These scripts put no space before a number.
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]$/u.test(text)) return true;
  const code = CURRENCY_BEFORE.exec(text)?.[0].toUpperCase();
  return code !== undefined && (code.length < 3 || Intl.supportedValuesOf('currency').includes(code));
}

/** The digits with a point before the decimals, and nothing else. */
function plainOf(written: string, language: string | null): string | null {
  // Only here does the language decide. "7,90" and "1.234,50" can be read in one way, whoever wrote them.
  const doubtful = /^[1-9]\d{0,2}([.,])\d{3}$/.exec(written)?.[1];
  if (doubtful) {
    const role = roleOf(doubtful, language);
    return role ? written.replace(doubtful, role === 'decimal' ? '.' : '') : null;
  }
  if (/^\d*[.,]?\d+$/.test(written)) return written.replace(',', '.');
  // India groups in twos before the last three.
  const grouped = /^([1-9]\d{0,2}([.,'’ ])(?:(?:\d{3}\2)*|(?<=,)(?:\d{2},)+)\d{3})(?:(?!\2)[.,](\d+))?$/.exec(
    written,
  );
  if (!grouped) return null;
  const [, whole = '', , decimals] = grouped;
  return whole.replaceAll(/\D/g, '') + (decimals ? `.${decimals}` : '');
}

function roleOf(separator: string, language: string | null): string | undefined {
  try {
    const [locale] = Intl.NumberFormat.supportedLocalesOf(language?.replace('_', '-') ?? []);
    if (!locale) return undefined;
    // Austria groups money with a point, and other numbers with a space.
    return [{}, { style: 'currency', currency: 'EUR' } as const]
      .flatMap((options) =>
        new Intl.NumberFormat(locale, { ...options, numberingSystem: 'latn' }).formatToParts(1_234_567.5),
      )
      .find(({ value }) => value === separator)?.type;
  } catch {
    // The helpdesk's name for the language is no language tag.
    return undefined;
  }
}
