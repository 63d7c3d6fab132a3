import { type Draft, record } from '../draft.ts';
import { finishJudging } from '../ownership/answers.ts';
import type { TaskResult } from '../tasks.ts';
import { applyConfirmation, passNextGuard } from './calls.ts';
import { end, giveOutcome, refuse, type Run, type Turn, type Work } from './run.ts';

/** Gives a run the result of the work that it was waiting for. */
export function applyWorkResult(draft: Draft, turn: Turn, run: Run, work: Work, result: TaskResult): void {
  if (result.kind === 'failed') {
    applyFailure(draft, turn, run, work, result.reason);
  } else if (work.kind === 'choose' && result.kind === 'choose') {
    run.memory = result.memory;
    run.queue = [...result.actions];
    run.news = [];
    run.status = { is: 'ready' };
  } else if (work.kind === 'prepare' && result.kind === 'prepare') {
    if ('refusal' in result) refuse(draft, run, work.call.ref, work.call.tool, result.refusal);
    else passNextGuard(draft, turn, run, result.call);
  } else if (work.kind === 'judge' && result.kind === 'judge') {
    finishJudging(draft, turn, run, work.call, work.messageIds, result.agreed);
  } else if (work.kind === 'call' && result.kind === 'call') {
    if (result.identity) draft.ticket.identity ??= result.identity;
    giveOutcome(run, work.call.ref, result.outcome);
  } else if (work.kind === 'search' && result.kind === 'search') {
    giveOutcome(run, work.ref, {
      ok: true,
      value: result.passages.map(({ source, text }) => ({ source, text })),
    });
  }
}

function applyFailure(draft: Draft, turn: Turn, run: Run, work: Work, reason: string): void {
  switch (work.kind) {
    case 'choose':
      return end(run, { type: 'fail', reason });
    case 'judge':
      return applyConfirmation(draft, turn, run, work.call, false);
    case 'search':
      return giveOutcome(run, work.ref, { ok: false, error: reason });
    case 'prepare':
    case 'call': {
      const { tool, args } = work.call;
      const outcome = { ok: false, error: reason } as const;
      const approvedBy = work.kind === 'call' ? work.call.approvedBy : null;
      record(draft, { type: 'tool.called', actor: run.actor, tool, args, outcome, approvedBy });
      // A procedure decides for itself, with `onError`. A model is not left to explain an outage away.
      if (run.memory.awaiting) giveOutcome(run, work.call.ref, outcome);
      else end(run, { type: 'fail', reason: `${tool} failed: ${reason}` });
    }
  }
}
