import { agentOf, byId } from '../config.ts';
import { type Draft, nextId, record } from '../draft.ts';
import { sameJson } from '../json.ts';
import { type MessageRef, ownerTurn } from '../ticket.ts';
import type { CallAction } from './actions.ts';
import { isUnreviewed, proposeCall } from './proposing.ts';
import { configOf, giveOutcome, type GuardedCall, refuse, type Run, type Turn } from './run.ts';

// A call passes its guards in this order: bind and preview, confirm, approval. Its arguments are fixed
// at the first, so the customer and the approver see exactly what will run.

/** How far a helpdesk's clock may be behind ours before a "yes" looks older than its question. */
const CLOCK_SKEW_MS = 5000;

export function beginCall(draft: Draft, turn: Turn, run: Run, call: CallAction): void {
  const config = configOf(draft, turn);
  const agent = agentOf(config, run.actor);
  const tool = byId(config.tools, call.tool);
  // It passed its guards when it was drafted, perhaps by a specialist with tools of its own.
  const isReviewed = turn.role === 'execution' && !run.brief;
  const isOffered = agent?.instructions === undefined || agent.tools.includes(call.tool);
  if (!tool || !(isOffered || isReviewed)) {
    refuse(draft, run, call.ref, call.tool, `There is no tool named ${call.tool}.`);
  } else if (isReviewed) {
    const approvedBy = ownerTurn(draft.ticket)?.execution?.by ?? 'a teammate';
    passNextGuard(draft, turn, run, { ...call, confirm: null, approval: null, approvedBy });
  } else if (tool.bind || tool.confirm || tool.approval !== false) {
    run.status = { is: 'busy', taskId: nextId(draft), work: { kind: 'prepare', call } };
  } else {
    passNextGuard(draft, turn, run, { ...call, confirm: null, approval: null, approvedBy: null });
  }
}

export function passNextGuard(draft: Draft, turn: Turn, run: Run, call: GuardedCall): void {
  const { ref, tool, args } = call;
  const writes = !byId(configOf(draft, turn).tools, tool)?.readOnly;
  const needsReview = writes && call.approvedBy === null && isUnreviewed(draft, turn, run);
  if (turn.writes.some((write) => write.tool === tool && sameJson(write.args, args))) {
    refuse(draft, run, ref, tool, 'This call was already made in this turn, and is not repeated.');
  } else if (turn.role === 'automation' && (call.confirm !== null || call.approval)) {
    refuse(
      draft,
      run,
      ref,
      tool,
      'This call needs a confirmation or an approval, and an automation cannot pause.',
    );
  } else if (call.confirm !== null) {
    run.status = { is: 'pausing', request: { for: 'confirmation', text: call.confirm, call } };
  } else if (needsReview || (call.approval && !turn.proposed)) {
    run.status = { is: 'pausing', request: { for: 'approval', ref, text: describeCall(run, call), call } };
  } else {
    if (writes) turn.writes.push({ tool, args });
    if (call.approval) turn.proposed?.approvals.push(describeCall(run, call));
    if (turn.proposed && (writes || call.approval)) {
      // What is read is always needed.
      proposeCall(draft, turn.proposed, run, writes ? call : { ...call, needsResult: true });
    } else {
      run.status = { is: 'busy', taskId: nextId(draft), work: { kind: 'call', call } };
    }
  }
}

/** Only what was written after a question could be read can agree to it. */
export function canAgree({ writtenAt }: MessageRef, askedAt: number): boolean {
  return writtenAt >= askedAt - CLOCK_SKEW_MS;
}

export function beginJudging(draft: Draft, run: Run, call: GuardedCall, messageIds: string[]): void {
  run.status = { is: 'busy', taskId: nextId(draft), work: { kind: 'judge', call, messageIds } };
}

export function applyConfirmation(
  draft: Draft,
  turn: Turn,
  run: Run,
  call: GuardedCall,
  agreed: boolean,
): void {
  record(draft, { type: 'confirmation', tool: call.tool, agreed });
  if (agreed) passNextGuard(draft, turn, run, { ...call, confirm: null });
  else
    giveOutcome(run, call.ref, {
      ok: false,
      declined: true,
      error: `The customer did not agree to ${call.tool}.`,
    });
}

function describeCall(run: Run, { tool, args, approval }: GuardedCall): string {
  const preview = approval?.preview ? `\nPreview: ${JSON.stringify(approval.preview)}` : '';
  return `${run.actor.id} wants to call ${tool} with ${JSON.stringify(args)}${preview}`;
}
