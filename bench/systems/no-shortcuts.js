import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) register(import.meta.url);

/** Node's hook: the worker that imports this takes no shortcut, and the build stays as it is. */
export function load(url, context, next) {
  if (!url.endsWith('/dist/activities/shortcut.js')) return next(url, context);
  return { format: 'module', shortCircuit: true, source: 'export const takeShortcut = async () => null;' };
}
