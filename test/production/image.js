import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { cachedPath, fillCache } from '../../dist/embedded/cache.js';
import { run } from '../../dist/embedded/processes.js';
import { inCache, inPackage } from '../../dist/plumbing/folders.js';

// Follows a Dockerfile without an engine: each stage is a folder that stands for its file system. This
// machine's Node, system packages and user stand in for the image's.

const KEY_PREFIX = 'image-';
const KEPT_FOR_MS = 24 * 60 * 60_000;
const NOT_FOLLOWED = new Set(['USER', 'EXPOSE', 'ENTRYPOINT', 'CMD']);

/** Gives `{ command, env }`: how to run the `baton` that the Dockerfile in `context` installs. */
export async function installImage(context = inPackage()) {
  const files = filesIn(context);
  const hash = createHash('sha256')
    .update(process.version)
    .update(readFileSync(new URL(import.meta.url)));
  for (const file of files) hash.update(`${file}\0`).update(readFileSync(join(context, file)));
  const key = KEY_PREFIX + hash.digest('hex').slice(0, 16);
  const stages = stagesOf(readFileSync(join(context, 'Dockerfile'), 'utf8'));

  if (!existsSync(cachedPath(key))) {
    console.error(`Installing Baton by the Dockerfile in ${context}`);
    await fillCache(key, console.error, (folder) => build(stages, { context, files }, folder));
    await removeOldImages();
  }
  const root = cachedPath(key);
  const steps = stages.at(-1).steps;
  const argumentsOf = (name) => steps.filter(([instruction]) => instruction === name).map(([, text]) => text);
  const [program, ...args] = JSON.parse(argumentsOf('ENTRYPOINT').at(-1));
  return {
    command: [join(root, 'usr/local/bin', program), ...args],
    env: variablesIn(under(root, argumentsOf('ENV').join(' '))),
  };
}

export async function installImageOfCommit(commit) {
  const context = await mkdtemp(join(tmpdir(), 'baton-release-'));
  try {
    await run('git', ['archive', '--output', join(context, 'tree.tar'), commit], { cwd: inPackage() });
    await run('sh', ['-ec', 'tar -xf tree.tar && rm tree.tar'], { cwd: context });
    return await installImage(context);
  } finally {
    await rm(context, { recursive: true });
  }
}

/** The files that .dockerignore lets through. */
function filesIn(context) {
  const lines = readFileSync(join(context, '.dockerignore'), 'utf8').match(/^[^#\s].*/gm);
  if (lines.some((line) => line.startsWith('!')))
    throw new Error('Exceptions in .dockerignore are not followed.');
  const inRegExp = { '**/': '(.*/)?', '*': '[^/]*', '.': '\\.' };
  const patterns = lines.map((line) => line.replaceAll(/\*\*\/|[*.]/g, (token) => inRegExp[token]));
  const ignored = new RegExp(`^(${patterns.join('|')})$`);
  const walk = (folder) =>
    readdirSync(join(context, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (ignored.test(path)) return [];
      return entry.isDirectory() ? walk(path) : [path];
    });
  return walk('').toSorted((a, b) => a.localeCompare(b));
}

/** A stage begins with the steps of the one that it is built on. */
function stagesOf(dockerfile) {
  const stages = [];
  for (const [, instruction, text] of dockerfile.replaceAll('\\\n', '').matchAll(/^([A-Z]+) (.*)/gm)) {
    if (instruction === 'FROM') {
      const [parent, name = 'final'] = text.split(' AS ');
      stages.push({ name, steps: [...(stages.find((stage) => stage.name === parent)?.steps ?? [])] });
    } else stages.at(-1).steps.push([instruction, text]);
  }
  return stages;
}

async function build(stages, { context, files }, folder) {
  for (const file of files) await cp(join(context, file), join(folder, 'context', file));
  for (const stage of stages) await buildStage(stage, folder);
  const { name } = stages.at(-1);
  for (const other of readdirSync(folder))
    if (other !== name) await rm(join(folder, other), { recursive: true });
  return join(folder, name);
}

async function buildStage({ name, steps }, folder) {
  const root = join(folder, name);
  // `npm run` puts this checkout's tools on PATH, which would hide one that the build lacks.
  const path = process.env.PATH.split(delimiter).filter((each) => !each.includes('node_modules'));
  const env = { ...process.env, PATH: path.join(delimiter) };
  let cwd = root;
  await mkdir(join(root, 'usr/local/bin'), { recursive: true });

  for (const [instruction, text] of steps) {
    if (instruction === 'WORKDIR') await mkdir((cwd = join(root, text)), { recursive: true });
    else if (instruction === 'ARG' || instruction === 'ENV')
      Object.assign(env, variablesIn(under(root, text)));
    else if (instruction === 'COPY') await copy(text, folder, cwd);
    else if (instruction === 'RUN') {
      const script = under(root, text).replace(' -o node -g node', '');
      if (!script.startsWith('apt-get')) await run('sh', ['-c', script], { cwd, env });
    } else if (!NOT_FOLLOWED.has(instruction)) throw new Error(`${instruction} is not followed.`);
  }
}

async function copy(text, folder, cwd) {
  const [, from = 'context', paths] = /^(?:--from=(\S+) )?(.*)/.exec(text);
  const sources = paths.split(' ');
  const target = sources.pop();
  for (const source of sources) {
    const origin = join(folder, from, source);
    const intoFolder = target.endsWith('/') && statSync(origin).isFile();
    await cp(origin, join(cwd, target, intoFolder ? basename(source) : ''), {
      recursive: true,
      verbatimSymlinks: true,
    });
  }
}

/** Moves every absolute path in the text into a stage's folder. */
function under(root, text) {
  return text.replaceAll(/(?<=[\s=])\//g, () => `${root}/`);
}

function variablesIn(text) {
  return Object.fromEntries([...text.matchAll(/(\w+)=(\S*)/g)].map(([, name, value]) => [name, value]));
}

/** Every change to the source leaves another image, of several hundred megabytes. */
async function removeOldImages() {
  for (const name of readdirSync(inCache('programs'))) {
    const entry = inCache('programs', name);
    if (name.startsWith(KEY_PREFIX) && Date.now() - statSync(entry).mtimeMs > KEPT_FOR_MS)
      await rm(entry, { recursive: true });
  }
}
