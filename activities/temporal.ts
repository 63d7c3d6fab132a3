import { Client, Connection } from '@temporalio/client';
import type { PayloadCodec } from '@temporalio/common';
import { loadClientConnectConfig } from '@temporalio/envconfig';
import type { Environment } from '../config/placeholders.ts';
import type { WireEvent } from '../connectors/events.ts';
import {
  DEFAULT_TASK_QUEUE,
  ERASURE_ID_PREFIX,
  ERASURE_WORKFLOW,
  erasureSignal,
  eventSignal,
  TICKET_WORKFLOW,
  WORKFLOW_ID_PREFIX,
} from '../workflows/contract.ts';
import { payloadCodecFrom } from './encryption.ts';

/** Helpdesks give a webhook about five seconds. */
export const SIGNAL_DEADLINE_MS = 4000;
/** How long a workflow stands still when a worker dies in the middle of a workflow task. */
const WORKFLOW_TASK_TIMEOUT = '5s';

export interface TemporalTarget {
  connectionOptions: ReturnType<typeof loadClientConnectConfig>['connectionOptions'];
  namespace: string;
  taskQueue: string;
  codec?: PayloadCodec;
}

export function temporalTargetFrom(env: Environment): TemporalTarget {
  const overrideEnvVars = Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  const { connectionOptions, namespace = 'default' } = loadClientConnectConfig({ overrideEnvVars });
  return {
    connectionOptions,
    namespace,
    taskQueue: env['BATON_TASK_QUEUE'] || DEFAULT_TASK_QUEUE,
    codec: payloadCodecFrom(env),
  };
}

/** Connects on first use. Close it with `client.connection.close()`. */
export function temporalClient({ connectionOptions, namespace, codec }: TemporalTarget): Client {
  return new Client({
    connection: Connection.lazy(connectionOptions),
    namespace,
    dataConverter: { payloadCodecs: codec && [codec] },
  });
}

/** Once this resolves, the event is safe. */
export async function signalTicket(
  client: Client,
  taskQueue: string,
  ticketId: string,
  event: WireEvent,
): Promise<void> {
  await client.withDeadline(Date.now() + SIGNAL_DEADLINE_MS, () =>
    client.workflow.signalWithStart(TICKET_WORKFLOW, {
      workflowId: WORKFLOW_ID_PREFIX + ticketId,
      taskQueue,
      workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
      signal: eventSignal,
      signalArgs: [event],
    }),
  );
}

/** Starts the workflow of a ticket that has none running. It picks up its stored state. */
export async function wakeTicket(client: Client, taskQueue: string, ticketId: string): Promise<void> {
  await client.workflow.start(TICKET_WORKFLOW, {
    workflowId: WORKFLOW_ID_PREFIX + ticketId,
    taskQueue,
    workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
    workflowIdConflictPolicy: 'USE_EXISTING',
  });
}

/** Starts the erasure for a tombstone, or has a running one look again. Gives its workflow id. */
export async function signalErasure(client: Client, taskQueue: string, hash: string): Promise<string> {
  const { workflowId } = await client.withDeadline(Date.now() + SIGNAL_DEADLINE_MS, () =>
    client.workflow.signalWithStart(ERASURE_WORKFLOW, {
      workflowId: ERASURE_ID_PREFIX + hash,
      taskQueue,
      workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
      args: [hash],
      signal: erasureSignal,
    }),
  );
  return workflowId;
}

/** The runs of a workflow, as far as Temporal's listing has caught up. */
export async function* listedRunIds(client: Client, workflowId: string): AsyncGenerator<string> {
  // The server finds nothing for a quote or a backslash, even an escaped one, so the query stops short of them.
  const start = workflowId.replace(/["\\].*/s, '');
  const query = `WorkflowId ${start === workflowId ? '=' : 'STARTS_WITH'} "${start}"`;
  for await (const run of client.workflow.list({ query })) if (run.workflowId === workflowId) yield run.runId;
}
