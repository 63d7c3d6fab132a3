import type { SelectQueryBuilder } from 'kysely';
import type { Database, Tables } from './database.ts';
import { isNotBuried } from './tombstones.ts';

const PAGE_SIZE = 200;

type Tickets = SelectQueryBuilder<Tables, 'tickets', { id: string }>;

/** Those with a deadline that has passed, or with work to do. */
export function overdueTickets(db: Database, now: Date): AsyncGenerator<string> {
  return paged(liveTickets(db).where('wake_at', '<=', now));
}

/** Each is looked at again when its turn comes, since a customer may have written meanwhile. */
export async function* ticketsIdleSince(db: Database, since: Date): AsyncGenerator<string> {
  const idle = liveTickets(db)
    .where('updated_at', '<', since)
    .where('state', 'not in', ['working', 'paused']);
  for await (const id of paged(idle)) if (await idle.where('id', '=', id).executeTakeFirst()) yield id;
}

export async function* unfinishedErasures(db: Database): AsyncGenerator<string> {
  for (let after = ''; ;) {
    const query = db
      .selectFrom('tombstones')
      .select('hash')
      .where('ticket_id', 'is not', null)
      .where('hash', '>', after);
    const rows = await query.orderBy('hash').limit(PAGE_SIZE).execute();
    for (const { hash } of rows) yield (after = hash);
    if (rows.length < PAGE_SIZE) return;
  }
}

function liveTickets(db: Database): Tickets {
  return db.selectFrom('tickets').select('id').where(isNotBuried);
}

async function* paged(tickets: Tickets): AsyncGenerator<string> {
  for (let after = ''; ;) {
    const rows = await tickets.where('id', '>', after).orderBy('id').limit(PAGE_SIZE).execute();
    for (const { id } of rows) yield (after = id);
    if (rows.length < PAGE_SIZE) return;
  }
}
