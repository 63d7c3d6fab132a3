import { mkdir, mkdtemp, readdir, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { resolveProgram } from '../../embedded/resolver.ts';

const realEnvironment = process.env;
let root, program, downloads, reported;
const resolve = () => resolveProgram(program, (line) => reported.push(line));

async function writeScript(folder, name, body = '') {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, name), `#!/bin/sh\n${body}`, { mode: 0o755 });
  return join(folder, name);
}

beforeEach(async () => {
  root = await realpath(await mkdtemp(join(tmpdir(), 'baton-resolver-')));
  process.env = { PATH: join(root, 'path'), XDG_CACHE_HOME: join(root, 'cache') };
  downloads = 0;
  reported = [];
  program = {
    title: 'Server',
    executable: 'server',
    version: '1',
    variable: { name: 'SERVER_BIN', holds: 'folder' },
    usualFolders: () => [join(root, 'usual')],
    installHint: '`apt install server`',
    condaPackage: 'server',
    download(folder) {
      downloads++;
      return writeScript(folder, 'server');
    },
  };
});

afterEach(async () => {
  process.env = realEnvironment;
  await rm(root, { recursive: true });
});

test('prefers the variable to PATH, PATH to a usual folder, and all of them to a download', async () => {
  const usual = await writeScript(join(root, 'usual'), 'server');
  expect(await resolve()).toBe(usual);

  const onPath = await writeScript(join(root, 'path'), 'server');
  expect(await resolve()).toBe(onPath);

  const chosen = await writeScript(join(root, 'chosen'), 'server');
  process.env.SERVER_BIN = join(root, 'chosen');
  expect(await resolve()).toBe(chosen);
  expect(downloads).toBe(0);
});

test('a variable that names nothing is an error', async () => {
  process.env.SERVER_BIN = join(root, 'missing');
  await expect(resolve()).rejects.toThrow(
    `SERVER_BIN is set, but ${root}/missing/server is not an executable`,
  );
});

test('tries conda-forge first, and downloads if that fails', async () => {
  await writeScript(join(root, 'path'), 'mamba', 'exit 1');

  expect(await resolve()).toContain(join(root, 'cache', 'baton'));
  expect(reported).toEqual([
    'Fetching Server 1 from conda-forge (first start only)',
    'Fetching Server 1 from conda-forge failed',
    'Fetching Server 1 by download (first start only)',
  ]);
});

test('several starts at once share one download', async () => {
  const paths = await Promise.all([resolve(), resolve(), resolve(), resolve()]);

  expect(new Set([...paths, await resolve()]).size).toBe(1);
  expect(downloads).toBe(1);
});

test('a broken download lists the options, is never used, and is cleared by the next', async () => {
  const working = program;
  program = { ...working, download: (folder) => writeScript(folder, 'server', 'echo cut short >&2; exit 1') };
  await expect(resolve()).rejects.toThrow(/SERVER_BIN.*apt install server.*conda-forge.*cut short/s);

  program = working;
  const entry = join(await resolve(), '..', '..');
  expect((await readdir(entry)).filter((name) => name.startsWith('install-'))).toHaveLength(1);
  expect(downloads).toBe(1);
});
