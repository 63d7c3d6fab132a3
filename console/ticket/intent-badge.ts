import { INTENT_WORDS } from '../../domain/explain.ts';
import type { TicketView } from '../../gateway/schemas.ts';

export type Intent = TicketView['intents'][number];

const TONES = { not_executed: 'waiting', in_progress: 'working', terminated: 'idle' };

const EXECUTIONS = {
  running: ['working', 'being carried out'],
  done: ['fine', 'carried out'],
  failed: ['trouble', 'failed'],
  stopped: ['team', 'stopped part of the way'],
} as const;

export function badgeOf(
  { id, kind, state, executed, failure, proposal, execution }: Intent,
  all: Intent[],
): readonly [tone: string, label: string] {
  if (failure) return ['trouble', 'failed'];
  if (proposal?.stale) return ['trouble', 'outdated'];
  if (kind === 'step' && executed) return state === 'in_progress' ? ['working', 'running'] : ['fine', 'done'];
  if (kind === 'step') return state === 'terminated' ? ['idle', 'not run'] : ['waiting', 'to do'];
  if (kind === 'plan' && state !== 'not_executed') {
    const steps = all.filter(({ planId }) => planId === id);
    const done = steps.filter((step) => step.executed && step.state === 'terminated');
    return [TONES[state], `${done.length} of ${steps.length} done`];
  }
  if (proposal) return ['waiting', 'suggested'];
  return execution ? EXECUTIONS[execution.state] : [TONES[state], INTENT_WORDS[state]];
}
