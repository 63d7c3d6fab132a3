import { modelsFor } from '../../config/models.ts';
import type { Plugins } from '../../config/plugins.ts';
import { pluginsFrom } from '../../config/plugins-file.ts';
import { ConfigError, IN_PLAIN_WORDS, type Path, type Problem, toProblems } from '../../config/problems.ts';
import type { ConfigFile } from '../../config/schema/file.ts';
import { type ChatModel, DEFAULT_MODEL, type ModelsSettings } from '../../config/schema/models.ts';
import { readYamlFile } from '../../config/yaml-file.ts';
import { byId } from '../../domain/model/config.ts';
import type { Sources } from '../options.ts';
import { nearestConfig } from '../scenarios/files.ts';
import { type SandboxLoader, sandboxLoader } from '../scenarios/sandbox-config.ts';
import { layered } from '../scenarios/schema.ts';
import { type Goal, type GoalsFile, goalsFileSchema } from './schema.ts';

export interface Choices extends Sources {
  /** The names of the goals to play. By default all. */
  goals?: string[] | undefined;
  /** One of `models.named`, to play the customer. By default `models.chat`. */
  customerModel?: string | undefined;
  /** One of `models.named`, to give the verdicts. By default `models.judge`. */
  judgeModel?: string | undefined;
}

export interface Simulation {
  goals: Goal[];
  plugins: Plugins;
  load: SandboxLoader;
  models: ModelsSettings;
  /** Each is a model and its fallbacks. */
  cast: { customer: ChatModel[]; judge: ChatModel[] };
}

/** Reads and validates everything first, so that a mistake is reported before a server starts. */
export async function loadSimulation(file: string, choices: Choices): Promise<Simulation> {
  const yaml = await readYamlFile(file);
  const refusal = (problems: Problem[]): Error =>
    new ConfigError(
      problems.map((each) => yaml.locate(each)),
      file,
    );
  const { data, error } = goalsFileSchema.safeParse(yaml.data, IN_PLAIN_WORDS);
  if (error) throw refusal(error.issues.flatMap(toProblems));

  const configFile = choices.config ?? nearestConfig(file);
  const { env = process.env } = choices;
  const plugins = await pluginsFrom(choices.plugins, env, configFile);
  const load = sandboxLoader(configFile, { ...plugins, env });
  const { parsed } = await load({ chat: 'live', tools: {} });
  const problems = referenceProblems(data, parsed);
  if (problems.length > 0) throw refusal(problems);

  const goals = chosen(data, choices.goals, file);
  const { models } = parsed;
  const { customerModel = DEFAULT_MODEL, judgeModel = models.judge ?? DEFAULT_MODEL } = choices;
  const needsJudge = choices.judgeModel !== undefined || goals.some(({ expect }) => expect.judge.length > 0);
  const cast = {
    customer: modelsForPart('customer', models, customerModel),
    judge: needsJudge ? modelsForPart('judge', models, judgeModel) : [],
  };
  return { goals, plugins, load, models, cast };
}

function chosen({ goals, tools, now, turns }: GoalsFile, names: string[] | undefined, file: string): Goal[] {
  if (names?.length === 0) throw new Error('goals must name at least one goal, or be left out.');
  const unknown = names?.find((name) => !goals.some((goal) => goal.name === name));
  if (unknown !== undefined) throw new Error(`${file} has no goal named "${unknown}".`);
  return goals
    .filter(({ name }) => names?.includes(name) ?? true)
    .map((goal) => ({ now, ...goal, turns: goal.turns ?? turns, tools: layered(goal.tools, tools) }));
}

function modelsForPart(part: string, models: ModelsSettings, name: string): ChatModel[] {
  const usable = modelsFor(models, name);
  if (usable.length > 0) return usable;
  const place = name === DEFAULT_MODEL ? 'models.chat' : `models.named.${name}`;
  throw new Error(`The ${part} needs ${place}, with its model and key set. --${part}-model names another.`);
}

function referenceProblems(file: GoalsFile, config: ConfigFile): Problem[] {
  const unknown = (path: Path, id: string): Problem[] =>
    byId(config.tools, id) ? [] : [{ path, message: `"${id}" is not a tool of the configuration` }];
  const inMocks = (path: Path, tools: object): Problem[] =>
    Object.keys(tools).flatMap((id) => unknown([...path, 'tools', id], id));
  return [
    ...inMocks([], file.tools),
    ...file.goals.flatMap(({ name, tools, expect }, index, all) => [
      ...(all.findIndex((other) => other.name === name) < index
        ? [{ path: ['goals', index, 'name'], message: 'is used twice' }]
        : []),
      ...inMocks(['goals', index], tools),
      ...expect.writes.flatMap(({ tool }, place) => {
        const path = ['goals', index, 'expect', 'writes', place];
        return byId(config.tools, tool)?.readOnly
          ? { path, message: `${tool} only reads` }
          : unknown(path, tool);
      }),
    ]),
  ];
}
