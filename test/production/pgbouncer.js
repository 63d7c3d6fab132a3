import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { postgresAccount } from '../../dist/embedded/postgres-account.js';
import { run } from '../../dist/embedded/processes.js';
import { startService } from '../../dist/embedded/service.js';
import { knock, LOOPBACK } from '../../dist/plumbing/ports.js';
import { serverPart } from '../chaos/parts.js';

/** PgBouncer in transaction mode, otherwise with its defaults. Gives the part, and the URL that leads through it. */
export async function startPgBouncer(dataDir, databaseUrl) {
  const env = { PATH: process.env.PATH + delimiter + '/usr/sbin' };
  const executable = await run('sh', ['-c', 'command -v pgbouncer'], { env }).catch(() => {
    throw new Error('PgBouncer is not installed. On Debian: apt-get install pgbouncer');
  });
  const url = new URL(databaseUrl);
  const folder = join(dataDir, 'pgbouncer');
  const [settingsFile, usersFile] = [join(folder, 'pgbouncer.ini'), join(folder, 'users.txt')];
  await mkdir(folder);
  await writeFile(usersFile, `"${url.username}" "${url.password}"\n`);
  // Like Postgres, it refuses to run as root.
  const runAs = await postgresAccount(executable, folder);

  const part = await serverPart(async (port) => {
    const settings = [
      '[databases]',
      `* = host=${url.hostname} port=${url.port}`,
      '[pgbouncer]',
      'pool_mode = transaction',
      `listen_addr = ${LOOPBACK}`,
      `listen_port = ${port}`,
      'unix_socket_dir =',
      'auth_type = scram-sha-256',
      `auth_file = ${usersFile}`,
    ];
    await writeFile(settingsFile, `${settings.join('\n')}\n`);
    const command = runAs(executable, [settingsFile]);
    return startService({ name: 'PgBouncer', dataDir, port, command, probe: () => knock(port) });
  });
  return { part, url: Object.assign(new URL(url), { port: part.service.port }).href };
}
