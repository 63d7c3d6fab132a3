import { isModelDriven } from '../config.ts';
import { configOf, giveMessages, type OwnerTurn, type Turn } from '../runner/run.ts';
import { idsOf, ownerTurn, type Ticket } from '../ticket.ts';
import { record, type Transition } from '../world.ts';

// A model answers whatever it is given. A procedure answers only what it takes as an answer.

/** Gives the owner the messages that were held for it, and returns their ids. */
export function giveHeldMessages(transition: Transition, turn: OwnerTurn): string[] {
  const held = transition.ticket.waiting.splice(0);
  if (held.length === 0) return [];
  const { actor } = turn.run;
  const messageIds = idsOf(held);
  record(transition, { type: 'routed', messageIds, stage: 'existing', winner: actor.id, candidates: [] });
  if (isModelDriven(configOf(transition, turn), actor) && !turn.execution) turn.unanswered.push(...held);
  else turn.unused = [...(turn.unused ?? []), ...held];
  giveMessages(turn, [...messageIds]);
  return messageIds;
}

export function markUsed(ticket: Ticket, turn: Turn, messageIds: string[]): void {
  const holder = ownerTurn(ticket);
  if (holder !== turn || !holder.unused) return;
  holder.unanswered.push(...holder.unused.filter(({ id }) => messageIds.includes(id)));
  holder.unused = holder.unused.filter(({ id }) => !messageIds.includes(id));
}
