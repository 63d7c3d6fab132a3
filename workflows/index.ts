import { continueAsNew } from '@temporalio/workflow';
import { realClock } from './clock.ts';
import type { Arrival } from './contract.ts';
import { runTicket } from './ticket.ts';

export * from './companions.ts';

/** `carried` is only for the workflow's own use, when it continues as new. */
export function ticket(carried?: { inbox: Arrival[] }): Promise<void> {
  return runTicket(realClock, carried?.inbox, (inbox) => continueAsNew({ inbox }));
}
