import { hostname } from 'node:os';
import type { Client } from '@temporalio/client';
import proto from '@temporalio/proto';

/** Ends the name under which a worker polls Temporal. Workers of 0.1.0 have no such ending. */
const MARK = ' (Baton)';

const LOOK_LIMIT_MS = 2000;

export function markedIdentity(identity = `${process.pid}@${hostname()}`): string {
  return identity + MARK;
}

/** Whether a worker of 0.1.0 has polled the task queue lately. Temporal remembers one for five minutes. */
export async function hasOldWorkers(temporal: Client, taskQueue: string): Promise<boolean> {
  const { pollers } = await temporal.withDeadline(Date.now() + LOOK_LIMIT_MS, () =>
    temporal.workflowService.describeTaskQueue({
      namespace: temporal.options.namespace,
      taskQueue: { name: taskQueue },
      taskQueueType: proto.temporal.api.enums.v1.TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
    }),
  );
  return pollers.some(({ identity }) => !identity?.endsWith(MARK));
}
