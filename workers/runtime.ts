import { DefaultLogger, type LogEntry, makeTelemetryFilterString, Runtime } from '@temporalio/worker';
import type { Logger } from 'pino';
import { WORKFLOW_ID_PREFIX } from '../workflows/contract.ts';

let isInstalled = false;

/** Sends the SDK's log lines to ours. The SDK has one runtime a process, so the first worker's log gets them. */
export function installRuntime(log: Logger): void {
  if (isInstalled) return;
  isInstalled = true;
  Runtime.install({
    logger: new DefaultLogger('WARN', (entry) => forward(log, entry)),
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} },
    },
    // The command that started the worker decides when it stops.
    shutdownSignals: [],
  });
}

function forward(log: Logger, { level, message, meta }: LogEntry): void {
  const { workflowId, activityType, attempt, error } = meta ?? {};
  const ticketId = typeof workflowId === 'string' ? workflowId.replace(WORKFLOW_ID_PREFIX, '') : undefined;
  // What a failure quotes may be a customer's words, which an erasure could not take back from a log.
  const cause = error instanceof Error ? error.message.replace(/(answered \d{3}) .*/s, '$1') : error;
  log[level === 'ERROR' ? 'error' : 'warn']({ ticketId, activity: activityType, attempt, cause }, message);
}
