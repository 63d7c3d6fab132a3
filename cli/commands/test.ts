import { Command } from 'commander';
import { DEFAULT_CONFIG_FILE, jsonOption, pluginsOption } from '../options.ts';
import { printable, printJson, printLine } from '../output.ts';
import { describeResult } from '../describe-scenario.ts';

export const testCommand = new Command('test')
  .description('run scenarios against a configuration, with no helpdesk and no real tool')
  .argument('[paths...]', 'scenario files or folders (default: "scenarios", beside the configuration)')
  .option('--config <file>', `the configuration (default: the ${DEFAULT_CONFIG_FILE} nearest to each file)`)
  .addOption(pluginsOption())
  .addOption(jsonOption())
  .action(
    async (
      paths: string[],
      { config, plugins, json }: { config?: string; plugins?: string; json?: true },
    ) => {
      const { loadScenarios } = await import('../../evaluation/scenarios/files.ts');
      const scenarios = await loadScenarios(paths, config, plugins);
      const { runScenarios } = await import('../../evaluation/scenarios/run.ts');
      const results = await runScenarios(scenarios, {
        report: (line) => console.error(printable(line)),
        onResult(result) {
          if (!json) for (const line of describeResult(result)) printLine(line, '        ');
        },
      });
      const failed = results.filter(({ passed }) => !passed).length;
      const passed = results.length - failed;
      if (json) printJson({ passed, failed, scenarios: results });
      else printLine(`${passed} passed, ${failed} failed`);
      if (failed > 0) process.exitCode = 1;
    },
  );
