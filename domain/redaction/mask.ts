import { cardAt } from './cards.ts';
import { matchAt } from './groups.ts';
import { ibanAt } from './ibans.ts';

export const REDACTIONS = ['card', 'iban'] as const;

export type Redaction = (typeof REDACTIONS)[number];

const SHOWN_CHARACTERS = 4;
/** One byte long, so that masking never makes a text longer than a size limit allows. */
const MASK = '*';

/** Arabic, Persian and full-width digits. The last four bits of each are its value. */
const OTHER_DIGITS = /[\u0660-\u0669\u06f0-\u06f9\uff10-\uff19]/g;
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
export function masked(text: string, kinds: readonly Redaction[]): string {
  if (kinds.length === 0) return text;
  const inAscii = text.replaceAll(OTHER_DIGITS, (digit) => String(digit.charCodeAt(0) % 16));
  const isHidden = hiddenPlaces(inAscii, kinds);
  if (!isHidden.includes(1)) return text;
  return text
    .split('')
    .map((character, at) => (isHidden[at] ? MASK : character))
    .join('');
}

/** Where two readings overlap, nobody can tell which is the real number, so both are hidden. */
function hiddenPlaces(text: string, kinds: readonly Redaction[]): Uint8Array {
  const isHidden = new Uint8Array(text.length);
  let foundUntil = -1;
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
    const places = (kinds.includes('iban') && iban) || (kinds.includes('card') && cardAt(text, at)) || [];
    for (const place of places.slice(0, -SHOWN_CHARACTERS)) isHidden[place] = 1;
    foundUntil = Math.max(foundUntil, ...places);
  }
  return isHidden;
}
