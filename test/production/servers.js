import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { Connection } from '@temporalio/client';
import pg from 'pg';
import { startPostgres } from '../../dist/embedded/postgres.js';
import { run } from '../../dist/embedded/processes.js';
import { temporalProgram } from '../../dist/embedded/programs.js';
import { resolveProgram } from '../../dist/embedded/resolver.js';
import { serviceEnvironment, startService } from '../../dist/embedded/service.js';
import { knock, LOOPBACK } from '../../dist/plumbing/ports.js';
import { lastingPort, serverPart, stopAll } from '../chaos/parts.js';
import { until } from '../support/until.js';
import { localized, readCompose } from './compose.js';
import { temporalRelease } from './temporal-release.js';

const PROBE_LIMIT_MS = 5000;
/** Besides `FRONTEND_GRPC_PORT`, which clients use. */
const INNER_PORTS = [
  'FRONTEND_HTTP_PORT',
  'FRONTEND_MEMBERSHIP_PORT',
  ...['HISTORY', 'MATCHING', 'WORKER'].flatMap((name) => [`${name}_GRPC_PORT`, `${name}_MEMBERSHIP_PORT`]),
];

/**
 * Postgres, and the real Temporal server on it, set up by the steps of docker-compose.yml. Only hosts, ports
 * and paths differ. `dataDir` must be new. With `dynamicConfig: false` Temporal keeps all of its defaults,
 * and `temporalEnvironment` overrides the server's variables.
 */
export async function startProductionServers({
  dataDir,
  dynamicConfig = true,
  temporalEnvironment = {},
  report = console.error,
}) {
  await mkdir(dataDir, { recursive: true });
  const { services } = readCompose();
  const release = await temporalRelease(services.temporal.image.split(':')[1], report);
  const path = [release, dirname(await resolveProgram(temporalProgram, report)), process.env.PATH];
  const runJob = ({ entrypoint: [shell, ...flags], environment }, script, overrides) =>
    run(shell, [...flags, script], {
      env: { ...serviceEnvironment(), PATH: path.join(delimiter), ...environment, ...overrides },
    });

  const parts = {};
  try {
    const flags = services.postgres.command.slice(1);
    parts.postgres = await serverPart((port) => startPostgres({ dataDir, port, flags, report() {} }));
    const database = await createDatabase(parts.postgres.service.url, services.postgres.environment);
    const compose = readCompose({ POSTGRES_PASSWORD: database.password });

    const schemaJob = compose.services['temporal-schema'];
    const schemaScript = localized(schemaJob.command[0], {
      '--ep postgres -p 5432': `--ep ${LOOPBACK} -p ${database.port}`,
      '/etc/temporal/schema': join(release, 'schema'),
    });
    // Compose runs its jobs again at every `up`, so each must bear a second run.
    for (let pass = 0; pass < 2; pass++) await runJob(schemaJob, schemaScript);

    const environment = {
      ...compose.services.temporal.environment,
      ...temporalEnvironment,
      POSTGRES_SEEDS: LOOPBACK,
      DB_PORT: database.port,
      BIND_ON_IP: LOOPBACK,
      DYNAMIC_CONFIG_FILE_PATH: join(dataDir, 'dynamic-config.yaml'),
    };
    for (const name of INNER_PORTS) environment[name] = await lastingPort();
    await writeFile(
      environment.DYNAMIC_CONFIG_FILE_PATH,
      dynamicConfig ? compose.configs.temporal.content : '',
    );
    parts.temporal = await serverPart((port) => startTemporalServer({ release, dataDir, port, environment }));

    const temporalAddress = `${LOOPBACK}:${parts.temporal.service.port}`;
    const namespaceJob = compose.services['temporal-namespace'];
    for (let pass = 0; pass < 2; pass++)
      await runJob(namespaceJob, namespaceJob.command[0], { TEMPORAL_ADDRESS: temporalAddress });
    await until(() => ask(temporalAddress, 'countWorkflowExecutions', { namespace: 'default' }));

    const databaseUrl = localized(compose.services.worker.environment.DATABASE_URL, {
      '@postgres:5432': `@${database.host}`,
    });
    return { temporalAddress, databaseUrl, parts, stop: () => stopAll(parts) };
  } catch (error) {
    await stopAll(parts);
    throw error;
  }
}

/** Postgres's image makes a database named after its user. */
async function createDatabase(url, { POSTGRES_USER }) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`create database ${POSTGRES_USER}`).finally(() => client.end());
  return new URL(url);
}

/** As in its image, the server fills in its built-in configuration from the environment. */
function startTemporalServer({ release, dataDir, port, environment }) {
  const variables = Object.entries({ ...environment, FRONTEND_GRPC_PORT: port }).map((pair) =>
    pair.join('='),
  );
  return startService({
    name: 'Temporal',
    dataDir,
    port,
    command: { file: 'env', args: [...variables, join(release, 'temporal-server'), 'start'] },
    async probe() {
      await knock(port);
      await ask(`${LOOPBACK}:${port}`, 'getSystemInfo', {});
    },
  });
}

async function ask(address, method, request) {
  const connection = Connection.lazy({ address, interceptors: [] });
  return connection
    .withDeadline(Date.now() + PROBE_LIMIT_MS, () => connection.workflowService[method](request))
    .finally(() => connection.close());
}
