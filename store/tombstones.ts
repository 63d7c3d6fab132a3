import { createHash } from 'node:crypto';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from './database.ts';

export function tombstoneOf(ticketId: string): string {
  return createHash('sha256').update(ticketId).digest('hex');
}

/** A buried ticket keeps its rows until the erasure ends. `idColumn` holds its id. */
export function isNotBuried(idColumn = 'tickets.id'): RawBuilder<boolean> {
  return sql<boolean>`not exists (select from tombstones where ticket_id = ${sql.ref(idColumn)})`;
}

export async function isErased(db: Database, ticketId: string): Promise<boolean> {
  const query = db.selectFrom('tombstones').select('hash').where('hash', '=', tombstoneOf(ticketId));
  return (await query.executeTakeFirst()) !== undefined;
}

/** Creating a ticket and burying it take turns, so that no ticket is created behind its own tombstone. */
export async function lockTicketId(tx: Database, ticketId: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${ticketId}, 0))`.execute(tx);
}

/** From here on the ticket can be neither read nor written. The tombstone names it until it is erased. */
export async function buryTicket(db: Database, ticketId: string): Promise<void> {
  await db.transaction().execute(async (tx) => {
    await lockTicketId(tx, ticketId);
    await tx
      .insertInto('tombstones')
      .values({ hash: tombstoneOf(ticketId), ticket_id: ticketId })
      .onConflict((conflict) =>
        conflict.column('hash').doUpdateSet({ ticket_id: ticketId, requests: sql`tombstones.requests + 1` }),
      )
      .execute();
  });
}

/** In one statement, so that a crash leaves all of them buried or none. For tickets that exist, which need no lock. */
export async function buryTickets(db: Database, ticketIds: string[]): Promise<void> {
  await sql`
    insert into tombstones (hash, ticket_id)
    select * from unnest(${ticketIds.map(tombstoneOf)}::text[], ${ticketIds}::text[]) order by 1
    on conflict do nothing`.execute(db);
}

/** Lets a repeated request be told from a mistyped one, and bans nothing: no ticket's id holds a NUL. */
export async function noteErasedCustomer(db: Database, name: string): Promise<void> {
  await db
    .insertInto('tombstones')
    .values({ hash: tombstoneOf(`\0${name}`) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export function isErasedCustomer(db: Database, name: string): Promise<boolean> {
  return isErased(db, `\0${name}`);
}

export interface UnfinishedErasure {
  ticketId: string;
  /** How often it has been asked for. */
  requests: number;
}

export async function unfinishedErasure(db: Database, hash: string): Promise<UnfinishedErasure | null> {
  const row = await db.selectFrom('tombstones').selectAll().where('hash', '=', hash).executeTakeFirst();
  return row?.ticket_id ? { ticketId: row.ticket_id, requests: row.requests } : null;
}

/** Deletes the ticket's rows, then its id. The id stays, and this gives false, if there was a further request. */
export async function finishErasure(
  db: Database,
  { ticketId, requests }: UnfinishedErasure,
): Promise<boolean> {
  await db.transaction().execute(async (tx) => {
    // Waits for a writer that looked for the tombstone just before `buryTickets` wrote it.
    await lockTicketId(tx, ticketId);
    await tx.deleteFrom('connector_memory').where('ticket_id', '=', ticketId).execute();
    // Every other row of a ticket goes with this one.
    await tx.deleteFrom('tickets').where('id', '=', ticketId).execute();
  });
  const { numUpdatedRows } = await db
    .updateTable('tombstones')
    .set({ ticket_id: null })
    .where('hash', '=', tombstoneOf(ticketId))
    .where('requests', '=', requests)
    .executeTakeFirst();
  return numUpdatedRows > 0;
}
