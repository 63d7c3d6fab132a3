import type { Cause } from '../../model/causes.ts';
import type { Intent, IntentState, StepIntent, StepProgress } from '../../model/intent.ts';
import { record, type Transition } from '../world.ts';
import { isInSuggestedPlan, stepsOf } from './intents.ts';

// What each event does to the intents that it reaches. Three changes are not in these tables: hiding is
// derived in `visibilityOf`, an update in place is a new draft, and erasure deletes the whole ticket.

type Effect = 'stays' | 'terminated' | 'soft_deleted' | 'deleted';

// prettier-ignore
const SINGLE = {
  //                not executed    in progress     terminated
  reset:           ['stays',        'soft_deleted', 'soft_deleted'],
  notDetected:     ['soft_deleted', 'stays',        'stays'],
  contractRemoved: ['deleted',      'stays',        'stays'],
  removed:         ['soft_deleted', 'soft_deleted', 'soft_deleted'],
  ended:           ['terminated',   'terminated',   'stays'],
} satisfies Record<string, [Effect, Effect, Effect]>;

// A plan has ended after a customer message, a re-run, a refresh that gives none, a newer plan, or its last step.
// prettier-ignore
const PLAN = {
  //                live plan       terminated plan  open steps    other steps
  reset:           ['soft_deleted', 'soft_deleted',  'terminated', 'stays'],
  notDetected:     ['stays',        'stays',         'stays',      'stays'],
  contractRemoved: ['deleted',      'stays',         'deleted',    'stays'],
  removed:         ['stays',        'stays',         'stays',      'stays'],
  ended:           ['terminated',   'stays',         'terminated', 'stays'],
} satisfies Record<LifecycleEvent, [Effect, Effect, Effect, Effect]>;

type LifecycleEvent = keyof typeof SINGLE;

/** Applies the event to these intents, and to the steps of any plan among them. */
export function applyToIntents(transition: Transition, event: LifecycleEvent, intents: Intent[]): void {
  const reached = intents.flatMap((intent) => [intent, ...stepsOf(transition.ticket, intent)]);
  for (const intent of new Set(reached)) {
    if (!intent.softDeleted) applyEffect(transition, intent, effectOf(event, intent));
  }
}

export function contractChanged(transition: Transition, before: string | null): void {
  const { intents, fields } = transition.ticket;
  const left = intents.filter(({ contract }) => contract === before);
  if (before === null) for (const intent of left) intent.predatesContract = true;
  if (fields.contract === null) applyToIntents(transition, 'contractRemoved', left);
}

export function setState(transition: Transition, intent: Intent, state: IntentState): void {
  if (intent.state === state) return;
  intent.state = state;
  if (state === 'terminated') Object.assign(intent, { proposal: null, continuation: null, messageIds: [] });
  recordChange(transition, intent, state);
}

/** In a suggested plan, a step that is not done is open again, for a teammate to try. */
export function endStep(
  transition: Transition,
  intent: StepIntent,
  progress: StepProgress,
  failure: Cause | null,
): void {
  Object.assign(intent.step, { progress, failure });
  const isOpenAgain = progress !== 'done' && isInSuggestedPlan(transition.ticket, intent);
  setState(transition, intent, isOpenAgain ? 'not_executed' : 'terminated');
}

export function recordChange(
  transition: Transition,
  { id, kind, agent }: Intent,
  became: IntentState | 'soft_deleted' | 'deleted',
): void {
  record(transition, { type: 'intent', intentId: id, kind, agent, became });
}

function effectOf(event: LifecycleEvent, { kind, state }: Intent): Effect {
  if (kind === 'plan') return PLAN[event][state === 'terminated' ? 1 : 0];
  if (kind === 'step') return PLAN[event][state === 'not_executed' ? 2 : 3];
  return SINGLE[event][state === 'not_executed' ? 0 : state === 'in_progress' ? 1 : 2];
}

function applyEffect(transition: Transition, intent: Intent, effect: Effect): void {
  if (effect === 'stays') return;
  if (effect === 'terminated') return setState(transition, intent, effect);
  if (effect === 'deleted') {
    transition.ticket.intents = transition.ticket.intents.filter((other) => other !== intent);
  } else {
    if (intent.state === 'in_progress') setState(transition, intent, 'terminated');
    intent.softDeleted = true;
    if (intent.proposal) intent.proposal.rest = null;
  }
  recordChange(transition, intent, effect);
}
