import { sql } from 'kysely';
import type { Entry } from '../domain/history.ts';
import type { Ticket } from '../domain/ticket.ts';
import type { State } from '../domain/view.ts';
import type { Database } from './database.ts';
import { isNotBuried } from './tombstones.ts';

export type DatedEntry = Entry & { at: string };

interface Page<Item> {
  items: Item[];
  /** Pass it as `cursor` for the next page; null on the last. */
  next: string | null;
}

interface TicketFilter {
  state?: State | undefined;
  needsHuman?: boolean | undefined;
  agent?: string | undefined;
  relation: 'assigned' | 'last' | 'was_assigned';
  limit: number;
  cursor?: string | undefined;
}

/** Oldest first. */
export async function listHistory(
  db: Database,
  ticketId: string,
  limit: number,
  cursor = '0',
): Promise<Page<DatedEntry>> {
  const rows = await db
    .selectFrom('history')
    .select(['position', 'at', 'entry'])
    .where('ticket_id', '=', ticketId)
    .where('position', '>', cursor)
    .orderBy('position')
    .limit(limit + 1)
    .execute();
  const items = rows.slice(0, limit).map(({ at, entry }) => ({ ...entry, at: at.toISOString() }));
  return { items, next: rows.length > limit ? (rows[limit - 1]?.position ?? null) : null };
}

/** The most recently changed first. A cursor is that time in milliseconds, a colon, and the id. */
export async function listTickets(
  db: Database,
  filter: TicketFilter,
): Promise<Page<{ ticket: Ticket; updatedAt: Date }>> {
  const { state, needsHuman, agent, relation, limit, cursor } = filter;
  let query = db
    .selectFrom('tickets')
    .select(['ticket', 'updated_at as updatedAt'])
    .where('revision', '>', 0)
    .where(isNotBuried);
  if (state) query = query.where('state', '=', state);
  if (needsHuman !== undefined) query = query.where('needs_human', '=', needsHuman);
  if (agent && relation === 'was_assigned') query = query.where(sql<boolean>`${agent} = any(ever_assigned)`);
  else if (agent) query = query.where(relation === 'last' ? 'last_agent' : 'active_agent', '=', agent);
  if (cursor) {
    const id = cursor.slice(cursor.indexOf(':') + 1);
    query = query.where(sql<boolean>`(updated_at, id) < (${new Date(parseInt(cursor))}, ${id})`);
  }
  const rows = await query
    .orderBy('updated_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), next: last ? `${last.updatedAt.getTime()}:${last.ticket.id}` : null };
}
