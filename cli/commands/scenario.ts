import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Command } from 'commander';
import { GatewayApi } from '../../gateway/api-client.ts';
import { urlOption } from '../options.ts';
import { printable } from '../output.ts';

export const scenarioCommand = new Command('scenario')
  .description('turn a real ticket into a scenario file, with personal details masked')
  .argument('<ticket>', "the ticket's id")
  .option('--output <file>', 'write this new file (default: standard output)')
  .addOption(urlOption())
  .action(async (id: string, { output, url }: { output?: string; url: string }) => {
    const path = `/v1/tickets/${encodeURIComponent(id)}/scenario`;
    const { yaml } = await new GatewayApi(url).request<{ yaml: string }>('GET', path);
    if (output === undefined) return void process.stdout.write(process.stdout.isTTY ? printable(yaml) : yaml);
    await mkdir(dirname(output), { recursive: true });
    await writeFile(output, yaml, { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'EEXIST' ? new Error(`${output} exists already, so nothing was written.`) : error;
    });
    console.error(`Wrote ${output}. Read it before you commit it: masking cannot find everything.`);
  });
