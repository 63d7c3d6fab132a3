import type { TicketView } from '../../gateway/schemas.ts';
import type { DatedEntry } from '../../store/listings.ts';
import { ApiError, request, ticketPath } from '../api.ts';
import { type Live, useLive } from '../hooks.ts';

const REFRESH_EVERY_MS = 1000;
const MAX_KEPT_ENTRIES = 2000;

/** A ticket with the end of its history. */
export interface TicketData {
  ticket: TicketView;
  history: DatedEntry[];
  /** How many entries came before `history`. */
  skipped: number;
  /** History only grows, so it is read again from its last page on. */
  lastPage: { cursor: string; length: number };
}

/** The value is null while there is no such ticket. */
export function useLiveTicket(id: string): Live<TicketData | null> {
  return useLive<TicketData | null>(id, REFRESH_EVERY_MS, (previous) =>
    readTicketData(id, previous ?? null).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 404) return null;
      throw error;
    }),
  );
}

async function readTicketData(id: string, previous: TicketData | null): Promise<TicketData> {
  const ticket = await request<TicketView>(ticketPath(id));
  if (previous && JSON.stringify(ticket) === JSON.stringify(previous.ticket)) return previous;

  let { cursor } = previous?.lastPage ?? { cursor: '0' };
  let skipped = previous?.skipped ?? 0;
  const history = previous?.history.slice(0, -previous.lastPage.length) ?? [];
  for (;;) {
    const path = `${ticketPath(id)}/history?cursor=${cursor}`;
    const { entries, next } = await request<{ entries: DatedEntry[]; next: string | null }>(path);
    history.push(...entries);
    skipped += history.splice(0, history.length - MAX_KEPT_ENTRIES).length;
    if (next === null) return { ticket, history, skipped, lastPage: { cursor, length: entries.length } };
    cursor = next;
  }
}
