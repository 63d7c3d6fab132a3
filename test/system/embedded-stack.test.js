import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { createServer, Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { Client, Connection } from '@temporalio/client';
import pg from 'pg';
import { startPostgres } from '../../embedded/postgres.ts';
import { identify, isRunning } from '../../embedded/processes.ts';
import { startEmbeddedStack } from '../../embedded/stack.ts';
import { startTemporal } from '../../embedded/temporal.ts';
import { freePort, retryingTakenPorts } from '../../plumbing/ports.ts';

const DAY_SECONDS = 24 * 60 * 60;

let root, dataDir, reported, cleanUps;
const report = (line) => reported.push(line);

beforeEach(async () => {
  // Only its owner can enter it, which matters when the tests run as root.
  root = await mkdtemp(join(tmpdir(), 'baton embedded-'));
  dataDir = join(root, 'data');
  reported = [];
  cleanUps = [];
});

afterEach(async () => {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  await rm(root, { recursive: true, force: true });
});

async function start(starter, options) {
  const started = await starter({ dataDir, report, ui: false, ...options });
  cleanUps.push(() => started.stop());
  return started;
}

test.each([
  ['Temporal', startTemporal],
  ['Postgres', startPostgres],
])('%s gets another port when its own is taken between the pick and the start', async (_, starter) => {
  const port = await freePort();
  const squatter = createServer((socket) => socket.destroy());
  cleanUps.push(() => squatter.close());
  const realClose = Object.getOwnPropertyDescriptor(Server.prototype, 'close').value;
  // The check that the port is free closes a server, and is the last thing before the start.
  const close = jest.spyOn(Server.prototype, 'close').mockImplementation(function () {
    close.mockRestore();
    realClose.call(this);
    squatter.listen(port, '127.0.0.1');
    return this;
  });
  const ports = [port];
  const service = await retryingTakenPorts(() => start(starter, { port: ports.shift() }));
  expect(squatter.listening).toBe(true);
  expect(service.port).not.toBe(port);
});

async function query(url, sql) {
  const client = new pg.Client(url);
  try {
    await client.connect();
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

async function withTemporal(address, use) {
  const connection = await Connection.connect({ address });
  return use(new Client({ connection })).finally(() => connection.close());
}

async function writeData({ databaseUrl, temporalAddress }) {
  await query(databaseUrl, `create table kept as select 'Grüße' as text`);
  await withTemporal(temporalAddress, (client) =>
    client.workflow.start('kept', { workflowId: 'kept', taskQueue: 'nobody' }),
  );
}

async function readData({ databaseUrl, temporalAddress }) {
  const [{ text }] = await query(databaseUrl, 'select text from kept');
  const { status } = await withTemporal(temporalAddress, (client) =>
    client.workflow.getHandle('kept').describe(),
  );
  return { text, workflow: status.name };
}

const WRITTEN = { text: 'Grüße', workflow: 'RUNNING' };

async function recordedServer(name) {
  return (await readFile(join(dataDir, `${name}.pid`), 'utf8')).split('\n')[0];
}

const recordedServers = () => Promise.all(['temporal', 'postgres'].map(recordedServer));
const areRunning = (servers) => Promise.all(servers.map(isRunning));

/** Runs a stack in another Node, which leads a process group as a terminal's command does. */
async function startInAnotherProcess() {
  const stack = pathToFileURL(resolve('dist/embedded/stack.js')).href;
  const script = `
    import { startEmbeddedStack } from ${JSON.stringify(stack)};
    process.on('SIGINT', () => console.log('draining'));
    process.on('SIGTERM', () => process.exit());
    console.log(JSON.stringify(await startEmbeddedStack({ dataDir: 'data', ui: false, report() {} })));`;
  const child = spawn(process.execPath, ['--input-type=module', '--eval', script], {
    cwd: root,
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  cleanUps.push(() => child.kill() && exited);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return { child, exited, lines, stack: JSON.parse((await lines.next()).value) };
}

test('serves Temporal Web, keeps histories 30 days and guards a Unicode database with a password', async () => {
  const stack = await start(startEmbeddedStack, { ui: true });

  expect((await fetch(stack.temporalWebUrl)).status).toBe(200);
  const { config } = await withTemporal(stack.temporalAddress, (client) =>
    client.workflowService.describeNamespace({ namespace: 'default' }),
  );
  expect(Number(config.workflowExecutionRetentionTtl.seconds)).toBe(30 * DAY_SECONDS);
  expect(
    await query(stack.databaseUrl, `select lower('Ü'), length('Ü'), current_setting('listen_addresses')`),
  ).toEqual([{ lower: 'ü', length: 1, current_setting: '127.0.0.1' }]);
  const wrongPassword = Object.assign(new URL(stack.databaseUrl), { password: 'wrong' }).href;
  await expect(query(wrongPassword, 'select 1')).rejects.toThrow('password authentication failed');
  expect((await stat(root)).mode & 0o777).toBe(0o700);
});

test('refuses a second copy on the same data, stops both servers, and keeps the data for the next start', async () => {
  const first = await start(startEmbeddedStack);
  const servers = await recordedServers();

  await expect(start(startEmbeddedStack)).rejects.toThrow(`(process ${process.pid}) is using ${dataDir}`);
  await expect(start(startPostgres)).rejects.toThrow('Postgres is already running');
  await writeData(first);
  await first.stop();

  expect(await areRunning(servers)).toEqual([false, false]);
  expect(await readData(await start(startEmbeddedStack))).toEqual(WRITTEN);
});

test('outlives a Ctrl-C, and after kill -9 of Node the next start stops the orphans and has the data', async () => {
  const { child, exited, lines, stack } = await startInAnotherProcess();
  const orphans = await recordedServers();

  process.kill(-Number(child.pid), 'SIGINT');
  expect((await lines.next()).value).toBe('draining');
  await writeData(stack);
  child.kill('SIGKILL');
  await exited;
  expect(await areRunning(orphans)).toEqual([true, true]);

  expect(await readData(await start(startEmbeddedStack))).toEqual(WRITTEN);
  expect(await areRunning(orphans)).toEqual([false, false]);
  expect(reported.filter((line) => line.includes('left behind'))).toHaveLength(2);
});

test('reports a killed server, which starts again on the same port and data', async () => {
  const killed = await Promise.all([start(startTemporal), start(startPostgres)]);
  const [temporal, postgres] = killed;
  const addresses = { temporalAddress: temporal.address, databaseUrl: postgres.url };
  await writeData(addresses);

  for (const { pid } of killed) process.kill(pid, 'SIGKILL');
  expect((await temporal.failed).message).toContain('Temporal stopped unexpectedly (SIGKILL)');
  expect((await postgres.failed).message).toContain('Postgres stopped unexpectedly (SIGKILL)');

  await Promise.all([
    start(startTemporal, { port: temporal.port }),
    start(startPostgres, { port: postgres.port }),
  ]);
  expect(await readData(addresses)).toEqual(WRITTEN);
});

test('Postgres killed in the middle of a statement starts again', async () => {
  const killed = await start(startPostgres);
  const client = new pg.Client(killed.url).on('error', () => {});
  await client.connect();
  const busy = once(client, 'notice');
  const spin = `do $$ begin raise notice 'busy'; while clock_timestamp() < now() + '1 s' loop end loop; end $$`;
  client.query(spin).catch(() => {});
  cleanUps.push(() => client.end());

  await busy;
  process.kill(killed.pid, 'SIGKILL');
  await killed.failed;

  expect(await query((await start(startPostgres)).url, 'select 1 as up')).toEqual([{ up: 1 }]);
});

test('leaves alone a process that only has the pid of an old server', async () => {
  const stranger = spawn('sleep', ['600']);
  cleanUps.push(() => stranger.kill());
  await mkdir(dataDir);
  await writeFile(join(dataDir, 'temporal.pid'), `${stranger.pid}-anEarlierStart\n`);

  await start(startTemporal);

  expect(await identify(stranger.pid)).not.toBeNull();
});

test('a failed start shows the end of the log, leaves nothing running and frees the data', async () => {
  await mkdir(join(dataDir, 'temporal'), { recursive: true });
  await writeFile(join(dataDir, 'temporal', 'temporal.db'), 'Damaged. '.repeat(1000));

  await expect(start(startEmbeddedStack)).rejects.toThrow(/Temporal did not start.*not a database/s);

  expect(await readFile(join(dataDir, 'postgres.log'), 'utf8')).toContain('database system is shut down');
  await rm(join(dataDir, 'temporal'), { recursive: true });
  expect(await query((await start(startEmbeddedStack)).databaseUrl, 'select 1 as up')).toEqual([{ up: 1 }]);
});
