import { createHash } from 'node:crypto';
import { type ColumnType, type Generated, Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import type { Attachment, Message } from '../domain/events.ts';
import type { Entry } from '../domain/history.ts';
import type { Json } from '../domain/json.ts';
import type { TaskResult } from '../domain/tasks.ts';
import type { Ticket } from '../domain/ticket.ts';
import type { State } from '../domain/view.ts';

const MAX_CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 10_000;
/** A new connection signs in and plans every statement again. */
const IDLE_TIMEOUT_MS = 5 * 60_000;

/** Read as a value, written as text from `toJson`. */
type JsonColumn<T> = ColumnType<T, string, string>;

export interface Tables {
  configs: {
    version: Generated<number>;
    document: JsonColumn<Json>;
    first_applied: JsonColumn<Record<string, number>>;
    present_since: JsonColumn<Record<string, number>>;
    applied_at: Generated<Date>;
  };
  tickets: {
    id: string;
    revision: Generated<number>;
    ticket: JsonColumn<Ticket>;
    updated_at: Date;
    // Copied out of `ticket`, to be searched.
    state: Generated<State>;
    needs_human: Generated<boolean>;
    active_agent: string | null;
    last_agent: string | null;
    ever_assigned: Generated<string[]>;
    customer_key: string | null;
    wake_at: Date | null;
  };
  consumed_events: { ticket_id: string; id: string };
  messages: {
    ticket_id: string;
    id: string;
    position: Generated<string>;
    at: Date;
    sender: Message['from'];
    author: string | null;
    private: boolean;
    automated: boolean;
    text: string;
    original: string | null;
    attachments: JsonColumn<Attachment[]>;
    /** Set on Baton's own replies, to count them across a customer's tickets. */
    replied_to: string | null;
  };
  history: {
    ticket_id: string;
    position: Generated<string>;
    at: Date;
    type: Entry['type'];
    entry: JsonColumn<Entry>;
  };
  task_results: { ticket_id: string; task_id: string; result: JsonColumn<TaskResult> };
  cursors: { connector: string; cursor: JsonColumn<Json> };
  token_usage: { day: string; tokens: string };
  passage_vectors: { model: string; hash: string; vector: number[] };
  tombstones: {
    hash: string;
    /** Set only while the erasure is unfinished. */
    ticket_id: string | null;
    requests: Generated<number>;
  };
}

export type Database = Kysely<Tables>;

export function openDatabase(url: string, onIdleError: (error: Error) => void): Database {
  const pool = new pg.Pool({
    connectionString: url,
    max: MAX_CONNECTIONS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idleTimeoutMillis: IDLE_TIMEOUT_MS,
  });
  // Without listeners, a connection that Postgres drops would end the process. A query on it fails by itself.
  pool.on('error', onIdleError);
  pool.on('connect', (client) => prepareStatements(client.on('error', () => {})));
  return new Kysely({ dialect: new PostgresDialect({ pool }) });
}

/** Planning a transition's statements costs Postgres as much as running them, and Kysely names none. */
function prepareStatements(client: pg.PoolClient): void {
  const query = client.query.bind(client);
  Object.assign(client, {
    query: (text: string, values: unknown[]) =>
      values.length === 0
        ? query(text)
        : query({ name: createHash('sha1').update(text).digest('hex'), text, values }),
  });
}

/** Postgres refuses NUL and half a surrogate pair, so both become the replacement character. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  // Both are written as escapes, and nearly all values have neither.
  if (!/\\u(0000|d[89a-f])/.test(json)) return json;
  return json.replaceAll(/\\(?:u(?:0000|d[89a-f]..)|.)/gs, (escape) =>
    escape.length === 6 ? '\uFFFD' : escape,
  );
}
