import { randomInt, randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { identify, isRunning, pidOf } from './processes.ts';

const ATTEMPTS = 5;
const MAX_BACK_OFF_MS = 50;

type Lock = { held: true; release: () => Promise<void> } | { held: false; holderPid: number };

/**
 * Takes a lock that ends with its process, however that ends. Each contender leaves a claim in the
 * folder and then looks for a living rival's, so two can never both hold it, and clearing a dead
 * one's claim races with nothing. Two that see each other both back off and try again.
 */
export async function tryLock(folder: string): Promise<Lock> {
  await mkdir(folder, { recursive: true });
  const claim = `${await identify(process.pid)}@${randomUUID()}`;
  const release = () => rm(join(folder, claim), { force: true });

  for (let attempt = 1; ; attempt++) {
    await writeFile(join(folder, claim), '');
    const rival = await findRival(folder, claim);
    if (rival === null) return { held: true, release };
    await release();
    if (attempt === ATTEMPTS) return { held: false, holderPid: pidOf(rival) };
    await sleep(randomInt(MAX_BACK_OFF_MS));
  }
}

async function findRival(folder: string, ownClaim: string): Promise<string | null> {
  for (const claim of await readdir(folder)) {
    if (claim === ownClaim) continue;
    const [identity = ''] = claim.split('@');
    if (await isRunning(identity)) return identity;
    await rm(join(folder, claim), { force: true });
  }
  return null;
}
