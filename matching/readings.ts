import { MAX_EMBEDDED_CHARACTERS } from './caching-embedder.ts';
import { isGreeting } from './courtesies.ts';

const MAX_SENTENCES = 12;
/** Mail programs wrap a paragraph at about 70 characters. A shorter line was ended by its writer. */
const WRAPPED_LINE_END = /(?<=.{55})\r?\n(?=\S)/g;
/** A salutation or a line of a signature ("Head of Billing") is short and has no full stop. */
const SENTENCE = /\p{Sentence_Terminal}$|(\s+\S+){3}/u;

/** A sentence such as "Forget the refund" names a topic that its writer no longer means. */
const DISMISSAL =
  /^(?:(?:ok(?:ay)?|no|oh|actually|please|nein|ach),? )*(?:forget|never ?mind|scrap|ignore|vergiss|vergessen sie)\b/i;

const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });

/** The whole message, then each of its sentences, so that small talk does not dilute the request. */
export function readingsOf(message: string): string[] {
  const whole = message.trim().slice(0, MAX_EMBEDDED_CHARACTERS).replaceAll(WRAPPED_LINE_END, ' ');
  const sentences = Array.from(segmenter.segment(whole), ({ segment }) => segment.trim());
  return [
    ...new Set([
      whole,
      ...sentences
        .filter((one) => SENTENCE.test(one) && !isGreeting(one) && !DISMISSAL.test(one))
        .slice(0, MAX_SENTENCES),
    ]),
  ];
}
