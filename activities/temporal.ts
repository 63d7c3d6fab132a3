import { Client, Connection } from '@temporalio/client';
import { loadClientConnectConfig } from '@temporalio/envconfig';
import type { Environment } from '../config/placeholders.ts';
import type { WireEvent } from '../connectors/events.ts';
import {
  DEFAULT_TASK_QUEUE,
  eventSignal,
  TICKET_WORKFLOW,
  WORKFLOW_ID_PREFIX,
} from '../workflows/contract.ts';

/** Helpdesks give a webhook about five seconds. */
const SIGNAL_DEADLINE_MS = 4000;

export interface TemporalTarget {
  connectionOptions: ReturnType<typeof loadClientConnectConfig>['connectionOptions'];
  namespace: string;
  taskQueue: string;
}

export function temporalTargetFrom(env: Environment): TemporalTarget {
  const overrideEnvVars = Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  const { connectionOptions, namespace = 'default' } = loadClientConnectConfig({ overrideEnvVars });
  return { connectionOptions, namespace, taskQueue: env['BATON_TASK_QUEUE'] || DEFAULT_TASK_QUEUE };
}

/** Connects on first use. Close it with `client.connection.close()`. */
export function temporalClient({ connectionOptions, namespace }: TemporalTarget): Client {
  return new Client({ connection: Connection.lazy(connectionOptions), namespace });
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
      // How long a ticket stands still when a worker dies in the middle of a workflow task.
      workflowTaskTimeout: '5s',
      signal: eventSignal,
      signalArgs: [event],
    }),
  );
}
