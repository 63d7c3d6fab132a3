import { type Group, groupsFrom, placesOf } from './groups.ts';

const MIN_DIGITS = 13;
const MAX_DIGITS = 19;
/** The longest card number has five groups, which a line break or markup may split further. */
const MAX_GROUPS = 8;
const DIGITS = new RegExp(`\\d{1,${MAX_DIGITS + 1}}`, 'y');

const ISSUERS = Object.values({
  visa: /^4(\d{12}|\d{15}|\d{18})$/,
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

export interface Card {
  /** Where its digits are. */
  places: number[];
  /** Written like this it is more often something else, so it counts only if it is called a card. */
  isUnlikely: boolean;
}

/** The card number that starts here. The shortest counts, since a CVC may follow. */
export function cardAt(text: string, start: number): Card | null {
  const groups: Group[] = [];
  const cuts: Cut[] = [];
  let digits = '';
  let unlikely: Card | null = null;
  for (const group of groupsFrom(text, start, DIGITS)) {
    if (!UNSEEN.test(group.gap)) cuts.push({ after: digits.length, gap: group.gap });
    groups.push(group);
    digits += group.characters;
    if (digits.length > MAX_DIGITS || groups.length > MAX_GROUPS) break;
    if (!isCardNumber(digits) || !isGroupedAsCard(cuts, digits.length)) continue;
    // Visa's old 13 digits are today a barcode's, or a German phone's.
    const isUnlikely = digits.length === MIN_DIGITS || isList(text, groups, cuts);
    if (!isUnlikely) return { places: placesOf(groups), isUnlikely };
    unlikely = { places: placesOf(groups), isUnlikely };
  }
  return unlikely;
}

function isCardNumber(digits: string): boolean {
  return digits.length >= MIN_DIGITS && ISSUERS.some((issuer) => issuer.test(digits)) && passesLuhn(digits);
}

/**
 * One number in ten passes the checksum by chance, so the grouping is what tells a card from dates and
 * phones.
 */
function isGroupedAsCard(cuts: Cut[], length: number): boolean {
  const isUsual = ({ after }: Cut): boolean =>
    after % 4 === 0 || (after === 10 && length < 16) || (after === 7 && length === MIN_DIGITS);
  const unusual = cuts.filter((cut) => !isUsual(cut));
  return unusual.length <= 1 && unusual.every(({ gap }) => LINE_BREAK.test(gap));
}

/** Two numbers of eight digits make sixteen, and so do any four in a longer list of four-digit ones. */
function isList(text: string, groups: Group[], cuts: Cut[]): boolean {
  const [first] = cuts;
  const commas = cuts.filter(({ gap }) => gap.includes(',')).length;
  if (commas === 0)
    return (
      cuts.length === 1 && first?.after === 8 && (LINE_BREAK.test(first.gap) || first.gap.trim() === '/')
    );
  const places = placesOf(groups);
  const [start, end] = [Math.min(...places), Math.max(...places) + 1];
  const goesOn =
    /\d, ?$/.test(text.slice(Math.max(0, start - 3), start)) || /^, ?\d{4}/.test(text.slice(end, end + 6));
  return commas < cuts.length || commas < 2 || goesOn;
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let fromEnd = 0; fromEnd < digits.length; fromEnd++) {
    const value = Number(digits.at(-1 - fromEnd)) * (1 + (fromEnd % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}
