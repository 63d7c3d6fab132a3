import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { requireResolved } from '../../config/placeholders.ts';
import type { McpProgram } from '../../config/plugins.ts';
import type { McpServerSettings } from '../../config/schema/tools.ts';
import { byId } from '../../domain/model/config.ts';
import { NO_ANSWER } from '../../domain/wording/reasons.ts';
import { RemoteError } from '../../plumbing/http.ts';
import { withAuthorization } from '../../plumbing/oauth.ts';
import { within } from '../../plumbing/within.ts';
import { fetchTagged, ProgramTransport } from './mcp-wire.ts';

const CONNECT_TIMEOUT_MS = 20_000;
const GOODBYE_TIMEOUT_MS = 2000;

/** A process's connections to MCP servers. The SDK loads when the first is used. */
export class McpServers {
  readonly #programs: McpProgram[];
  readonly #running = new Map<string, Promise<Client>>();

  constructor(programs: McpProgram[]) {
    this.#programs = programs;
  }

  /** `configured` are the servers of a configuration. One of the plugins' programs with that id comes first. */
  async use<Result>(
    id: string,
    configured: McpServerSettings[],
    work: (client: Client) => Promise<Result>,
  ): Promise<Result> {
    const program = byId(this.#programs, id);
    if (program) return work(await this.#start(program));
    const server = byId(configured, id);
    if (!server) throw RemoteError.saying(`There is no MCP server ${id}`, { lasting: true });
    requireResolved(server, `The MCP server ${id}`);
    const auth = server.auth && { ...server.auth, defaultResource: canonicalUri(server.url) };
    return withAuthorization(auth, (authorization) => inSession(server, authorization, work));
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#running.values()].map(async (client) => (await client).close()));
  }

  /** A program runs until it ends by itself, and is started again when it is next needed. */
  #start({ id, ...command }: McpProgram): Promise<Client> {
    const start = async (): Promise<Client> => {
      const transport = new ProgramTransport(command);
      // What it prints while it starts says why it cannot. What it prints about a call may quote a customer.
      let isStarting = true;
      transport.stderr.on('data', (chunk: Buffer) => isStarting && process.stderr.write(chunk));
      const client = await connect(id, transport);
      isStarting = false;
      return Object.assign(client, { onclose: () => this.#running.delete(id) });
    };
    const running =
      this.#running.get(id) ??
      start().catch((error: unknown) => (this.#running.delete(id), Promise.reject(error)));
    this.#running.set(id, running);
    return running;
  }
}

/** As MCP defines it. The query is left out too, since it may hold a secret. */
function canonicalUri(url: string): string {
  const { origin, pathname } = new URL(url);
  return pathname === '/' ? origin : origin + pathname;
}

/** A session for each call: none goes stale, and none carries anything from one ticket to another. */
async function inSession<Result>(
  { id, url, headers }: McpServerSettings,
  authorization: Record<string, string>,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const { StreamableHTTPClientTransport } =
    await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { ...headers, ...authorization } },
    async fetch(address, init) {
      // A redirect could carry the credentials to another host.
      const response = await fetchTagged(address, { ...init, redirect: 'manual' });
      if (response.ok || init?.method !== 'POST') return response;
      throw RemoteError.forStatus(
        `The MCP server ${id}`,
        response.status,
        response.headers,
        await response.text(),
      );
    },
  });
  const client = await connect(id, transport);
  try {
    return await work(client);
  } finally {
    await within(GOODBYE_TIMEOUT_MS, transport.terminateSession()).catch(() => {});
    await client.close();
  }
}

async function connect(id: string, transport: Transport): Promise<Client> {
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
  const client = new Client({ name: 'baton', version: '1' });
  await client.connect(transport, { timeout: CONNECT_TIMEOUT_MS }).catch((error: unknown) => {
    if (error instanceof RemoteError) throw error;
    throw RemoteError.saying(`The MCP server ${id} ${NO_ANSWER.unreachable}`, { lasting: false }, error);
  });
  return client;
}
