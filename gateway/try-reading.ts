import type { Logger } from 'pino';
import { messageOf } from '../domain/model/errors.ts';
import { within } from '../plumbing/within.ts';

const READ_LIMIT_MS = 2000;

/** For a read that must not hold up an event: gives undefined if the database fails or is slow. */
export async function tryReading<T>(log: Logger, read: Promise<T>): Promise<T | undefined> {
  try {
    return await within(READ_LIMIT_MS, read);
  } catch (error) {
    log.warn({ reason: messageOf(error) }, 'The database could not be read');
    return undefined;
  }
}
