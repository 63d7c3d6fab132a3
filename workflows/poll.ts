import { proxyActivities } from '@temporalio/workflow';
import type { PollActivities } from './contract.ts';

/** The next poll is the retry. */
const { pollConnector } = proxyActivities<PollActivities>({
  startToCloseTimeout: '1h',
  heartbeatTimeout: '5s',
  retry: { maximumAttempts: 1 },
});

/** One look at a helpdesk for what no webhook has brought. A Schedule starts it, never two at once. */
export function poll(connectorId: string): Promise<void> {
  return pollConnector(connectorId);
}
