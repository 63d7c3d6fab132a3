import { existsSync } from 'node:fs';
import { cp, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { cachedPath, fillCache } from '../../dist/embedded/cache.js';
import { run } from '../../dist/embedded/processes.js';

const MODULE = 'go.temporal.io/server';
const BUILD_LIMIT_MS = 45 * 60_000;

/** Gives a folder with what Temporal's images hold: `temporal-server`, `temporal-sql-tool` and `schema`. */
export async function temporalRelease(version, report) {
  const key = `temporal-server-${version}-${process.platform}-${process.arch}`;
  if (existsSync(cachedPath(key))) return cachedPath(key);
  return fillCache(key, report, async (folder) => {
    report(`Building Temporal ${version} with Go (first run only)`);
    const go = (...args) =>
      run('go', args, { cwd: folder, env: { ...process.env, GOBIN: folder }, timeout: BUILD_LIMIT_MS });
    await go('install', `${MODULE}/cmd/server@v${version}`, `${MODULE}/cmd/tools/sql@v${version}`);
    await rename(join(folder, 'server'), join(folder, 'temporal-server'));
    await rename(join(folder, 'sql'), join(folder, 'temporal-sql-tool'));
    const source = JSON.parse(await go('mod', 'download', '-json', `${MODULE}@v${version}`)).Dir;
    await cp(join(source, 'schema'), join(folder, 'schema'), { recursive: true });
    // Go keeps its modules read-only, and the cache could not be cleared.
    await run('chmod', ['-R', 'u+w', folder]);
    return folder;
  });
}
