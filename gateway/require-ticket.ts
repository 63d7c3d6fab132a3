import { type LoadedTicket, loadTicket, type Store } from '../store/tickets.ts';
import { HttpProblem } from './problems.ts';

/** Loads a ticket or answers 404. One at revision 0 has a row but no event yet, and counts as unknown. */
export async function requireTicket(store: Store, id: string): Promise<LoadedTicket> {
  const loaded = await loadTicket(store, id, {});
  if (!loaded?.revision) throw new HttpProblem(404, `There is no ticket ${id}.`);
  return loaded;
}
