import { Command } from 'commander';
import { forever, runUntilSignal } from '../lifetime.ts';
import { DEFAULT_PORT, hostOption, pluginsOption, portOption } from '../options.ts';

export const gatewayCommand = new Command('gateway')
  .description('run the HTTP gateway on TEMPORAL_* and DATABASE_URL')
  .addOption(hostOption())
  .addOption(portOption('the port to listen on').default(DEFAULT_PORT))
  .addOption(pluginsOption())
  .action(async ({ plugins, ...address }: { host: string; port: number; plugins?: string }) => {
    const [{ openService }, { listen }, { waitForTemporal }] = await Promise.all([
      import('../open-service.ts'),
      import('../../plumbing/listen.ts'),
      import('../../client/wait-for-temporal.ts'),
    ]);
    await runUntilSignal(async (onStop) => {
      const { baton, signal } = await openService('baton-gateway', plugins, onStop);
      const server = await listen(address, await baton.gateway());
      onStop(() => server.stop());
      baton.log.info({ url: server.url }, 'The gateway is listening');
      await waitForTemporal(baton.temporal, { log: baton.log, signal });
      baton.log.info('The gateway has reached Temporal');
      await forever;
    });
  });
