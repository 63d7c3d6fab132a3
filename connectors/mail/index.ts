import { attributionLength } from './attribution.ts';
import { fieldOf } from './headers.ts';
import { MAX_MAIL_LINES, withoutHistory } from './history.ts';
import { textOfHtml } from './html.ts';
import { OBJECTS } from './vocabulary.ts';

const HTML = /<(?:html|body|div|p|br|blockquote|table)[\s/>]/i;
/** Any further lines count as typed. */
const MAX_SEARCHED_LINES = 200;

interface Content {
  text: string;
  original?: string | undefined;
}

/** What the sender newly wrote, as plain text, with what arrived if that differs. */
export function newTextOf(
  message: { text?: string | undefined; html?: string | undefined },
  isMail: boolean,
): { text: string; original?: string } {
  const { text: plain, html } = message;
  const newPartOf = (whole: string) => (isMail ? withoutHistory(whole) : whole);
  const readings: { text: string; original: string }[] = [];
  if (plain) readings.push({ text: newPartOf(plain), original: plain });
  if (html) readings.push({ text: newPartOf(textOfHtml(html)), original: html });

  // Either part may be a stub, or lack the other's links. The sort is stable, so plain text wins a tie.
  const [fullest] = readings.toSorted((a, b) => substanceOf(b.text) - substanceOf(a.text));
  if (!fullest) return { text: '' };
  return fullest.text === fullest.original ? { text: fullest.text } : fullest;
}

/**
 * Objections in the history that was cut from a mail, which none of the `earlier` messages has. The sender may
 * have typed them there.
 */
export function typedIntoHistory(mail: Content, earlier: Content[]): string[] {
  if (mail.original === undefined) return [];
  const lines = wholeOf(mail)
    .split('\n', MAX_MAIL_LINES)
    .map((line) => line.replace(/^[>\s]+/, '').trimEnd())
    .filter(Boolean);
  const objections = lines.flatMap((line, at) =>
    OBJECTS.test(line) && !fieldOf(line) && !attributionLength([line], true)
      ? { line, above: lines[at - 1] ?? '' }
      : [],
  );
  if (objections.length === 0) return [];

  const lettersOf = (text: string): string => text.toLowerCase().replaceAll(/\P{L}/gu, '');
  const known = [mail.text, ...earlier.flatMap((each) => [each.text, wholeOf(each)])];
  const knownText = known.map(lettersOf).join('\n');
  const knownLines = new Set(known.flatMap((text) => text.split('\n').map(lettersOf)));
  // Quoted text is wrapped anew. A word or two could be part of any message, so the line above must fit too.
  const isWrapped = (line: string, above: string): boolean =>
    knownText.includes(lettersOf(line.split(' ').length > 2 ? line : above + line));
  return objections
    .filter(({ line }) => !knownLines.has(lettersOf(line)))
    .filter(({ line, above }, at) => at >= MAX_SEARCHED_LINES || !isWrapped(line, above))
    .map(({ line }) => line);
}

function wholeOf({ text, original = text }: Content): string {
  return original !== text && HTML.test(original) ? textOfHtml(original) : original;
}

function substanceOf(text: string): number {
  return text.replace(/[\s>*_-]+/g, '').length;
}
