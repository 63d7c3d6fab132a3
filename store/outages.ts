import { type Selectable, sql } from 'kysely';
import type { TaskRef } from '../workflows/contract.ts';
import { type Database, storable, type Tables } from './database.ts';

/** A service that fails again after this long has a new outage, even if nobody saw it answer. */
const QUIET_MINUTES = 10;

export type Wait = Selectable<Tables['task_waits']>;

/** Records that a service is down. True for the first report of an outage, which should send the alert. */
export async function recordOutage(db: Database, service: string, alertId: string): Promise<boolean> {
  const { rows } = await sql<{ alert_id: string }>`
    insert into outages values (${service}, ${alertId}, now())
    on conflict (service) do update set seen_at = now(), alert_id = case
      when outages.seen_at < now() - make_interval(mins => ${QUIET_MINUTES}) then excluded.alert_id
      else outages.alert_id end
    returning alert_id`.execute(db);
  return rows[0]?.alert_id === alertId;
}

export async function forgetOutage(db: Database, service: string): Promise<void> {
  await db.deleteFrom('outages').where('service', '=', service).execute();
}

/**
 * Records that a task has to wait after a try that began `at`. `isDown` is false if the service was only
 * busy, which is not counted as a try and resets `down_since`.
 */
export async function recordWait(
  db: Database,
  { ticketId, taskId }: TaskRef,
  { reason, at, isDown }: { reason: string; at: Date; isDown: boolean },
): Promise<Wait | undefined> {
  const { rows } = await sql<Wait>`
    insert into task_waits
    select id, ${taskId}, ${storable(reason)}, ${Number(isDown)}, ${at}, ${isDown ? at : null} from tickets where id = ${ticketId}
    on conflict (ticket_id, task_id) do update set
      reason = excluded.reason,
      tries = task_waits.tries + excluded.tries,
      down_since = case when ${isDown} then coalesce(task_waits.down_since, excluded.down_since) end
    returning *`.execute(db);
  return rows[0];
}

/** The longest wait among these tasks. */
export function waitOf(db: Database, ticketId: string, taskIds: string[]): Promise<Wait | undefined> {
  return db
    .selectFrom('task_waits')
    .selectAll()
    .where('ticket_id', '=', ticketId)
    .where(sql<boolean>`task_id = any(${taskIds})`)
    .orderBy('since')
    .executeTakeFirst();
}
