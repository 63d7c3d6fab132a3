import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startEmbeddedStack } from '../../embedded/stack.ts';

/** One Temporal and one Postgres for the whole run. Tests make their own namespaces and databases. */
export default async function startServers() {
  const dataDir = await mkdtemp(join(tmpdir(), 'baton-test-'));
  const removeData = () => rm(dataDir, { recursive: true, force: true });
  const stack = await startEmbeddedStack({ dataDir, ui: false, report: console.error }).catch(
    async (error) => {
      await removeData();
      throw error;
    },
  );

  process.env.TEST_TEMPORAL_ADDRESS = stack.temporalAddress;
  process.env.TEST_DATABASE_URL = stack.databaseUrl;
  globalThis.stopTestServers = () => stack.stop().then(removeData);
  void stack.failed.then((error) => console.error(error.message));

  // By default a signal ends Node without running its exit handlers, which stop the servers.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(1));
}
