import { type Client, ScheduleAlreadyRunning, type ScheduleOptions } from '@temporalio/client';
import type { Services } from '../activities/services.ts';
import { cancelledBy } from '../client/temporal.ts';
import type { Settings } from '../config/settings.ts';
import { uncheckedConnectorFor } from '../connectors/registry.ts';
import { describeFailure } from '../plumbing/http.ts';
import { EXPIRY_WORKFLOW, POLL_WORKFLOW, pollScheduleId } from '../workflows/contract.ts';

const EXPIRY_INTERVAL_MS = 60_000;

/** Gives a function that brings Temporal's Schedules in line with the latest configuration. Any worker may call it. */
export function scheduleKeeper(
  { store, temporal, taskQueue, log }: Services,
  signal: AbortSignal,
): () => Promise<void> {
  let inLine = '';
  let lastProblem = '';
  return async () => {
    try {
      const wanted = schedulesFor(await store.configs.latest(), taskQueue);
      if (JSON.stringify(wanted) !== inLine)
        for (const schedule of wanted) await cancelledBy(signal, temporal, () => ensure(temporal, schedule));
      inLine = JSON.stringify(wanted);
      lastProblem = '';
    } catch (error) {
      const reason = describeFailure(error, []);
      if (reason !== lastProblem && !signal.aborted)
        log.warn({ reason }, 'Schedules could not be brought up to date');
      lastProblem = reason;
    }
  };
}

/** A poll whose connector is gone deletes its own Schedule. */
function schedulesFor({ connectors, plugins }: Settings, taskQueue: string): ScheduleOptions[] {
  const schedule = (
    scheduleId: string,
    every: number,
    workflowType: string,
    ...args: string[]
  ): ScheduleOptions => ({
    scheduleId,
    spec: { intervals: [{ every }] },
    action: { type: 'startWorkflow', workflowType, taskQueue, args },
    policies: { overlap: 'SKIP', catchupWindow: '10s' },
    state: { triggerImmediately: workflowType === POLL_WORKFLOW },
  });
  const polls = connectors.flatMap((settings) => {
    const { source } = uncheckedConnectorFor(settings, plugins);
    return 'poll' in source ? { id: settings.id, everyMs: source.everyMs } : [];
  });
  return [
    schedule(`${taskQueue}-expiry`, EXPIRY_INTERVAL_MS, EXPIRY_WORKFLOW),
    ...polls.map(({ id, everyMs }) => schedule(pollScheduleId(taskQueue, id), everyMs, POLL_WORKFLOW, id)),
  ];
}

/** An operator's pause stays. */
async function ensure(temporal: Client, schedule: ScheduleOptions): Promise<void> {
  try {
    await temporal.schedule.create(schedule);
  } catch (error) {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    const { scheduleId, spec, action } = schedule;
    await temporal.schedule.getHandle(scheduleId).update((previous) => ({ ...previous, spec, action }));
  }
}
