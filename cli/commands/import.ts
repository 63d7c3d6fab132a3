import { Command } from 'commander';
import { jsonOption } from '../options.ts';
import { printJson, printLine } from '../output.ts';

export const importCommand = new Command('import')
  .description("save the pages of a help centre's sitemap as Markdown files, and remove those that have gone")
  .argument('<url>', 'a sitemap, or the address that the wanted pages are under')
  .option('--out <dir>', 'the folder, made if need be', 'knowledge')
  .option('--only <text>', 'only the pages whose address holds this')
  .addOption(jsonOption())
  .action(async (url: string, options: { out: string; only?: string; json?: true }) => {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      throw new Error('The address must be an http:// or https:// URL.');
    const { importSite } = await import('../../config/knowledge/import.ts');
    const imported = await importSite(new URL(url), options, options.json ? () => {} : printLine);
    const { saved, skipped, removed } = imported;
    if (options.json) printJson(imported);
    if (saved.length === 0) throw new Error(`No page of ${url} was saved.`);
    const gone = removed.length > 0 ? `, ${removed.length} removed` : '';
    if (!options.json)
      printLine(`${saved.length} saved in ${options.out}, ${skipped.length} skipped${gone}.`);
  });
