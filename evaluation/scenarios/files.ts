import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { LoadedConfig } from '../../config/load.ts';
import type { Plugins } from '../../config/plugins.ts';
import { pluginsFrom } from '../../config/plugins-file.ts';
import { ConfigError, IN_PLAIN_WORDS, type Path, toProblems } from '../../config/problems.ts';
import { readYamlFile } from '../../config/yaml-file.ts';
import { DEFAULT_CONFIG_FILE } from '../../config/text-file.ts';
import { messageOf } from '../../domain/model/errors.ts';
import type { Sources } from '../options.ts';
import { referenceProblems } from './references.ts';
import { type SandboxLoader, sandboxLoader } from './sandbox-config.ts';
import { layered, type Scenario, scenarioFileSchema } from './schema.ts';

const DEFAULT_FOLDER = 'scenarios';
const MAX_FILES = 1000;

/** A scenario with what it inherits from its file, and where it came from. */
export interface LoadedScenario extends Scenario {
  file: string;
  plugins: Plugins;
  /** Reads its configuration, with tools, alerts and a scripted model at `mocksUrl`. */
  loadConfig(mocksUrl: string): Promise<LoadedConfig>;
  lineOf(path: Path): number;
}

/** Reads and validates everything first, so that a mistake is reported before a server starts. */
export async function loadScenarios(
  paths: string[],
  { config, plugins: named, env = process.env }: Sources = {},
): Promise<LoadedScenario[]> {
  const given = paths.length > 0 ? paths : [join(dirname(config ?? '.'), DEFAULT_FOLDER)];
  const files = new Set((await Promise.all(given.map((path) => filesAt(path, config)))).flat());
  if (files.size > MAX_FILES) throw new Error(`There are more than ${MAX_FILES} scenario files.`);
  const scenarios: LoadedScenario[] = [];
  const errors = new Set<string>();
  for (const file of files) {
    const configFile = config ?? nearestConfig(file);
    const plugins = await pluginsFrom(named, env, configFile);
    await loadFile(file, plugins, sandboxLoader(configFile, { ...plugins, env })).then(
      (loaded) => scenarios.push(...loaded),
      (error: unknown) => errors.add(messageOf(error)),
    );
  }
  if (errors.size > 0) throw new Error([...errors].join('\n'));
  return scenarios;
}

async function filesAt(path: string, config = DEFAULT_CONFIG_FILE): Promise<string[]> {
  if (!existsSync(path)) throw new Error(`No scenario found: there is no file or folder ${path}.`);
  if (!(await stat(path)).isDirectory()) return [join(path)];
  const files = (await readdir(path, { recursive: true }))
    .filter((name) => /\.ya?ml$/i.test(name) && !/(^|[\\/])(\.|node_modules[\\/])/.test(name))
    .map((name) => join(path, name))
    .filter((file) => basename(file) !== DEFAULT_CONFIG_FILE && resolve(file) !== resolve(config));
  if (files.length === 0) throw new Error(`No scenario found: ${path} holds no .yaml file of scenarios.`);
  return files.toSorted();
}

export function nearestConfig(file: string): string {
  for (let folder = dirname(resolve(file)); folder !== dirname(folder); folder = dirname(folder)) {
    const config = join(folder, DEFAULT_CONFIG_FILE);
    if (existsSync(config)) return relative('.', config);
  }
  return DEFAULT_CONFIG_FILE;
}

async function loadFile(file: string, plugins: Plugins, load: SandboxLoader): Promise<LoadedScenario[]> {
  const yaml = await readYamlFile(file);
  const { data, error } = scenarioFileSchema.safeParse(yaml.data, IN_PLAIN_WORDS);
  const problems = error
    ? error.issues.flatMap(toProblems)
    : referenceProblems(data, (await load({ chat: 'scripted', tools: {} })).parsed);
  if (error || problems.length > 0)
    throw new ConfigError(
      problems.map((each) => yaml.locate(each)),
      file,
    );

  return data.scenarios.map((scenario, index) => {
    const chat = scenario.chat ?? data.chat;
    const tools = layered(scenario.tools, data.tools);
    return {
      ...scenario,
      file,
      plugins,
      chat,
      now: scenario.now ?? data.now,
      tools,
      loadConfig: (url) => load({ chat, tools }, url),
      lineOf: (path) => yaml.locate({ path: ['scenarios', index, ...path], message: '' }).line ?? 1,
    };
  });
}
