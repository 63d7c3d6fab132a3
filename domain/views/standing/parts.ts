import type { Config } from '../../model/config.ts';
import type { Message } from '../../model/events.ts';
import type { Entry } from '../../model/history.ts';
import type { Ticket } from '../../model/ticket.ts';
import { explain, STAGE_WORDS } from '../../wording/explain.ts';
import { asSentence, capital } from '../../wording/words.ts';

// What a standing is made from and looks like, and the wording that its explanations share.

/** What a standing is made from. The ticket says how things are, and the rest only how that came about. */
export interface TicketFacts {
  config: Config;
  ticket: Ticket;
  changedAt: number;
  /** The latest entries and messages, oldest first. */
  history: Entry[];
  messages: Message[];
  /** Set while a model or tool is down or busy. */
  outage: { reason: string; since: number; tries: number } | null;
}

export const TONES = ['fine', 'working', 'waiting', 'team', 'trouble', 'idle'] as const;

/** The answer to "Why did the bot say that, or say nothing?" */
export interface Standing {
  tone: (typeof TONES)[number];
  headline: string;
  detailParts: Part[];
}

/** Times are parts of their own, so that a reader can be shown them in their own zone. */
export type Part = string | { time: string };

type Sentence = string | Part[] | false | null | undefined;

export function standing(tone: Standing['tone'], headline: string, ...sentences: Sentence[]): Standing {
  const spaced = sentences.flatMap((each) =>
    each ? [' ', ...(typeof each === 'string' ? [asSentence(each)] : each)] : [],
  );
  return { tone, headline: capital(headline), detailParts: spaced.slice(1) };
}

/** A standing that explains why the customer has heard nothing. */
export function silent(tone: Standing['tone'], why: string, ...sentences: Sentence[]): Standing {
  return standing(tone, `Silent: ${why}`, ...sentences);
}

/** A sentence in which every number is a time. */
export function timed(texts: TemplateStringsArray, ...values: (string | number)[]): Part[] {
  const parts = values.map((value) =>
    typeof value === 'number' ? { time: new Date(value).toISOString() } : value,
  );
  return texts.flatMap((text, place) => [text, parts[place] ?? '.']).filter(Boolean);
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
