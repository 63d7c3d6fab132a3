import { Command } from 'commander';
import { runUntilSignal } from '../lifetime.ts';
import { hostOption, pluginsOption, portOption } from '../options.ts';

export const workerCommand = new Command('worker')
  .description('run a worker on TEMPORAL_* and DATABASE_URL')
  .addOption(hostOption())
  .addOption(portOption('serve /healthz, /readyz and /metrics on this port'))
  .addOption(pluginsOption())
  .action(async ({ host, port, plugins }: { host: string; port?: number; plugins?: string }) => {
    const [{ openService }, { listen }] = await Promise.all([
      import('../open-service.ts'),
      import('../../plumbing/listen.ts'),
    ]);
    await runUntilSignal(async (onStop) => {
      const { baton } = await openService('baton-worker', plugins, onStop);
      const { log } = baton;
      const worker = await baton.startWorker({ tuneProcess: true });
      const health = port === undefined ? null : await listen({ host, port }, worker.probes);
      if (health) onStop(() => health.stop());
      if (!(await worker.polling)) return worker.stopped;
      log.info({ taskQueue: baton.temporal.taskQueue, url: health?.url }, 'The worker is running');

      const matcher = worker.warmedUp.then(
        (reason) => reason && log.warn({ reason }, 'Routing by meaning is off'),
      );
      return Promise.all([matcher, worker.stopped]);
    });
  });
