import { isModelDriven } from '../config.ts';
import { type Draft, record } from '../draft.ts';
import type { Refusal } from '../events.ts';
import { normalize } from '../fields.ts';
import { applyConfirmation, beginJudging, canAgree, passNextGuard } from '../runner/calls.ts';
import { configOf, giveOutcome, type GuardedCall, pausingRun, type Run, type Turn } from '../runner/run.ts';
import { idsOf, ownerTurn } from '../ticket.ts';
import { giveWaiting, type Paused, refusePause, resume } from './pauses.ts';

// What counts as the answer to a pause: from the customer, or from an approver.

/** Resumes an owner that waits for the customer, if the waiting messages hold an answer. */
export function answerPause(draft: Draft, paused: Paused): void {
  const { turn, pause } = paused;
  const pausing = pausingRun(turn);
  if (!pausing) return;
  const { run, request } = pausing;
  const later = draft.ticket.waiting.filter((message) => message.sequence > pause.openedSequence);
  if (request.for === 'answer' && (later.length > 0 || isModelDriven(configOf(draft, turn), run.actor))) {
    resume(draft, paused, 'the customer wrote');
    giveOutcome(run, request.ref, { ok: true, value: idsOf(later) });
  } else if (request.for === 'confirmation') {
    const answers = later.filter((message) => canAgree(message, pause.shownAt ?? -Infinity));
    if (answers.length === 0) return;
    resume(draft, paused, 'the customer wrote');
    if (pause.shownAt === null) applyConfirmation(draft, turn, run, request.call, false);
    else beginJudging(draft, run, request.call, idsOf(answers));
  }
}

/** A "yes" may have been taken back while it was being judged. */
export function finishJudging(
  draft: Draft,
  turn: Turn,
  run: Run,
  call: GuardedCall,
  messageIds: string[],
  agreed: boolean,
): void {
  const holder = ownerTurn(draft.ticket);
  const newer = agreed && holder === turn ? giveWaiting(draft, holder) : [];
  if (newer.length > 0) beginJudging(draft, run, call, [...messageIds, ...newer]);
  else applyConfirmation(draft, turn, run, call, agreed);
}

export function decideApproval(
  draft: Draft,
  pauseId: string,
  approved: boolean,
  by: string | null,
): Refusal | null {
  const { baton } = draft.ticket;
  const pausing = baton.state === 'paused' && baton.pause.id === pauseId ? pausingRun(baton.turn) : undefined;
  if (baton.state !== 'paused' || pausing?.request.for !== 'approval') {
    return refusePause(draft.ticket, pauseId, 'is not waiting for an approval');
  }
  if (!mayApprove(draft, by))
    return { kind: 'conflict', reason: `${by ?? 'Nobody named'} is not in policy.approvers.` };

  const { run, request } = pausing;
  record(draft, { type: 'approval.decided', pauseId, approved, by });
  baton.turn.hadApproval = true;
  resume(draft, baton, approved ? 'approved' : 'rejected');
  if (!approved)
    giveOutcome(run, request.ref, { ok: false, declined: true, error: 'A teammate rejected it.' });
  else if (!request.call) giveOutcome(run, request.ref, { ok: true, value: null });
  else
    passNextGuard(draft, baton.turn, run, {
      ...request.call,
      approval: null,
      approvedBy: by ?? 'a teammate',
    });
  return null;
}

export function mayApprove({ config }: Draft, by: string | null): boolean {
  return config.policy.approvers?.some((name) => by !== null && normalize(name) === normalize(by)) ?? true;
}
