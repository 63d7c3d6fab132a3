import type { Environment } from '../config/placeholders.ts';
import { messageOf } from '../domain/model/errors.ts';
import type { Role } from '../domain/model/events.ts';
import type { Json, JsonObject } from '../domain/model/json.ts';
import type { Recording } from '../domain/recording/recording.ts';
import type { Applied } from '../store/configs.ts';
import type { DatedEntry } from '../store/listings.ts';
import type { User } from '../store/users.ts';
import type { CustomerErasure, ErasurePreview } from './routes/customers.ts';
import type { ErasureStanding } from './routes/erasure.ts';
import type { ReviewPage } from './routes/reviews.ts';
import type { TicketRow, TicketView } from './schemas.ts';

export const DEFAULT_PORT = 8080;
export const DEFAULT_GATEWAY_URL = `http://127.0.0.1:${DEFAULT_PORT}`;
const REQUEST_LIMIT_MS = 30_000;
const PAGE_SIZE = 1000;
const ADMIN_PATHS = ['/v1/config', '/v1/customers', '/v1/examples', '/v1/users'];

type Query = Record<string, string | number | boolean | undefined>;

export class GatewayError extends Error {
  override name = 'GatewayError';
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

/** A gateway as the commands and a replay use it. It is Baton's own, so the shape of its answers is trusted. */
export class GatewayApi {
  readonly #url: string;
  readonly #env: Environment;

  /** The tokens are read from `env`. */
  constructor(url: string, env: Environment = process.env) {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url))
      throw new Error('The gateway (--url or BATON_URL) must be an http:// or https:// URL.');
    this.#url = url.replace(/\/+$/, '');
    this.#env = env;
  }

  send(ticketId: string, event: object): Promise<{ ticketId: string; eventId: string }> {
    return this.request('POST', `${ticketPath(ticketId)}/events`, event);
  }

  ticket(id: string): Promise<TicketView> {
    return this.request('GET', ticketPath(id));
  }

  tickets(filter: Query): Promise<{ tickets: TicketRow[]; next: string | null }> {
    return this.request('GET', withQuery('/v1/tickets', filter));
  }

  history(id: string): Promise<DatedEntry[]> {
    return this.#allPages(`${ticketPath(id)}/history`, 'entries');
  }

  recording(id: string): Promise<Recording> {
    return this.request('GET', `${ticketPath(id)}/recording`);
  }

  reviews(): Promise<ReviewPage['examples']> {
    return this.#allPages('/v1/examples', 'examples');
  }

  previewErasure(id: string): Promise<{ ticket: ErasureStanding }> {
    return this.request('GET', `${ticketPath(id)}/erasure`);
  }

  previewCustomerErasure(customer: string, connector?: string): Promise<ErasurePreview> {
    return this.request('GET', customerPath(customer, '/erasure', { connector }));
  }

  erase(id: string): Promise<{ ticketId: string; workflowId: string }> {
    return this.request('DELETE', ticketPath(id));
  }

  eraseCustomer(customer: string, connector?: string): Promise<CustomerErasure> {
    return this.request('DELETE', customerPath(customer, '', { connector }));
  }

  /** Its body is still to be read, which may take as long as it needs. */
  exportCustomer(customer: string, connector?: string, full?: true): Promise<Response> {
    return this.#fetch('GET', customerPath(customer, '/export', { connector, full }));
  }

  config(): Promise<{ version: number; document: Json }> {
    return this.request('GET', '/v1/config');
  }

  apply(document: JsonObject): Promise<Applied> {
    return this.request('PUT', '/v1/config', document);
  }

  addUser(name: string, role: Role): Promise<User & { token: string }> {
    return this.request('POST', '/v1/users', { name, role });
  }

  users(): Promise<{ users: User[] }> {
    return this.request('GET', '/v1/users');
  }

  removeUser(name: string): Promise<{ name: string }> {
    return this.request('DELETE', `/v1/users/${encodeURIComponent(name)}`);
  }

  async request<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const response = await this.#fetch(method, path, body, AbortSignal.timeout(REQUEST_LIMIT_MS));
    return JSON.parse(await response.text());
  }

  async #allPages<Key extends string, Item>(path: string, key: Key): Promise<Item[]> {
    const items: Item[] = [];
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page: Record<Key, Item[]> & { next: string | null } = await this.request(
        'GET',
        withQuery(path, { limit: PAGE_SIZE, cursor }),
      );
      items.push(...page[key]);
      cursor = page.next;
    }
    return items;
  }

  async #fetch(method: string, path: string, body?: object, signal?: AbortSignal): Promise<Response> {
    const token = tokenFor(this.#env, method, path);
    const { origin } = new URL(this.#url);
    const response = await fetch(this.#url + path, {
      method,
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      body: body && JSON.stringify(body),
      signal,
    }).catch((error: Error) => {
      const reason = messageOf(error.cause ?? error);
      throw new Error(`No gateway answers at ${origin} (${reason}). Start one with: baton dev`);
    });
    if (!response.headers.get('content-type')?.includes('json'))
      throw new Error(`${origin} answered ${response.status}, and does not look like a Baton gateway.`);
    if (response.ok) return response;
    const answer = JSON.parse(await response.text());
    throw new GatewayError(response.status, answer?.detail ?? `${origin} answered ${response.status}.`);
  }
}

/** A personal token serves for everything. Of the shared ones, the admin's is sent only where it is needed. */
function tokenFor(env: Environment, method: string, path: string): string | undefined {
  const { BATON_TOKEN: personal, BATON_API_TOKEN: api, BATON_ADMIN_TOKEN: admin } = env;
  const needsAdmin =
    method === 'DELETE' || path.endsWith('/erasure') || ADMIN_PATHS.some((each) => path.startsWith(each));
  return personal || (needsAdmin ? admin || api : api || admin);
}

function ticketPath(id: string): string {
  return `/v1/tickets/${encodeURIComponent(id)}`;
}

function customerPath(customer: string, rest: string, query: Query): string {
  return withQuery(`/v1/customers/${encodeURIComponent(customer)}${rest}`, query);
}

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return `${path}?${new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)])).toString()}`;
}
