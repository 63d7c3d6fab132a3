import { resolve } from 'node:path';
import { Argument, Command } from 'commander';
import { DEFAULT_CONFIG_FILE } from '../../config/text-file.ts';
import { jsonOption } from '../options.ts';
import { printJson, printLine } from '../output.ts';

export const initCommand = new Command('init')
  .description('start a project; it asks nothing and overwrites nothing')
  .argument('[dir]', 'the folder, made if need be', '.')
  .addOption(jsonOption())
  .action(async (dir: string, { json }: { json?: true }) => {
    const { writeStarter } = await import('../starter.ts');
    const { written, kept } = await writeStarter(dir);
    if (json) return printJson({ written, kept });
    for (const file of written) printLine(`Wrote ${file}`);
    for (const file of kept)
      printLine(`Kept your ${file}${file.endsWith('.gitignore') ? '; add .baton/ to it' : ''}`);
    const where = resolve(dir) === process.cwd() ? '' : ` in ${dir}`;
    printLine(
      `
Run these${where} next. None needs a key. If Baton is not on your PATH, put npx in front.
  baton check    validates baton.yaml
  baton test     plays the scenarios
  baton dev      runs it, so that you can chat with it`,
      '',
    );
  });

export const schemaCommand = new Command('schema')
  .description('print a JSON Schema, for editors')
  .addArgument(
    new Argument('[kind]', 'the kind of file').choices(['config', 'scenarios', 'goals']).default('config'),
  )
  .action(async (kind: 'config' | 'scenarios' | 'goals') => {
    const { editorSchemas } = await import('../starter.ts');
    const { withBaton } = await import('../open.ts');
    await withBaton({ config: DEFAULT_CONFIG_FILE }, async ({ plugins }) =>
      printJson(editorSchemas(plugins)[kind]),
    );
  });
