import { Command, InvalidArgumentError, Option } from 'commander';
import ms from 'ms';
import { DEFAULT_CONFIG_FILE, jsonOption, pluginsOption, urlOption } from '../options.ts';
import { printable, printJson, printLine } from '../output.ts';
import type { ReplayOptions } from '../../evaluation/replay/run.ts';
import { countUpTo, maxCostOption, maxTokensOption } from '../../evaluation/options.ts';

const DEFAULT_TICKETS = 50;
const MAX_TICKETS = 1000;

export const replayCommand = new Command('replay')
  .description(
    'take recent real tickets through a configuration, with no outward effect, and say what would change',
  )
  .option('--config <file>', 'the configuration to try', DEFAULT_CONFIG_FILE)
  .addOption(pluginsOption())
  .option('--last <n>', 'how many tickets, the latest change first', countUpTo(MAX_TICKETS), DEFAULT_TICKETS)
  .option(
    '--since <duration>',
    'of those, only the ones that changed within this time, such as 24h',
    parseAge,
  )
  .option('--agent <id>', 'only tickets in which this agent took part')
  .addOption(
    new Option('--ticket <id>', 'only this ticket; may be repeated')
      .argParser(addTicket)
      .conflicts(['last', 'since', 'agent']),
  )
  .addOption(maxCostOption())
  .addOption(maxTokensOption())
  .addOption(urlOption())
  .addOption(jsonOption())
  .action(async ({ json, ...options }: ReplayOptions & { json?: true }) => {
    const { runReplay } = await import('../../evaluation/replay/run.ts');
    const { describeReplay, describeReplayed } = await import('../../evaluation/replay/report.ts');
    const report = await runReplay(options, {
      report: (line) => console.error(printable(line)),
      onResult(replayed) {
        if (!json) for (const line of describeReplayed(replayed)) printLine(line, '      ');
      },
    });
    if (json) printJson(report);
    else for (const line of describeReplay(report)) printLine(line);
    if (report.error + report.stopped > 0) process.exitCode = 1;
  });

function parseAge(value: string): number {
  const isAge = (text: string): text is ms.StringValue => /^\d+[mhdw]$/.test(text);
  if (isAge(value)) return ms(value);
  throw new InvalidArgumentError('It must be a duration such as 30m, 24h or 7d.');
}

function addTicket(id: string, ids: string[] = []): string[] {
  if (ids.length < MAX_TICKETS) return [...ids, id];
  throw new InvalidArgumentError(`A replay takes ${MAX_TICKETS} tickets at most.`);
}
