import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Assembly } from '../baton.ts';
import { configJsonSchema, jsonSchemaOf } from '../config/json-schema.ts';
import type { Installed } from '../config/plugins.ts';
import { DEFAULT_CONFIG_FILE } from '../config/text-file.ts';
import type { Json } from '../domain/model/json.ts';
import { scenarioFileSchema } from '../evaluation/scenarios/schema.ts';
import { goalsFileSchema } from '../evaluation/simulation/schema.ts';
import { inPackage } from '../plumbing/folders.ts';

const COPIED = [DEFAULT_CONFIG_FILE, 'scenarios/first.yaml'];

/** Writes the starter project into `dir`. A file that exists already is kept. */
export async function writeStarter(dir: string): Promise<{ written: string[]; kept: string[] }> {
  // The starter's scenarios would fail against another configuration.
  if (existsSync(join(dir, DEFAULT_CONFIG_FILE)))
    throw new Error(`${join(dir, DEFAULT_CONFIG_FILE)} exists already, so nothing was written.`);

  const files = new Map<string, string>();
  for (const name of COPIED) files.set(name, await readFile(inPackage('examples/starter', name), 'utf8'));
  for (const [kind, schema] of Object.entries(editorSchemas(new Assembly({}).plugins)))
    files.set(`schemas/${kind}.json`, `${JSON.stringify(schema)}\n`);
  // Not copied, because npm leaves a .gitignore out of a package.
  files.set('.gitignore', '.baton/\n.env\nnode_modules/\n');

  const written: string[] = [];
  const kept: string[] = [];
  for (const [name, content] of files) {
    const file = join(dir, name);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, content, { flag: 'wx' }).then(
      () => written.push(file),
      (error: NodeJS.ErrnoException) => (error.code === 'EEXIST' ? kept.push(file) : Promise.reject(error)),
    );
  }
  return { written, kept };
}

export function editorSchemas(plugins: Installed): Record<'config' | 'scenarios' | 'goals', Json> {
  return {
    config: configJsonSchema(plugins),
    scenarios: jsonSchemaOf(scenarioFileSchema),
    goals: jsonSchemaOf(goalsFileSchema),
  };
}
