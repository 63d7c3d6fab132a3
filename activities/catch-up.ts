import type { Thread } from '../connectors/connector.ts';
import { eventSchema, type WireEvent } from '../connectors/events.ts';
import { RemoteError } from '../connectors/http.ts';
import { missedEvents } from '../connectors/missed.ts';
import { connectorFor } from '../connectors/registry.ts';
import { byId } from '../domain/config.ts';
import type { TaskResult } from '../domain/tasks.ts';
import { messageTimes } from '../store/messages.ts';
import type { TaskContext, TaskOf } from './services.ts';

/** The events reach the ticket before this result does, so it goes on with all of them taken in. */
export async function catchUp(_: TaskOf<'catchUp'>, context: TaskContext): Promise<TaskResult> {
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
  const thread = await connectorFor(settings).open(ticket.id, since);
  const known = await messageTimes(
    store.db,
    ticket.id,
    thread.messages.map(({ id }) => id),
  );
  const missed = missedEvents(ticket, thread, known, readAt);
  // One that the ticket refused would be missed for ever, and hold up every reply.
  if (!missed.every((event) => eventSchema.safeParse(event).success))
    throw new RemoteError('The helpdesk has a message that Baton cannot take in', { lasting: true });
  for (const event of missed) await context.send(event);
  return { thread, missed };
}
