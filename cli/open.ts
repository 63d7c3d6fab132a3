import { userInfo } from 'node:os';
import { Assembly, type BatonOptions } from '../baton.ts';
import { pluginsFrom } from '../config/plugins-file.ts';
import type { OnStop } from '../plumbing/cleanup.ts';
import { startTracing } from '../plumbing/start-tracing.ts';
import type { Origin } from '../store/config-versions.ts';
import { waitForDatabase } from '../store/database.ts';
import { printProgress } from './output.ts';

export interface Sources extends Pick<BatonOptions, 'env' | 'log'> {
  /** The value of `--plugins`. */
  plugins?: string | undefined;
  /** The configuration file, beside which the plugins file may lie. */
  config?: string | undefined;
}

/** Baton with the plugins that a command was given or finds. */
export async function openBaton(
  { plugins, config, ...options }: Sources,
  report?: (line: string) => void,
): Promise<Assembly> {
  return new Assembly(
    { ...(await pluginsFrom(plugins, options.env ?? process.env, config)), ...options },
    report,
  );
}

export async function withBaton<Result>(
  sources: Sources,
  use: (baton: Assembly) => Promise<Result>,
): Promise<Result> {
  const baton = await openBaton(sources, printProgress);
  try {
    return await use(baton);
  } finally {
    await baton.close();
  }
}

/** Whoever has the database can write any name into it, so this one is listed as only claimed. */
export function localAuthor(via: 'database' | 'dev'): Origin {
  try {
    return { by: userInfo().username, via };
  } catch {
    // A container may run under a user id that has no account.
    return { by: `user ${process.getuid?.()}`, via };
  }
}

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
