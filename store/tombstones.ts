import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import type { Database } from './database.ts';

export function tombstoneOf(ticketId: string): string {
  return createHash('sha256').update(ticketId).digest('hex');
}

export async function isErased(db: Database, ticketId: string): Promise<boolean> {
  const query = db.selectFrom('tombstones').select('hash').where('hash', '=', tombstoneOf(ticketId));
  return (await query.executeTakeFirst()) !== undefined;
}

/** Creating a ticket and burying it take turns, so that no ticket is created behind its own tombstone. */
export async function lockTicketId(tx: Database, ticketId: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${ticketId}, 0))`.execute(tx);
}
