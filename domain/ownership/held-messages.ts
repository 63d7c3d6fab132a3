import { isModelDriven } from '../config.ts';
import { capabilitiesOf, configOf, giveMessages, type OwnerTurn, type Turn } from '../runner/run.ts';
import { idsOf, ownerTurn, type Ticket } from '../ticket.ts';
import { record, type Transition } from '../world.ts';

// Messages that arrive while an owner works or is paused are held for it. A model's reply counts as answering
// all that it was given. A procedure's counts only for the messages that one of its steps used.

/** Gives the owner the messages that were held for it, and returns their ids. */
export function giveHeldMessages(transition: Transition, turn: OwnerTurn): string[] {
  const held = transition.ticket.waiting.splice(0);
  if (held.length === 0) return [];
  const { actor } = turn.run;
  const messageIds = idsOf(held);
  record(transition, { type: 'routed', messageIds, stage: 'existing', winner: actor.id, candidates: [] });
  if (isModelDriven(configOf(transition, turn), actor) && !capabilitiesOf(turn).actsForTeammate)
    turn.unanswered.push(...held);
  else turn.unused.push(...held);
  giveMessages(turn, [...messageIds]);
  return messageIds;
}

/** A step of the procedure has used these messages, so its next reply answers them. */
export function markUsed(ticket: Ticket, turn: Turn, messageIds: string[]): void {
  const holder = ownerTurn(ticket);
  if (holder !== turn) return;
  holder.unanswered.push(...holder.unused.filter(({ id }) => messageIds.includes(id)));
  holder.unused = holder.unused.filter(({ id }) => !messageIds.includes(id));
}
