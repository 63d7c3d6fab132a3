import { sleep } from '@temporalio/workflow';

export interface Clock {
  now(): number;
  /** A durable timer that ends when the surrounding scope is cancelled. */
  sleep(ms: number, summary: string): Promise<void>;
}

export const realClock: Clock = {
  now: () => Date.now(),
  sleep: (ms, summary) => sleep(ms, { summary }),
};
