import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, ScheduleNotFoundError, WorkflowFailedError } from '@temporalio/client';
import { rootCause } from '@temporalio/common';
import type { Assembly } from '../../baton.ts';
import { temporalClient } from '../../client/temporal.ts';
import { uncheckedConnectorFor } from '../../connectors/registry.ts';
import { messageOf } from '../../domain/model/errors.ts';
import { pollScheduleId } from '../../workflows/contract.ts';

const LIMIT_MS = 60_000;
const LOOK_INTERVAL_MS = 250;

/** Waits for a poll of each polled connector, since what was there before its first is never answered. */
export async function firstPollProblems(baton: Assembly): Promise<string[]> {
  const { connectors, plugins } = await baton.store.configs.latest();
  const polled = connectors.filter((each) => 'poll' in uncheckedConnectorFor(each, plugins).source);
  const temporal = temporalClient(baton.temporal);
  const deadline = Date.now() + LIMIT_MS;
  const polls = polled.map(({ id }) =>
    temporal
      .withDeadline(deadline, () => pollNow(temporal, pollScheduleId(baton.temporal.taskQueue, id)))
      .then(
        () => [],
        (error: unknown) => {
          const cause = error instanceof WorkflowFailedError ? rootCause(error.cause) : messageOf(error);
          const why = Date.now() < deadline ? cause : 'It took over a minute';
          return `${id} could not be polled: ${why}. Until a first poll succeeds, what arrives there is not answered. For more, run: npx baton check --connect`;
        },
      ),
  );
  return (await Promise.all(polls).finally(() => temporal.connection.close())).flat();
}

/** The client's deadline ends the loop. */
async function pollNow(temporal: Client, scheduleId: string): Promise<void> {
  const schedule = temporal.schedule.getHandle(scheduleId);
  for (const since = new Date(); ; await sleep(LOOK_INTERVAL_MS)) {
    const found = await schedule
      .describe()
      .catch((error: unknown) => (error instanceof ScheduleNotFoundError ? null : Promise.reject(error)));
    if (found?.state.paused) throw new Error('Its Schedule is paused');
    const started = found?.info.recentActions.findLast(({ takenAt }) => takenAt >= since);
    if (started) return temporal.workflow.result(started.action.workflow.workflowId);
    // Temporal skips this while an earlier poll runs.
    if (found) await schedule.trigger();
  }
}
