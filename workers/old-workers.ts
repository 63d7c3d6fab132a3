import { hostname } from 'node:os';
import type { Client } from '@temporalio/client';
import proto from '@temporalio/proto';

/** Ends the name under which a worker polls Temporal. Workers of 0.1.0 have no such ending. */
const MARK = ' (Baton)';
const LOOK_LIMIT_MS = 2000;
/** About a minute's worth. A Temporal that has just restarted lists only the workers that are back. */
const LOOKS_TO_BE_SURE = 30;

export function markedIdentity(identity = `${process.pid}@${hostname()}`): string {
  return identity + MARK;
}

/** Watches for workers of 0.1.0 on the task queue. Temporal lists a worker for five minutes after its last poll. */
export class OldWorkers {
  readonly #temporal: Client;
  readonly #taskQueue: string;
  /** The looks that must still find none. Until the first answer, that is one. */
  #looksLeft = 1;

  constructor(temporal: Client, taskQueue: string) {
    this.#temporal = temporal;
    this.#taskQueue = taskQueue;
  }

  get areGone(): boolean {
    return this.#looksLeft === 0;
  }

  /** It never rejects. While Temporal does not answer, its last answer stands. */
  async review(): Promise<void> {
    const temporal = this.#temporal;
    const request = {
      namespace: temporal.options.namespace,
      taskQueue: { name: this.#taskQueue },
      taskQueueType: proto.temporal.api.enums.v1.TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
    };
    const queue = await temporal
      .withDeadline(Date.now() + LOOK_LIMIT_MS, () => temporal.workflowService.describeTaskQueue(request))
      .catch(() => null);
    if (!queue) return;
    const isAnyOld = queue.pollers.some(({ identity }) => !identity?.endsWith(MARK));
    this.#looksLeft = isAnyOld ? LOOKS_TO_BE_SURE : Math.max(0, this.#looksLeft - 1);
  }
}
