import { runInNewContext } from 'node:vm';

/**
 * The operator writes the pattern but a stranger writes the text, and backtracking can take years. So the
 * match runs in a `vm` context, which can be given a time limit.
 */
const MATCH_TIMEOUT_MS = 1000;

const MAX_MATCHES = 20;
const SCRIPT = `const found = [];
for (const match of text.matchAll(new RegExp(pattern, 'gi')))
  if (found.push([match[0], match[1] ?? match[0]]) >= ${MAX_MATCHES}) break;
JSON.stringify(found)`;

/** The first matches, whatever their letter case. `value` is the first group, or else the whole. */
export function matchesOf(pattern: string, text: string): { whole: string; value: string }[] {
  const found: [string, string][] = JSON.parse(
    runInNewContext(SCRIPT, { pattern, text }, { timeout: MATCH_TIMEOUT_MS }),
  );
  return found.map(([whole, value]) => ({ whole, value }));
}
