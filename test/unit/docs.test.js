import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { anchorOf } from '../../scripts/reference/markdown.js';

const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const MANUAL = filesIn('docs').filter((file) => file.endsWith('.md'));
const READMES = filesIn('examples').filter((file) => /^(?!.*node_modules).*README\.md$/.test(file));

const proseOf = (page) => readFileSync(page, 'utf8').replaceAll(/^ *```.*?^ *```/gms, '');

function linksOf(page) {
  return [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
}

test.each(['README.md', 'CHANGELOG.md', ...MANUAL, ...READMES])(
  'every link in %s leads somewhere',
  (page) => {
    const broken = linksOf(page).filter(
      ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
    );
    expect(broken).toEqual([]);
  },
);

test('every page can be reached from docs/README.md', () => {
  const reached = new Set(['docs/README.md']);
  for (const page of reached)
    for (const { file } of linksOf(page)) if (MANUAL.includes(file)) reached.add(file);
  expect(MANUAL.filter((page) => !reached.has(page))).toEqual([]);
});

test('the reference is up to date, and describes every key', async () => {
  const checked = promisify(execFile)(process.execPath, ['scripts/write-reference.js', '--check']);
  await expect(checked).resolves.toMatchObject({ stdout: '' });
});
