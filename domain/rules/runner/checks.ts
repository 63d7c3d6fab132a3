import type { Cause } from '../../model/causes.ts';
import { BATON_ITSELF } from '../../model/outbox.ts';
import type { Objection } from '../../model/tasks.ts';
import type { Failure, Run, Turn, Work } from '../../model/turn.ts';
import { send } from '../outbox.ts';
import type { Transition } from '../world.ts';
import { end, giveOutcome } from './run.ts';

// When a check stops a model's text, the model may write it once more. If that is stopped too, the run fails.

type Check = Extract<Work, { kind: 'check' }>;

export function applyChecks(
  transition: Transition,
  turn: Turn,
  run: Run,
  work: Check,
  objection: Objection | null,
): void {
  run.status = { is: 'ready' };
  if (objection && run.stoppedAtCall !== null) {
    const why: Cause = { code: 'failed_check', check: objection.check, text: objection.reason };
    return withhold(transition, turn, run, work, { why });
  }
  run.stoppedAtCall = objection ? run.modelCalls : null;
  if (!objection) return;
  const reason = `${objection.reason} Write it again, so that this no longer applies.`;
  run.queue = [];
  if (work.ref) giveOutcome(run, work.ref, { ok: false, error: `Not sent. ${reason}` });
  else run.news.push({ type: 'objection', reason });
}

/** Fails the run, and leaves the text in a note for the team, since it may be nearly right. */
export function withhold(
  transition: Transition,
  turn: Turn,
  run: Run,
  { text }: Check,
  failure: Failure,
): void {
  const what = turn.proposed ? 'proposed' : 'sent';
  send(transition, BATON_ITSELF, {
    type: 'note',
    text: `${run.actor.id} wrote this, and it was not ${what}:\n\n${text}`,
  });
  end(run, { type: 'fail', ...failure });
}
