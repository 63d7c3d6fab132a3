import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Gives a test file `write(name, content)`, which returns a path in a folder that is removed afterwards. */
export function useScratch() {
  let folder;
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'baton-eval-'));
  });
  afterAll(() => rm(folder, { recursive: true, force: true }));
  return async (name, content) => {
    const path = join(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
    return path;
  };
}
