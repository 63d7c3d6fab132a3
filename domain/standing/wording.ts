import { explain, STAGE_WORDS } from '../explain.ts';
import type { Entry } from '../history.ts';
import { asSentence, capital } from '../words.ts';

// What a standing looks like, and the wording that its explanations share.

export const TONES = ['fine', 'working', 'waiting', 'team', 'trouble', 'idle'] as const;

/** The answer to "Why did the bot say that, or say nothing?" Times in it are in ISO 8601. */
export interface Standing {
  tone: (typeof TONES)[number];
  headline: string;
  detail: string;
}

export function standing(
  tone: Standing['tone'],
  headline: string,
  ...sentences: (string | false | null | undefined)[]
): Standing {
  return {
    tone,
    headline: capital(headline),
    detail: sentences.flatMap((each) => (each ? asSentence(each) : [])).join(' '),
  };
}

/** A standing that explains why the customer has heard nothing. */
export function silent(
  tone: Standing['tone'],
  why: string,
  ...sentences: (string | false | null | undefined)[]
): Standing {
  return standing(tone, `Silent: ${why}`, ...sentences);
}

export function iso(time: number): string {
  return new Date(time).toISOString();
}

export function whyOwner(history: Entry[]): string | null {
  const cause = history.findLast(
    (entry) =>
      (entry.type === 'routed' && entry.winner && entry.stage !== 'existing') ||
      (entry.type === 'commanded' && entry.command === 'intent.execute'),
  );
  if (cause?.type === 'commanded') return explain(cause)[0];
  if (cause?.type !== 'routed') return null;
  const filters = cause.stage === 'exact' && cause.candidates.find(({ won }) => won)?.reason;
  return `Why it got the ticket: ${STAGE_WORDS[cause.stage]}${filters ? `. ${filters}` : ''}`;
}
