import type { WireEvent } from '../client/events.ts';
import { replaceToken, storedToken } from './token.ts';

const REQUEST_LIMIT_MS = 30_000;

type WithoutId<Event> = Event extends unknown ? Omit<Event, 'id'> : never;

export type NewEvent = WithoutId<WireEvent>;

export class ApiError extends Error {
  override name = 'ApiError';
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

/**
 * GETs a path under `/v1`, or POSTs `body` to it. If the token is refused, a read waits for a new sign-in,
 * and a write is given up.
 */
export async function request<Answer>(path: string, body?: object): Promise<Answer> {
  const token = storedToken();
  try {
    return await requestOnce<Answer>(`v1/${path}`, { token, body });
  } catch (error) {
    if (!isTokenRefused(error)) throw error;
    const replaced = replaceToken(token);
    // Whoever signs in next may not be who asked for it.
    if (body) throw new ApiError(401, 'You were signed out, so this was not sent.');
    return replaced.then(() => request(path));
  }
}

/** One try. The gateway serves this very page, so the shape of its answers is trusted. */
export async function requestOnce<Answer>(
  path: string,
  { token, body }: { token?: string | null; body?: object | undefined } = {},
): Promise<Answer> {
  const response = await fetch(`../${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    cache: 'no-store',
    signal: AbortSignal.timeout(REQUEST_LIMIT_MS),
  }).catch(() => Promise.reject(new Error('The gateway does not answer.')));
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => null);
  throw new ApiError(response.status, problem?.detail ?? `The gateway answered ${response.status}.`);
}

export function isTokenRefused(error: unknown): boolean {
  return error instanceof ApiError && error.status === 401;
}

/** The request outlives the page, so signing out never waits for the gateway. */
export function endSession(token: string): void {
  const headers = { authorization: `Bearer ${token}` };
  fetch('../auth/sign-out', { method: 'POST', headers, keepalive: true }).catch(() => {});
}

export function ticketPath(id: string): string {
  return `tickets/${encodeURIComponent(id)}`;
}

let unconfirmed: { content: string; id: string } | null = null;

/** An event that seemed to fail may have been stored, so trying it again repeats its id. */
export async function send(ticketId: string, event: NewEvent): Promise<void> {
  // A first message also brings the ticket's fields, which its repeat may not.
  const content = JSON.stringify([ticketId, event.type === 'message' ? { ...event, ticket: null } : event]);
  const id = unconfirmed?.content === content ? unconfirmed.id : randomId(16);
  unconfirmed = { content, id };
  await request(`${ticketPath(ticketId)}/events`, { ...event, id });
  unconfirmed = null;
}

/** `randomUUID` is missing on a page served over plain HTTP. */
export function randomId(bytes: number): string {
  const values = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(values, (value) => value.toString(16).padStart(2, '0')).join('');
}
