import { execFileSync } from 'node:child_process';
import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../embedded/processes.ts';
import { temporalProgram } from '../../embedded/programs.ts';

let folder;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'baton-download-'));
});

afterEach(async () => {
  jest.restoreAllMocks();
  await rm(folder, { recursive: true });
});

test('unpacks the Temporal archive that the download service points to', async () => {
  await writeFile(join(folder, 'temporal'), '#!/bin/sh\necho unpacked', { mode: 0o755 });
  const archive = execFileSync('tar', ['-czf', '-', '-C', folder, 'temporal']);
  await rm(join(folder, 'temporal'));
  const archiveUrl = 'https://example.com/temporal.tar.gz';
  jest
    .spyOn(globalThis, 'fetch')
    .mockImplementation(async (url) =>
      url === archiveUrl ? new Response(archive) : Response.json({ archiveUrl, fileToExtract: 'temporal' }),
    );

  expect(await run(await temporalProgram.download(folder), [])).toBe('unpacked');
  expect(await readdir(folder)).toEqual(['temporal']);
});

test('names the host that cannot be reached', async () => {
  jest.spyOn(globalThis, 'fetch').mockRejectedValue(new TypeError('fetch failed'));

  await expect(temporalProgram.download(folder)).rejects.toThrow('temporal.download could not be reached');
});
