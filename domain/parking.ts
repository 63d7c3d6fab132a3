import { alert } from './alerts.ts';
import { MAX_DEPTH, prune } from './json.ts';
import { needHuman } from './needs-human.ts';
import { BATON_ITSELF, send } from './outbox.ts';
import { newTicket, type Ticket } from './ticket.ts';
import type { Input } from './transition.ts';
import { type Change, record, type Transition, type World } from './world.ts';

// The way out for a ticket on which the rules themselves fail. It uses as few of them as it can.

/** The ticket with its facts, and without the work, the intents and the deliveries that it had. */
export function withoutWork(stored: Ticket): Ticket {
  // What a release without a limit on nesting has stored may be what the rules fail on.
  prune(stored, 2 * MAX_DEPTH);
  const blank = newTicket(stored.id, stored.key);
  const { sequence, connector, identity, lastTeammateReplyAt, lastMessage, lastAgent, tokens } = stored;
  return {
    ...blank,
    sequence,
    connector,
    identity,
    lastTeammateReplyAt,
    lastMessage,
    lastAgent,
    tokens,
    pricedTokens: stored.pricedTokens,
    usage: stored.usage,
    dry: stored.dry,
    shortcut: stored.shortcut,
    fields: { ...blank.fields, ...stored.fields },
    everAssigned: stored.everAssigned ?? [],
    writes: stored.writes ?? [],
  };
}

/** For when even the ticket's facts make the rules fail. Its history still has them. */
export function withoutFacts({ id, key, sequence, connector, dry }: Ticket): Ticket {
  return { ...newTicket(id, key), sequence, connector, dry };
}

/** Keeps the message that could not be taken in, and leaves the ticket to the team. */
export function park(ticket: Ticket, input: Input, world: World, reason: string): Change {
  const transition: Transition = { ...world, ticket: structuredClone(ticket), entries: [], messages: [] };
  if (input.type === 'event' && input.event.type === 'message') {
    const { event } = input;
    const { ticket: fields, ...message } = event;
    if (fields?.connector) transition.ticket.connector ??= { id: fields.connector };
    transition.messages.push(message);
    record(transition, { type: 'message', messageId: event.id, from: event.from, private: event.private });
  }
  transition.ticket.connector ??= { id: world.config.defaultConnector };
  transition.ticket.fields.humanOnly = true;
  record(transition, { type: 'parked', reason });
  const cause =
    'Baton could not go on with this ticket, and keeps agents off it until a teammate allows them';
  send(transition, BATON_ITSELF, { type: 'note', text: `${cause}: ${reason}` });
  needHuman(transition, 'failure', `${cause}: ${reason}`);
  alert(transition, `${cause}.`);
  return { ticket: transition.ticket, entries: transition.entries, messages: transition.messages };
}
