import { setTimeout } from 'node:timers/promises';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const STOP_LIMIT_MS = 40_000;

export type OnStop = (stop: () => unknown) => void;

/**
 * Runs `serve` until it ends, fails, or a signal comes, and then stops what it started, last first.
 * A second signal is no force quit, because npm passes on the one that the terminal already sent.
 */
export async function runUntilSignal(serve: (onStop: OnStop) => Promise<unknown>): Promise<void> {
  const signalled = new Promise((resolve) => STOP_SIGNALS.forEach((name) => process.on(name, resolve)));
  const stops: (() => unknown)[] = [];
  const failures: unknown[] = [];
  const recordFailure = (error: unknown): number => failures.push(error);

  await Promise.race([serve((stop) => void stops.push(stop)), signalled]).catch(recordFailure);
  for (let stop = stops.pop(); stop; stop = stops.pop()) {
    const limit = setTimeout(STOP_LIMIT_MS, undefined, { ref: false });
    await Promise.race([Promise.resolve().then(stop), limit]).catch(recordFailure);
  }
  if (failures.length > 0) throw failures[0];
}

export const forever = new Promise<never>(() => {});
