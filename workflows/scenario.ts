import { condition, continueAsNew, defineSignal, setHandler } from '@temporalio/workflow';
import { type Clock, runTicket } from './ticket.ts';
import type { Arrival } from './contract.ts';

// The entry of a second bundle, for scenarios and tests: the same loop, with a clock that can be moved.

export * from './companions.ts';

/** Sets how far this ticket's clock is ahead of the real one. */
export const clockSignal = defineSignal<[number]>('clock');

export function ticket(carried?: { inbox: Arrival[]; aheadMs: number }): Promise<void> {
  let aheadMs = carried?.aheadMs ?? 0;
  setHandler(clockSignal, (ms) => void (aheadMs = ms));
  const clock: Clock = {
    now: () => Date.now() + aheadMs,
    aheadMs: () => aheadMs,
    async sleep(ms, summary) {
      const aheadAtStart = aheadMs;
      // A jump ends the timer early. The rules then find it due, or the loop sets a new one.
      await condition(() => aheadMs !== aheadAtStart, ms, { summary });
    },
  };
  return runTicket(clock, carried?.inbox, (inbox) => continueAsNew({ inbox, aheadMs }));
}
