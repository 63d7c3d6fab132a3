import type { Plugins } from '../../config/plugins.ts';
import { runUntilSignal } from '../../cli/lifetime.ts';
import type { LoadedScenario } from './files.ts';
import { Mocks, withMockedTools } from './mocks.ts';
import { playScenario, type ScenarioResult } from './play.ts';
import { type Sandbox, startSandbox, startThrowawayStack } from './sandbox.ts';

export interface Listener<Result> {
  report: (line: string) => void;
  onResult: (result: Result) => void;
}

/** One ticket to play. */
export interface Job<Result> {
  plugins: Plugins;
  run(sandbox: Sandbox): Promise<Result>;
}

export function runScenarios(
  scenarios: LoadedScenario[],
  listener: Listener<ScenarioResult>,
): Promise<ScenarioResult[]> {
  const jobs = scenarios.map((scenario) => ({
    plugins: scenario.plugins,
    run: (sandbox: Sandbox) => playScenario(sandbox, scenario, new Mocks(scenario.tools)),
  }));
  return runJobs(jobs, 'scenarios', listener);
}

/** Runs them on a Temporal and a Postgres of their own, whatever `TEMPORAL_*` and `DATABASE_URL` say. */
export async function runJobs<Result>(
  jobs: Job<Result>[],
  noun: string,
  { report, onResult }: Listener<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  await runUntilSignal(async (onStop) => {
    const stack = await startThrowawayStack(onStop, report);
    let isStopping = false;
    // A worker has one set of plugins, so each set gets its own sandbox.
    for (const plugins of new Set(jobs.map((job) => job.plugins))) {
      const mocked = withMockedTools(plugins, () => sandbox.mocks ?? new Mocks({}));
      const sandbox: Sandbox = await startSandbox(stack, mocked, onStop, report);
      onStop(() => (isStopping = true));
      for (const job of jobs.filter((each) => each.plugins === plugins)) {
        const result = await job.run(sandbox);
        if (isStopping) return;
        results.push(result);
        onResult(result);
      }
      await sandbox.baton.close();
    }
  });
  if (results.length < jobs.length)
    throw new Error(`Stopped after ${results.length} of ${jobs.length} ${noun}.`);
  return results;
}
