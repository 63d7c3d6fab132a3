import { byId } from '../config.ts';
import { runsOf } from '../runner/run.ts';
import { ownerTurn, type Ticket } from '../ticket.ts';
import { capital } from '../words.ts';
import type { PlanStep, StepIntent } from './intent.ts';

// What has really become of a plan's step, as the planner and the team are told.

export const STEP_PROGRESS = ['open', 'running', 'done', 'failed', 'stopped'] as const;

export type StepProgress = (typeof STEP_PROGRESS)[number];

export const STOPPED = 'It was stopped before it finished';

export function progressOfStep({ state, step }: StepIntent): StepProgress {
  if (state === 'in_progress') return 'running';
  if (step.failure) return step.isStopped ? 'stopped' : 'failed';
  if (!step.executed) return 'open';
  // Up to 0.2.0, a step that was stopped stayed `executed`. Only one that has finished has a report.
  return step.report === null ? 'stopped' : 'done';
}

/** For a step that failed or was stopped: why, and what it has changed all the same. */
export function whyNotDone(intent: StepIntent): string | null {
  const { failure, writes } = intent.step;
  const progress = progressOfStep(intent);
  if (progress !== 'failed' && progress !== 'stopped') return null;
  const changes =
    progress === 'stopped' && writes?.length === 0 ? ['It changed nothing.'] : changesOf(intent.step);
  const why = failure ?? `${STOPPED}.`;
  return changes.length === 0 ? why : [why.replace(/\.?$/, '.'), ...changes].join(' ');
}

export function changesOf({ writes = [] }: PlanStep): string[] {
  const sentences = writes.map(({ tool, isDone }) =>
    isDone
      ? `its call of ${tool} was carried out.`
      : `it is unknown whether its call of ${tool} was carried out.`,
  );
  return [...new Set(sentences)].map(capital);
}

/** Notes each write that a step begins, and how it ends, which may be after the step was stopped. */
export function followStepWrites(ticket: Ticket): void {
  const turn = ownerTurn(ticket);
  for (const { intentId, status } of turn ? runsOf(turn) : []) {
    const writes = byId(ticket.intents, intentId ?? '')?.step?.writes;
    const begun = status.is === 'busy' ? byId(ticket.writes, status.taskId) : undefined;
    if (writes && begun && !byId(writes, begun.id))
      writes.push({ id: begun.id, tool: begun.tool, isDone: null });
  }
  for (const { step } of ticket.intents) {
    if (!step?.writes) continue;
    step.writes = step.writes.flatMap((known) => {
      const state = byId(ticket.writes, known.id)?.state;
      if (known.isDone !== null || state === 'sending') return known;
      // One that was refused, or never sent, changed nothing.
      return state === 'done' || state === 'unknown' ? { ...known, isDone: state === 'done' } : [];
    });
  }
}
