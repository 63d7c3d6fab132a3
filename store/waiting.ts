import { sql } from 'kysely';
import { type Absence, type Wait, waitFor } from '../plumbing/wait-for.ts';
import type { Database } from './database.ts';
import { Unreachable } from './pool.ts';

/** Resolves once Postgres answers. Rejects for what waiting would not mend, such as a wrong password. */
export function waitForDatabase(db: Database, wait: Wait): Promise<void> {
  return waitFor(() => look(db), wait);
}

async function look(db: Database): Promise<Absence | null> {
  try {
    await sql`select 1`.execute(db);
    return null;
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
    return { reason: 'Waiting for Postgres', cause: error.message };
  }
}
