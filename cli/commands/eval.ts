import { Command, InvalidArgumentError, Option } from 'commander';
import { describeReport } from '../describe-routing.ts';
import type { EvalOptions } from '../../evaluation/routing/evaluate.ts';
import { DEFAULT_CONFIG_FILE, jsonOption } from '../options.ts';
import { printable, printJson, printLine } from '../output.ts';

export const evalCommand = new Command('eval')
  .description('measure routing on labelled messages')
  .argument('<messages>', 'CSV or JSONL with "text" and "agent"; an empty agent means nobody')
  .option('--config <file>', 'the configuration to measure', DEFAULT_CONFIG_FILE)
  .addOption(
    new Option('--examples <file>', 'measure agents made from labelled examples instead').conflicts('config'),
  )
  .option('--reviews <file>', 'route as if these labelled messages had been taught')
  .option('--review-every <n>', 'take every nth message as reviewed, and measure the others', parseStep)
  .option('--bar <confidence>', 'the confidence that an agent needs', parseShare)
  .option('--precision <share>', 'the precision that the suggested bar must reach', parseShare, 0.95)
  .option('--model <name>', 'a local embedding model, by hub name or folder')
  .option('--no-chat', 'do not ask the chat model')
  .addOption(jsonOption())
  .action(async (file: string, options: EvalOptions & { json?: true }) => {
    const { evaluate } = await import('../../evaluation/routing/evaluate.ts');
    const report = await evaluate(file, options, (line) => console.error(printable(line)));
    if (options.json) printJson(report);
    else for (const line of describeReport(report)) printLine(line);
  });

function parseStep(value: string): number {
  if (/^\d{1,6}$/.test(value) && Number(value) >= 2) return Number(value);
  throw new InvalidArgumentError('It must be a whole number from 2 up.');
}

function parseShare(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) <= 1) return Number(value);
  throw new InvalidArgumentError('It must be a number from 0 to 1, such as 0.7.');
}
