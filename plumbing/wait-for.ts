import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';

const LOOK_INTERVAL_MS = 1000;

export interface Wait {
  log: Logger;
  /** Ends the wait, which has no other limit. */
  signal: AbortSignal;
  /** Called with each new reason to wait, once it has been logged. */
  onWait?: (reason: string) => void;
}

export interface Absence {
  reason: string;
  cause: string;
}

/** Waits for a server until `look` finds nothing missing, and logs each new reason once. */
export async function waitFor(
  look: () => Promise<Absence | null>,
  { log, signal, onWait }: Wait,
): Promise<void> {
  let lastReason: string | undefined;
  for (let absence = await look(); absence; absence = await look()) {
    signal.throwIfAborted();
    if (absence.reason !== lastReason) {
      log.warn({ cause: absence.cause }, absence.reason);
      onWait?.(absence.reason);
    }
    lastReason = absence.reason;
    await sleep(LOOK_INTERVAL_MS, undefined, { signal });
  }
}
