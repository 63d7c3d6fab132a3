import { join } from 'node:path';
import { Command } from 'commander';
import { DEFAULT_CONFIG_FILE, jsonOption, pluginsOption } from '../options.ts';
import { printable, printJson, printLine } from '../output.ts';
import { countUpTo, maxCostOption, maxTokensOption } from '../../evaluation/options.ts';
import type { SimulateOptions } from '../../evaluation/simulation/run.ts';

const MAX_TRIALS = 20;
const TRANSCRIPTS = '.baton/simulations';

export const simulateCommand = new Command('simulate')
  .description('let a model play customers with goals against a configuration, with no helpdesk')
  .argument('[file]', 'the goals', 'goals.yaml')
  .option('--config <file>', `the configuration (default: the ${DEFAULT_CONFIG_FILE} nearest to the goals)`)
  .addOption(pluginsOption())
  .option('--goal <name>', 'only this goal; may be repeated', (name, names?: string[]) => [
    ...(names ?? []),
    name,
  ])
  .option('--trials <n>', 'how often each goal is played', countUpTo(MAX_TRIALS), 1)
  .option('--customer-model <name>', 'one of models.named, to play the customer (default: models.chat)')
  .option('--judge-model <name>', 'one of models.named, to give the verdicts (default: models.judge)')
  .addOption(maxCostOption())
  .addOption(maxTokensOption())
  .option('--output <folder>', `where the transcripts go (default: a new folder in ${TRANSCRIPTS})`)
  .addOption(jsonOption())
  .action(
    async (
      file: string,
      { json, output = newFolder(), ...options }: SimulateOptions & { output?: string; json?: true },
    ) => {
      const { runSimulation } = await import('../../evaluation/simulation/run.ts');
      const { describeSimulation, describeTrial } = await import('../../evaluation/simulation/report.ts');
      const report = await runSimulation(
        file,
        { ...options, folder: output },
        {
          report: (line) => console.error(printable(line)),
          onResult(trial) {
            if (!json) for (const line of describeTrial(trial)) printLine(line, '        ');
          },
        },
      );
      if (json) printJson(report);
      else for (const line of [...describeSimulation(report), `Transcripts: ${output}`]) printLine(line);
      if (report.passed < report.goals) process.exitCode = 1;
    },
  );

function newFolder(): string {
  return join(TRANSCRIPTS, new Date().toISOString().replaceAll(':', '-'));
}
