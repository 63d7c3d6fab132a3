import type { Cause } from '../causes.ts';
import { type Actor, agentOf, definitionOf, isRunnable, takesFollowUps } from '../config.ts';
import { holderIntentId, whyDiscontinued } from '../intents/intent.ts';
import { ownerOf, ownerTurn, type Ticket } from '../ticket.ts';
import type { Transition, World } from '../world.ts';
import { stopOwner } from './endings.ts';

// What keeps automation off a ticket. Each `why…` gives the cause, or null when nothing is in the way.

/** Why nothing may run at all, not even a draft. */
export function whySwitchedOff({ config, ticket }: Pick<Transition, 'config' | 'ticket'>): Cause | null {
  if (ticket.fields.humanOnly) return { code: 'human_only' };
  return config.policy.paused ? { code: 'automation_paused' } : null;
}

/** Why nothing may talk to the customer. After a takeover, agents may still draft. */
export function whyBlocked({ config }: Pick<World, 'config'>, ticket: Ticket): Cause | null {
  if (ticket.baton.state === 'taken_over') return { code: 'taken_over' };
  return whySwitchedOff({ config, ticket });
}

/** Why no owner may start. On a handed-off ticket, a teammate may still execute a proposal. */
export function whyNoOwner(world: Pick<World, 'config'>, ticket: Ticket): Cause | null {
  const { baton, team } = ticket;
  const waitsForTeam =
    world.config.policy.afterHandoff === 'wait' &&
    baton.state === 'handed_off' &&
    baton.teamActs === team.acts;
  return whyBlocked(world, ticket) ?? (waitsForTeam ? { code: 'waits_for_team' } : null);
}

/** Stops an owner that the ticket or the latest configuration no longer allows. */
export function stopDisallowedOwner(transition: Transition): void {
  const { ticket, config } = transition;
  const { state } = ticket.baton;
  if (state === 'idle' || state === 'handed_off' || state === 'taken_over') return;
  const isFinishingUp = state === 'working' && ownerTurn(ticket)?.madeHumanOnly && !config.policy.paused;
  const owner = ownerOf(ticket);
  const why =
    (isFinishingUp ? null : whyBlocked(transition, ticket)) ??
    (owner && whyGone(transition, owner)) ??
    whyDiscontinued(config, ticket, holderIntentId(ticket));
  if (why) stopOwner(transition, why);
}

function whyGone({ config, ticket }: Transition, owner: Actor): Cause | null {
  if (owner.kind === 'classic') return config.classic ? null : { code: 'classic_removed' };
  const definition = definitionOf(config, owner);
  if (!definition) return { code: 'deleted', agent: owner.id };
  if (!definition.enabled) return { code: 'disabled', agent: owner.id };
  const agent = agentOf(config, owner);
  if (!agent || ticket.baton.state !== 'follow_up') return null;
  const stillAnswers =
    isRunnable(agent) && takesFollowUps(agent) && agent.mode === 'auto' && !agent.consultOnly;
  return stillAnswers ? null : { code: 'no_follow_ups', agent: owner.id };
}
