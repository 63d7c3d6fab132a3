// Recognises an attribution: the line above a quote, such as "On 5 May 2026 at 9:12, Ann <ann@shop.example>
// wrote:". It is a date, a name, an address and a verb in one of a few orders, and nothing else. A sentence
// by the customer has words left over.

import {
  CHINESE_DATE_PART,
  CLOCK_WORD,
  DATE_LINK,
  FIRST_PERSON,
  isCalendarWord,
  SECOND_PERSON,
  WROTE,
} from './vocabulary.ts';

const MAX_LINES = 3;
const MAX_CHARACTERS = 400;
const MAX_NAME_WORDS = 7;
const MAX_LOWER_CASE_NAME_WORDS = 2;

const ADDRESS = /(?:[<[] ?(?:mailto:)?)?[\w.+=%'-]+ ?@ ?[\w.-]+\w(?: ?[>\]])*/;
const TOKEN = new RegExp(
  `(?<a>(?:${ADDRESS.source} ?)+)|(?<v>${WROTE.source})|(?<d>${CHINESE_DATE_PART.source}|\\d{1,4}(?:[:./h-]\\d{1,4})*(?!\\d))|"[^"<>]+"|(?:(?![写寫]道)[\\p{L}\\p{M}_])+|\\d+|[!?。！？]|(?<=\\p{Ll}{2})\\.(?= )`,
  'gu',
);
const ENDING = /(?:[:：>]|--)$/;
export const TIME = /(?<![\d.])\d\d?[:.h]\d\d(?![.\d])/;
export const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d/;

/**
 * The possible orders. Each token of a line becomes one letter: d for part of a date, a for an address, v for
 * the verb, and n for any other word.
 */
const SHAPES = [
  /^(?<date>d+)(?<name>n[nd]*)?(?:av?|v)$/d,
  /^(?<date>d+)v(?<name>[nd]*)a?$/d,
  /^(?<name>[nd]*)a?v(?<date>d+)$/d,
  /^(?<name>[nd]*)a(?<date>d*)v$/d,
  /^v(?<name>[nd]*)a(?<date>d+)$/d,
];

interface Attribution {
  isDated: boolean;
  /** Only a mail program writes all this, so it needs no `>` after it to prove that history follows. */
  isComplete: boolean;
}

/**
 * How many of the first lines are an attribution, which may be wrapped. `isQuoteMarked` says that lines
 * starting with `>` follow.
 */
export function attributionLength(lines: string[], isQuoteMarked: boolean): number {
  for (let count = [...lines.slice(0, MAX_LINES), ''].indexOf(''); count > 0; count--) {
    const found = parse(lines.slice(0, count));
    if (!found) continue;
    // If the later lines are an attribution by themselves, the first is the customer's name or number.
    const startsLater = lines.slice(1, count).some((_, at) => parse(lines.slice(at + 1, count))?.isDated);
    const opens = [YEAR, TIME, /[<@]/].some((sign) => sign.test(lines[0] ?? ''));
    const isWhole = count === 1 || (found.isDated && opens && !startsLater);
    if (isWhole && (isQuoteMarked || found.isComplete)) return count;
  }
  return 0;
}

function parse(lines: string[]): Attribution | null {
  if (!ENDING.test(lines.at(-1)?.slice(-2) ?? '')) return null;
  const line = lines.join(' ');
  if (line.length > MAX_CHARACTERS || !(line.includes('@') || WROTE.test(line))) return null;
  // The full stop of a shortened word ends no sentence.
  const tokens = [...line.replace(/^-+/, '').matchAll(TOKEN)].filter(
    ([text], at, all) => text !== '.' || kindOf(all[at - 1], at - 1) === 'n',
  );
  const kinds = tokens.map(kindOf).join('');
  const address = tokens[kinds.indexOf('a')]?.[0] ?? '';
  const hasVerb = kinds.includes('v');
  // After a word such as "to", the address is not the writer's.
  if (/da(?!v)/.test(kinds) && /^\p{Ll}/u.test(tokens[kinds.indexOf('a') - 1]?.[0] ?? '')) return null;

  for (const shape of SHAPES) {
    const spans = shape.exec(kinds)?.indices?.groups;
    if (!spans) continue;
    const wordsOf = (part: string): string[] =>
      tokens.slice(...(spans[part] ?? [0, 0])).map(([text]) => text);
    const [date, name] = [wordsOf('date').join(' '), wordsOf('name')];
    const isDated = YEAR.test(date) || TIME.test(date);
    if ((date && !isDated) || !isName(name, hasVerb && address !== '')) continue;
    const isSigned = hasVerb || name.some((word) => isCapitalised(word) || address.includes(word));
    // Customers seldom put an address in angle brackets, or give the seconds.
    const isMechanical = /[<[]/.test(address) || (address !== '' && hasVerb && /:\d\d:\d\d/.test(date));
    const isComplete = YEAR.test(date) && TIME.test(date) && isMechanical && isSigned && !line.endsWith('>');
    return { isDated, isComplete };
  }
  return null;
}

function kindOf(token: RegExpExecArray | undefined, position: number): string {
  const [word = ''] = token ?? [];
  const kind = ['a', 'v', 'd'].find((name) => token?.groups?.[name]);
  if (kind) return kind;
  // "On" opens a date only at the start. Later, the words before it are the customer's.
  const links = DATE_LINK.test(word) && (position === 0 || !isCapitalised(word));
  return links || CLOCK_WORD.test(word) || (isCalendarWord(word) && !FIRST_PERSON.test(word)) ? 'd' : 'n';
}

/**
 * Whether the words can be a sender's name. `hasVerbAndAddress` loosens the test: between those two, "Service
 * client" is a name, while alone it could be a remark.
 */
function isName(words: string[], hasVerbAndAddress: boolean): boolean {
  const [first = '', second] = words;
  const isSentence = words.some(
    (word) => /^[.!?。！？]$/.test(word) || FIRST_PERSON.test(word) || TIME.test(word),
  );
  if (isSentence || words.length > MAX_NAME_WORDS) return false;
  if (!hasVerbAndAddress && SECOND_PERSON.test(first)) return false;
  if (second === undefined || second === 'via') return true;
  const lowerCase = words.filter((word) => /^\p{Ll}/u.test(word) && !DATE_LINK.test(word));
  if (!isCapitalised(first) || lowerCase.length > MAX_LOWER_CASE_NAME_WORDS) return false;
  return hasVerbAndAddress || !/^\p{Ll}/u.test(words.at(-1) ?? '');
}

/** A word in quotation marks, or in a script that has no capitals, counts too. */
function isCapitalised(word: string): boolean {
  return /^["\p{Lu}\p{Lo}]/u.test(word);
}
