import { INTENT_WORDS } from '../../domain/wording/explain.ts';
import type { TicketView } from '../../gateway/schemas.ts';

export type Intent = TicketView['intents'][number];

const TONES = { not_executed: 'waiting', in_progress: 'working', terminated: 'idle' };

const EXECUTIONS = {
  running: ['working', 'being carried out'],
  done: ['fine', 'carried out'],
  failed: ['trouble', 'failed'],
  stopped: ['team', 'stopped part of the way'],
} as const;

const STEPS = {
  open: ['waiting', 'to do'],
  running: ['working', 'running'],
  done: ['fine', 'done'],
  failed: ['trouble', 'failed'],
  stopped: ['team', 'stopped'],
} as const;

export function badgeOf(
  { id, kind, state, progress, failure, proposal, execution }: Intent,
  all: Intent[],
): readonly [tone: string, label: string] {
  if (progress) return progress === 'open' && state === 'terminated' ? ['idle', 'not run'] : STEPS[progress];
  if (failure) return ['trouble', 'failed'];
  if (proposal?.stale) return ['trouble', 'outdated'];
  if (kind === 'plan' && state !== 'not_executed') {
    const steps = all.filter(({ planId }) => planId === id);
    const done = steps.filter((step) => step.executed);
    return [TONES[state], `${done.length} of ${steps.length} done`];
  }
  if (proposal) return ['waiting', 'suggested'];
  return execution ? EXECUTIONS[execution.state] : [TONES[state], INTENT_WORDS[state]];
}
