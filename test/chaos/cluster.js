import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { join } from 'node:path';
import { batonPart, stopAll } from './parts.js';

export const TOKEN = 'chaos';

/**
 * Gateways and workers on `servers`, which are running parts by name. A release is `{ command, env }`: how to
 * run `baton`. Whatever starts later runs the cluster's `release` of that moment.
 */
export async function startCluster({ dataDir, configFile, servers, release, gateways, workers }) {
  const log = openSync(join(dataDir, 'baton.log'), 'a');
  const parts = { ...servers };
  const cluster = {
    parts,
    release,
    /** The gateways'. */
    urls: [],
    async run(...args) {
      if ((await once(baton(...args), 'exit'))[0] !== 0) throw new Error(`baton ${args[0]} failed`);
    },
    crashes: () => Object.values(parts).reduce((sum, part) => sum + (part.crashes ?? 0), 0),
    stop: () => stopAll(parts),
  };

  function baton(...args) {
    const [file, ...leading] = cluster.release.command;
    return spawn(file, [...leading, ...args], {
      cwd: dataDir,
      env: { ...process.env, BATON_API_TOKEN: TOKEN, BATON_ADMIN_TOKEN: TOKEN, ...cluster.release.env },
      stdio: ['ignore', log, log],
    });
  }

  try {
    await cluster.run('migrate');
    await cluster.run('apply', configFile);
    for (const [command, count] of Object.entries({ gateway: gateways, worker: workers })) {
      for (let number = 1; number <= count; number++) {
        const part = await batonPart((port) => baton(command, '--port', String(port)));
        parts[`${command} ${number}`] = part;
        if (command === 'gateway') cluster.urls.push(part.url);
      }
    }
    await Promise.all(Object.values(parts).map((part) => part.start()));
  } catch (error) {
    await cluster.stop();
    throw error;
  }
  return cluster;
}
