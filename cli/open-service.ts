import type { Assembly } from '../baton.ts';
import { startTracing } from '../plumbing/start-tracing.ts';
import { waitForDatabase } from '../store/waiting.ts';
import type { OnStop } from './lifetime.ts';
import { openBaton } from './open.ts';

/** Baton for a process that runs until it is stopped, once Postgres answers. `signal` aborts when it stops. */
export async function openService(
  name: string,
  plugins: string | undefined,
  onStop: OnStop,
): Promise<{ baton: Assembly; signal: AbortSignal }> {
  const baton = await openBaton({ plugins });
  onStop(await startTracing(name, baton.log));
  onStop(() => baton.close());
  const stopping = new AbortController();
  onStop(() => stopping.abort());
  await waitForDatabase(baton.store.db, { log: baton.log, signal: stopping.signal });
  return { baton, signal: stopping.signal };
}
