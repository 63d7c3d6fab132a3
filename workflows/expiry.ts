import { proxyActivities } from '@temporalio/workflow';
import type { ExpiryActivities } from './contract.ts';

const { wakeOverdueTickets, resumeErasures, eraseExpiredTickets } = proxyActivities<ExpiryActivities>({
  startToCloseTimeout: '24h',
  heartbeatTimeout: '5s',
  retry: { maximumAttempts: 3 },
});

/** The safety net behind the tickets' own timers, and the housekeeper. A Schedule starts it. */
export async function expiry(): Promise<{ overdue: number; unfinishedErasures: number; erased: number }> {
  return {
    overdue: await wakeOverdueTickets(),
    unfinishedErasures: await resumeErasures(),
    erased: await eraseExpiredTickets(),
  };
}
