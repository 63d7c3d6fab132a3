import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Assembly, type BatonOptions } from '../baton.ts';
import type { JsonObject } from '../domain/model/json.ts';
import { checkFile } from '../evaluation/check.ts';

/** What `baton check --connect` says of a configuration's connectors. */
export async function connectionProblems(options: BatonOptions, config: JsonObject): Promise<string[]> {
  return (await checkReport(options, config)).connectors.flatMap(({ problems }) => problems);
}

export async function checkReport(options: BatonOptions, config: JsonObject): ReturnType<typeof checkFile> {
  const folder = await mkdtemp(join(tmpdir(), 'baton-check-'));
  const file = join(folder, 'baton.yaml');
  try {
    await writeFile(file, JSON.stringify(config));
    return await checkFile(new Assembly(options), file, { readApplied: async () => null });
  } finally {
    await rm(folder, { recursive: true });
  }
}
