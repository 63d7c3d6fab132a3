import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { bundlePath } from './bundle.ts';

const ENTRIES = [
  ['workflows', '../workflows/index.js'],
  ['scenario-workflows', '../workflows/scenario.js'],
] as const;

for (const [name, entry] of ENTRIES) {
  const workflowsPath = fileURLToPath(new URL(entry, import.meta.url));
  const { code } = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger('ERROR') });
  await writeFile(bundlePath(name), code);
}
