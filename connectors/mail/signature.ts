import { OBJECTS, POINTS_BELOW, SPEAKS } from './vocabulary.ts';

// Where a message ends and its writer's details begin. Their shape is enough to keep them out of a search for
// a topic or a number. What a customer has agreed to or answered is cut only on evidence.

const MAX_SIGNATURE_LINES = 40;
const MAX_LINE_CHARACTERS = 160;
const MAX_TITLE_WORDS = 5;

const DASHES = /^--$/;
const REGARDS =
  /^(?:(?:(?:many )?thanks|thank you|(?:vielen )?danke?)(?: and| und| &|,)? )?(?:(?:with )?(?:(?:kind|best|warm)(?:est)? )?(?:regards|wishes)|(?:yours )?(?:sincerely|faithfully)|yours truly|(?:all the )?best|(?:mit )?(?:(?:freundlich|best|viel|lieb|herzlich|schön)e[nmr]? )?gr(?:ü|ue|u)(?:ß|ss)(?:en?)?|mfg|lg|vg)[\s,.!]*$/i;
const THANKS =
  /^(?:cheers|(?:many )?thanks(?: in advance)?|thank you|(?:vielen )?danke?(?: im voraus)?)[\s,.!]*$/i;
const RULE = /^(?:-{2,}|_{3,})$/;
const DEVICE = String.raw`(?:(?:my|meinem|meiner|der|the|for|für|on|app|android|ios|windows(?: 1\d)?|i?phone|ipad|smartphone|tablet|handy|mobile?|device|gerät|samsung|galaxy|google|pixel|huawei|blackberry|outlook|g?mail|yahoo|proton|aol|gmx|web\.de|sparrow)[ /-]?)+`;
const SENT_FROM = new RegExp(
  String.raw`^(?:(?:(?:this (?:message|mail) was )?sent (?:from|with|via|using)|get(?= outlook)|gesendet (?:von|mit)) ${DEVICE}|(?:diese nachricht wurde )?(?:von|mit) ${DEVICE}(?:mit ${DEVICE})?gesendet)\.?(?: ?[<[(]https?://[\w./-]+[>\])])?$`,
  'i',
);
const FOOTER =
  /\b(?:this (?:e-?mail|message)\b.{0,80}\b(?:confidential|privileged|intended (?:only|solely|for))|(?:not|are) the intended recipient|diese (?:e-?mail|nachricht)\b.{0,80}\bvertraulich|registered (?:office|in england)|before printing|sitz der gesellschaft|amtsgericht|registergericht|geschäftsführ(?:er|ung)\s*:|ust-?id|hrb ?\d)/i;

const PLACE = /(?:^|[,|·•] *)(?:[A-Z]{1,2}-)?\d{4,5} \p{Lu}\p{Ll}{2}|\p{L}, [A-Z]{2} \d{5}\b/u;
const CONTACT =
  /^(?:tel|phone|mob|fax|cell|[tmf][.:])\D{0,12}[+(\d]|^\+\d[\d ()/-]{6,}$|^(?:\S+: *)?(?:\S+@\S+|www\.\S+)$/i;
const ADDRESSES = /\S+@\S+|(?:www\.|https?:)\S+/g;
const MEANT_FOR_US =
  /\?|^p\.? ?s\b|^#?\d{1,8}$|#\w|\b(?:orders?|invoice|bestell\w*|auftrag\w*|rechnung\w*|not|no|only|if|keep|please|nicht|nur|wenn|falls|kein\w*|bitte)\b(?!\. ?\d)|\b(?:order|bestell\w*) n[or]\b/i;
const JOINING_WORDS = /^(?:of|and|the|at|for|und|für|von|van|der|de|am|an|im|bei|&)$/;

// Each of these is a whole detail, with no room for a remark.
const PHONE =
  /^(?:(?:tel(?:efon|ephone)?|phone|mob(?:ile?)?|fax|cell|[tmf])[.: ]+[+(]?|\+)\d[\d ()/.-]{5,}$/i;
const WEBSITE = /^(?:web: *)?(?:https?:\/\/)?www\.[a-z\d.-]+\/?$/i;
const STREET =
  /^(?:\d{1,5}[a-z]? )?(?:[\p{L}.'-]+ ){0,2}(?:street|st|road|rd|avenue|ave|lane|drive|square|[\p{L}-]*(?:stra(?:ß|ss)e|str|weg|gasse|platz|allee))\.?(?: \d{1,4}[a-z]?)?$/iu;
const TOWN = /^(?:[A-Z]{1,2}-)?\d{4,5} \p{Lu}[\p{Ll}-]+$/u;
const COMPANY = /^(?:\p{Lu}[\p{L}-]* ){1,3}(?:Ltd|Limited|Inc|LLC|plc|GmbH|AG|KG|UG)\.?$/u;
const HONORIFIC = /^(?:mrs?|ms|dr|prof|herr|frau)$/;

/** What is known of whoever wrote a message. */
export interface Sender {
  /** Their names and mail addresses. */
  names: string[];
  /** The texts that they sent before. */
  earlier: string[];
}

export const STRANGER: Sender = { names: [], earlier: [] };

/** The message without what looks like a sign-off, a signature or a footer. It may be empty. */
export function withoutSignature(text: string): string {
  const footers = legalLinesOf(text);
  const lines = linesOf(text).filter((line) => !footers.has(line));
  const firstWritten = lines.findIndex(Boolean);
  const earliest = Math.max(firstWritten + 1, lines.length - MAX_SIGNATURE_LINES);
  const signOff = lines.findIndex((line, index) => index >= earliest && isSignOff(line));
  const start = signOff === -1 ? startOfDetails(lines, earliest) : signOff;
  return lines
    .filter((line, index) => index < start || !(isSignOff(line) || isDetail(line)))
    .join('\n')
    .trim();
}

/**
 * The lines of a message that no evidence shows to be its signature. Each line needs its own, so one that is
 * typed into or under a signature stays.
 */
export function withoutKnownSignature(text: string, { names, earlier }: Sender): string {
  const nameWords = names.filter((name) => !name.includes('@') && !saysSomething(name)).flatMap(wordsOf);
  const isName = (line: string): boolean => isNameOf(nameWords, line);
  const read = (message: string): string[] =>
    linesOf(message).flatMap((line) => (line ? withNameApart(line, isName) : []));
  const lines = read(text);
  const placeOf = (test: (line: string) => boolean): number => {
    const place = lines.findIndex((line, at) => at > 0 && test(line));
    return place === -1 ? Infinity : place;
  };
  const dashes = placeOf((line) => DASHES.test(line));
  const mark = placeOf((line) => DASHES.test(line) || REGARDS.test(line));
  const start = Math.min(mark, placeOf(isName));
  const isContact = (line: string, at: number): boolean =>
    at > start &&
    ((line.includes('@') && names.includes(line)) || isContactDetail(line, lines[at - 1] ?? '', isName));
  const lastContact = lines.findLastIndex(isContact);

  // Dashes vouch for the titles between them and the contact details. Where the sender's name is unknown, it
  // is the line under the dashes, or the line between a sign-off and the contact details.
  const isMarked = (line: string, at: number): boolean => {
    const isNamesPlace = nameWords.length === 0 && at === mark + 1;
    const isPlaced = at < lastContact ? at > dashes || isNamesPlace : isNamesPlace && mark === dashes;
    return isPlaced && isTitle(line) && line.includes(' ') && !saysSomething(line);
  };

  // Customers repeat complaints too, so a line that was in every message needs two more signs.
  const before = earlier
    .map(read)
    .filter(({ length }) => length > 0)
    .map((message) => new Set(message.slice(1)));
  const footers = legalLinesOf(text);
  const isHabit = (line: string, at: number): boolean => {
    if (before.length === 0 || !before.every((message) => message.has(line))) return false;
    if (footers.has(line) || line.length > MAX_LINE_CHARACTERS) return footers.has(line);
    const signs = [at > start, before.length > 1, isTitle(line) || CONTACT.test(line) || PLACE.test(line)];
    return signs.filter(Boolean).length > 1 && !saysSomething(line);
  };

  const signs = [
    isName,
    isContact,
    isMarked,
    isHabit,
    (line: string) => RULE.test(line) || REGARDS.test(line),
  ];
  return lines.filter((line, at) => at === 0 || !signs.some((sign) => sign(line, at))).join('\n');
}

/**
 * A free answer, up to a sign-off that has only a known signature under it. Without a sign-off, a name or an
 * address may be what was asked for.
 */
export function withoutClosing(text: string, sender: Sender): string {
  const lines = linesOf(text);
  const earliest = Math.max(lines.findIndex(Boolean) + 1, lines.length - MAX_SIGNATURE_LINES);
  const signOff = lines.findLastIndex(
    (line, at) => at >= earliest && isSignOff(line) && !isSignOff(lines.slice(0, at).findLast(Boolean) ?? ''),
  );
  const answer = lines.slice(0, signOff).join('\n').trim();
  const closing = withoutKnownSignature(['…', ...lines.slice(signOff)].join('\n'), sender).split('\n');
  const isClosed =
    signOff !== -1 &&
    closing.slice(1).every(isSignOff) &&
    !POINTS_BELOW.test(answer) &&
    !answer.endsWith(':');
  return isClosed ? answer : lines.join('\n').trim();
}

/** Without "Sent from my phone", which is known word for word. */
function linesOf(text: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter((line) => line.length > MAX_LINE_CHARACTERS || !SENT_FROM.test(line));
}

function legalLinesOf(text: string): Set<string> {
  const [, ...paragraphs] = linesOf(text).join('\n').trim().split('\n\n');
  const legal = paragraphs.flatMap((paragraph) => {
    const lines = paragraph.split('\n');
    const start = lines.findIndex((line) => FOOTER.test(line));
    return start === -1 ? [] : lines.slice(start);
  });
  return new Set(
    legal.filter((line) => line !== '' && !OBJECTS.test(line) && !/\?|\b(?:I|[Ii]ch)\b/.test(line)),
  );
}

function isSignOff(line: string): boolean {
  return RULE.test(line) || REGARDS.test(line) || THANKS.test(line);
}

function saysSomething(line: string): boolean {
  const words = line.replaceAll(ADDRESSES, '');
  return OBJECTS.test(words) || SPEAKS.test(words) || /[?\p{Extended_Pictographic}]/u.test(words);
}

function wordsOf(text: string): string[] {
  return (
    text
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}]+/gu) ?? []
  );
}

/** Some of the name's words, with initials for the others, and nothing else. */
function isNameOf(name: string[], line: string): boolean {
  const words = wordsOf(line);
  const isWhole = (word: string): boolean => word.length > 1 && name.includes(word);
  const isShort = (word: string): boolean =>
    HONORIFIC.test(word) || name.some(([initial]) => initial === word);
  return (
    /^[\p{L}\p{M} .,'’–—-]+$/u.test(line) &&
    words.some(isWhole) &&
    words.every((word) => isWhole(word) || isShort(word))
  );
}

/** "Regards, Ann" as two lines. */
function withNameApart(line: string, isName: (line: string) => boolean): string[] {
  if (line.length > MAX_LINE_CHARACTERS || isName(line)) return [line];
  const splits = [...line.matchAll(/ /g)].map(({ index }) => [line.slice(0, index), line.slice(index + 1)]);
  return (
    splits.find(([head = '', tail = '']) => (/[,.!]$/.test(head) || isSignOff(head)) && isName(tail)) ?? [
      line,
    ]
  );
}

/** A postal code counts only after a street, since by itself it could be an order's number. */
function isContactDetail(line: string, above: string, isName: (line: string) => boolean): boolean {
  if (line.length > MAX_LINE_CHARACTERS || saysSomething(line)) return false;
  const parts = line.split(/ *[,|·•] */);
  const isStreet = (part: string): boolean => STREET.test(part) && /\d/.test(part);
  return parts.every(
    (part, at) =>
      [PHONE, WEBSITE, COMPANY].some((detail) => detail.test(part)) ||
      isName(part) ||
      isStreet(part) ||
      (TOWN.test(part) && isStreet(parts[at - 1] ?? above.slice(0, MAX_LINE_CHARACTERS))),
  );
}

/** A few capitalised words, such as a name or a job title. Words in capitals may be shouted. */
function isTitle(line: string): boolean {
  const words = line
    .replace(/^-+ ?/, '')
    .split(/,? /)
    .filter((word) => !JOINING_WORDS.test(word));
  return (
    words.length <= MAX_TITLE_WORDS &&
    /\p{Ll}/u.test(line) &&
    words.every((word) => /^\p{Lu}[\p{L}.'’-]*$/u.test(word))
  );
}

/**
 * Where a signature without a sign-off starts. It is recognised by a postal address or contact details,
 * unless the text before announces them, as in "My new address is:".
 */
function startOfDetails(lines: string[], earliest: number): number {
  const start = Math.max(earliest, lines.findLastIndex((line) => !isDetail(line)) + 1);
  const details = lines.slice(start).filter(Boolean);
  const isAnnounced = /:$|\b(?:address|adresse|anschrift|is|ist|lautet)\W*$/i.test(
    lines.slice(0, start).findLast(Boolean) ?? '',
  );
  const isSignature =
    details.some((line) => PLACE.test(line) || CONTACT.test(line)) &&
    (details.length > 1 || /[,|·•]/.test(details.join()));
  return isSignature && !isAnnounced ? start : lines.length;
}

/** Whether a line looks like part of a signature: a title, or numbers and addresses with hardly a word. */
function isDetail(line: string): boolean {
  if (line.length > MAX_LINE_CHARACTERS) return false;
  const words = line.replaceAll(ADDRESSES, '');
  if (OBJECTS.test(words)) return false;
  if (line === '' || CONTACT.test(line)) return true;
  if (MEANT_FOR_US.test(line)) return false;
  if (!/\d/.test(line) && words === line) return isTitle(line) && !SPEAKS.test(line);
  const ordinaryWords = line
    .split(' ')
    .filter((word) => /^(?:\p{Ll}+[.,!]?$|\p{Lo})/u.test(word) && !JOINING_WORDS.test(word));
  return ordinaryWords.length < 2;
}
