import { stat } from 'node:fs/promises';
import { run } from './processes.ts';
import type { Command } from './service.ts';

/** Turns a program and its arguments into a command that runs under the account. */
export type RunAs = (file: string, args: string[]) => Command;

/**
 * Postgres refuses to run as root, so root lends its folder to `nobody`. That account may be unable
 * to reach the folder or the program, as under /root. Rather than open up folders that are not
 * ours, the process then keeps the one Linux capability that lets it pass through them.
 */
export async function postgresAccount(executable: string, folder: string): Promise<RunAs> {
  if (process.getuid?.() !== 0) return (file, args) => ({ file, args });

  if ((await stat(folder)).uid === 0) {
    await run('chown', ['-R', `nobody:${await run('id', ['-g', 'nobody'])}`, folder]);
  }
  const { uid, gid } = await stat(folder);

  const keeping =
    (capability: string): RunAs =>
    (file, args) => ({
      file: 'setpriv',
      args: [
        ...[`--reuid=${uid}`, `--regid=${gid}`, '--clear-groups'],
        ...[`--inh-caps=+${capability}`, `--ambient-caps=+${capability}`],
        // Otherwise access(2), with which Postgres looks for its own programs, ignores the capability.
        '--securebits=+no_setuid_fixup',
        file,
        ...args,
      ],
    });
  const leastPrivilegedFirst: RunAs[] = [
    (file, args) => ({ file, args, uid, gid }),
    keeping('dac_read_search'),
    // Docker withholds the narrower capability by default.
    keeping('dac_override'),
  ];

  for (const runAs of leastPrivilegedFirst) {
    if (await succeeds(runAs('test', ['-x', executable, '-a', '-w', folder]))) return runAs;
  }
  throw new Error(
    `Postgres will not run as root, and user ${uid} cannot reach both ${folder} and ${executable}. ` +
      'Run Baton as another user, install `setpriv` (util-linux), or choose a --data-dir and an ' +
      'XDG_CACHE_HOME that other users can enter.',
  );
}

function succeeds({ file, args, ...account }: Command): Promise<boolean> {
  return run(file, args, { ...account, cwd: '/' }).then(
    () => true,
    () => false,
  );
}
