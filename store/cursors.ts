import type { Json } from '../domain/model/json.ts';
import { type Database, toJson } from './database.ts';

/** Where a polled connector left off; null before its first poll. */
export async function loadCursor(db: Database, connector: string): Promise<Json> {
  const row = await db
    .selectFrom('cursors')
    .select('cursor')
    .where('connector', '=', connector)
    .executeTakeFirst();
  return row?.cursor ?? null;
}

export async function saveCursor(db: Database, connector: string, cursor: Json): Promise<void> {
  const row = { connector, cursor: toJson(cursor) };
  await db
    .insertInto('cursors')
    .values(row)
    .onConflict((conflict) => conflict.column('connector').doUpdateSet(row))
    .execute();
}
