import { createHash } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Reads a text's vector from the model's folder, or works it out and keeps it there for the next start. */
export async function keptVector(
  modelFolder: string,
  text: string,
  encode: () => Promise<Float32Array>,
): Promise<Float32Array> {
  const folder = join(modelFolder, 'vectors');
  const file = join(folder, createHash('sha256').update(text).digest('hex'));
  const bytes = await readFile(file).catch(() => null);
  if (bytes?.length) return new Float32Array(Uint8Array.from(bytes).buffer);
  const vector = await encode();
  const partial = `${file}.${process.pid}`;
  // Where the cache is read-only, a start just takes longer.
  await mkdir(folder, { recursive: true })
    .then(() => writeFile(partial, vector))
    .then(() => rename(partial, file))
    .catch(() => {});
  return vector;
}
