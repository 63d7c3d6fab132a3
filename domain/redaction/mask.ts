import type { Redaction } from '../model/config.ts';
import { type Card, cardAt } from './cards.ts';
import { matchAt } from './groups.ts';
import { ibanAt } from './ibans.ts';
import { cvcAfter, namedCvcs, type Sign, signAround } from './signs.ts';

export const DEFAULT_REDACTIONS: Redaction[] = ['card'];

/** What is known about a text from outside it. */
export interface Hints {
  /** What its key, or the question that it answers, calls a number. The text's own words come first. */
  sign?: Sign;
  /** These numbers are no cards, unless the text says so. */
  known?: string[];
}

const SHOWN_CHARACTERS = 4;
/** Reading the words around a number takes time. Past this many in a text, they are masked unread. */
const MAX_JUDGED_NUMBERS = 2000;
/** One byte long, so that masking never makes a text longer than a size limit allows. */
const MASK = '*';

/** Arabic, Persian and full-width digits. The last four bits of each are its value. */
const OTHER_DIGITS = /[\u0660-\u0669\u06f0-\u06f9\uff10-\uff19]/g;
const MASKED_NUMBER = /(?:\*[ .-]?){9,15}\d(?:[ .-]?\d){3}/;
const START = /(?<!\d)\d|(?<![a-z\d])[a-z]|(?<=iban)[a-z]/iy;
const DATA_URL = /data:[\w/+.=;-]{0,200};base64,[\w+/=]*/;
/** USPS and DHL print theirs in fours, of which any four may look like a card's. */
const PARCEL_NUMBER = /(?:9[1-5]\d\d(?: \d{4}){4,5} \d\d|00\d\d(?: \d{4}){4})(?! ?\d)/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?!\d)/;
/** No number is looked for inside these, nor inside an IBAN that is to stay. */
const SPARED = new RegExp([DATA_URL, PARCEL_NUMBER, UUID].map(({ source }) => source).join('|'), 'iy');

/**
 * Hides all but the last four characters of each such number, and leaves what stands between them in place.
 * Masking twice changes nothing more.
 */
export function masked(text: string, kinds: readonly Redaction[], hints: Hints = {}): string {
  if (kinds.length === 0) return text;
  const inAscii = text.replaceAll(OTHER_DIGITS, (digit) => String(digit.charCodeAt(0) % 16));
  const isHidden = hiddenPlaces(inAscii, kinds, hints);
  if (!isHidden.includes(1)) return text;
  return text
    .split('')
    .map((character, at) => (isHidden[at] ? MASK : character))
    .join('');
}

/** Whether the text has a masked number, and no word of cards or paying near it. */
export function hasUnexplainedMask(text: string): boolean {
  const found = MASKED_NUMBER.exec(text);
  return found !== null && signAround(text, found.index, found.index + found[0].length) === 'none';
}

/** Where two readings overlap, nobody can tell which is the real number, so both are hidden. */
function hiddenPlaces(text: string, kinds: readonly Redaction[], hints: Hints): Uint8Array {
  const isHidden = new Uint8Array(text.length);
  let foundUntil = -1;
  let judged = 0;
  const cvcs = kinds.includes('card') ? namedCvcs(text) : [];
  for (let at = 0; at < text.length; at++) {
    // The last four characters would look like the start of a number to a second pass, so they are tried as
    // one now.
    const followsMask = isHidden[at - 1] && !isHidden[at];
    if (!followsMask && !matchAt(text, at, START)) continue;
    const iban = ibanAt(text, at);
    const spared =
      iban && !kinds.includes('iban') ? Math.max(...iban) + 1 - at : matchAt(text, at, SPARED).length;
    if (spared > 0 && at > foundUntil) {
      at += spared - 1;
      continue;
    }
    let places = kinds.includes('iban') ? iban : null;
    const card = !places && kinds.includes('card') ? cardAt(text, at) : null;
    if (card && (++judged > MAX_JUDGED_NUMBERS ? !card.isUnlikely : isCard(text, card, hints))) {
      places = card.places;
      const cvc = cvcAfter(text, Math.max(...places) + 1);
      if (cvc) cvcs.push(cvc);
    }
    if (!places) continue;
    for (const place of places.slice(0, -SHOWN_CHARACTERS)) isHidden[place] = 1;
    foundUntil = Math.max(foundUntil, ...places);
  }
  for (const [start, end] of cvcs) isHidden.fill(1, start, end);
  return isHidden;
}

function isCard(text: string, { places, isUnlikely }: Card, hints: Hints): boolean {
  const [start, end] = [Math.min(...places), Math.max(...places) + 1];
  const around = signAround(text, start, end);
  const sign = around === 'none' ? hints.sign : around;
  if (sign === 'card') return true;
  return !isUnlikely && sign !== 'reference' && !hints.known?.includes(text.slice(start, end));
}
