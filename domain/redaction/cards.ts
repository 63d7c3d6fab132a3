import { type Group, groupsFrom, placesOf } from './groups.ts';

const MIN_DIGITS = 14;
const MAX_DIGITS = 19;
/** The longest card number has five groups, which a line break or markup may split further. */
const MAX_GROUPS = 8;
const DIGITS = new RegExp(`\\d{1,${MAX_DIGITS + 1}}`, 'y');

/** Visa's old 13 digits are left out: today such a number is a barcode, or a German phone's. */
const ISSUERS = Object.values({
  visa: /^4(\d{15}|\d{18})$/,
  mastercard: /^5[1-5]\d{14}$/,
  mastercardAndMir: /^2[2-7]\d{14}$/,
  americanExpress: /^3[47]\d{13}$/,
  diners: /^3[0689](\d{12}|\d{14})$/,
  jcb: /^35\d{14}$/,
  maestroDiscoverAndUnionPay: /^(5[06-8]|6\d)\d{14,17}$/,
});

/** Inline markup and invisible characters, which a reader does not see as a gap. */
const UNSEEN = /^(?:<\/?(?:a|b|em|font|i|span|strong|u|wbr)\b[^<>]*>|[\u00ad\u200b-\u200f\u2060])*$/i;
const LINE_BREAK = /[\r\n]|<\/?(?:br|div|li|p|t[dhr])\b/i;

/** A gap that a reader sees, after so many digits. */
interface Cut {
  after: number;
  gap: string;
}

/** Where the digits of the card number that starts here are. The shortest counts, since a CVC may follow. */
export function cardAt(text: string, start: number): number[] | null {
  const groups: Group[] = [];
  const cuts: Cut[] = [];
  let digits = '';
  for (const group of groupsFrom(text, start, DIGITS)) {
    if (!UNSEEN.test(group.gap)) cuts.push({ after: digits.length, gap: group.gap });
    groups.push(group);
    digits += group.characters;
    if (digits.length > MAX_DIGITS || groups.length > MAX_GROUPS) break;
    if (isCardNumber(digits) && isGroupedAsCard(cuts, digits.length)) return placesOf(groups);
  }
  return null;
}

function isCardNumber(digits: string): boolean {
  return digits.length >= MIN_DIGITS && ISSUERS.some((issuer) => issuer.test(digits)) && passesLuhn(digits);
}

/**
 * One number in ten passes the checksum by chance, so the grouping is what tells a card from dates and
 * phones.
 */
function isGroupedAsCard(cuts: Cut[], length: number): boolean {
  const unusual = cuts.filter(({ after }) => after % 4 !== 0 && !(after === 10 && length < 16));
  // A list has a number on each line, and two of eight digits make sixteen.
  const isPair =
    cuts.length === 1 && cuts[0]?.after === 8 && (LINE_BREAK.test(cuts[0].gap) || cuts[0].gap.trim() === '/');
  return !isPair && unusual.length <= 1 && unusual.every(({ gap }) => LINE_BREAK.test(gap));
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let fromEnd = 0; fromEnd < digits.length; fromEnd++) {
    const value = Number(digits.at(-1 - fromEnd)) * (1 + (fromEnd % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}
