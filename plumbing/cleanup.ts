import { setTimeout } from 'node:timers/promises';

const STOP_LIMIT_MS = 40_000;

export type OnStop = (stop: () => unknown) => void;

/** Undoes what was set up, last first. A step that fails does not keep the others from running. */
export class Cleanup {
  readonly #steps: (() => unknown)[] = [];

  add(step: () => unknown): void {
    this.#steps.push(step);
  }

  async run(): Promise<void> {
    const failures: unknown[] = [];
    for (const step of this.#steps.splice(0).toReversed())
      await Promise.resolve()
        .then(step)
        .catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }
}

/** Does the work, and then stops what it started, last first. It waits only so long for each of those. */
export async function withStops<Result>(work: (onStop: OnStop) => Promise<Result>): Promise<Result> {
  const stops: (() => unknown)[] = [];
  const failures: unknown[] = [];
  const recordFailure = (error: unknown): number => failures.push(error);
  const working = work((stop) => void stops.push(stop));
  await working.catch(recordFailure);
  for (let stop = stops.pop(); stop; stop = stops.pop()) {
    const limit = setTimeout(STOP_LIMIT_MS, undefined, { ref: false });
    await Promise.race([Promise.resolve().then(stop), limit]).catch(recordFailure);
  }
  if (failures.length > 0) throw failures[0];
  return working;
}
