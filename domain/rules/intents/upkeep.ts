import type { Cause } from '../../model/causes.ts';
import { type Intent, isOpen } from '../../model/intent.ts';
import { ownerTurn, type Ticket } from '../../model/ticket.ts';
import { pausingRun, runsOf } from '../../model/turn.ts';
import { resume } from '../ownership/pauses.ts';
import { end } from '../runner/run.ts';
import type { Transition } from '../world.ts';
import { intentsAtWork, shownIntents, stepsOf, whyDiscontinued } from './intents.ts';
import { applyToIntents, endStep, setState } from './lifecycle.ts';

// These run after every input and bring intents in line with what is running, so that the many ways of ending
// a run need not each update its intent.

/** Past this, old intents are dropped from the ticket. The history still has their changes. */
export const MAX_INTENTS = 200;

export function terminateFinishedIntents(transition: Transition): void {
  const { ticket } = transition;
  const atWork = intentsAtWork(ticket);
  const inProgress = ticket.intents.filter(({ state }) => state === 'in_progress');
  for (const intent of inProgress) {
    if (intent.kind === 'plan' || atWork.includes(intent) || intent.continuation) continue;
    if (intent.kind === 'step') endStep(transition, intent, 'stopped', whyStopped(transition));
    else setState(transition, intent, 'terminated');
  }
  const finished = inProgress.filter((intent) => intent.kind === 'plan' && !goesOn(ticket, intent));
  applyToIntents(transition, 'ended', finished);
}

/** A specialist whose intent is hidden or removed is reported to its router as failed. */
export function stopDiscontinuedSpecialists(transition: Transition): void {
  const { ticket, config } = transition;
  const turn = ownerTurn(ticket);
  if (!turn) return;
  for (const run of runsOf(turn).filter(({ brief, status }) => brief && status.is !== 'ended')) {
    const why = whyDiscontinued(config, ticket, run.intentId);
    if (!why) continue;
    if (ticket.baton.state === 'paused' && pausingRun(turn)?.run === run)
      resume(transition, ticket.baton, why);
    end(run, { type: 'fail', why });
  }
}

/** Past the limit, drops the oldest intents that are neither at work nor open to a teammate. */
export function dropExcessIntents(transition: Transition): void {
  const { ticket } = transition;
  const excess = ticket.intents.length - MAX_INTENTS;
  if (excess <= 0) return;
  const needed = [...intentsAtWork(ticket), ...shownIntents(transition).filter(isOpen)];
  const spare = ticket.intents.filter(
    (intent) => !needed.includes(intent) && !needed.some(({ step }) => step?.planId === intent.id),
  );
  const dropped = [...spare.filter((intent) => !isOpen(intent)), ...spare.filter(isOpen)].slice(0, excess);
  ticket.intents = ticket.intents.filter((intent) => !dropped.includes(intent));
}

/** The turn that ran the step was stopped from outside, or has just ended by itself. */
function whyStopped({ ticket, entries }: Transition): Cause {
  const status = ownerTurn(ticket)?.run.status;
  const ended = entries.filter((entry) => entry.type === 'stopped' || entry.type === 'handed_off').at(-1);
  const ending = status?.is === 'ended' ? status.ending : ended;
  return { code: 'step_stopped', why: ending?.type === 'end' ? undefined : ending?.why };
}

function goesOn(ticket: Ticket, plan: Intent): boolean {
  const steps = stepsOf(ticket, plan);
  // A suggested plan waits for a teammate between its steps. An owner's does not.
  return steps.some(({ state }) => state === 'in_progress' || (state === 'not_executed' && plan.proposal));
}
