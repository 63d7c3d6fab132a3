import { RemoteError } from '../connectors/http.ts';
import { connectorFor } from '../connectors/registry.ts';
import { byId } from '../domain/config.ts';
import type { TaskResult } from '../domain/tasks.ts';
import type { TaskContext, TaskOf } from './services.ts';

/** A post that has begun is not aborted by a cancellation, so that we learn whether it landed. */
export async function deliver(
  { delivery }: TaskOf<'deliver'>,
  { ticket, config }: TaskContext,
): Promise<TaskResult> {
  const settings = byId(config.connectors, ticket.connector?.id ?? '');
  if (!settings)
    throw new RemoteError(`The connector ${ticket.connector?.id} is not configured`, { lasting: true });
  await connectorFor(settings).deliver({ ...delivery, ticketId: ticket.id });
  return { kind: 'deliver', delivery };
}
