import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** Where the build puts a workflow bundle. Bundling at start-up would cost every worker seconds. */
export function bundlePath(name: 'workflows' | 'scenario-workflows'): string {
  const root = dirname(createRequire(import.meta.url).resolve('baton/package.json'));
  return join(root, 'dist', `${name}.bundle.cjs`);
}
