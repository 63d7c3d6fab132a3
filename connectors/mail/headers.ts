// The lines that mail programs write above an earlier message. Customers write dates, "From:" and
// "wrote:" too, so one such sign is never enough.

export const MAX_HEADER_LINES = 12;
const MAX_ATTRIBUTION_LINES = 3;
const MAX_ATTRIBUTION_CHARACTERS = 400;

const TIME = /\b\d{1,2}:\d\d\b/;
const TIME_OR_YEAR = /\b(\d{1,2}:\d\d|20\d\d)\b/;
const ADDRESS = /<[^<>@]+@[^<>]+>/;
const WROTE = /\b(wrote|schrieb|geschrieben|a écrit|escribió|ha scritto|schreef)(?!\p{L})/u;
const OPENING = /^(On |Am |Le |El |Il |Op |\d)/;
const OWN_WORDS_FIRST = /\S ?(On|Am) (\p{L}+\.?,? ){0,2}\d/u;

const FIELD = /^\*?(from|von|sent|gesendet|date|datum|to|an|cc|reply-to|subject|betreff) ?:/i;
const SENDER = /^\*?(from|von) ?:/i;
const SENT = /^\*?(sent|gesendet|date|datum) ?:/i;
const SUBJECT = /^\*?(subject|betreff) ?:/i;
const FORWARDED_SUBJECT = /^\*?(subject|betreff) ?:[* ]*(fwd?|wg) ?:/i;
const ORIGINAL = /^-{2,} ?(original[ -]?(message|nachricht)|ursprüngliche nachricht) ?-{2,}$/i;
const FORWARD =
  /^(-+ ?(forwarded message|weitergeleitete nachricht)|begin forwarded message:|anfang der weitergeleiteten (nachricht|e.mail):)/i;

/** How many of the last lines are an "On Monday at 9:00, Ann wrote:", which may be wrapped. */
export function attributionLength(lines: string[]): number {
  for (let count = Math.min(MAX_ATTRIBUTION_LINES, lines.length); count > 1; count--) {
    const [first = '', ...rest] = lines.slice(-count);
    const opens = OPENING.test(first) && TIME.test(first) && !/[.!?]$/.test(first);
    const continues = rest.every((line) => line !== '' && !TIME.test(line));
    if (opens && continues && isAttribution([first, ...rest].join(' '))) return count;
  }
  return isAttribution(lines.at(-1) ?? '') ? 1 : 0;
}

function isAttribution(line: string): boolean {
  if (line.length > MAX_ATTRIBUTION_CHARACTERS || !line.endsWith(':')) return false;
  const signs = [TIME_OR_YEAR, ADDRESS, WROTE].filter((sign) => sign.test(line));
  return signs.length >= 2 && !OWN_WORDS_FIRST.test(line);
}

/** Whether the lines open with a header that needs no `>` after it to prove that history follows. */
export function opensWithHeader(lines: string[]): boolean {
  const [first = ''] = lines;
  if (ORIGINAL.test(first)) return true;
  if (isAttribution(first)) return [OPENING, TIME, ADDRESS, WROTE].every((sign) => sign.test(first));
  if (!FIELD.test(first)) return false;
  const fields = fieldsOf(SENDER.test(first) ? lines.filter(Boolean) : lines);
  const sender = fields.find((field) => SENDER.test(field));
  if (!sender || !fields.some((field) => SENT.test(field))) return false;
  return sender.includes('@') || fields.some((field) => SUBJECT.test(field));
}

function fieldsOf(lines: string[]): string[] {
  const end = lines.findIndex((line) => !FIELD.test(line) && !line.includes('@'));
  return end < 0 ? lines : lines.slice(0, end);
}

export const isForwardMarker = (line: string): boolean => FORWARD.test(line);

export const isForwardedSubject = (line: string): boolean => FORWARDED_SUBJECT.test(line);
