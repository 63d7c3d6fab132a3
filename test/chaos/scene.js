import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCluster } from './cluster.js';
import { startOutside } from './outside.js';
import { helpdeskAt } from './traffic.js';

/**
 * Starts the stand-ins and the cluster that `shapeIn(dataDir)` describes, and gives `test`'s answer: whether
 * it passed. Otherwise the logs and data are kept. `adapt` changes the first configuration.
 */
export async function inScene({ seed, shapeIn, adapt = (config) => config }, test) {
  const seeded = (stream) => randomFrom(seed * 7919 + stream);
  const dataDir = await mkdtemp(join(tmpdir(), 'baton-chaos-'));
  const outside = await startOutside(seeded(3));
  const configFile = join(dataDir, 'baton.yaml');
  await writeFile(configFile, JSON.stringify(adapt(outside.config(false))));
  let cluster;
  let passed = false;
  try {
    cluster = await startCluster({ ...(await shapeIn(dataDir)), dataDir, configFile });
    passed = await test({ cluster, outside, seeded, helpdesk: helpdeskAt(cluster.urls, outside) });
  } finally {
    await Promise.all([cluster?.stop(), outside.close()]);
    if (passed) await rm(dataDir, { recursive: true });
    else console.error(`The logs and data are in ${dataDir}`);
  }
  return passed;
}

/** The seed fixes the scripts, the kills and the sequence of faults. How they interleave is up to the machine. */
function randomFrom(state) {
  return () => (state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9) >>> 0) / 2 ** 32;
}
