import { embedderFor } from '../../agents/meaning.ts';
import { reviewedPart } from '../../matching/reviews.ts';
import { wordingOf } from '../../matching/similarity.ts';
import { emptySearches, missedMessages } from '../../store/gaps.ts';
import { reviewedAmong } from '../../store/reviews.ts';
import type { Context } from '../context.ts';
import { routedText } from './add.ts';
import { type Grouped, groupMembers } from './grouping.ts';

/** Limited, because every pair of texts is compared. */
export const MAX_GROUPED = 1000;

/**
 * Finds what the agents could not deal with, grouped by topic: messages that nobody took or that were handed
 * off, and knowledge searches that found nothing. It looks at the latest `limit` of each.
 */
export async function findGaps(
  { store: { db, configs }, embedders }: Context,
  since: Date,
  limit: number,
): Promise<{ messages: Grouped; searches: Grouped }> {
  const [config, missed, empty] = await Promise.all([
    configs.latest(),
    missedMessages(db, since, limit + 1),
    emptySearches(db, since, limit + 1),
  ]);
  const embedder = embedderFor(embedders, config);
  const messages = missed.slice(0, limit).map((message) => {
    const { ticketId, messageId, at, agent } = message;
    return { ticketId, messageId, at, agent, text: reviewedPart(routedText(message)) };
  });
  const wordings = messages.map(({ text }) => wordingOf(text));
  const reviewed = await reviewedAmong(db, wordings);
  // A review of the same words settles a message that nobody took. One that was handed off stays a gap.
  const open = messages.filter(
    ({ text, agent }) => text !== '' && (agent !== null || !reviewed.has(wordingOf(text))),
  );
  const searches = empty.slice(0, limit).map((search) => ({ ...search, messageId: null }));

  const [ofMessages, ofSearches] = await Promise.all([
    groupMembers(db, embedder, open),
    groupMembers(db, embedder, searches),
  ]);
  return {
    messages: { ...ofMessages, isCut: missed.length > limit },
    searches: { ...ofSearches, isCut: empty.length > limit },
  };
}
