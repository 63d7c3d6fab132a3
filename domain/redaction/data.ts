import type { Redaction } from '../model/config.ts';
import { isLongNumber, type Json } from '../model/json.ts';
import { keyInWords } from '../wording/words.ts';
import { masked } from './mask.ts';
import { mentionsOrder, type Sign, signIn } from './signs.ts';

// Masking in JSON, where a value's keys say what it is.

const HIDDEN = '[secret]';

/** These are tested on a key without its letter case and separators. How it ends says what the value is. */
const SECRET =
  /(?:pass(?:word|wort|wd|phrase|code)|kennwort|pwd|secret|credential|jwt|c[vs]c|cvv|securitycode|cardverification|(?:recovery|backup)code|(?:api|access|private|secret|signing|encryption|auth|client|app|ssh|master|session|admin|account|service|subscription|consumer|stripe)key|secret(?:answer|keybase))s?(?:hash|digest|salt|value|code|confirm|confirmation|plain|text|encrypted)?\d*$/;
const SECRET_BY_ITSELF =
  /^(?:pass|(?:card)?pin|t?otp|auth|(?:proxy)?authorization|bearer|(?:set|session)?cookie)$/;
const TOKEN = /token(?:hash|value)?\d*$|(?:access|refresh|api|auth)tokens$/;
const NEEDED_TOKEN =
  /(?:page|paging|pagination|next|prev|previous|continuation|cursor|scroll|sync|tracking|idempotency|cart|checkout|order|return|quote|shipment)token$/;
const QUOTED_PAIR = /(["'])([\w -]{1,60})\1(\s{0,4}:\s{0,4})("(?:[^"\\]|\\.){1,4000}"|'[^']{1,4000}'|\d+)/g;
/** As in a form or in XML. A link's `token=` stays, since the customer may need the link. */
const BARE_PAIR = /(?<![\w-])(<[\w-]{1,60}>|[\w-]{1,60}=)[^\s<&"]{1,4000}/g;

/** Such a key says nothing by itself, so the one above it counts. */
const VAGUE = /^(?:number|num|no|nr|nummer|code)s?$/;
const IDENTIFIER = /(?:^| )(?:ids?|url|link|email|sku|barcode|ean|gtin|phone|token|key|cursor)$/;
const CARD_DETAIL = /^(?:exp|expiry|expiration|cvc|cvv|cardholder|last ?4)\b/;

/** Blanks the values under keys that name a secret, at any depth, and also in JSON that a text quotes. */
export function withoutSecretValues(value: Json, isSecret = false): Json {
  if (value === null || value === '' || typeof value === 'boolean') return value;
  if (typeof value === 'string') return isSecret ? HIDDEN : withoutQuotedSecrets(value);
  if (typeof value === 'number') return isSecret ? HIDDEN : value;
  if (Array.isArray(value)) return value.map((item) => withoutSecretValues(item, isSecret));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      withoutSecretValues(item, isSecret || namesSecret(nameOf(key, value))),
    ]),
  );
}

export function withoutQuotedSecrets(text: string): string {
  return text
    .replaceAll(QUOTED_PAIR, (pair, quote: string, key: string, colon: string) =>
      namesSecret(key) ? `${quote}${key}${quote}${colon}${quote}${HIDDEN}${quote}` : pair,
    )
    .replaceAll(BARE_PAIR, (pair, label: string) =>
      SECRET.test(label.toLowerCase().replaceAll(/\W|_/g, '')) ? label + HIDDEN : pair,
    );
}

function namesSecret(key: string): boolean {
  const name = key.toLowerCase().replaceAll(/[^a-z\d]/g, '');
  return SECRET.test(name) || SECRET_BY_ITSELF.test(name) || (TOKEN.test(name) && !NEEDED_TOKEN.test(name));
}

/**
 * Masks every text, number and key. `name` is what the whole is called, and `known` are numbers that have
 * been let through before, such as the one that a tool was asked about.
 */
export function maskedData(data: Json, kinds: readonly Redaction[], name = '', known: string[] = []): Json {
  function walk(value: Json, sign: Sign): Json {
    if (typeof value === 'string') return text(value, sign);
    if (typeof value === 'number') return number(value, sign);
    if (value === null || typeof value === 'boolean') return value;
    if (Array.isArray(value)) return value.map((item) => walk(item, sign));
    const around = signAmong(Object.keys(value), sign);
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        text(key, sign),
        isLongId(key, item) ? item : walk(item, signOfKey(nameOf(key, value), around)),
      ]),
    );
  }
  function text(value: string, sign: Sign): string {
    // A key describes a value, and not every number in a sentence.
    const isProse = sign === 'reference' && /\p{L}{2}\s|\s\p{L}{2}/u.test(value);
    return masked(value, kinds, { sign: isProse ? 'none' : sign, known });
  }
  function number(value: number, sign: Sign): Json {
    if (!Number.isInteger(value)) return value;
    // Parsing has rounded so long a number, which spoils its checksum but leaves most of its digits.
    if (!Number.isSafeInteger(value) && sign === 'card' && kinds.includes('card')) return HIDDEN;
    const hidden = text(String(value), sign);
    return hidden === String(value) ? value : hidden;
  }
  return kinds.length === 0 ? data : walk(data, signIn(name));
}

/** A `cardId` or `paymentId` with more digits than nearly any card is an id, whatever its checksum. */
function isLongId(key: string, value: Json): boolean {
  return isLongNumber(value) && / id$/.test(keyInWords(key));
}

/** In `{ name: 'password', value: … }`, the value goes by the name. */
function nameOf(key: string, object: Record<string, Json>): string {
  const name = key.toLowerCase() === 'value' && (object['name'] ?? object['key'] ?? object['label']);
  return typeof name === 'string' ? name : key;
}

function signOfKey(key: string, around: Sign): Sign {
  const words = keyInWords(key).replaceAll(/[^\p{L}\d]+/gu, ' ');
  if (VAGUE.test(words) || /^\d+$/.test(words)) return around;
  const sign = signIn(words);
  if (sign === 'card') return sign;
  if (IDENTIFIER.test(words)) return 'reference';
  // `orderNumber` and `orders` are references, and `orderNote` is not.
  const head =
    words
      .replace(/ (?:number|num|no|nr|nummer|code)s?$/, '')
      .split(' ')
      .at(-1) ?? '';
  return sign === 'reference' && !mentionsOrder(head) && !mentionsOrder(`${head} number`) ? 'none' : sign;
}

/** What an object is, by its keys and by what it is called. */
function signAmong(keys: string[], called: Sign): Sign {
  if (keys.some((key) => CARD_DETAIL.test(keyInWords(key)))) return 'card';
  return called === 'none' && keys.some((key) => mentionsOrder(key)) ? 'reference' : called;
}
