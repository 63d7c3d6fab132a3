import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '../domain/model/errors.ts';
import { inPackage } from '../plumbing/folders.ts';
import type { Environment } from './placeholders.ts';
import { checkPlugins, type Plugins } from './plugins.ts';

/** One value, so that a run can tell that two configurations have the same plugins. */
const NONE: Plugins = {};
const NAMES = ['baton.plugins.ts', 'baton.plugins.js', 'baton.plugins.mjs'];

/**
 * The one that `--plugins` names, or else `BATON_PLUGINS`, or else the one beside the configuration. Either may
 * name a folder, which need not hold one.
 */
export function findPluginsFile(
  named: string | undefined,
  env: Environment,
  configFile?: string,
): string | null {
  const given = named || env['BATON_PLUGINS'];
  if (given && !existsSync(given)) throw new Error(`There is no plugins file ${given}.`);
  if (given && !statSync(given).isDirectory()) return given;
  const folder = given || (configFile && dirname(configFile));
  if (!folder) return null;
  const found = NAMES.map((name) => join(folder, name)).filter((file) => existsSync(file));
  if (found.length > 1) throw new Error(`Keep only one of ${found.join(' and ')}.`);
  return found[0] ?? null;
}

/** TypeScript needs no build step, and `baton` can be imported wherever the file lies. */
async function loadPlugins(file: string | null): Promise<Plugins> {
  if (file === null) return NONE;
  const { createJiti } = await import('jiti');
  const baton = inPackage('dist/index.js');
  const jiti = createJiti(import.meta.url, { alias: { baton }, fsCache: false, interopDefault: false });
  const { default: plugins } = await jiti
    .import<{ default?: unknown }>(resolve(file))
    .catch((cause: unknown) => {
      throw new Error(`${file} could not be loaded: ${messageOf(cause)}`, { cause });
    });
  if (plugins === undefined)
    throw new Error(`${file} needs a default export, such as: export default { tools: [] }`);
  checkPlugins(plugins, file);
  return plugins;
}

/** The plugins that are given as such, or else those of the file that `findPluginsFile` finds. */
export async function pluginsFrom(
  given: Plugins | string | undefined,
  env: Environment,
  configFile?: string,
): Promise<Plugins> {
  if (typeof given !== 'object') return loadPlugins(findPluginsFile(given, env, configFile));
  checkPlugins(given);
  return given;
}
