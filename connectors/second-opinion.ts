// Baton cuts the quoted history from a mail, and some helpdesks offer their own cut. Theirs also drops
// signatures and postscripts, so it is only a second opinion: words that it kept are restored, and what it
// removed is removed here only if it repeats an earlier message of the ticket.

const MAX_CHARACTERS = 100_000;
const MAX_HEADER_LINES = 8;
const MIN_HEADER_FIELDS = 3;
const FIELD = /^\p{L}[\p{L} -]{0,20}[:：]\s*\S/u;
/** A shorter message, such as "Yes", may well be written again. */
const MIN_QUOTED_LETTERS = 12;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const lettersOf = (text: string): string => wordsOf(text).join('');

interface Cuts {
  /** The mail as it came. */
  whole: string;
  /** Without its history, as Baton cut it. */
  own: string;
  /** The same, as the helpdesk cut it. */
  helpdesks: string;
}

/** What the sender newly wrote, given two cuts of their mail and the texts of earlier messages. */
export function withSecondOpinion({ whole, own, helpdesks }: Cuts, earlier: string[]): string {
  if (own.length + helpdesks.length > MAX_CHARACTERS) return own;
  const [ours, theirs] = [own.split('\n'), helpdesks.split(/\r?\n/)];
  const kept = lettersOf(helpdesks);
  const hasCutNothing = kept === lettersOf(whole);
  if (kept === '' || hasCutNothing) return own;

  const old = earlier.map(lettersOf).filter(({ length }) => length >= MIN_QUOTED_LETTERS);
  const cutByThem = old.filter((message) => !kept.includes(message));
  const ownWords = new Set(wordsOf(own));
  const lost = withoutQuoted(theirs, old, '').filter(
    (line) => !line.startsWith('>') && wordsOf(line).some((word) => !ownWords.has(word)),
  );
  const text = withoutQuoted(ours, cutByThem, kept)
    .join('\n')
    .replaceAll(/\n{3,}/g, '\n\n')
    .trim();
  return [text, lost.join('\n')].filter(Boolean).join('\n\n') || own;
}

/**
 * Removes the quoted `messages`, each with its header unless the letters in `spared` include that. Only a
 * whole message is removed, so an answer typed into the middle of one keeps its question.
 */
function withoutQuoted(lines: string[], messages: string[], spared: string): string[] {
  let rest = lines;
  for (const message of messages) {
    const run = runOf(rest.map(lettersOf), message);
    if (run) rest = [...withoutHeader(rest.slice(0, run.start), spared), ...rest.slice(run.end)];
  }
  return rest;
}

/** Finds the last run of lines whose letters are exactly those of the message. */
function runOf(lines: string[], message: string): { start: number; end: number } | null {
  const at = lines.join('').lastIndexOf(message);
  let offset = 0;
  const ends = lines.map(({ length }) => (offset += length));
  const start = ends.findIndex((end, index) => end > at && end - (lines[index]?.length ?? 0) === at);
  const last = ends.indexOf(at + message.length);
  return at === -1 || start === -1 || last === -1 ? null : { start, end: last + 1 };
}

/** Removes a header from the end of the lines. To count as one, it must hold an address and a time of day. */
function withoutHeader(lines: string[], spared: string): string[] {
  const written = lines.slice(0, lines.findLastIndex((line) => line.trim() !== '') + 1);
  const length = closingHeaderLength(written);
  const header = written.slice(written.length - length).join('\n');
  const isHeader = length <= MAX_HEADER_LINES && /\S@\S/.test(header) && /\d[:.]\d\d/.test(header);
  return isHeader && !spared.includes(lettersOf(header)) ? written.slice(0, -length) : lines;
}

/** A header is one line that ends in a colon, or several lines of `name: value`. */
function closingHeaderLength(lines: string[]): number {
  if (/[:：]\s*$/.test(lines.at(-1) ?? '')) return 1;
  const fields = lines.length - 1 - lines.findLastIndex((line) => !FIELD.test(line));
  return fields >= MIN_HEADER_FIELDS ? fields : 0;
}
