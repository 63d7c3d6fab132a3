import type { Settings } from '../../config/settings.ts';
import type { Embedder } from '../../matching/embedder.ts';
import { reviewedPart, type Reviews } from '../../matching/reviews.ts';
import { toPhrases, wordingOf } from '../../matching/similarity.ts';
import { MAX_REVIEWS } from '../../store/reviews.ts';
import { readMessages } from './measured-config.ts';
import type { Row } from './rows.ts';

export interface ReviewOptions {
  reviews?: string;
  reviewEvery?: number;
}

/** Splits the labelled messages into those that count as reviewed and those that are measured. */
export async function splitOffReviews(
  all: Row[],
  config: Settings,
  { reviews, reviewEvery }: ReviewOptions,
): Promise<{ reviewed: Row[]; messages: Row[] }> {
  const isReviewed = (index: number): boolean => reviewEvery !== undefined && (index + 1) % reviewEvery === 0;
  const reviewed = [
    ...(reviews === undefined ? [] : await readMessages(reviews, config, { mayNameNobody: true })),
    ...all.filter((_, index) => isReviewed(index)),
  ];
  if (reviewed.length > MAX_REVIEWS)
    throw new Error(`That makes ${reviewed.length} reviews, and Baton keeps ${MAX_REVIEWS} at most.`);
  return { reviewed, messages: all.filter((_, index) => !isReviewed(index)) };
}

/** As if they had been reviewed in this order. A review's id is its line. */
export async function toReviews(embedder: Embedder | null, rows: Row[]): Promise<Reviews['latest']> {
  const texts = rows.map(({ text }) => reviewedPart(text));
  const phrases = embedder ? await toPhrases(embedder, texts, 'customer') : [];
  return new Map(
    rows.map((row, index) => [
      rowWording(row),
      { id: row.line, agent: row.agent || null, passedOver: null, phrase: phrases[index] ?? null },
    ]),
  );
}

export function countReviewedAmong(messages: Row[], reviewed: Row[]): number {
  const wordings = new Set(reviewed.map(rowWording));
  return messages.filter((row) => wordings.has(rowWording(row))).length;
}

function rowWording({ text }: Row): string {
  return wordingOf(reviewedPart(text));
}
