import { nextDeadline } from '../domain/deadlines.ts';
import { hasWork } from '../domain/tasks.ts';
import { stateOf } from '../domain/view.ts';
import type { Change } from '../domain/world.ts';
import { observe } from '../plumbing/metrics.ts';
import { type Consumed, type LoadedTicket, saveChange } from '../store/tickets.ts';
import type { Services } from './services.ts';

/** Stores a transition, and counts and logs it. False if another one was stored first. */
export async function commit(
  { store, log }: Services,
  loaded: LoadedTicket,
  change: Change,
  consumed: Consumed,
): Promise<boolean> {
  const { world } = loaded;
  const { ticket, entries } = change;
  // Pending work counts as due now, so that a ticket whose workflow is lost in the middle is found too.
  const wakeAt = hasWork(ticket) ? world.now : (nextDeadline(world, ticket)?.at ?? null);
  if (!(await saveChange(store.db, loaded, change, consumed, wakeAt))) return false;
  if (!ticket.dry) observe(loaded.ticket, entries, world.now, log);
  log.debug(
    { ticketId: ticket.id, state: stateOf(ticket), entries: entries.map(({ type }) => type) },
    'ticket advanced',
  );
  return true;
}
