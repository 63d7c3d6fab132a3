import type { Doubt } from '../domain/writes.ts';
import type { Database } from './database.ts';

// A tool's write is recorded here just before it is sent, so that a retry knows that it may have happened.
// The row is dropped if the attempt is known to have had no effect.

export interface WriteAttempt {
  ticket_id: string;
  task_id: string;
  id: string;
}

export async function saveAttempt(db: Database, attempt: WriteAttempt, doubt: Doubt): Promise<void> {
  await db
    .insertInto('write_attempts')
    .values({ ...attempt, doubt })
    .onConflict((conflict) => conflict.columns(['ticket_id', 'task_id', 'id']).doUpdateSet({ doubt }))
    .execute();
}

export async function dropAttempt(db: Database, attempt: WriteAttempt): Promise<void> {
  await db
    .deleteFrom('write_attempts')
    .where((row) => row.and(attempt))
    .execute();
}
