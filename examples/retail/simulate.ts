import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { goalsFrom } from './benchmark.js';
import { readDatabase } from './database.js';

// Plays the benchmark's goals with a model on both sides. See docs/internals/retail.md.

const USAGE = `Usage: npx jiti examples/retail/simulate.ts FOLDER [options of baton simulate]
FOLDER holds db.json and tasks.json of τ²-bench's retail domain.`;
const GOALS = '.baton/retail-goals.json';

const [folder = '', ...options] = process.argv.slice(2);
const [db, tasks] = [join(folder, 'db.json'), join(folder, 'tasks.json')];
if (!existsSync(db) || !existsSync(tasks)) {
  console.error(USAGE);
  process.exit(1);
}

mkdirSync(dirname(GOALS), { recursive: true });
writeFileSync(GOALS, JSON.stringify(goalsFrom(tasks, readDatabase(db)), null, 2));

const pathOf = (file: string, beside = import.meta.url): string => fileURLToPath(new URL(file, beside));
const baton = pathOf('cli/main.js', import.meta.resolve('baton'));
const shop = ['--config', pathOf('baton.yaml'), '--plugins', pathOf('simulation.plugins.ts')];
const { status } = spawnSync(process.execPath, [baton, 'simulate', GOALS, ...shop, ...options], {
  stdio: 'inherit',
  env: { ...process.env, RETAIL_DB: db },
});
process.exit(status ?? 1);
