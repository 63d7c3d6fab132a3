import { type RawBuilder, sql } from 'kysely';
import type { Config } from '../domain/model/config.ts';
import type { Ticket } from '../domain/model/ticket.ts';
import { hasLiveSuggestion, reasonsOf, waitsOf } from '../domain/views/queue.ts';

/** The assignments that put a ticket into the queue, or take it out. */
export function queueColumns(config: Config, ticket: Ticket): RawBuilder<unknown> {
  const waits = ticket.dry ? [] : waitsOf(config, ticket);
  return sql`
    waiting_for = ${reasonsOf(waits)}, waiting_since = ${waits[0] ? new Date(waits[0].at) : null},
    listed_config = ${hasLiveSuggestion(ticket) ? config.version : null}`;
}
