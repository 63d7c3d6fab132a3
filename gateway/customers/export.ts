import { intentViews } from '../../domain/intents/view.ts';
import type { Database } from '../../store/database.ts';
import { listHistory } from '../../store/listings.ts';
import { messagesAfter } from '../../store/messages.ts';
import { readOutcome } from '../../store/outcomes.ts';
import { listReviews, MAX_REVIEWS } from '../../store/reviews.ts';
import { type LoadedTicket, loadTicket, type Store } from '../../store/tickets.ts';
import { isErased } from '../../store/tombstones.ts';
import { summaryOf } from '../views.ts';
import type { FoundCustomer } from './find.ts';

/** A message with its photos can be a megabyte. */
const MESSAGES_A_PAGE = 25;
const ENTRIES_A_PAGE = 200;

/** Streams one JSON document. It is closed only at the end, so an export that broke off does not parse. */
export async function* exportOf(
  store: Store,
  { customer, ticketIds, related }: FoundCustomer,
): AsyncGenerator<string> {
  yield `${withoutClosingBrace({ customer, exportedAt: new Date(), related })},"tickets":[`;
  let count = 0;
  for (const id of ticketIds) {
    const loaded = await loadTicket(store, id, {});
    if (!loaded) continue;
    yield count++ === 0 ? '\n' : ',\n';
    yield* ticketOf(store.db, loaded);
  }
  yield `\n],"ticketCount":${count}}\n`;
}

async function* ticketOf(db: Database, { ticket, world }: LoadedTicket): AsyncGenerator<string> {
  const intents = intentViews(world.config, ticket);
  const outcome = await readOutcome(db, ticket.id);
  yield withoutClosingBrace({
    ...summaryOf(world.config, { ticket, updatedAt: new Date(world.now), outcome }),
    intents,
  });
  yield* listOf('messages', messagePages(db, ticket.id));
  yield* listOf('reviews', reviewPages(db, ticket.id));
  yield* listOf('history', historyPages(db, ticket.id));
  // An erasure would only have made the pages end early, and the export would look complete.
  if (await isErased(db, ticket.id)) throw new Error('A ticket was erased while it was being exported.');
  yield '}';
}

async function* messagePages(db: Database, ticketId: string): AsyncGenerator<object[]> {
  let after: string | null = null;
  do {
    const page = await messagesAfter(db, ticketId, after, MESSAGES_A_PAGE);
    yield page.map((message) => ({ ...message, at: new Date(message.at) }));
    after = page[MESSAGES_A_PAGE - 1]?.id ?? null;
  } while (after !== null);
}

async function* reviewPages(db: Database, ticket: string): AsyncGenerator<object[]> {
  yield (await listReviews(db, { ticket, limit: MAX_REVIEWS })).items;
}

async function* historyPages(db: Database, ticketId: string): AsyncGenerator<object[]> {
  for (let cursor: string | null = '0'; cursor !== null;) {
    const { items, next } = await listHistory(db, ticketId, ENTRIES_A_PAGE, cursor);
    yield items;
    cursor = next;
  }
}

/** A further key of an open object, with an item on each line. */
async function* listOf(key: string, pages: AsyncIterable<object[]>): AsyncGenerator<string> {
  yield `,"${key}":[`;
  let count = 0;
  for await (const page of pages)
    yield page.map((item) => `${count++ === 0 ? '' : ','}\n${JSON.stringify(item)}`).join('');
  yield ']';
}

function withoutClosingBrace(object: object): string {
  return JSON.stringify(object).slice(0, -1);
}
