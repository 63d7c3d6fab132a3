import { sleep } from '@temporalio/workflow';

export interface Clock {
  now(): number;
  /** How far it is ahead of the real time, if it can be moved. */
  aheadMs?(): number;
  /** A durable timer that ends when the surrounding scope is cancelled. */
  sleep(ms: number, summary: string): Promise<void>;
}

export const realClock: Clock = {
  now: () => Date.now(),
  sleep: (ms, summary) => sleep(ms, { summary }),
};
