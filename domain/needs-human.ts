import type { Cause } from './causes.ts';
import { BATON_ITSELF, callsTeam, send } from './outbox.ts';
import { flagForTeam, needsHuman, type TeamCall } from './ticket.ts';
import type { Transition } from './world.ts';

// To call the team is to set `needsHuman`, and to have the helpdesk put the ticket where teammates look for work.

/** Flags the ticket for the team, in Baton and in the helpdesk. */
export function needHuman(transition: Transition, reason: TeamCall['reason'], why: Cause): void {
  if (needsHuman(transition.ticket)) callTeamAgain(transition);
  else callTeam(transition);
  flagForTeam(transition, reason, why);
}

/** For a customer message that no owner is going to answer. */
export function needHumanToAnswer(transition: Transition, why: Cause | undefined): void {
  needHuman(transition, 'unrouted', { code: 'unanswered', why });
}

/**
 * Somebody may have moved the ticket out of the team's queue since the last call. Only a connector that reads
 * the ticket first can tell, so no other is asked again.
 */
export function callTeamAgain(transition: Transition): void {
  const { connector, outbox } = transition.ticket;
  if (transition.config.readableConnectors.includes(connector?.id ?? '') && !outbox.some(callsTeam))
    callTeam(transition);
}

export function callTeam(transition: Transition): void {
  send(transition, BATON_ITSELF, { type: 'ticket.updated', ticket: { needsHuman: true } });
}
