import type { Recording } from '../../domain/recording/recording.ts';
import type { TicketRow } from '../../gateway/schemas.ts';
import type { GatewayApi } from '../../gateway/api-client.ts';

export interface Selection {
  ticket?: string[];
  last: number;
  /** In milliseconds. */
  since?: number;
  agent?: string;
}

/** The latest change first. */
export async function selectTickets(
  api: GatewayApi,
  { ticket, last, since, agent }: Selection,
): Promise<string[]> {
  if (ticket) return [...new Set(ticket)];
  const query = new URLSearchParams({ limit: String(last), ...(agent && { agent, relation: 'involved' }) });
  const { tickets } = await api.request<{ tickets: TicketRow[] }>('GET', `/v1/tickets?${query.toString()}`);
  const earliest = Date.now() - (since ?? Infinity);
  return tickets.filter(({ updatedAt }) => Date.parse(updatedAt) >= earliest).map(({ id }) => id);
}

export function fetchRecording(api: GatewayApi, id: string): Promise<Recording> {
  return api.request('GET', `/v1/tickets/${encodeURIComponent(id)}/recording`);
}
