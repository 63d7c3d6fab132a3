import { type Actor, agentOf, byId, definitionOf, isRunnable, takesFollowUps } from '../config.ts';
import { normalize } from '../fields.ts';
import { holderIntentId, whyDiscontinued } from '../intents/intent.ts';
import { ownerIntent } from '../intents/opening.ts';
import { isReplyOnItsWay, needHuman } from '../outbox.ts';
import { type Decision, winnerOf } from '../routing/decision.ts';
import { interruptersOf } from '../routing/route.ts';
import { asOwner, newRun, newTurn, type OwnerTurn } from '../runner/run.ts';
import { type FollowUp, idsOf, type MessageRef, ownerOf, ownerTurn, type Ticket } from '../ticket.ts';
import { nextId, record, type Transition, type World } from '../world.ts';
import { answerPause } from './answers.ts';
import { stopOwner } from './endings.ts';
import { resolveAgain } from './reopening.ts';

// Who gets the customer messages that are waiting.

/** A customer who keeps typing delays the answer by at most this many burst windows. */
const MAX_BURST_WINDOWS = 5;
/** Helpdesks transcribe a voice note after they have announced it. */
const TRANSCRIPT_WAIT_MS = 10_000;

export function dispatchWaiting(transition: Transition): void {
  const { ticket } = transition;
  const { baton, waiting, answeredBy } = ticket;
  if (waiting.length === 0 || baton.state === 'working' || baton.state === 'routing') return;
  // Rules come first, because they may change who is allowed to answer.
  if (ticket.beside.unscreened.length > 0) return;
  const blocker = whyNoOwner(transition, ticket);
  if (blocker)
    return applyDecision(transition, waiting.splice(0), { ...NO_WINNER, stage: 'blocked', reason: blocker });
  // So does a reply or a handoff that is still on its way, which stopping the next owner would withdraw.
  if (isReplyOnItsWay(ticket)) return;
  if (isInBurst(transition)) return;
  if (answeredBy && waiting.every(({ isThanks }) => isThanks)) return takeThanks(transition, answeredBy);
  if (awaitsInterrupters(transition)) return;

  if (baton.state === 'paused') {
    answerPause(transition, baton);
  } else if (baton.state === 'follow_up') {
    const { agent } = baton.followUp;
    recordExisting(transition, agent);
    startTurn(transition, { kind: 'agent', id: agent }, waiting.splice(0), baton.followUp);
  } else {
    ticket.baton = { state: 'routing', taskId: nextId(transition), messages: waiting.splice(0) };
  }
}

/** A procedure could only say the same again, or start over. */
function takeThanks(transition: Transition, actor: Actor): void {
  recordExisting(transition, actor.id);
  const messageIds = idsOf(transition.ticket.waiting.splice(0));
  record(transition, {
    type: 'finished',
    actor,
    quietly: true,
    reason: 'the customer only said thanks or goodbye',
    messageIds,
  });
  resolveAgain(transition, actor, true);
}

function recordExisting(transition: Transition, winner: string): void {
  const messageIds = idsOf(transition.ticket.waiting);
  record(transition, { type: 'routed', messageIds, ...NO_WINNER, stage: 'existing', winner });
}

/** Says whether the waiting messages have yet to be matched against those who may interrupt their owner. */
function awaitsInterrupters(transition: Transition): boolean {
  const { ticket, config } = transition;
  const messageIds = idsOf(ticket.waiting.filter(({ isForOwner }) => !isForOwner));
  if (messageIds.length === 0 || interruptersOf(config, ticket).every(({ whyOut }) => whyOut)) return false;
  ticket.interruption ??= { taskId: nextId(transition), messageIds };
  return true;
}

export function finishInterruption(transition: Transition, messageIds: string[], decision: Decision): void {
  const { ticket, config } = transition;
  const winner = winnerOf(decision);
  ticket.interruption = null;
  // A rule, or a change of the configuration, may have come between.
  const mayStill = interruptersOf(config, ticket).some(({ id, whyOut }) => id === winner?.id && !whyOut);
  if (winner && mayStill) {
    stopOwner(transition, `${winner.id} interrupted`);
    return applyDecision(transition, ticket.waiting.splice(0), decision);
  }
  record(transition, {
    type: 'not_interrupted',
    messageIds,
    candidates: decision.candidates,
    reason: decision.reason,
  });
  for (const message of ticket.waiting) if (messageIds.includes(message.id)) message.isForOwner = true;
}

/** Its owner, or one of its messages, has been dealt with meanwhile. */
export function dropStaleInterruption({ ticket, config }: Transition): void {
  const isWanted = (ids: string[]): boolean =>
    interruptersOf(config, ticket).length > 0 && ids.every((id) => byId(ticket.waiting, id));
  if (ticket.interruption && !isWanted(ticket.interruption.messageIds)) ticket.interruption = null;
}

export function finishRouting(transition: Transition, decision: Decision): void {
  const { ticket } = transition;
  if (ticket.baton.state !== 'routing') return;
  const { messages } = ticket.baton;
  ticket.baton = { state: 'idle' };
  ticket.sittingOut = null;
  applyDecision(transition, messages, decision);
}

/** Why no conversational automation may run on the ticket, if that is so. */
export function whyBlocked({ config }: Pick<World, 'config'>, ticket: Ticket): string | null {
  if (ticket.baton.state === 'taken_over') return 'a teammate has taken over';
  return whySwitchedOff({ config, ticket });
}

/** As that, but a teammate may still have a proposal carried out on a ticket that waits for the team. */
export function whyNoOwner(world: Pick<World, 'config'>, ticket: Ticket): string | null {
  const { baton, teamActs, needsHuman } = ticket;
  const waits =
    world.config.policy.afterHandoff === 'wait' &&
    baton.state === 'handed_off' &&
    (baton.teamActs === undefined ? needsHuman : baton.teamActs === teamActs);
  return whyBlocked(world, ticket) ?? (waits ? 'the ticket was handed off, and waits for the team' : null);
}

/** Unlike a takeover, these stop drafts too. */
export function whySwitchedOff({ config, ticket }: Pick<Transition, 'config' | 'ticket'>): string | null {
  if (ticket.fields.humanOnly) return 'the ticket is human-only';
  return config.policy.paused ? 'automation is paused' : null;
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

export function isInBurst(transition: Transition): boolean {
  return transition.now < (burstEnd(transition, transition.ticket) ?? -Infinity);
}

/** When the wait for more chat messages, or for a voice note's words, is over; null when there is no such wait. */
export function burstEnd({ config }: World, { waiting, fields }: Ticket): number | null {
  const { burstWindow } = config.policy;
  const first = waiting[0];
  const last = waiting.at(-1);
  if (!first || !last || normalize(fields.channel ?? '') === 'email') return null;
  const voiceNote = waiting.find(({ awaitsText }) => awaitsText);
  if (burstWindow === 0 && !voiceNote) return null;
  return Math.max(
    Math.min(last.arrivedAt + burstWindow, first.arrivedAt + MAX_BURST_WINDOWS * burstWindow),
    (voiceNote?.arrivedAt ?? -Infinity) + TRANSCRIPT_WAIT_MS,
  );
}

export function giveBaton({ ticket }: Transition, turn: OwnerTurn): void {
  ticket.baton = { state: 'working', turn };
  ticket.answeredBy = null;
  const owner = ownerOf(ticket);
  if (owner?.kind !== 'agent') return;
  ticket.lastAgent = owner.id;
  if (!ticket.everAssigned.includes(owner.id)) ticket.everAssigned.push(owner.id);
}

const NO_WINNER = { winner: null, candidates: [] };

function applyDecision(transition: Transition, messages: MessageRef[], decision: Decision): void {
  record(transition, { type: 'routed', messageIds: idsOf(messages), ...decision });
  const winner = winnerOf(decision);
  const { analysis } = transition.ticket.suggesting;
  if (analysis && decision.stage === 'none')
    analysis.unrouted = [...(analysis.unrouted ?? []), idsOf(messages)];
  if (winner) startTurn(transition, winner, messages, null);
  else
    needHuman(
      transition,
      'unrouted',
      `A message has no answer${decision.reason ? `: ${decision.reason}` : ''}`,
    );
}

function startTurn(
  transition: Transition,
  owner: Actor,
  messages: MessageRef[],
  continues: FollowUp | null,
): void {
  const { config } = transition;
  const steps = continues ? byId(config.agents, owner.id)?.onFollowUp : definitionOf(config, owner)?.steps;
  const turn = newTurn(
    transition,
    asOwner(messages, continues),
    newRun(owner, steps, continues),
    idsOf(messages),
  );
  if (owner.kind === 'agent') turn.run.intentId = ownerIntent(transition, owner.id).id;
  giveBaton(transition, turn);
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
