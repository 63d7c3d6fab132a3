import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { bundlePath } from './bundle.ts';

const ENTRIES = [
  ['workflows', '../workflows/index.js'],
  ['scenario-workflows', '../workflows/scenario.js'],
] as const;

const pathOf = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
const CONVERTER = pathOf('../workflows/payload-converter.js');

for (const [name, entry] of ENTRIES) {
  const { code } = await bundleWorkflowCode({
    workflowsPath: pathOf(entry),
    payloadConverterPath: CONVERTER,
    // Their modules hold no state, so all tickets can share one copy.
    preloadModules: [pathOf(entry), CONVERTER],
    logger: new DefaultLogger('ERROR'),
  });
  await writeFile(bundlePath(name), code);
}
