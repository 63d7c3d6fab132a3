import { type Actor, byId, definitionOf } from '../../model/config.ts';
import { type Decision, winnerOf } from '../../model/routing.ts';
import { ownerOf } from '../../model/ticket.ts';
import { type FollowUp, idsOf, type MessageRef, type OwnerTurn } from '../../model/turn.ts';
import { ownerIntent } from '../intents/opening.ts';
import { isReplyOnItsWay, needHumanToAnswer } from '../outbox.ts';
import { interruptersOf } from '../routing/route.ts';
import { asOwner, end, newRun, newTurn } from '../runner/run.ts';
import { nextId, record, type Transition } from '../world.ts';
import { answerPause } from './answers.ts';
import { isInBurst, whyNoOwner } from './blockers.ts';
import { stopOwner } from './endings.ts';
import { resolveAgain } from './reopening.ts';

// Who gets the customer messages that are waiting.

const NO_WINNER = { winner: null, candidates: [] };

export function dispatchWaiting(transition: Transition): void {
  const { ticket } = transition;
  const { baton, waiting } = ticket;
  const { answeredBy } = ticket.routing;
  if (waiting.length === 0 || baton.state === 'working' || baton.state === 'routing') return;
  // Rules come first, because they may change who is allowed to answer.
  if (ticket.automations.unscreened.length > 0) return;
  const blocker = whyNoOwner(transition, ticket);
  if (blocker)
    return applyDecision(transition, waiting.splice(0), { ...NO_WINNER, stage: 'blocked', why: blocker });
  // A reply or handoff on its way must land first, because stopping the next owner would withdraw it.
  if (isReplyOnItsWay(ticket)) return;
  if (isInBurst(transition)) return;
  if (answeredBy && waiting.every(({ isThanks }) => isThanks)) return takeThanks(transition, answeredBy);
  if (awaitsInterrupters(transition)) return;

  const isAnswerMasked = waiting.some(({ isMaskedAnswer }) => isMaskedAnswer);
  if (baton.state === 'paused') {
    answerPause(transition, baton);
  } else if (baton.state === 'follow_up') {
    const { agent } = baton.followUp;
    recordExisting(transition, agent);
    startTurn(transition, { kind: 'agent', id: agent }, waiting.splice(0), baton.followUp);
  } else {
    ticket.baton = { state: 'routing', taskId: nextId(transition), messages: waiting.splice(0) };
  }
  // The owner would find no such order, or ask again and get the same. The helpdesk has the whole number.
  if (isAnswerMasked && ticket.baton.state === 'working')
    end(ticket.baton.turn.run, { type: 'fail', why: { code: 'masked_answer' } });
}

/** Ends quietly on a thanks. The procedure that answered could only repeat itself, or start over. */
function takeThanks(transition: Transition, actor: Actor): void {
  recordExisting(transition, actor.id);
  const messageIds = idsOf(transition.ticket.waiting.splice(0));
  record(transition, {
    type: 'finished',
    actor,
    quietly: true,
    why: { code: 'only_thanks' },
    messageIds,
  });
  resolveAgain(transition, actor, true);
}

function recordExisting(transition: Transition, winner: string): void {
  const messageIds = idsOf(transition.ticket.waiting);
  record(transition, { type: 'routed', messageIds, ...NO_WINNER, stage: 'existing', winner });
}

/**
 * Starts to match new messages against those who may interrupt their owner, and says whether to wait for
 * that.
 */
function awaitsInterrupters(transition: Transition): boolean {
  const { ticket, config } = transition;
  const messageIds = idsOf(ticket.waiting.filter(({ isForOwner }) => !isForOwner));
  if (messageIds.length === 0 || interruptersOf(config, ticket).every(({ whyOut }) => whyOut)) return false;
  ticket.routing.interruption ??= { taskId: nextId(transition), messageIds };
  return true;
}

export function finishInterruption(transition: Transition, messageIds: string[], decision: Decision): void {
  const { ticket, config } = transition;
  const winner = winnerOf(decision);
  ticket.routing.interruption = null;
  // A rule or a new configuration may have ruled the winner out while it was being matched.
  const mayStill = interruptersOf(config, ticket).some(({ id, whyOut }) => id === winner?.id && !whyOut);
  if (winner && mayStill) {
    stopOwner(transition, { code: 'interrupted', agent: winner.id });
    return applyDecision(transition, ticket.waiting.splice(0), decision);
  }
  record(transition, {
    type: 'not_interrupted',
    messageIds,
    candidates: decision.candidates,
    why: decision.why,
  });
  for (const message of ticket.waiting) if (messageIds.includes(message.id)) message.isForOwner = true;
}

/**
 * Cancels the matching for an interruption once the owner has stopped waiting, or one of the messages has.
 */
export function dropStaleInterruption({ ticket, config }: Transition): void {
  const isWanted = (ids: string[]): boolean =>
    interruptersOf(config, ticket).length > 0 && ids.every((id) => byId(ticket.waiting, id));
  if (ticket.routing.interruption && !isWanted(ticket.routing.interruption.messageIds))
    ticket.routing.interruption = null;
}

export function finishRouting(transition: Transition, decision: Decision): void {
  const { ticket } = transition;
  if (ticket.baton.state !== 'routing') return;
  const { messages } = ticket.baton;
  ticket.baton = { state: 'idle' };
  ticket.routing.sittingOut = null;
  applyDecision(transition, messages, decision);
}

export function giveBaton({ ticket }: Transition, turn: OwnerTurn): void {
  ticket.baton = { state: 'working', turn };
  ticket.routing.answeredBy = null;
  const owner = ownerOf(ticket);
  if (owner?.kind !== 'agent') return;
  ticket.routing.agents = [...ticket.routing.agents.filter((id) => id !== owner.id), owner.id];
}

function applyDecision(transition: Transition, messages: MessageRef[], decision: Decision): void {
  record(transition, { type: 'routed', messageIds: idsOf(messages), ...decision });
  const winner = winnerOf(decision);
  const { analysis } = transition.ticket.suggesting;
  if (analysis && decision.stage === 'none') analysis.unrouted.push(idsOf(messages));
  if (winner) startTurn(transition, winner, messages, null);
  else needHumanToAnswer(transition, decision.why);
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
