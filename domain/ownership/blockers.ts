import { type Actor, agentOf, definitionOf, isRunnable, takesFollowUps } from '../config.ts';
import { holderIntentId, whyDiscontinued } from '../intents/intent.ts';
import { BLOCKED } from '../reasons.ts';
import { ownerOf, ownerTurn, type Ticket } from '../ticket.ts';
import type { Transition, World } from '../world.ts';
import { stopOwner } from './endings.ts';

// What keeps automation off a ticket. Each `why…` gives the reason, or null when nothing is in the way.

/** Why nothing may run at all, not even a draft. */
export function whySwitchedOff({ config, ticket }: Pick<Transition, 'config' | 'ticket'>): string | null {
  if (ticket.fields.humanOnly) return BLOCKED.humanOnly;
  return config.policy.paused ? BLOCKED.automationPaused : null;
}

/** Why nothing may talk to the customer. After a takeover, agents may still draft. */
export function whyBlocked({ config }: Pick<World, 'config'>, ticket: Ticket): string | null {
  if (ticket.baton.state === 'taken_over') return BLOCKED.takenOver;
  return whySwitchedOff({ config, ticket });
}

/** Why no owner may start. On a handed-off ticket, a teammate may still execute a proposal. */
export function whyNoOwner(world: Pick<World, 'config'>, ticket: Ticket): string | null {
  const { baton, team } = ticket;
  const waitsForTeam =
    world.config.policy.afterHandoff === 'wait' &&
    baton.state === 'handed_off' &&
    baton.teamActs === team.acts;
  return whyBlocked(world, ticket) ?? (waitsForTeam ? BLOCKED.handedOff : null);
}

/** Stops an owner that the ticket or the latest configuration no longer allows. */
export function stopDisallowedOwner(transition: Transition): void {
  const { ticket, config } = transition;
  const { state } = ticket.baton;
  if (state === 'idle' || state === 'handed_off' || state === 'taken_over') return;
  const isFinishingUp = state === 'working' && ownerTurn(ticket)?.madeHumanOnly && !config.policy.paused;
  const owner = ownerOf(ticket);
  const reason =
    (isFinishingUp ? null : whyBlocked(transition, ticket)) ??
    (owner && whyGone(transition, owner)) ??
    whyDiscontinued(config, ticket, holderIntentId(ticket));
  if (reason) stopOwner(transition, reason);
}

function whyGone({ config, ticket }: Transition, owner: Actor): string | null {
  if (owner.kind === 'classic')
    return config.classic ? null : 'Classic AI was removed from the configuration';
  const definition = definitionOf(config, owner);
  if (!definition) return `${owner.id} was deleted from the configuration`;
  if (!definition.enabled) return `${owner.id} was disabled`;
  const agent = agentOf(config, owner);
  if (!agent || ticket.baton.state !== 'follow_up') return null;
  const stillAnswers =
    isRunnable(agent) && takesFollowUps(agent) && agent.mode === 'auto' && !agent.consultOnly;
  return stillAnswers ? null : `${owner.id} no longer takes follow-ups`;
}
