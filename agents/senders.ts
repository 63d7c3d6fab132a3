import type { Sender } from '../connectors/mail/signature.ts';
import type { Customer, Message } from '../domain/model/events.ts';
import type { Database } from '../store/database.ts';
import { publicMessages } from '../store/messages.ts';

// What a ticket knows that tells a customer's own words from their signature.

const MAX_EARLIER_MESSAGES = 50;

export type Written = Pick<Message, 'id' | 'at' | 'text' | 'author' | 'thirdParty'>;

export type Senders = (message: Written) => Sender;

/** Only a message of several lines can have a footer, so for others nothing is read. */
export async function sendersOf(
  db: Database,
  ticketId: string,
  customer: Customer | null | undefined,
  messages: Written[],
): Promise<Senders> {
  const hasLines = messages.some(({ text }) => text.trim().includes('\n'));
  const stored = hasLines ? await publicMessages(db, ticketId, MAX_EARLIER_MESSAGES) : [];
  const written = stored.filter(({ from, automated }) => from === 'customer' && !automated);
  return ({ id, at, author, thirdParty }) => ({
    names: [author, ...(thirdParty ? [] : [customer?.name, customer?.email])].flatMap((name) => name ?? []),
    earlier: written
      .filter((each) => each.id !== id && each.at <= at)
      .filter((each) => (thirdParty ? each.author === author : !each.thirdParty))
      .map(({ text }) => text),
  });
}
