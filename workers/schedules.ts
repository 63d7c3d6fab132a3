import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, ScheduleAlreadyRunning, type ScheduleOptions } from '@temporalio/client';
import type { Services } from '../activities/services.ts';
import type { Settings } from '../config/settings.ts';
import { describeFailure } from '../connectors/http.ts';
import { EXPIRY_WORKFLOW, POLL_WORKFLOW, pollScheduleId } from '../workflows/contract.ts';

/** A configuration may be applied by a process that has no Temporal, so workers watch for it. */
const WATCH_INTERVAL_MS = 2000;
const EXPIRY_INTERVAL_MS = 60_000;

/** Keeps Temporal's Schedules in line with the latest configuration until `signal` aborts. Any number of workers may. */
export async function keepSchedules(
  { store, temporal, taskQueue, log }: Services,
  signal: AbortSignal,
): Promise<void> {
  let inLine = '';
  let lastProblem = '';
  while (!signal.aborted) {
    try {
      const wanted = schedulesFor(await store.configs.latest(), taskQueue);
      if (JSON.stringify(wanted) !== inLine)
        for (const schedule of wanted)
          await temporal.withAbortSignal(signal, () => ensure(temporal, schedule));
      inLine = JSON.stringify(wanted);
      lastProblem = '';
    } catch (error) {
      const reason = describeFailure(error, []);
      if (reason !== lastProblem && !signal.aborted)
        log.warn({ reason }, 'Schedules could not be brought up to date');
      lastProblem = reason;
    }
    await sleep(WATCH_INTERVAL_MS, undefined, { signal }).catch(() => {});
  }
}

/** A poll whose connector is gone deletes its own Schedule. */
function schedulesFor({ connectors }: Settings, taskQueue: string): ScheduleOptions[] {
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
  const polls = connectors.filter((connector) => 'poll' in connector);
  return [
    schedule(`${taskQueue}-expiry`, EXPIRY_INTERVAL_MS, EXPIRY_WORKFLOW),
    ...polls.map(({ id, poll }) => schedule(pollScheduleId(taskQueue, id), poll, POLL_WORKFLOW, id)),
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
