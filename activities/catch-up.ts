import type { TaskContext } from '../agents/context.ts';
import { eventSchema, type WireEvent } from '../client/events.ts';
import type { Thread } from '../connectors/connector.ts';
import { missedEvents } from '../connectors/missed.ts';
import { connectorFor } from '../connectors/registry.ts';
import { cutToFit } from '../connectors/cut-to-fit.ts';
import { byId } from '../domain/model/config.ts';
import type { TaskResult } from '../domain/model/tasks.ts';
import { RemoteError } from '../plumbing/http.ts';
import { messageTimes } from '../store/messages.ts';

/** The events reach the ticket before this result does, so it goes on with all of them taken in. */
export async function catchUp(context: TaskContext): Promise<TaskResult> {
  await readThread(context, null);
  return { kind: 'catchUp' };
}

/** Reads the ticket in its helpdesk, and sends it the events that it has missed. */
export async function readThread(
  context: TaskContext,
  since: string | null,
): Promise<{ thread: Thread; missed: WireEvent[] }> {
  const { store, ticket, config } = context;
  const settings = byId(config.connectors, ticket.connector?.id ?? '');
  if (!settings)
    throw new RemoteError(`The connector ${ticket.connector?.id} is not configured`, { lasting: true });
  const readAt = Date.now();
  const connector = connectorFor(settings, config.plugins, store.db, config.policy.redact);
  const thread = await connector.open(ticket.id, since);
  const known = await messageTimes(
    store.db,
    ticket.id,
    thread.messages.map(({ id }) => id),
  );
  // One that the ticket refuses even so is on record as refused, and holds up no reply.
  const events = missedEvents(ticket, thread, known, readAt).map(cutToFit);
  const missed = events.filter((event) => eventSchema.safeParse(event).success);
  for (const event of events) await context.send(event);
  return { thread, missed };
}
