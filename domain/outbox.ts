import { alert } from './alerts.ts';
import type { Cause } from './causes.ts';
import type { Actor, Target } from './config.ts';
import type { FieldChanges } from './events.ts';
import type { JsonObject } from './json.ts';
import { flagForTeam, idsOf, ownerTurn, type Pause, type Ticket } from './ticket.ts';
import { nextId, record, type Transition } from './world.ts';

// The outbox holds the actions that the helpdesk has yet to take. They are delivered one at a time, in order.

const MAX_OUTBOX = 500;

/** Something that the helpdesk is asked to do. */
export type HelpdeskAction =
  | { type: 'reply'; text: string }
  | { type: 'note'; text: string }
  | { type: 'handoff'; to: Target; reason: string; summary: string }
  | {
      type: 'approval.requested';
      pauseId: string;
      text: string;
      tool: string | null;
      args: JsonObject | null;
    }
  | { type: 'ticket.updated'; ticket: FieldChanges & { addedTags?: string[]; needsHuman?: true } };

export interface Delivery {
  id: string;
  action: HelpdeskAction;
  /** Null when Baton itself speaks. */
  by: Actor | null;
  /** It is part of the conversation, so it is withdrawn when a teammate steps in. */
  conversational: boolean;
  /** It asks the customer to wait, and answers nothing. */
  isNotice?: true;
  /** Set when a teammate wrote it, to their name. It is in the transcript already. */
  teammate?: string;
  /** The latest customer message when this was decided. A connector looks for its own post after that. */
  afterMessageId: string | null;
  decidedAt: number;
  /** For an owner's reply, the customer messages that it answers. */
  answers: string[];
}

export type Sender = Pick<Delivery, 'by' | 'conversational' | 'isNotice' | 'teammate'>;

export const BATON_ITSELF: Sender = { by: null, conversational: false };

/** Queues an action behind the earlier ones, and returns its id. */
export function send(transition: Transition, sender: Sender, action: HelpdeskAction): string {
  const { ticket, now } = transition;
  const { lastMessage } = ticket.conversation;
  const id = nextId(transition);
  const delivery = {
    id,
    action,
    ...sender,
    afterMessageId: lastMessage?.edits ?? lastMessage?.id ?? null,
    decidedAt: now,
    answers:
      action.type === 'reply' && sender.conversational && !sender.isNotice
        ? idsOf(ownerTurn(ticket)?.unanswered ?? [])
        : [],
  };
  if (ticket.outbox.length >= MAX_OUTBOX) {
    markUndelivered(transition, delivery, { code: 'too_many_actions', limit: MAX_OUTBOX });
    return id;
  }
  ticket.outbox.push(delivery);
  if (!ticket.connector?.id) markDelivered(transition, delivery);
  return id;
}

/** Records that the helpdesk took an action, even one that was withdrawn while it was in flight. */
export function markDelivered(transition: Transition, delivery: Delivery): void {
  const { ticket, now } = transition;
  const { id, action, by } = delivery;
  const wasQueued = dequeue(transition, id);
  record(transition, { type: 'delivered', actionId: id, action, by, answers: delivery.answers });
  rememberOwnMove(transition, delivery, callsTeam(delivery));
  const { baton } = ticket;
  if (baton.state === 'paused' && carriesQuestionOf(baton.pause, delivery)) baton.pause.shownAt = now;
  // A resolution that was withdrawn has landed anyway, and must be undone.
  if (!wasQueued && isResolution(delivery) && ticket.fields.status !== 'resolved')
    send(transition, BATON_ITSELF, { type: 'ticket.updated', ticket: { status: 'open' } });
  if (!('text' in action) || delivery.teammate !== undefined) return;

  const isReply = action.type === 'reply';
  const message = { id, at: now, text: action.text, author: by?.id, automated: false, attachments: [] };
  transition.messages.push({ ...message, from: 'bot', private: !isReply });
  if (isReply && ticket.conversation.echo) ticket.conversation.echo.isAnswered = true;
  if (isReply && delivery.conversational && wasQueued) ownerReplied(transition, delivery, action.text);
}

function ownerReplied(transition: Transition, { id, isNotice }: Delivery, text: string): void {
  const { ticket } = transition;
  markReplied(transition);
  const turn = ownerTurn(ticket);
  if (!turn || isNotice) return;
  turn.unanswered = [];
  ticket.conversation.lastReplyId = id;
  if (!turn.execution || turn.hasLostReply) return;
  // A teammate had this reply sent, so the team has dealt with the ticket.
  ticket.team.calls = [];
  if (turn.execution.proposal) ticket.suggesting.executedReplies.push(text);
}

export function markUndelivered(transition: Transition, delivery: Delivery, why: Cause): void {
  const { id, action } = delivery;
  dequeue(transition, id);
  // It may have moved the ticket all the same: part of it may be done, and a connector shows the team a post
  // that was refused.
  rememberOwnMove(transition, delivery, callsTeam(delivery) || 'text' in action);
  record(transition, { type: 'undelivered', actionId: id, action, why });
  // Not through `needHuman`: telling this helpdesk would be one more action for it to refuse.
  flagForTeam(transition, 'undelivered', { code: 'unconfirmed', action: action.type, why });
  alert(transition, `The helpdesk did not confirm a ${action.type}`, why);
}

/** Whether an owner's reply or handoff has yet to reach the helpdesk. */
export function isReplyOnItsWay({ outbox }: Ticket): boolean {
  return outbox.some(
    ({ conversational, action: { type } }) => conversational && (type === 'reply' || type === 'handoff'),
  );
}

export function withdrawConversation(transition: Transition, why: Cause): void {
  withdraw(transition, ({ conversational }) => conversational, why);
}

export function withdrawResolution(transition: Transition, why: Cause): void {
  withdraw(transition, isResolution, why);
}

export function markReplied({ ticket, config, now }: Transition): void {
  if (ticket.fields.status === 'resolved') return;
  ticket.fields.status = 'replied';
  ticket.conversation.autoResolveAt = config.autoResolve ? now + config.autoResolve.after : null;
}

function withdraw(transition: Transition, isUnwanted: (delivery: Delivery) => boolean, why: Cause): void {
  for (const { id, action } of transition.ticket.outbox.filter(isUnwanted)) {
    dequeue(transition, id);
    record(transition, { type: 'withdrawn', actionId: id, action, why });
  }
}

export function isResolution({ action }: Delivery): boolean {
  return action.type === 'ticket.updated' && action.ticket.status === 'resolved';
}

/** Whether it puts the ticket where the team looks for work. */
export function callsTeam({ action }: Delivery): boolean {
  if (action.type !== 'ticket.updated')
    return action.type === 'handoff' || action.type === 'approval.requested';
  return action.ticket.needsHuman === true || action.ticket.status === 'open';
}

export function isAssignment({ action }: Delivery): boolean {
  return action.type === 'ticket.updated' && Boolean(action.ticket.assignee);
}

/**
 * Notes when Baton itself moved the ticket, so that the helpdesk's report of that is not taken for a
 * takeover.
 */
function rememberOwnMove({ ticket, now }: Transition, delivery: Delivery, hasCalled: boolean): void {
  if (hasCalled) ticket.team.calledAt = delivery.decidedAt;
  if (isAssignment(delivery)) ticket.team.assignedAt = now;
}

/**
 * Whether it shows the pause's question or request. A paused owner sends no other reply, so the time
 * identifies it.
 */
function carriesQuestionOf(pause: Pause, { action, conversational, decidedAt }: Delivery): boolean {
  if (action.type === 'approval.requested') return action.pauseId === pause.id;
  return (
    action.type === 'reply' && conversational && pause.reason === 'customer' && decidedAt === pause.openedAt
  );
}

function dequeue({ ticket }: Transition, id: string): boolean {
  const before = ticket.outbox.length;
  ticket.outbox = ticket.outbox.filter((delivery) => delivery.id !== id);
  return ticket.outbox.length < before;
}
