import type { Ticket } from '../domain/ticket.ts';
import type { Thread } from './connector.ts';
import type { WireEvent, WireMessage } from './events.ts';

const MAX_HISTORY_MESSAGES = 100;
/** An unanswered message this much older than the first known one belongs to an earlier conversation. */
const STILL_WAITING_MS = 60 * 60_000;
/** So that no signal outgrows Temporal's limit. */
const MAX_CHARACTERS = 150_000;

/**
 * What a helpdesk shows and a ticket has not taken in, oldest first. What lies before the first message that
 * it knows is history, except for customer messages that still wait for an answer. `known` has their times.
 */
export function missedEvents(
  ticket: Ticket,
  thread: Thread,
  known: Map<string, number>,
  readAt: number,
): WireEvent[] {
  const { messages } = thread;
  const met = firstMet(ticket, messages, known);
  const times = inOrder(messages, known, met);
  const lastAnswer = messages.findLastIndex((message, index) => index < met && isAnswer(message));
  const lastTeammate = messages.findLastIndex((message, index) => index < met && isTeammateReply(message));
  const waitsSince = (times[met] ?? readAt) - STILL_WAITING_MS;

  const missed = messages.flatMap((message, index): WireMessage[] => {
    const at = times[index] ?? readAt;
    const isWaiting = message.from === 'customer' && index > lastAnswer && at >= waitsSince;
    const historical = index < met && !isWaiting;
    // However old it is, a teammate's reply keeps Classic AI off the ticket.
    const isTooOld = index < met - MAX_HISTORY_MESSAGES && index !== lastTeammate;
    const isOwn = message.from === 'bot' && !message.automated;
    if (known.has(message.id) || isTooOld || (isOwn && (!historical || ticket.catchUp.isDone))) return [];
    const [text, html] = [message.text, message.html].map((each) => each?.slice(0, MAX_CHARACTERS));
    const fields = historical ? { ticket: { channel: message.ticket?.channel } } : {};
    return [{ ...message, ...fields, text, html, at: new Date(at).toISOString(), historical }];
  });
  if (!thread.isResolved || ticket.fields.status === 'resolved') return missed;
  const at = new Date(readAt).toISOString();
  return [...missed, { type: 'ticket.updated', id: `resolved:${at}`, at, ticket: { status: 'resolved' } }];
}

/** Whether the team has stepped in, so that nothing more may be said before the ticket has heard of it. */
export function stopsConversation(event: WireEvent): boolean {
  return event.type !== 'message' || (isTeammateReply(event) && !event.historical);
}

function firstMet({ lastMessage }: Ticket, messages: WireMessage[], known: Map<string, number>): number {
  const byId = messages.findIndex(({ id }) => known.has(id));
  const byTime = messages.findIndex(
    (message) => timeOf(message) > (lastMessage?.writtenAt ?? Infinity) - 1000,
  );
  return [byId, byTime].find((index) => index !== -1) ?? messages.length;
}

/** APIs give whole seconds, which could put a reply before its question. These times keep the helpdesk's order. */
function inOrder(messages: WireMessage[], known: Map<string, number>, met: number): number[] {
  const times = messages.map((message) => known.get(message.id) ?? timeOf(message));
  for (let index = met - 1; index >= 0; index--)
    times[index] = Math.min(times[index] ?? 0, (times[index + 1] ?? Infinity) - 1);
  messages.forEach(({ id }, index) => {
    if (index > met && !known.has(id))
      times[index] = Math.max(times[index] ?? 0, (times[index - 1] ?? 0) + 1);
  });
  return times;
}

function isAnswer(message: WireMessage): boolean {
  return message.from !== 'customer' && !message.private && !message.automated;
}

function isTeammateReply(message: WireMessage): boolean {
  return message.from === 'teammate' && isAnswer(message);
}

function timeOf({ at }: WireMessage): number {
  return Date.parse(at ?? '');
}
