import { loadConfigFile } from '../config/load.ts';
import type { Environment } from '../config/placeholders.ts';
import { describeProblem } from '../config/problems.ts';
import { handoffTargets } from '../config/procedures.ts';
import { describeFailure } from '../connectors/http.ts';
import { connectorFor } from '../connectors/registry.ts';

export interface CheckReport {
  warnings: string[];
  /** Empty unless they were tried. */
  connectors: { id: string; problems: string[] }[];
}

/** Throws a `ConfigError` for a file that is invalid. */
export async function checkFile(file: string, env: Environment, connect: boolean): Promise<CheckReport> {
  const config = await loadConfigFile(file, env);
  const { parsed } = config;
  const connectors = (connect ? parsed.connectors : []).map(async (settings) => {
    const tryIt = async (): Promise<string[]> => connectorFor(settings).check(handoffTargets(parsed));
    const problems: unknown[] = await tryIt().catch((error: unknown) => [error]);
    return { id: settings.id, problems: problems.map((problem) => describeFailure(problem, parsed.secrets)) };
  });
  return {
    warnings: parsed.unset.map((problem) => describeProblem(config.locate(problem), file)),
    connectors: await Promise.all(connectors),
  };
}
