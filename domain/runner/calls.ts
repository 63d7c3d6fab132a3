import { byId } from '../config.ts';
import { sameJson } from '../json.ts';
import { giveHeldMessages } from '../ownership/held-messages.ts';
import { ownerTurn } from '../ticket.ts';
import { nextId, record, type Transition } from '../world.ts';
import { beginWrite, describeEarlierCall, doneBefore, isSameCall, newWrite, type Write } from '../writes.ts';
import type { Action, CallAction, Outcome } from './actions.ts';
import {
  guardsOf,
  hasGuards,
  isReviewed,
  isWrite,
  lacksVerification,
  mayCall,
  messagesSinceConsent,
  needsNewGuards,
  needsReview,
  repeatsOf,
} from './guards.ts';
import { proposeCall } from './proposing.ts';
import {
  beginWork,
  configOf,
  end,
  giveOutcome,
  type GuardedCall,
  refuse,
  remark,
  requestPause,
  type Run,
  type Turn,
} from './run.ts';

// A call passes its guards in this order: verified, bind and preview, confirm, approval. Its arguments are
// fixed at `bind`, so the customer and the approver see exactly what will run.

const NO_GUARD_LEFT = { confirm: null, approval: null, approvedBy: null };

export function beginCall(transition: Transition, turn: Turn, run: Run, call: CallAction): void {
  const config = configOf(transition, turn);
  const tool = byId(config.tools, call.tool);
  if (!tool || !mayCall(config, turn, run, call.tool)) {
    refuseCall(transition, turn, run, call, `There is no tool named ${call.tool}.`);
  } else if (lacksVerification(transition, transition.ticket, turn, tool.id)) {
    handOffUnverified(transition, turn, run, call);
  } else if (isReviewed(turn, run)) {
    const approvedBy = ownerTurn(transition.ticket)?.execution?.by ?? 'a teammate';
    passNextGuard(transition, turn, run, { ...call, ...NO_GUARD_LEFT, approvedBy });
  } else if (hasGuards(tool) || (turn.proposed && !tool.readOnly)) {
    beginPreparing(transition, run, call);
  } else {
    passNextGuard(transition, turn, run, { ...call, ...NO_GUARD_LEFT, guards: guardsOf(tool) });
  }
}

/** A call that is prepared again keeps the consent and the approval that still cover it. */
export function finishPreparing(
  transition: Transition,
  turn: Turn,
  run: Run,
  before: CallAction & Partial<GuardedCall>,
  call: GuardedCall,
): void {
  const isSame = sameJson(before.args, call.args);
  const isAgreed = isSame && (call.confirm === null || call.confirm === before.consent?.question);
  const approvedBy = isSame ? before.approvedBy : null;
  passNextGuard(transition, turn, run, {
    ...call,
    ...(isAgreed ? { confirm: null, batch: undefined } : { consent: undefined }),
    ...(approvedBy && { approval: null, approvedBy }),
  });
}

/** Takes a call one step on: to a refusal, to the next guard that it has not passed, or to being sent. */
export function passNextGuard(transition: Transition, turn: Turn, run: Run, call: GuardedCall): void {
  const { ticket } = transition;
  const { ref, tool } = call;
  const writes = isWrite(transition, turn, tool);
  const done = writes ? doneBefore(ticket, turn, run, call) : undefined;
  const isForReview = needsReview(transition, ticket, turn, run, call);

  if (lacksVerification(transition, ticket, turn, tool)) {
    handOffUnverified(transition, turn, run, call);
  } else if (turn.writes.some((write) => isSameCall(write, call))) {
    refuse(transition, run, ref, tool, 'This call was already made in this turn, and is not repeated.');
  } else if (done) {
    skip(transition, turn, run, call, done);
  } else if (needsNewGuards(transition, turn, run, call)) {
    guardAgain(transition, turn, run, call);
  } else if (turn.role === 'automation' && (call.confirm !== null || call.approval || isForReview)) {
    const reason = isForReview
      ? `This call looks like a repeat, and an automation cannot wait for an approval. If ${tool} may run again, give it repeat: true.`
      : 'This call needs a confirmation or an approval, and an automation cannot pause.';
    refuseCall(transition, turn, run, call, reason);
  } else if (call.confirm !== null) {
    run.queue = run.queue.filter(
      (action) => action.type !== 'call' || !call.batch?.some((each) => each.call.ref === action.ref),
    );
    requestPause(run, { for: 'confirmation', text: jointQuestionOf(call), call });
  } else if (messagesSinceConsent(ticket, turn, call).length > 0) {
    judgeAgain(transition, turn, run, call);
  } else if (isForReview || (call.approval && !turn.proposed)) {
    const text = [approvalRequestText(run, call), describeEarlierCall(transition.config, ticket, call)]
      .filter(Boolean)
      .join('\n');
    const knownRepeats = repeatsOf(transition, ticket, turn, run, call);
    requestPause(run, { for: 'approval', ref, text, call: { ...call, approvedBy: null, knownRepeats } });
  } else {
    start(transition, turn, run, call, writes);
  }
}

/** What the customer reads: a line for each call that one yes covers, even if two read the same. */
export function jointQuestionOf({ confirm, batch = [] }: GuardedCall): string {
  return [confirm, ...batch.map(({ question }) => question)].filter(Boolean).join('\n');
}

export function beginJudging(
  transition: Transition,
  run: Run,
  call: GuardedCall,
  messageIds: string[],
): void {
  beginWork(transition, run, { kind: 'judge', call, messageIds });
}

export function refuseCall(
  transition: Transition,
  turn: Turn,
  run: Run,
  call: CallAction,
  reason: string,
): void {
  record(transition, { type: 'action.refused', actor: run.actor, action: call.tool, reason });
  giveCallOutcome(transition, turn, run, call, { ok: false, error: reason });
}

/**
 * Gives a run the outcome of its call. For a specialist it also keeps the failed calls, since those fail a
 * plan's step. A later successful call of the same tool clears a failure, unless it was a write that was sent
 * or declined. A procedure's failed read is not kept: its `onError` deals with that.
 */
export function giveCallOutcome(
  transition: Transition,
  turn: Turn,
  run: Run,
  { ref, tool }: CallAction,
  outcome: Outcome,
  wasSent = false,
): void {
  const { brief, modelCalls, memory } = run;
  giveOutcome(run, ref, outcome);
  if (!brief) return;
  const writes = isWrite(transition, turn, tool);
  const failed = brief.failedCalls ?? [];
  if (outcome.ok) {
    brief.failedCalls = failed.filter(
      (each) => each.isFinal || each.tool !== tool || each.modelCalls === modelCalls,
    );
  } else if (writes || !memory.awaiting) {
    const isFinal = writes && (wasSent || outcome.declined === true);
    brief.failedCalls = [...failed, { tool, error: outcome.error, modelCalls, isFinal }];
  }
}

/** Has an activity fix the call's arguments, and work out its confirmation and approval. */
export function beginPreparing(transition: Transition, run: Run, call: CallAction): void {
  const inForce = byId(transition.config.tools, call.tool);
  const guards = inForce && guardsOf(inForce);
  beginWork(transition, run, { kind: 'prepare', call: { ...call, guards } });
}

/** It ends the whole turn, also from inside a consultation, so that no model talks its way around it. */
function handOffUnverified(transition: Transition, turn: Turn, run: Run, { tool }: CallAction): void {
  const reason = `${tool} needs a verified customer, and nothing proves that this one is who they say. It was not called.`;
  record(transition, { type: 'action.refused', actor: run.actor, action: tool, reason });
  for (const each of [run, turn.run]) end(each, { type: 'handoff', reason, summary: '' });
}

/** The configuration has changed since the call passed its guards. */
function guardAgain(transition: Transition, turn: Turn, run: Run, call: GuardedCall): void {
  const refuseWith = (reason: string): void => refuseCall(transition, turn, run, call, reason);
  if (!mayCall(transition.config, turn, run, call.tool))
    refuseWith(`${call.tool} was taken away from ${run.actor.id} in the configuration.`);
  else if (isReviewed(turn, run)) refuseWith(`The guards of ${call.tool} changed after this was proposed.`);
  else beginPreparing(transition, run, call);
}

/** The customer has written since their yes, and may have taken it back. */
function judgeAgain(transition: Transition, turn: Turn, run: Run, call: GuardedCall): void {
  const holder = ownerTurn(transition.ticket);
  // An execution does only what was reviewed, and the next proposal takes the message into account.
  if (!holder || isReviewed(turn, run))
    return refuseCall(transition, turn, run, call, `The customer wrote again before ${call.tool} could run.`);
  giveHeldMessages(transition, holder);
  const judged = call.consent?.messageIds ?? [];
  const messageIds = [...judged, ...messagesSinceConsent(transition.ticket, turn, call)];
  beginJudging(transition, run, { ...call, batch: takeCovered(run, judged) }, messageIds);
}

/** Takes the calls that the same yes covered out of the queue, so that one verdict decides them all. */
function takeCovered({ queue }: Run, messageIds: string[]): GuardedCall['batch'] {
  const questionOf = (action: Action): string | null =>
    action.type === 'call' && action.consent && sameJson(action.consent.messageIds, messageIds)
      ? action.consent.question
      : null;
  return queue
    .splice(0, queue.findLastIndex((action) => questionOf(action) !== null) + 1)
    .flatMap((call) => (call.type === 'call' ? { call, question: questionOf(call) } : []));
}

function skip(transition: Transition, turn: Turn, run: Run, call: GuardedCall, { result }: Write): void {
  const { tool, args } = call;
  record(transition, { type: 'write.skipped', actor: run.actor, tool, args });
  if (turn.proposed)
    remark(turn.proposed, `Already done, and not repeated: ${tool} with ${JSON.stringify(args)}`);
  giveCallOutcome(transition, turn, run, call, { ok: true, value: result });
}

function start(transition: Transition, turn: Turn, run: Run, call: GuardedCall, writes: boolean): void {
  const { proposed } = turn;
  if (writes) turn.writes.push({ tool: call.tool, args: call.args });
  if (proposed && (writes || call.approval)) {
    const past = describeEarlierCall(transition.config, transition.ticket, call);
    if (past) remark(proposed, `${call.tool}: ${past}`);
    const knownRepeats = repeatsOf(transition, transition.ticket, turn, run, call);
    if (call.approval || knownRepeats.length > 0) proposed.approvals.push(approvalRequestText(run, call));
    // A read that needs an approval is proposed too, and the draft cannot go on without its result.
    return proposeCall(transition, proposed, run, {
      ...call,
      knownRepeats,
      needsResult: call.needsResult || !writes,
    });
  }
  const taskId = nextId(transition);
  if (writes) beginWrite(transition, newWrite(taskId, turn, run, call, transition.now));
  run.status = { is: 'busy', taskId, work: { kind: 'call', call } };
}

function approvalRequestText(run: Run, { tool, args, approval }: GuardedCall): string {
  const preview = approval?.preview ? `\nPreview: ${JSON.stringify(approval.preview)}` : '';
  return `${run.actor.id} wants to call ${tool} with ${JSON.stringify(args)}${preview}`;
}
