import { mkdtempSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { OnStop } from '../plumbing/cleanup.ts';
import { retryingTakenPorts } from '../plumbing/ports.ts';
import type { Report } from './cache.ts';
import { tryLock } from './lock.ts';
import { startPostgres } from './postgres.ts';
import { startTemporal } from './temporal.ts';

interface EmbeddedStackOptions {
  dataDir: string;
  /** Shows a line of progress. */
  report: Report;
  /** Whether to serve Temporal Web. True by default. */
  ui?: boolean;
  codecUrl?: string | undefined;
}

export interface EmbeddedStack {
  temporalAddress: string;
  temporalWebUrl: string | null;
  databaseUrl: string;
  /** Resolves if a service dies by itself. The other runs on until `stop`. */
  failed: Promise<Error>;
  stop(): Promise<void>;
}

/** Starts Temporal and Postgres for one machine, on free loopback ports, with their data in `dataDir`. */
export async function startEmbeddedStack(options: EmbeddedStackOptions): Promise<EmbeddedStack> {
  const { report, ui, codecUrl } = options;
  const dataDir = resolve(options.dataDir);
  await mkdir(dataDir, { recursive: true });
  const lock = await tryLock(join(dataDir, 'lock'));
  if (!lock.held) {
    throw new Error(
      `Another Baton (process ${lock.holderPid}) is using ${dataDir}. Stop it, or choose another --data-dir.`,
    );
  }

  const starts = [
    retryingTakenPorts(() => startTemporal({ dataDir, report, ui, codecUrl })),
    retryingTakenPorts(() => startPostgres({ dataDir, report })),
  ] as const;
  const outcomes = await Promise.allSettled(starts);
  const running = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  const stop = async (): Promise<void> => {
    await Promise.all(running.map((service) => service.stop())).finally(lock.release);
  };

  if (running.length < starts.length) await stop();
  const [temporal, postgres] = await Promise.all(starts);
  return {
    temporalAddress: temporal.address,
    temporalWebUrl: temporal.webUrl,
    databaseUrl: postgres.url,
    failed: Promise.race([temporal.failed, postgres.failed]),
    stop,
  };
}

/** Servers whose data goes with them. They can be stopped from the moment of the call. */
export function startThrowawayStack(onStop: OnStop, report: Report): Promise<EmbeddedStack> {
  const dataDir = mkdtempSync(join(tmpdir(), 'baton-throwaway-'));
  onStop(() => rm(dataDir, { recursive: true, force: true }));
  const starting = startEmbeddedStack({ dataDir, report, ui: false });
  onStop(async () => (await starting).stop());
  return starting;
}
