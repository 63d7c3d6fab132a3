import { execFileSync } from 'node:child_process';
import { getEventListeners, once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createSecureServer, createServer } from 'node:http2';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Connection } from '@temporalio/client';
import { msToTs } from '@temporalio/common';
import { pino } from 'pino';
import { createBaton } from '../../baton.ts';
import { startTemporal } from '../../embedded/temporal.ts';
import { temporalTargetFrom } from '../../client/temporal.ts';
import { waitForTemporal } from '../../client/wait-for-temporal.ts';
import { freePort } from '../../plumbing/ports.ts';
import { startDatabaseProxy } from '../support/database-proxy.js';
import { freshEnvironment } from '../support/environment.js';
import { runCli, spawnCli } from '../support/processes.js';
import { until } from '../support/until.js';

const TOKEN = 'token';
let env;
let cleanUps;

beforeEach(async () => {
  cleanUps = [];
  env = {
    ...(await freshEnvironment()),
    TEMPORAL_ADDRESS: `127.0.0.1:${await freePort()}`,
    BATON_API_TOKEN: TOKEN,
    BATON_ADMIN_TOKEN: TOKEN,
  };
  const baton = createBaton({ env });
  await baton.migrate();
  await baton.apply({ models: { embeddings: 'none' } });
  await baton.close();
});

afterEach(async () => {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
});

async function start(command) {
  const port = await freePort();
  const child = spawnCli([command, '--port', String(port)], { env });
  cleanUps.push(() => child.stop());
  const url = `http://127.0.0.1:${port}`;
  await until(async () => (await fetch(`${url}/healthz`)).ok);
  return { ...child, url, readiness: async () => (await fetch(`${url}/readyz`)).status };
}

async function standInForTemporal(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => void server.close());
  env.TEMPORAL_ADDRESS = `127.0.0.1:${server.address().port}`;
}

test('a worker and a gateway wait for Temporal and its namespace, say so once, and then work', async () => {
  env.TEMPORAL_NAMESPACE = 'late';
  const [worker, gateway] = await Promise.all([start('worker'), start('gateway')]);
  for (const each of [worker, gateway]) {
    await each.printed(/Waiting for Temporal/);
    expect(await each.readiness()).toBe(503);
  }

  const dataDir = await mkdtemp(join(tmpdir(), 'baton-late-'));
  const port = Number(env.TEMPORAL_ADDRESS.split(':')[1]);
  const temporal = await startTemporal({ dataDir, port, ui: false, report() {} });
  cleanUps.unshift(() => temporal.stop().then(() => rm(dataDir, { recursive: true })));
  for (const each of [worker, gateway]) {
    await each.printed(/to have the namespace late/);
    expect(await each.readiness()).toBe(503);
  }

  const connection = await Connection.connect({ address: temporal.address });
  await connection.workflowService
    .registerNamespace({ namespace: 'late', workflowExecutionRetentionPeriod: msToTs('1d') })
    .finally(() => connection.close());
  for (const each of [worker, gateway]) await until(async () => (await each.readiness()) === 200);

  const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
  const body = JSON.stringify({ id: '1', type: 'message', from: 'customer', text: 'Hello' });
  await until(
    async () => (await fetch(`${gateway.url}/v1/tickets/T/events`, { method: 'POST', headers, body })).ok,
  );
  await until(async () => (await fetch(`${gateway.url}/v1/tickets/T`, { headers })).ok);
  for (const each of [worker, gateway]) {
    const { stdout } = await each.stop();
    expect(stdout.match(/Waiting for[^"]*/g)).toEqual([
      `Waiting for Temporal at ${temporal.address}`,
      `Waiting for Temporal at ${temporal.address} to have the namespace late`,
    ]);
    expect(stdout).not.toContain('Search attributes could not be registered');
  }
}, 120_000);

test.each(['worker', 'gateway'])('a %s that waits stops on SIGTERM', async (command) => {
  const waiting = await start(command);
  await waiting.printed(/Waiting for Temporal/);
  const signalledAt = Date.now();
  expect(await waiting.stop()).toMatchObject({ code: 0, stderr: '' });
  expect(Date.now() - signalledAt).toBeLessThan(5000);
});

test('the library gives a worker that is not ready, and closing ends its wait', async () => {
  const baton = createBaton({ env, log: pino({ level: 'silent' }) });
  const worker = await baton.startWorker();
  expect(worker.whyNotReady()).toBe(`Waiting for Temporal at ${env.TEMPORAL_ADDRESS}`);
  await baton.close();
  expect(await worker.polling).toBe(false);
});

test.each(['worker', 'gateway'])('a %s whose API key is refused ends with an error', async (command) => {
  const refusal = { 'content-type': 'application/grpc', 'grpc-status': '16', 'grpc-message': 'Bad key' };
  await standInForTemporal(
    createServer().on('stream', (stream) => stream.respond(refusal, { endStream: true })),
  );
  const { code, stdout, stderr } = await runCli([command, '--port', '0'], {
    env: { ...env, TEMPORAL_API_KEY: 'wrong-key', TEMPORAL_TLS: 'false' },
  });
  expect(code).toBe(1);
  expect(stderr).toContain('refused access (Bad key). Check TEMPORAL_API_KEY');
  expect(stdout + stderr).not.toContain('wrong-key');
});

test('a worker that cannot trust the certificate ends with an error', async () => {
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout - -out -';
  const pem = execFileSync('openssl', request.split(' '), { stdio: 'pipe' });
  await standInForTemporal(createSecureServer({ key: pem, cert: pem }));
  const { code, stderr } = await runCli(['worker'], {
    env: { ...env, TEMPORAL_TLS: 'true', TEMPORAL_TLS_SERVER_NAME: 'localhost' },
  });
  expect(code).toBe(1);
  expect(stderr).toMatch(/TLS with Temporal at .* failed \(.*self.signed certificate/);
});

test('a look leaves no listener on the signal that ends the wait', async () => {
  const wait = new AbortController();
  let listeners;
  function onWait() {
    listeners = getEventListeners(wait.signal, 'abort');
    wait.abort();
  }
  const log = pino({ level: 'silent' });
  await expect(
    waitForTemporal(temporalTargetFrom(env), { log, signal: wait.signal, onWait }),
  ).rejects.toThrow('aborted');
  expect(listeners).toEqual([]);
});

describe.each(['worker', 'gateway'])('a %s that starts before Postgres', (command) => {
  const args = [command, '--port', '0'];
  const envWith = (change) => ({
    ...env,
    DATABASE_URL: Object.assign(new URL(env.DATABASE_URL), change).href,
  });

  function startWith(change) {
    const child = spawnCli(args, { env: envWith(change) });
    cleanUps.push(() => child.stop());
    return child;
  }

  test('waits through refused and dropped connections, says so once, and goes on', async () => {
    const port = await freePort();
    const child = startWith({ port });
    await child.printed(/ECONNREFUSED.*Waiting for Postgres/);

    const late = await startDatabaseProxy(env.DATABASE_URL, port);
    cleanUps.push(late.close);
    late.cut();
    await late.nextConnection();
    late.thaw();
    await child.printed(/Waiting for Temporal/);
    expect((await child.stop()).stdout.match(/Waiting for Postgres/g)).toHaveLength(1);
  });

  test('stops on SIGTERM', async () => {
    const child = startWith({ port: await freePort() });
    await child.printed(/Waiting for Postgres/);
    expect(await child.stop()).toMatchObject({ code: 0, stderr: '' });
  });

  test.each([
    [{ password: 'wrong' }, /password authentication failed/],
    [{ pathname: 'missing' }, /"missing" does not exist/],
  ])('does not wait with %j', async (change, error) => {
    const { code, stderr } = await runCli(args, { env: envWith(change) });
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(error) });
  });
});
