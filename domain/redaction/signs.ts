import { keyInWords } from '../wording/words.ts';

// One in ten order numbers of a card's shape passes the checksum. The words around a number, in English or
// German, tell which of the two it is.

/** Markup can put this much between a label and its number. */
const WINDOW_CHARACTERS = 400;
const MAX_READ_CHARACTERS = 5000;

const CARD = String.raw`(?:(?:credit|debit|master)?cards?(?:number|no|num)?|\p{L}*karten?(?:nummer|nr)?|visa|amex|maestro|american express|cc(?:num|number)?|pan)`;
const PAYING = String.raw`(?:pay(?:ment|ing)?|paid|charge[ds]?|bill(?:ing)?|(?:be)?zahl\p{L}*|abbuch\p{L}*|belast\p{L}*)`;
const THING = String.raw`(?:order|tracking|track|parcel|package|shipment|consignment|delivery|waybill|awb|invoice|booking|reference|ref|serial|imei|rma|bestell(?:ung)?|auftrags?|sendungs?(?:verfolgungs?)?|paket|liefer(?:ung)?|rechnungs?|buchungs?|referenz|serien|dhl|dpd|gls|ups|usps|fedex|hermes)`;
const NUMBER = String.raw`(?:number|num|no|nr|nummer|id|code|reference|ref)`;
const NAMED = String.raw`(?:${THING}|customer|kunden|return|retouren|ticket|confirmation|transaction)[ -]?${NUMBER}`;
/** What may stand between a label and its number. */
const LINK = String.raw`(?:[\s:=#.?"'*([\\–-]|\b(?:is|was|are|were|reads|should be|it['’]?s|here|(?:for|of) (?:it|this|that)|ist|war|lautet|lauten|sind|ich habe)\b){0,12}$`;
const EARLIER_NUMBERS = String.raw`[\s:]{1,4}(?:(?:are|were|sind|lauten)[\s:]{1,4})?(?:#?[\d*]{4,24}(?:,\s?|,? (?:and|und|or|oder) |\s{1,4}))*`;
const EXPIRY = String.raw`(?:0?[1-9]|1[0-2]) ?/ ?(?:20)?[2-4]\d(?![/.]?\d)`;
const CVC = String.raw`(?:c[vs]c2?|cvv2?|security code|(?:karten)?prüf(?:nummer|ziffer)|sicherheitscode)`;

const word = (source: string): RegExp => new RegExp(String.raw`(?<!\p{L})(?:${source})`, 'iu');
const whole = (source: string): RegExp => word(String.raw`(?:${source})(?!\p{L})`);

const ABOUT_CARD = whole(CARD);
const ABOUT_PAYING = whole(`${CARD}|${PAYING}`);
const ABOUT_USING = whole(`${PAYING}|used|refund|verwendet|benutzt|erstatte\\p{L}*`);
const ABOUT_THING = whole(`${NAMED}s?|${THING}(?:s|en)?|shipped|carrier|versand\\p{L}*`);
const AFTER_CARD_LABEL = word(`${CARD}(?:[ -]?${NUMBER})?${LINK}`);
const AFTER_NAME = word(
  String.raw`(?:${NAMED}|${THING} ?#)${LINK}|(?:${NAMED}[sn]|${THING}(?:s|en))${EARLIER_NUMBERS}#?$`,
);
const AFTER_THING = word(`${THING}(?: (?:it )?(?:with|mit der|mit) ${NUMBER})?${LINK}`);
const RIGHT_AFTER_THING = word(`${THING} #?$`);
const BEFORE_NAME = new RegExp(
  String.raw`^[\s,(]{1,3}(?:(?:is|ist) )?(?:my |the |meine |die )?${NAMED}\s*(?:[.!),]|$)`,
  'iu',
);
const BEFORE_CARD_DETAIL = new RegExp(
  String.raw`^[\s,;|(-]{1,6}${EXPIRY}|^\s?\(${CARD}\)|^ (?:is|ist) (?:my|the|meine|die) ${CARD}(?!\p{L})|` +
    String.raw`^\D{0,30}?(?<!\p{L})(?:(?:exp(?:iry|ires|iration)?|valid|gültig|ablauf\p{L}*)\P{N}{1,12}${EXPIRY}|${CVC}\P{N}{0,8}[\d*]{3})`,
  'iu',
);
const ASKING =
  /\?|(?<!\p{L})(?:please|send|give|tell|need|enter|provide|share|confirm|let \p{L}+ know|bitte|nenn|brauche|benötige)/iu;
const WANTED = whole(
  String.raw`${NAMED}(?![\s:#]*(?:is |ist |lautet )?[\d*])|(?:which|what|welche[rs]?) ${THING}|${NUMBER} (?:of|der) \p{L}+ ${THING}`,
);

const NAMED_CVC = new RegExp(
  String.raw`(?<!\p{L})${CVC}(?:[\s:=#."'-]|code|is|ist|lautet){0,6}(\d{3,4})(?!\d)`,
  'dgiu',
);
const FOLLOWING_CVC = new RegExp(
  String.raw`[\s,;|]{1,4}(?:(?:\p{L}{1,12}[ .:]{1,2}){0,2}${EXPIRY}[\s,;|]{1,4}(\d{3,4})(?![\d/])|(\d{3})(?=[ ,;|]{1,4}${EXPIRY}|\.? *(?:[\r\n<]|$)))`,
  'dyiu',
);

/** `card` and `reference` are what a number is called. `paying` only says that the talk is of payment. */
export type Sign = 'card' | 'reference' | 'paying' | 'none';

/** What the words around the number from `start` up to `end` say about it. */
export function signAround(text: string, start: number, end: number): Sign {
  const raw = text.slice(Math.max(0, start - WINDOW_CHARACTERS), start);
  const before = plain(raw);
  const after = plain(text.slice(end, end + WINDOW_CHARACTERS));
  if (AFTER_CARD_LABEL.test(before) || BEFORE_CARD_DETAIL.test(after)) return 'card';
  if (AFTER_NAME.test(before) || BEFORE_NAME.test(after)) return 'reference';
  const link = /https?:\/\/[^\s"<>]*$/.exec(raw)?.[0];
  if (link && signIn(link) !== 'none') return signIn(link);

  const sentence = sentencesOf(before.trimEnd()).at(-1) ?? '';
  const isInOnePiece = /^[\d*]+$/.test(text.slice(start, end));
  if (ABOUT_CARD.test(sentence)) {
    // "My card was charged twice for order 4000…", but "a new card for the order: 4111 1111…".
    return isInOnePiece && (RIGHT_AFTER_THING.test(before) || before.endsWith('#')) ? 'reference' : 'card';
  }
  // In fours it looks like a card, and "Please refund my order" on the line above does not change that.
  const isNamed = isInOnePiece || (!/[.\n]\s*$/.test(before) && !ABOUT_USING.test(sentence));
  if ((isNamed && AFTER_THING.test(before)) || /# ?$/.test(before)) return 'reference';
  return ABOUT_PAYING.test(`${sentence} ${sentencesOf(after)[0]}`) ? 'paying' : 'none';
}

/** What a whole text, or the name of a key, is about. */
export function signIn(text: string): Sign {
  const words = plain(text.slice(0, MAX_READ_CHARACTERS));
  if (ABOUT_CARD.test(words)) return 'card';
  if (ABOUT_PAYING.test(words)) return 'paying';
  return ABOUT_THING.test(words) ? 'reference' : 'none';
}

export function mentionsOrder(text: string): boolean {
  return ABOUT_THING.test(plain(text.slice(0, MAX_READ_CHARACTERS)));
}

/** Whether a message asks for an order or tracking number, and if so, whether for a card as well. */
export function askedFor(message: string): 'reference' | 'either' | null {
  const asking = sentencesOf(plain(message.slice(0, MAX_READ_CHARACTERS))).filter((each) =>
    ASKING.test(each),
  );
  if (!asking.some((each) => WANTED.test(each))) return null;
  return asking.some((each) => ABOUT_CARD.test(each)) ? 'either' : 'reference';
}

/** From where to where the CVCs are that are called so. */
export function namedCvcs(text: string): [number, number][] {
  return Array.from(text.matchAll(NAMED_CVC), ({ indices }) => indices?.[1] ?? [0, 0]);
}

/** The same for a bare one behind the card number that ends here, with or without its expiry date between. */
export function cvcAfter(text: string, end: number): [number, number] | undefined {
  FOLLOWING_CVC.lastIndex = end;
  const indices = FOLLOWING_CVC.exec(text)?.indices;
  return indices?.[1] ?? indices?.[2];
}

function plain(text: string): string {
  return keyInWords(`|${text.replaceAll(/<[a-z/!][^<>]*>|&#?\w{1,8};/gi, ' ')}|`)
    .slice(1, -1)
    .replaceAll(/[^\S\n]+/g, ' ');
}

function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?])(?<!\b(?:no|nr)\.)\s|\n/);
}
