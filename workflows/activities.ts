import {
  ActivityCancellationType,
  ActivityFailure,
  type ActivityOptions,
  ApplicationFailure,
  isCancellation,
  proxyActivities,
  proxyLocalActivities,
  rootCause,
} from '@temporalio/workflow';
import type { TaskKind } from '../domain/tasks.ts';
import type { Arrival, Progress, TicketActivities } from './contract.ts';

/** Retried for as long as it takes: while Postgres is away, events simply wait in the workflow. */
export const { advance } = proxyLocalActivities<TicketActivities>({
  startToCloseTimeout: '30s',
  retry: { initialInterval: '100ms', maximumInterval: '5s' },
  localRetryThreshold: '1s',
});

const A_FEW_TRIES: ActivityOptions = {
  startToCloseTimeout: '15m',
  retry: { initialInterval: '500ms', maximumAttempts: 5 },
};

const FOR_AN_HOUR: ActivityOptions = {
  startToCloseTimeout: '5m',
  scheduleToCloseTimeout: '1h',
  retry: { initialInterval: '500ms', maximumInterval: '1m' },
};

function optionsFor(kind: TaskKind): ActivityOptions {
  return {
    ...(['catchUp', 'deliver', 'alert'].includes(kind) ? FOR_AN_HOUR : A_FEW_TRIES),
    heartbeatTimeout: '5s',
    // A cancelled call may still land, and must then be recorded.
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  };
}

/** Runs a task's activity. It never rejects: how it ended is one more arrival for the ticket. */
export async function perform(
  ticketId: string,
  { id, kind, summary }: Progress['tasks'][number],
): Promise<Arrival> {
  try {
    await proxyActivities<TicketActivities>({ ...optionsFor(kind), summary })[kind]({ ticketId, taskId: id });
    return { type: 'task', id, failure: null };
  } catch (error) {
    return { type: 'task', id, failure: isCancellation(error) ? null : reasonOf(error) };
  }
}

function reasonOf(error: unknown): string {
  const cause = error instanceof ActivityFailure ? error.cause : undefined;
  const [reason] = (cause instanceof ApplicationFailure && cause.details) || [];
  return typeof reason === 'string' ? reason : (rootCause(error) ?? 'it failed');
}
