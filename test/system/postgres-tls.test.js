import { execFileSync } from 'node:child_process';
import { chmod, chown, mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { startPostgres } from '../../embedded/postgres.ts';
import { runCli } from '../support/processes.js';
import { until } from '../support/until.js';

let dataDir, postgres, certificate;

const urlWith = (query) =>
  Object.assign(new URL(postgres.url), { hostname: 'localhost', search: query.replace('FILE', certificate) })
    .href;

const migrate = (query) => runCli(['migrate'], { env: { DATABASE_URL: urlWith(query) } });
const works = async (query) => (await migrate(query)).code === 0;

/** A real Postgres, with a certificate for localhost that it signed itself. */
beforeAll(async () => {
  dataDir = await mkdtemp(join(tmpdir(), 'baton-tls-'));
  await chmod(dataDir, 0o755);
  postgres = await startPostgres({ dataDir, report() {} });
  certificate = join(dataDir, 'postgres/data/server.crt');
  await certify('localhost');
  await until(() => works('sslmode=no-verify'));
});
afterAll(() => postgres.stop().then(() => rm(dataDir, { recursive: true })));

async function certify(host) {
  const cwd = join(dataDir, 'postgres/data');
  const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${host} -keyout server.key -out server.crt`;
  execFileSync('openssl', request.split(' '), { cwd, stdio: 'pipe' });
  const { uid, gid } = await stat(cwd);
  await chown(join(cwd, 'server.key'), uid, gid);
  const client = new pg.Client(postgres.url);
  await client.connect();
  await client.query('alter system set ssl = on');
  await client.query('select pg_reload_conf()').finally(() => client.end());
}

test.each([['migrate'], ['apply', 'examples/starter/baton.yaml'], ['worker'], ['gateway', '--port', '0']])(
  'baton %s ends with a remedy for sslmode=require',
  async (...args) => {
    const env = { DATABASE_URL: urlWith('sslmode=require'), BATON_API_TOKEN: 'a', BATON_ADMIN_TOKEN: 'b' };
    const { code, stderr } = await runCli(args, { env });
    expect(code).toBe(1);
    expect(stderr).toMatch(/certificate is not trusted.*sslrootcert=FILE.*sslmode=no-verify/);
    expect(stderr).not.toContain(new URL(postgres.url).password);
  },
);

test('a file that is missing is not waited for', async () => {
  const env = { DATABASE_URL: urlWith('sslmode=verify-full&sslrootcert=FILE.missing') };
  expect(await runCli(['worker'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('.missing'),
  });
});

test('every remedy works as it is written, and the second also for another host', async () => {
  const remedies = (await migrate('sslmode=verify-full')).stderr.match(/\S*sslmode=(?!require)\S+/g);
  expect(remedies).toHaveLength(3);
  for (const remedy of remedies) expect(await migrate(remedy)).toMatchObject({ code: 0 });

  await certify('db.example');
  await until(() => works(remedies[1]));
  expect((await migrate(remedies[0])).stderr).toMatch(/ALTNAME_INVALID.*names another host/);
});
