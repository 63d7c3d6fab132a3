import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../domain/model/errors.ts';

const POLL_EVERY_MS = 300;

interface Watch {
  /** The files and folders that are in force. */
  sources: string[];
  /** Loads and applies them again, and gives the sources from then on. */
  reload(): Promise<string[]>;
  onProblem(message: string): void;
}

/**
 * Reloads after each change, and returns how to stop. It polls paths: a file system watcher follows the
 * inode, and so loses a file that an editor saves by renaming another over it.
 */
export function watchSources(watch: Watch): () => Promise<void> {
  let watching = true;

  async function poll(): Promise<void> {
    let { sources } = watch;
    // Empty at first, so that an edit made while Baton was starting is picked up too.
    let [seen, loaded] = ['', ''];
    let reported: string | null = null;
    for (; watching; await setTimeout(POLL_EVERY_MS)) {
      const previous = seen;
      seen = await fingerprint(sources);
      const isBeingWritten = seen !== previous;
      if (isBeingWritten || (seen === loaded && reported === null)) continue;
      loaded = seen;
      // A broken file is tried on every poll,
      // since the fix may be to create a folder that is not watched yet.
      try {
        sources = await watch.reload();
        reported = null;
      } catch (error) {
        if (messageOf(error) !== reported) watch.onProblem(messageOf(error));
        reported = messageOf(error);
      }
    }
  }

  const polling = poll();
  return () => {
    watching = false;
    return polling;
  };
}

async function fingerprint(sources: string[]): Promise<string> {
  const paths = (await Promise.all(sources.map(withContents))).flat();
  const stats = await Promise.all(paths.map((path) => stat(path).catch(() => null)));
  return JSON.stringify([paths, stats.map((each) => [each?.ctimeMs, each?.size])]);
}

async function withContents(source: string): Promise<string[]> {
  const names = await readdir(source, { recursive: true }).catch(() => []);
  return [source, ...names.map((name) => join(source, name))];
}
