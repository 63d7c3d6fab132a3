import { Command } from 'commander';
import { forever, runUntilSignal } from '../lifetime.ts';
import { DEFAULT_PORT, hostOption, pluginsOption, portOption } from '../options.ts';

export const gatewayCommand = new Command('gateway')
  .description('run the HTTP gateway on TEMPORAL_* and DATABASE_URL')
  .addOption(hostOption())
  .addOption(portOption('the port to listen on').default(DEFAULT_PORT))
  .addOption(pluginsOption())
  .action(async ({ plugins, ...address }: { host: string; port: number; plugins?: string }) => {
    const [{ openBaton }, { listen }, { startTracing }, { waitForTemporal }] = await Promise.all([
      import('../open.ts'),
      import('../../plumbing/listen.ts'),
      import('../../plumbing/start-tracing.ts'),
      import('../../client/waiting.ts'),
    ]);
    await runUntilSignal(async (onStop) => {
      const baton = await openBaton({ plugins });
      onStop(await startTracing('baton-gateway', baton.log));
      onStop(() => baton.close());
      const server = await listen(address, await baton.gateway());
      onStop(() => server.stop());
      baton.log.info({ url: server.url }, 'The gateway is listening');
      const wait = new AbortController();
      onStop(() => wait.abort());
      await waitForTemporal(baton.temporal, { log: baton.log, signal: wait.signal });
      baton.log.info('The gateway has reached Temporal');
      await forever;
    });
  });
