import type { TaskResult } from '../../model/tasks.ts';
import type { Failure, Run, Turn, Work } from '../../model/turn.ts';
import { record, type Transition } from '../world.ts';
import { failCall } from './call-endings.ts';
import { finishPreparing, refuseCall } from './calls.ts';
import { applyChecks, withhold } from './checks.ts';
import { applyVerdict, failJudging } from './consent.ts';
import { end, failedWith, giveOutcome, markUsed } from './run.ts';

type OtherWork = Exclude<Work, { kind: 'call' }>;

/** Gives a run the result of the work that it was waiting for. */
export function applyWorkResult(
  transition: Transition,
  turn: Turn,
  run: Run,
  work: OtherWork,
  result: TaskResult,
): void {
  if (result.kind === 'failed') {
    applyFailure(transition, turn, run, work, { why: result.why, isAlerted: result.isAlerted });
  } else if (work.kind === 'choose' && result.kind === 'choose') {
    run.memory = result.memory;
    run.queue = [...result.actions];
    run.news = [];
    run.status = { is: 'ready' };
    // A model does not say which messages it used. Unless it is a specialist, it used them all.
    markUsed(transition.ticket, turn, result.usedMessageIds ?? (run.brief ? [] : turn.messageIds));
  } else if (work.kind === 'check' && result.kind === 'check') {
    applyChecks(transition, turn, run, work, result.objection);
  } else if (work.kind === 'prepare' && result.kind === 'prepare') {
    if ('refusal' in result) refuseCall(transition, turn, run, work.call, result.refusal);
    else finishPreparing(transition, turn, run, work, result);
  } else if (work.kind === 'judge' && result.kind === 'judge') {
    applyVerdict(transition, turn, run, work, result.agreed ? 'yes' : result.unclear ? 'unclear' : 'no');
  } else if (work.kind === 'search' && result.kind === 'search') {
    giveOutcome(run, work.ref, {
      ok: true,
      value: result.passages.map(({ source, text }) => ({ source, text })),
    });
  }
}

function applyFailure(transition: Transition, turn: Turn, run: Run, work: OtherWork, failure: Failure): void {
  const { why } = failure;
  const outcome = failedWith(why);
  switch (work.kind) {
    case 'choose':
      return end(run, { type: 'fail', ...failure });
    case 'check':
      return withhold(transition, turn, run, work, { ...failure, why: { code: 'unchecked', why } });
    case 'judge':
      return failJudging(transition, run, work.call, failure);
    case 'search':
      return giveOutcome(run, work.ref, outcome);
    case 'prepare': {
      const { tool, args } = work.call;
      record(transition, { type: 'tool.called', actor: run.actor, tool, args, outcome, approvedBy: null });
      return failCall(transition, turn, run, work.call, outcome, failure.isAlerted);
    }
  }
}
