import { withoutHistory } from './history.ts';
import { textOfHtml } from './html.ts';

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

function substanceOf(text: string): number {
  return text.replace(/[\s>*_-]+/g, '').length;
}
