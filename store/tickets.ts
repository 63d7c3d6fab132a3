import { randomBytes, randomUUID } from 'node:crypto';
import { type RawBuilder, sql } from 'kysely';
import type { Settings } from '../config/settings.ts';
import type { Config } from '../domain/model/config.ts';
import type { Entry } from '../domain/model/history.ts';
import type { TaskResult } from '../domain/model/tasks.ts';
import { allTurns, customerKey, newTicket, SCHEMA_VERSION, type Ticket } from '../domain/model/ticket.ts';
import type { Change, World } from '../domain/rules/world.ts';
import { type StoredResult, type StoredTicket, upgraded, upgradedResult } from '../domain/upgrade/upgrade.ts';
import { addToDigest, type Digest } from '../domain/views/digest.ts';
import { summarize } from '../domain/views/summary.ts';
import { type Configs, latestVersion } from './configs.ts';
import { type Database, storable, toJson } from './database.ts';
import { saveOutcome } from './outcomes.ts';
import { queueColumns } from './queue.ts';
import { addSpending, spendingAt } from './spending.ts';
import { addTerms, termsOf } from './terms.ts';
import { lockTicketId, tombstoneOf } from './tombstones.ts';
import { writtenFor } from './write-attempts.ts';

export interface Store {
  db: Database;
  configs: Configs;
}

export interface SettingsWorld extends World {
  config: Settings;
  configAt(version: number): Settings;
}

/** A ticket with everything that a transition on it needs. */
export interface LoadedTicket {
  ticket: Ticket;
  revision: number;
  world: SettingsWorld;
  isRepeat: boolean;
  /** The task that was asked about, or the one that its activity has gone on with. */
  taskId: string | undefined;
  result: TaskResult | null;
  /** The model calls of the task's failed tries. */
  paid: Entry[];
  doubt: boolean;
  digest: Digest | null;
}

type ByTask<Value> = Record<string, Value> | null;

interface LoadOptions {
  /** The default is the time of the ticket's last transition. */
  now?: number;
  /** In place of `now`: the later of this time and the default. */
  notBefore?: number;
  /** To learn whether this event is a repeat. */
  eventId?: string | undefined;
  /** To get this task's stored result, and what is known of its attempts. */
  taskId?: string | undefined;
  /** Takes the place of the upgrade to today's shape. */
  read?: (stored: StoredTicket, config: Config) => Ticket;
}

/** Null when the ticket is unknown or erased. One query, because every message pays for it several times. */
export async function loadTicket(
  { db, configs }: Store,
  id: string,
  options: LoadOptions,
): Promise<LoadedTicket | null> {
  const now =
    options.now === undefined
      ? sql`greatest(t.updated_at, ${new Date(options.notBefore ?? 0)})`
      : sql`${new Date(options.now)}::timestamptz`;
  const row = await db
    .selectFrom('tickets as t')
    .where('t.id', '=', id)
    .where(isNotErased(id))
    .select([
      't.ticket',
      't.revision',
      't.course as digest',
      sql<Date>`${now}`.as('now'),
      latestVersion.as('configVersion'),
      sql<boolean>`exists (select from consumed_events where ticket_id = t.id and id = ${options.eventId ?? null})`.as(
        'isRepeat',
      ),
      sql<
        ByTask<StoredResult>
      >`(select json_object_agg(task_id, result) from task_results where ticket_id = t.id)`.as('results'),
      sql<string[]>`array(select task_id from write_attempts where ticket_id = t.id)`.as('attempted'),
      sql<number>`(select count(*)::int from messages where replied_to = t.customer_key and at > ${now} - interval '1 hour')`.as(
        'replies',
      ),
      spendingAt(now).as('spending'),
    ])
    .executeTakeFirst();
  if (!row) return null;

  const { revision, isRepeat, digest } = row;
  const config = await configs.at(row.configVersion);
  const ticket = (options.read ?? upgraded)(row.ticket, config);
  const { shortcut } = ticket;
  const taskId = shortcut && shortcut.from === options.taskId ? shortcut.to : options.taskId;
  const stored = row.results?.[taskId ?? ''];
  const result = stored ? upgradedResult(stored) : null;
  const paid = Object.entries(row.results ?? {}).flatMap(([key, { entries = [] }]) =>
    key.startsWith(`${taskId} `) ? entries : [],
  );
  const doubt = row.attempted.includes(taskId ?? '');
  // A turn stays on the version that it began on. If that is no longer valid, it goes on under the latest.
  const begunOn = await Promise.all(allTurns(ticket).map((turn) => configs.atIfValid(turn.configVersion)));
  const world = {
    now: row.now.getTime(),
    config,
    configAt: (version: number) => begunOn.find((each) => each?.version === version) ?? config,
    repliesInLastHour: row.replies,
    ...row.spending,
  };
  return { ticket, revision, world, isRepeat, taskId, result, paid, doubt, digest };
}

export async function revisionOf(db: Database, id: string): Promise<number | undefined> {
  return (await db.selectFrom('tickets').select('revision').where('id', '=', id).executeTakeFirst())
    ?.revision;
}

/** Makes the row of a new ticket, unless it has one or was erased. */
export async function createTicket(db: Database, id: string, now: number): Promise<void> {
  const ticket = toJson(newTicket(id, randomBytes(8).toString('hex')));
  await db.transaction().execute(async (tx) => {
    await lockTicketId(tx, id);
    await sql`
      insert into tickets (id, ticket, updated_at) select ${id}, ${ticket}, ${new Date(now)} where ${isNotErased(id)}
      on conflict do nothing`.execute(tx);
  });
}

export interface Consumed {
  eventId?: string | undefined;
  taskId?: string | undefined;
}

/**
 * Stores a transition together with what it consumed, in one statement. It stores nothing, and gives
 * false, if the ticket has moved on or been erased since it was loaded.
 */
export async function saveChange(
  db: Database,
  { revision, world, ticket: before, digest: earlier }: LoadedTicket,
  { ticket, entries, messages }: Change,
  consumed: Consumed,
  wakeAt: number | null,
): Promise<boolean> {
  const { state, needsHuman, activeAgent, lastAgent } = summarize(ticket);
  const now = new Date(world.now);
  const customer = storable(customerKey(ticket));
  const sending = ticket.writes.flatMap(({ id, state }) => (state === 'sending' ? id : []));
  const digest = addToDigest(
    earlier,
    entries.map((entry) => ({ at: world.now, entry })),
  );
  const terms = termsOf(ticket, messages);
  const hasNewTerms = revision === 0 || JSON.stringify(terms) !== JSON.stringify(termsOf(before, []));
  const messageRows = messages.map(({ from, at, thirdParty, ...message }) => ({
    ...message,
    third_party: thirdParty,
    sender: from,
    at: new Date(at),
    replied_to:
      !message.private && entries.some((entry) => entry.type === 'delivered' && entry.actionId === message.id)
        ? customer
        : null,
  }));

  const { rows } = await sql`
    with saved as (
      update tickets set
        revision = revision + 1, ticket = ${toJson(ticket)}, updated_at = ${now}, state = ${state},
        needs_human = ${needsHuman}, active_agent = ${activeAgent}, last_agent = ${lastAgent},
        ever_assigned = ${ticket.routing.agents}, customer_key = ${customer}, written_for = ${writtenFor(ticket)},
        wake_at = ${wakeAt === null ? null : new Date(wakeAt)}, ${queueColumns(world.config, ticket)},
        course = ${toJson(digest)}, listed_revision = listed_revision + (listed_revision = revision)::int
      where id = ${ticket.id} and revision = ${revision} and ${isNotErased(ticket.id)}
      returning id
    ), event as (
      insert into consumed_events select id, ${consumed.eventId ?? null} from saved where ${consumed.eventId !== undefined}
    ), result as (
      delete from task_results using saved where ticket_id = saved.id and split_part(task_id, ' ', 1) = ${consumed.taskId ?? null}
    ), wait as (
      delete from task_waits using saved where ticket_id = saved.id and task_id = ${consumed.taskId ?? null}
    ), attempts as (
      delete from write_attempts using saved where ticket_id = saved.id and task_id <> all (${sending})
    ), entries as (
      insert into history (ticket_id, at, type, entry, dry)
      select saved.id, ${now}, entry ->> 'type', entry, ${ticket.dry}
      from saved, json_array_elements(${toJson(entries)}) with ordinality as given (entry, place) order by place
    ), transcript as (
      insert into messages (ticket_id, id, at, sender, author, private, automated, third_party, text, original, attachments, replied_to)
      select saved.id, m.id, m.at, m.sender, m.author, m.private, m.automated, m.third_party, m.text, m.original, m.attachments, m.replied_to
      from saved, json_populate_recordset(null::messages, ${toJson(messageRows)}) as m
      on conflict (ticket_id, id) do update set replied_to = coalesce(messages.replied_to, excluded.replied_to)
    ), terms as (
      ${addTerms(sql`saved where ${hasNewTerms}`, terms)}
    ), outcome as (
      ${saveOutcome(sql`saved`, { ...world, ticket, digest, version: sql`${world.config.version}` })}
    ), usage as (
      ${addSpending(sql`saved`, world.now, entries)}
    )
    select id from saved`.execute(db);
  return rows.length > 0;
}

/** Keeps a task's result until the workflow has it applied. The first attempt to finish wins. */
export async function saveTaskResult(
  db: Database,
  ticketId: string,
  taskId: string,
  result: TaskResult,
): Promise<void> {
  await sql`
    insert into task_results
    select id, ${taskId}, ${toJson({ ...result, schemaVersion: SCHEMA_VERSION })} from tickets where id = ${ticketId} and ${isNotErased(ticketId)}
    on conflict do nothing`.execute(db);
}

/** Keeps the model calls of a try that failed after them, beside the task's result, since they are paid for. */
export function saveFailedTry(
  db: Database,
  ticketId: string,
  taskId: string,
  entries: Entry[],
): Promise<void> {
  return saveTaskResult(db, ticketId, `${taskId} ${randomUUID()}`, { kind: 'interrupted', entries });
}

/** Which of these events the ticket has taken in. */
export async function consumedAmong(
  db: Database,
  ticketId: string,
  eventIds: string[],
): Promise<Set<string>> {
  const rows = await db
    .selectFrom('consumed_events')
    .select('id')
    .where('ticket_id', '=', ticketId)
    .where(sql<boolean>`id = any(${eventIds})`)
    .execute();
  return new Set(rows.map(({ id }) => id));
}

function isNotErased(id: string): RawBuilder<boolean> {
  return sql<boolean>`not exists (select from tombstones where hash = ${tombstoneOf(id)})`;
}
