import type { Action, GuardedCall } from '../../model/actions.ts';
import type { Proposed, Run } from '../../model/turn.ts';
import { describeEffect } from '../../wording/notes.ts';
import { nextId, type Transition } from '../world.ts';
import { giveOutcome } from './run.ts';

// In a draft, whatever has a side effect is written down instead of done.

const ACCEPTED = {
  accepted: true,
  note: 'It is carried out before your reply is sent. Its result is not known: state no details of it.',
};

/** Says whether the action was dealt with. Reads, questions, consultations and endings go on as usual. */
export function propose(proposed: Proposed, run: Run, action: Action): boolean {
  switch (action.type) {
    case 'tag':
    case 'note':
    case 'set':
    case 'resolve':
      proposed.actions.push(action);
      return true;
    case 'approval':
      proposed.approvals.push(action.text);
      giveOutcome(run, action.ref, { ok: true, value: null });
      return true;
    case 'wait':
      // A delay ends a proposal, and an empty one is not worth a teammate's time.
      if (proposed.actions.length === 0) giveOutcome(run, action.ref, { ok: true, value: null });
      return proposed.actions.length === 0;
    default:
      return false;
  }
}

/** A procedure that goes on to use the result cannot be drafted further until the call is made. */
export function proposeCall(transition: Transition, proposed: Proposed, run: Run, call: GuardedCall): void {
  const callRef = nextId(transition);
  proposed.actions.push({ ...call, ref: callRef, save: run.brief ? undefined : call.save });
  if (call.needsResult) run.status = { is: 'deferred', ref: call.ref, callRef };
  else giveOutcome(run, call.ref, { ok: true, value: ACCEPTED });
}

/** A specialist that only suggests tells its router what it would change. Says whether the action was dealt with. */
export function reportInstead({ brief }: Run, action: Action): boolean {
  if (!brief || !['tag', 'note', 'set'].includes(action.type)) return false;
  brief.report.push(...describeEffect(action).map((effect) => `Suggested, and not done: ${effect}`));
  return true;
}
