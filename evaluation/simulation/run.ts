import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { untilAborted } from '../../plumbing/within.ts';
import {
  DEFAULT_GOALS_FILE,
  type Limits,
  MAX_TRIALS,
  newTranscriptFolder,
  requireCount,
  type RunOptions,
} from '../options.ts';
import { Budget } from '../scenarios/budget.ts';
import { type Job, runJobs } from '../scenarios/sandbox.ts';
import { realTools } from '../scenarios/schema.ts';
import { type Choices, loadSimulation, type Simulation } from './load.ts';
import { reportOn, type SavedTrial, type SimulationReport } from './report.ts';
import { runTrial } from './trial.ts';

const MAX_NAME_CHARACTERS = 60;

export interface SimulateOptions extends RunOptions<SavedTrial>, Choices, Limits {
  /** The file of goals. By default `goals.yaml`. */
  file?: string | undefined;
  /** How often each goal is played. By default once. */
  trials?: number | undefined;
  /** The folder for the transcripts. By default a new one in `.baton/simulations`. */
  output?: string | undefined;
}

/** What `baton simulate` does: a model plays a customer with each goal. */
export async function simulate(options: SimulateOptions = {}): Promise<SimulationReport> {
  const { file = DEFAULT_GOALS_FILE, trials = 1, output = newTranscriptFolder(), onProgress } = options;
  requireCount('trials', trials, MAX_TRIALS);
  const simulation = await untilAborted(options.signal, loadSimulation(file, options));
  const budget = new Budget(options, simulation.models, onProgress);
  const real = new Set(simulation.goals.flatMap(realTools));
  if (real.size > 0) onProgress?.(`These tools run for real, as ${file} asks: ${[...real].join(', ')}`);
  await mkdir(output, { recursive: true });
  return reportOn(await runJobs(trialsOf(simulation, budget, trials, output), 'trials', options));
}

/** Every goal has its first trial before any has a second, so that a run which is stopped has tried the most. */
function trialsOf(simulation: Simulation, budget: Budget, trials: number, folder: string): Job<SavedTrial>[] {
  const { goals, plugins } = simulation;
  return Array.from({ length: trials }, (_, index) => index + 1).flatMap((trial) =>
    goals.map((goal, place): Job<SavedTrial> => ({
      plugins,
      async run(sandbox) {
        const { transcript, ...result } = await runTrial(sandbox, simulation, budget, { goal, trial });
        if (!transcript) return { ...result, transcript };
        const name = goal.name
          .toLowerCase()
          .replaceAll(/[^\p{L}\d]+/gu, '-')
          .slice(0, MAX_NAME_CHARACTERS);
        const file = join(folder, `${place + 1}-${name}-${trial}.yaml`);
        await writeFile(file, stringify({ ...result, ...transcript }, { aliasDuplicateObjects: false }));
        return { ...result, transcript: file };
      },
    })),
  );
}
