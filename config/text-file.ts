import { readFile } from 'node:fs/promises';

/** Reads a file that a user wrote. The decoder drops a byte order mark. */
export async function readTextFile(path: string): Promise<string> {
  const bytes = await readFile(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8 and try again.`, { cause });
  }
}
