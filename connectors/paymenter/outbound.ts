import { z } from 'zod';
import type { WireMessage } from '../../client/events.ts';
import type { Delivery } from '../../domain/model/outbox.ts';
import type { ApiCall } from '../api.ts';
import { changesOf, notYetPosted, writtenParts } from '../changes.ts';
import { toMarkdown } from '../markdown.ts';
import type { PaymenterSettings } from './api.ts';
import { moveToDepartment } from './departments.ts';

const MAX_POST_CHARACTERS = 5000;

/** A ticket as it was read just before a delivery. */
interface OpenTicket {
  number: string;
  status: string;
  messages: WireMessage[];
}

export async function deliver(
  { botUserId }: PaymenterSettings,
  api: ApiCall,
  ticket: OpenTicket,
  delivery: Delivery,
): Promise<void> {
  const { number, messages } = ticket;
  const { post, team, status, needsHuman } = changesOf(delivery.action);
  const update = (changes: object): Promise<unknown> =>
    api(z.unknown(), 'PATCH', `/tickets/${number}`, changes);

  const isReply = post !== undefined && !post.private;
  if (isReply) {
    const { id: key, isMarkdown } = delivery;
    const parts = writtenParts(key, post.text, MAX_POST_CHARACTERS, (text) =>
      toMarkdown({ text, isMarkdown }),
    );
    const ownPosts = messages
      .filter(({ from }) => from === 'bot')
      .map(({ id, at = '', text = '' }) => ({ id: Number(id), at: Date.parse(at), text }));
    for (const { text } of notYetPosted(parts, delivery, ownPosts))
      await api(z.unknown(), 'POST', '/ticket-messages', {
        ticket_id: Number(number),
        user_id: botUserId,
        message: text,
      });
  }

  // Paymenter marks a ticket as replied after any post, and closes it a week later. A rule's fixed message
  // answers nothing, so the ticket is opened again.
  const isNoAnswer = isReply && !delivery.conversational && !isAnswered(ticket);
  if (status) await update({ status: status === 'resolved' ? 'closed' : 'open' });
  else if (isNoAnswer || (needsHuman && ticket.status === 'replied')) await update({ status: 'open' });

  if (team === null) await update({ department: null });
  else if (team !== undefined) await moveToDepartment(api, number, team);
}

function isAnswered({ messages, status }: OpenTicket): boolean {
  return status !== 'open' && messages.findLast(({ from }) => from !== 'bot')?.from !== 'customer';
}
