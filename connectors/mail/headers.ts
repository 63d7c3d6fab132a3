// The lines that mail programs write above an earlier message. Customers write dates, "From:" and
// "wrote:" too, so one such sign is never enough.

import { attributionLength, TIME, YEAR } from './attribution.ts';
import { FORWARD_PREFIX, FORWARDED, LABELS, MESSAGE, ORIGINAL } from './vocabulary.ts';

export const MAX_HEADER_LINES = 16;
const MAX_BANNER_WORDS = 3;
const MAX_MARKER_CHARACTERS = 100;

const OPENING_FIELDS = ['from', 'date', 'subject'];
const FIELD = /^\*{0,2}([\p{L}\s-]{1,20})\*{0,2}[:：][*\s]*/u;
const BANNER = /^\*?-{2,} ?([^-].*?) ?-{2,}\*?$/;

/** How many of the first lines are a header. `isQuoteMarked` says that `>` marks show where its message ends. */
export function headerLength(lines: string[], isQuoteMarked: boolean): number {
  if (!isOriginalBanner(lines[0] ?? ''))
    return fieldsLength(lines) || attributionLength(lines, isQuoteMarked);
  const next = nextWritten(lines);
  const fields = fieldsLength(lines.slice(next));
  return fields > 0 ? next + fields : 1;
}

/**
 * Whether a forwarded message starts here. Any line that introduces a header block does, except "Original
 * Message", which replies use too.
 */
export function opensForward(lines: string[]): boolean {
  const [first = ''] = lines;
  const header = lines.slice(0, headerLength(lines, true));
  if (header.length > 0) return header.some(isForwardedSubject);
  if (!/[:：]$/.test(first.slice(-1)) && bannerOf(first) === '') return false;
  const saysSo = first.length <= MAX_MARKER_CHARACTERS && FORWARDED.test(first) && MESSAGE.test(first);
  return saysSo || fieldsLength(lines.slice(nextWritten(lines))) > 0;
}

/** Whether another mail starts here, be it forwarded or quoted. */
export function carriesMail(lines: string[]): boolean {
  return opensForward(lines) || headerLength(lines, false) > 0;
}

export function isForwardedSubject(line: string): boolean {
  const field = fieldOf(line);
  return field?.role === 'subject' && FORWARD_PREFIX.test(field.value);
}

/**
 * The length of a block such as "From:, Sent:, To:, Subject:", or 0. A travel booking or a contact form has
 * some of these too, so it takes three signs.
 */
function fieldsLength(lines: string[]): number {
  const opening = fieldOf(lines[0] ?? '')?.role;
  if (!opening || !OPENING_FIELDS.includes(opening)) return 0;
  const values = new Map<string, string>();
  let [length, role, wrapped] = [0, opening, ''];
  for (const [index, line] of lines.entries()) {
    const field = fieldOf(line);
    // A long value wraps onto further lines, and some programs put blank lines between the fields.
    const continuesField =
      line === '' ? opening === 'from' : lines[index - 1] && (!wrapped || line.includes('@'));
    if (field) {
      // A field that comes twice means that the first may be the customer's own line.
      if (values.has(field.role)) return 0;
      values.set(role, `${values.get(role) ?? ''}${wrapped}`).set(field.role, field.value);
      [length, role, wrapped] = [index + 1, field.role, ''];
    } else if (continuesField) {
      wrapped += line;
    } else break;
  }
  if (values.has('sent') && values.has('date')) return 0;
  const when = values.get('sent') ?? values.get('date') ?? '';
  if (!values.has('from') || !(YEAR.test(when) || TIME.test(when))) return 0;
  const hasAddress = values.get('from')?.includes('@');
  const signs = [hasAddress, values.has('sent'), values.has('to'), values.has('subject')];
  return signs.filter(Boolean).length >= 3 ? length : 0;
}

export function fieldOf(line: string): { role: string; value: string } | null {
  const [whole = '', label] = FIELD.exec(line) ?? [];
  const [role] =
    (label && Object.entries(LABELS).find(([, words]) => words.test(label.replaceAll(/\s/g, '')))) || [];
  return role ? { role, value: line.slice(whole.length) } : null;
}

function isOriginalBanner(line: string): boolean {
  const words = bannerOf(line);
  return words.split(' ').length <= MAX_BANNER_WORDS && ORIGINAL.test(words) && MESSAGE.test(words);
}

/** The words between two rows of dashes. */
function bannerOf(line: string): string {
  return (line.length <= MAX_MARKER_CHARACTERS && BANNER.exec(line)?.[1]) || '';
}

function nextWritten(lines: string[]): number {
  return lines.slice(1).findIndex(Boolean) + 1;
}
