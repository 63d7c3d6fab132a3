import { once } from 'node:events';
import { type OnStop, withStops } from '../plumbing/cleanup.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Aborts when the process is told to stop.
 * A second signal is no force quit, because npm passes on the one that the terminal already sent.
 */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => stopping.abort(new Error('Stopped.')));
  return stopping.signal;
}

/** Runs `serve` until it ends, fails, or a signal comes, and then stops what it started. */
export async function runUntilSignal(serve: (onStop: OnStop) => Promise<unknown>): Promise<void> {
  const signalled = once(stopSignal(), 'abort');
  await withStops((onStop) => Promise.race([serve(onStop), signalled]));
}

export const forever = new Promise<never>(() => {});
