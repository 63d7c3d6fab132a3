import {
  type Action,
  approverOf,
  type Approving,
  type Batch,
  type CallAction,
  type Confirming,
  type GuardedCall,
  type Preparation,
  type Sending,
} from '../../model/actions.ts';
import { capabilitiesOf } from '../../model/capabilities.ts';
import type { Cause, Outcome } from '../../model/causes.ts';
import { byId } from '../../model/config.ts';
import { sameJson } from '../../model/json.ts';
import { ownerTurn, writesOf } from '../../model/ticket.ts';
import type { DraftTurn, Run, Turn, Work } from '../../model/turn.ts';
import { isSameCall, type Write } from '../../model/writes.ts';
import { approvalRequestText } from '../../wording/notes.ts';
import { reasonOf } from '../../wording/reasons.ts';
import { nextId, record, type Transition } from '../world.ts';
import { beginWrite, describeEarlierCall, doneBefore, newWrite } from '../writes.ts';
import {
  guardsOf,
  hasGuards,
  isWrite,
  lacksVerification,
  mayCall,
  messagesSinceConsent,
  needsNewGuards,
  needsReview,
  repeatsOf,
} from './guards.ts';
import { proposeCall } from './proposing.ts';
import { beginWork, configOf, end, giveHeldMessages, giveOutcome, refuse, requestPause } from './run.ts';

// A call passes its guards in this order: verified, bind and preview, confirm, approval. Its arguments are
// fixed at `bind`, so the customer and the approver see exactly what will run.

const UNAPPROVED: Sending = { at: 'send', approvedBy: null };

export function beginCall(
  transition: Transition,
  turn: Turn,
  run: Run,
  call: CallAction | GuardedCall,
): void {
  const config = configOf(transition, turn);
  const tool = byId(config.tools, call.tool);
  if (!tool || !mayCall(config, turn, run, call.tool)) {
    refuseCall(transition, turn, run, call, `There is no tool named ${call.tool}.`);
  } else if (lacksVerification(transition, transition.ticket, turn, tool.id)) {
    handOffUnverified(transition, turn, run, call);
  } else if ('stage' in call) {
    passNextGuard(transition, turn, run, call);
  } else if (hasGuards(tool) || (turn.proposed && !tool.readOnly)) {
    beginPreparing(transition, run, call);
  } else {
    const unguarded = { stage: UNAPPROVED, guards: guardsOf(tool), elsewhere: [], knownRepeats: [] };
    passNextGuard(transition, turn, run, { ...call, ...unguarded });
  }
}

/** A call that is prepared again keeps the consent and the approval that still cover it. */
export function finishPreparing(
  transition: Transition,
  turn: Turn,
  run: Run,
  { call: before, guards }: Extract<Work, { kind: 'prepare' }>,
  { args, confirm, batch, approval, elsewhere }: Preparation,
): void {
  const earlier = 'stage' in before ? before : null;
  const isSame = sameJson(before.args, args);
  const isAgreed = isSame && (confirm === null || confirm === before.consent?.question);
  const approvedBy = isSame ? approverOf(before) : null;
  const next: Approving | Sending =
    approval && !approvedBy ? { at: 'approve', ...approval } : { at: 'send', approvedBy };
  const asked = earlier?.stage.at === 'confirm' ? earlier.stage : { batch: [], isAskedAgain: false };
  const stage: GuardedCall['stage'] =
    isAgreed || confirm === null
      ? next
      : { ...asked, ...(batch.length > 0 && { batch }), at: 'confirm', question: confirm, next };
  const consent = isAgreed ? before.consent : undefined;
  const knownRepeats = earlier?.knownRepeats ?? [];
  passNextGuard(transition, turn, run, { ...before, args, stage, guards, consent, elsewhere, knownRepeats });
}

/** Takes a call one step on: to a refusal, to the next guard that it has not passed, or to being sent. */
export function passNextGuard(transition: Transition, turn: Turn, run: Run, call: GuardedCall): void {
  const { ticket } = transition;
  const { ref, tool, stage } = call;
  const writes = isWrite(transition, turn, tool);
  const done = writes ? doneBefore(ticket, turn, run, call) : undefined;
  const isForReview = needsReview(transition, ticket, turn, run, call);

  if (lacksVerification(transition, ticket, turn, tool)) {
    handOffUnverified(transition, turn, run, call);
  } else if (writesOf(ticket, turn).some((write) => isSameCall(write, call))) {
    refuse(transition, run, ref, tool, 'This call was already made in this turn, and is not repeated.');
  } else if (done) {
    skip(transition, turn, run, call, done);
  } else if (needsNewGuards(transition, turn, run, call)) {
    guardAgain(transition, turn, run, call);
  } else if (!capabilitiesOf(turn).waits && (stage.at !== 'send' || isForReview)) {
    const reason = isForReview
      ? `This call looks like a repeat, and an automation cannot wait for an approval. If ${tool} may run again, give it repeat: true.`
      : 'This call needs a confirmation or an approval, and an automation cannot pause.';
    refuseCall(transition, turn, run, call, reason);
  } else if (stage.at === 'confirm') {
    askCustomer(run, { ...call, stage });
  } else if (messagesSinceConsent(ticket, turn, call).length > 0) {
    judgeAgain(transition, turn, run, { ...call, stage });
  } else if (turn.proposed && (writes || stage.at === 'approve')) {
    proposeInstead(transition, turn, run, call);
  } else if (isForReview || stage.at === 'approve') {
    askApprover(transition, turn, run, call);
  } else {
    const taskId = nextId(transition);
    const cleared = { ...call, stage };
    if (writes) beginWrite(transition, newWrite(taskId, turn, run, cleared, transition.now));
    run.status = { is: 'busy', taskId, work: { kind: 'call', call: cleared } };
  }
}

/** What the customer reads: a line for each call that one yes covers, even if two read the same. */
export function jointQuestionOf({ stage }: GuardedCall<Confirming>): string {
  return [stage.question, ...stage.batch.map(({ question }) => question)].filter(Boolean).join('\n');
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
  const failed = brief.failedCalls;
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
  beginWork(transition, run, { kind: 'prepare', call, guards: inForce ? guardsOf(inForce) : '' });
}

/** It ends the whole turn, also from inside a consultation, so that no model talks its way around it. */
function handOffUnverified(transition: Transition, turn: Turn, run: Run, { tool }: CallAction): void {
  const why: Cause = { code: 'unverified', tool };
  record(transition, { type: 'action.refused', actor: run.actor, action: tool, reason: reasonOf(why) });
  for (const each of [run, turn.run]) end(each, { type: 'handoff', why, summary: '' });
}

/** The configuration has changed since the call passed its guards. */
function guardAgain(transition: Transition, turn: Turn, run: Run, call: GuardedCall): void {
  const refuseWith = (reason: string): void => refuseCall(transition, turn, run, call, reason);
  if (!mayCall(transition.config, turn, run, call.tool))
    refuseWith(`${call.tool} was taken away from ${run.actor.id} in the configuration.`);
  else if (capabilitiesOf(turn, run).isReviewed)
    refuseWith(`The guards of ${call.tool} changed after this was proposed.`);
  else beginPreparing(transition, run, call);
}

/** The customer has written since their yes, and may have taken it back. */
function judgeAgain(
  transition: Transition,
  turn: Turn,
  run: Run,
  call: GuardedCall<Approving | Sending>,
): void {
  const holder = ownerTurn(transition.ticket);
  // An execution does only what was reviewed, and the next proposal takes the message into account.
  if (!holder || capabilitiesOf(turn, run).isReviewed)
    return refuseCall(transition, turn, run, call, `The customer wrote again before ${call.tool} could run.`);
  giveHeldMessages(transition, holder);
  const { question = '', messageIds: judged = [] } = call.consent ?? {};
  const messageIds = [...judged, ...messagesSinceConsent(transition.ticket, turn, call)];
  const batch = takeCovered(run, judged);
  const stage: Confirming = { at: 'confirm', question, batch, isAskedAgain: false, next: call.stage };
  beginWork(transition, run, { kind: 'judge', call: { ...call, stage }, messageIds });
}

/** Takes the calls that the same yes covered out of the queue, so that one verdict decides them all. */
function takeCovered({ queue }: Run, messageIds: string[]): Batch {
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
  turn.proposed?.remarks.push(`Already done, and not repeated: ${tool} with ${JSON.stringify(args)}`);
  giveCallOutcome(transition, turn, run, call, { ok: true, value: result });
}

function askCustomer(run: Run, call: GuardedCall<Confirming>): void {
  const covered = call.stage.batch.map((each) => each.call.ref);
  run.queue = run.queue.filter((action) => action.type !== 'call' || !covered.includes(action.ref));
  requestPause(run, { for: 'confirmation', text: jointQuestionOf(call), call });
}

function askApprover(transition: Transition, turn: Turn, run: Run, call: GuardedCall): void {
  const { ticket, config } = transition;
  const text = [approvalRequestText(run, call), describeEarlierCall(config, ticket, call)]
    .filter(Boolean)
    .join('\n');
  const stage: Approving = call.stage.at === 'approve' ? call.stage : { at: 'approve', preview: null };
  const knownRepeats = repeatsOf(transition, ticket, turn, run, call);
  requestPause(run, { for: 'approval', ref: call.ref, text, call: { ...call, stage, knownRepeats } });
}

/** A read that needs an approval is proposed too, and the draft cannot go on without its result. */
function proposeInstead(transition: Transition, turn: DraftTurn, run: Run, call: GuardedCall): void {
  const { ticket, config } = transition;
  const { proposed } = turn;
  const past = describeEarlierCall(config, ticket, call);
  if (past) proposed.remarks.push(`${call.tool}: ${past}`);
  const knownRepeats = repeatsOf(transition, ticket, turn, run, call);
  if (call.stage.at === 'approve' || knownRepeats.length > 0)
    proposed.approvals.push(approvalRequestText(run, call));
  const needsResult = call.needsResult || !isWrite(transition, turn, call.tool);
  proposeCall(transition, proposed, run, { ...call, knownRepeats, needsResult });
}
