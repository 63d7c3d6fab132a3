import { sql } from 'kysely';

/** Every row in Postgres, every run of these tickets in Temporal, and the log, as one text to search. */
export async function everythingStored(baton, ticketIds) {
  const { db } = baton.store;
  const texts = [...baton.logs];
  for (const { name } of await db.introspection.getTables()) {
    const { rows } = await sql`select t::text as row from ${sql.table(name)} as t`.execute(db);
    texts.push(...rows.map(({ row }) => row));
  }
  for (const id of ticketIds) {
    const workflowId = `ticket/${id}`;
    const runIds = [undefined];
    for await (const { runId } of baton.temporal.workflow.list({ query: `WorkflowId = "${workflowId}"` }))
      runIds.push(runId);
    for (const runId of runIds)
      texts.push(await historyText(baton.temporal.workflow.getHandle(workflowId, runId)));
  }
  return texts.join('\n');
}

export async function historyText(handle) {
  try {
    const history = await handle.fetchHistory();
    return history.events
      .map((event) => Buffer.from(event.constructor.encode(event).finish()).toString())
      .join('\n');
  } catch (error) {
    if (error.name === 'WorkflowNotFoundError' || error.cause?.code === 5) return '';
    throw error;
  }
}
