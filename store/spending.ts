import { type RawBuilder, sql } from 'kysely';
import type { Entry } from '../domain/model/history.ts';
import type { World } from '../domain/rules/world.ts';
import type { Database } from './database.ts';

// What all tickets together have used on each UTC day, for the budgets. Erasing a ticket takes nothing back.

type Spending = Pick<World, 'tokensToday' | 'costThisMonth'>;

export function spendingAt(time: RawBuilder<unknown>): RawBuilder<Spending> {
  const today = sql`(${time} at time zone 'utc')`;
  return sql`(
    select json_build_object(
      'tokensToday', coalesce(sum(tokens) filter (where day = ${today}::date), 0), 'costThisMonth', coalesce(sum(cost), 0)
    ) from token_usage where day between date_trunc('month', ${today})::date and ${today}::date)`;
}

export async function readSpending(db: Database, now: number): Promise<Spending> {
  const query = db.selectNoFrom(spendingAt(sql`${new Date(now)}::timestamptz`).as('spending'));
  return (await query.executeTakeFirstOrThrow()).spending;
}

/** A statement that adds the model calls among the entries, if `source` has a row. */
export function addSpending(source: RawBuilder<unknown>, now: number, entries: Entry[]): RawBuilder<unknown> {
  const calls = entries.filter((entry) => entry.type === 'model.called');
  const total = (part: 'tokens' | 'cost'): number => calls.reduce((sum, call) => sum + (call[part] ?? 0), 0);
  return sql`
    insert into token_usage
    select (${new Date(now)}::timestamptz at time zone 'utc')::date, ${total('tokens')}, ${total('cost')}
    from ${source} where ${calls.length > 0}
    on conflict (day) do update set tokens = token_usage.tokens + excluded.tokens, cost = token_usage.cost + excluded.cost`;
}
