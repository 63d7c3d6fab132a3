import { type Client, isGrpcServiceError, type WorkflowHandle } from '@temporalio/client';
import proto from '@temporalio/proto';
import { sql } from 'kysely';
import type { Store } from '../store/tickets.ts';
import { tombstoneOf } from '../store/tombstones.ts';

const GRPC_NOT_FOUND = 5;

interface Stores {
  store: Store;
  temporal: Client;
  taskQueue: string;
  logs: string[];
}

/** Every row in Postgres, every run of these tickets and their erasures, and the log, as one text to search. */
export async function everythingStored(baton: Stores, ticketIds: string[]): Promise<string> {
  const histories = ticketIds
    .flatMap((id) => [`ticket/${id}`, `erasure/${tombstoneOf(id)}`])
    .map((workflowId) => historiesText(baton, workflowId));
  return [...baton.logs, ...(await Promise.all([rowsText(baton), ...histories]))].join('\n');
}

export async function rowsText({ store: { db } }: Stores): Promise<string> {
  const texts: string[] = [];
  for (const { name } of await db.introspection.getTables()) {
    const { rows } = await sql<{ row: string }>`select t::text as row from ${sql.table(name)} as t`.execute(
      db,
    );
    texts.push(...rows.map(({ row }) => row));
  }
  return texts.join('\n');
}

/** Filters here and not in the query, so that it cannot share a mistake with the query that erasure uses. */
export async function listedRunIds({ temporal, taskQueue }: Stores, workflowId: string): Promise<string[]> {
  const runIds: string[] = [];
  for await (const run of temporal.workflow.list({ query: `TaskQueue = "${taskQueue}"` }))
    if (run.workflowId === workflowId) runIds.push(run.runId);
  return runIds;
}

export async function historiesText(baton: Stores, workflowId: string): Promise<string> {
  const runIds = [undefined, ...(await listedRunIds(baton, workflowId))];
  const handles = runIds.map((runId) => baton.temporal.workflow.getHandle(workflowId, runId));
  return (await Promise.all(handles.map(historyText))).join('\n');
}

export async function historyText(handle: WorkflowHandle): Promise<string> {
  try {
    const { events } = await handle.fetchHistory();
    return (events ?? [])
      .map((event) =>
        Buffer.from(proto.temporal.api.history.v1.HistoryEvent.encode(event).finish()).toString(),
      )
      .join('\n');
  } catch (error) {
    if (isGrpcServiceError(error) && Number(error.code) === GRPC_NOT_FOUND) return '';
    throw error;
  }
}
