import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { Assembly } from '../../baton.ts';
import { temporalClient } from '../../client/temporal.ts';
import type { Plugins } from '../../config/plugins.ts';
import { bundlePath } from '../../workers/bundle.ts';
import { type EmbeddedStack, startEmbeddedStack } from '../../embedded/stack.ts';
import type { OnStop } from '../../cli/lifetime.ts';
import { Mocks } from './mocks.ts';
import type { Servers } from './ticket.ts';

/**
 * Where scenarios, replays and simulations run: throwaway servers, and a real worker with a movable clock.
 */
export interface Sandbox extends Servers {
  baton: Assembly;
  /** The mocks of the ticket that is being played. They answer the calls of plugin tools. */
  mocks?: Mocks;
  warn(line: string): void;
}

export async function startThrowawayStack(
  onStop: OnStop,
  report: (line: string) => void,
): Promise<EmbeddedStack> {
  const dataDir = await mkdtemp(join(tmpdir(), 'baton-scenarios-'));
  onStop(() => rm(dataDir, { recursive: true, force: true }));
  const starting = startEmbeddedStack({ dataDir, report, ui: false });
  onStop(async () => (await starting).stop());
  return starting;
}

export async function startSandbox(
  stack: EmbeddedStack,
  plugins: Plugins,
  onStop: OnStop,
  report: (line: string) => void,
): Promise<Sandbox> {
  // Silent by default, since a failed scenario prints the ticket's history.
  const log = pino({ level: process.env['BATON_LOG_LEVEL'] || 'silent' }, process.stderr);
  const baton = new Assembly({ ...plugins, log }, report);
  baton.useServers(stack);
  const { taskQueue } = baton.temporal;
  const temporal = temporalClient(baton.temporal);
  onStop(() => baton.close().finally(() => temporal.connection.close()));
  await baton.migrate();
  const workflowBundle = { codePath: bundlePath('scenario-workflows') };
  await baton.startWorker({ workflowBundle, tuneProcess: true, keepsSchedules: false });

  const warned = new Set<string>();
  const warn = (line: string): void => {
    if (!warned.has(line)) report(line);
    warned.add(line);
  };
  return { baton, store: baton.store, temporal, taskQueue, warn };
}
