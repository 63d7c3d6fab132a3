import { reasonOf } from '../reasons.ts';
import type { Ticket } from '../ticket.ts';
import type { StepIntent } from './intent.ts';

// What has really become of a plan's step, as the planner and the team are told.

/** For a step that failed or was stopped: why, and what it has changed all the same. */
export function whyNotDone(ticket: Ticket, intent: StepIntent): string | null {
  const { progress, failure, changes } = intent.step;
  if (progress !== 'failed' && progress !== 'stopped') return null;
  const made = changesOf(ticket, intent);
  if (made.length === 0 && progress === 'stopped' && changes) made.push('It changed nothing.');
  const why = reasonOf(failure ?? { code: 'step_stopped' });
  return made.length === 0 && progress === 'failed' ? why : [why.replace(/\.?$/, '.'), ...made].join(' ');
}

/** A write may still be on its way after its step was stopped. */
export function changesOf({ writes }: Ticket, { id, step }: StepIntent): string[] {
  const sending = writes.filter(({ intentId, state }) => intentId === id && state === 'sending');
  const sentences = [...(step.changes ?? []), ...sending.map(({ tool }) => ({ tool, isDone: false }))].map(
    ({ tool, isDone }) =>
      isDone
        ? `Its call of ${tool} was carried out.`
        : `It is unknown whether its call of ${tool} was carried out.`,
  );
  return [...new Set(sentences)];
}
