import { continueAsNew } from '@temporalio/workflow';
import { realClock, runTicket } from './ticket.ts';
import type { Arrival } from './contract.ts';

export * from './companions.ts';

/** `carried` is only for the workflow's own use, when it continues as new. */
export function ticket(carried?: { inbox: Arrival[] }): Promise<void> {
  return runTicket(realClock, carried?.inbox, (inbox) => continueAsNew({ inbox }));
}
