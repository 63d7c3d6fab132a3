import { namedEmbedderFor } from '../../agents/meaning.ts';
import { embedReviews } from '../../agents/review-memory.ts';
import type { Settings } from '../../config/settings.ts';
import type { Baseline } from '../../gateway/routes/recordings.ts';
import { wordingOf } from '../../matching/similarity.ts';
import { addReviews, reviewsRevision } from '../../store/reviews.ts';
import type { Sandbox } from '../scenarios/sandbox.ts';

/** Copies the team's reviews into the sandbox, since routing follows them. Once is enough for all tickets. */
export async function copyReviews(
  { store, baton }: Sandbox,
  config: Settings,
  reviews: Baseline['reviews'],
): Promise<void> {
  if (reviews.length === 0 || (await reviewsRevision(store.db)).count > 0) return;
  const source = { ticketId: null, messageId: null, by: null, claimed: false };
  const rows = reviews.map((review) => ({ ...review, ...source, wording: wordingOf(review.text) }));
  const named = namedEmbedderFor(baton.embedders, config);
  await addReviews(store.db, rows, named && (await embedReviews(named, rows)));
}
