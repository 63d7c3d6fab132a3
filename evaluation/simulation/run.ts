import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { Budget } from '../scenarios/budget.ts';
import type { Limits } from '../options.ts';
import { type Job, type Listener, runJobs } from '../scenarios/run.ts';
import { realTools } from '../scenarios/schema.ts';
import { type Choices, loadSimulation, type Simulation } from './load.ts';
import { reportOn, type SavedTrial, type SimulationReport } from './report.ts';
import { runTrial } from './trial.ts';

const MAX_NAME_CHARACTERS = 60;

export interface SimulateOptions extends Choices, Limits {
  trials: number;
}

/** Plays every goal of the file `trials` times, and writes each transcript into `folder`. */
export async function runSimulation(
  file: string,
  options: SimulateOptions & { folder: string },
  listener: Listener<SavedTrial>,
): Promise<SimulationReport> {
  const simulation = await loadSimulation(file, options);
  const budget = new Budget(options, simulation.models, listener.report);
  const real = new Set(simulation.goals.flatMap(realTools));
  if (real.size > 0) listener.report(`These tools run for real, as ${file} asks: ${[...real].join(', ')}`);
  return reportOn(await runJobs(await trialsOf(simulation, budget, options), 'trials', listener));
}

/** Every goal has its first trial before any has a second, so that a run which is stopped has tried the most. */
async function trialsOf(
  simulation: Simulation,
  budget: Budget,
  { trials, folder }: { trials: number; folder: string },
): Promise<Job<SavedTrial>[]> {
  await mkdir(folder, { recursive: true });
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
