import { untilAborted } from '../../plumbing/within.ts';
import type { RunOptions } from '../options.ts';
import { loadScenarios } from './files.ts';
import { Mocks } from './mocks.ts';
import { playScenario, type ScenarioResult } from './play.ts';
import { runJobs, type Sandbox } from './sandbox.ts';

export interface ScenariosOptions extends RunOptions<ScenarioResult> {
  /** Scenario files or folders. By default `scenarios`, beside the configuration. */
  paths?: string[] | undefined;
}

export interface ScenariosReport {
  passed: number;
  failed: number;
  scenarios: ScenarioResult[];
}

/** What `baton test` does. A scenario that fails is in the report, and a file that is invalid rejects. */
export async function runScenarios(options: ScenariosOptions = {}): Promise<ScenariosReport> {
  const loaded = await untilAborted(options.signal, loadScenarios(options.paths ?? [], options));
  const jobs = loaded.map((scenario) => ({
    plugins: scenario.plugins,
    run: (sandbox: Sandbox) => playScenario(sandbox, scenario, new Mocks(scenario.tools)),
  }));
  const scenarios = await runJobs(jobs, 'scenarios', options);
  const passed = scenarios.filter((each) => each.passed).length;
  return { passed, failed: scenarios.length - passed, scenarios };
}
