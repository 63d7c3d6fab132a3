import { Context } from '@temporalio/activity';
import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import type { KnowledgeIndexes } from '../agents/knowledge/indexes.ts';
import type { Providers } from '../agents/models/providers.ts';
import type { Outages } from '../agents/outages.ts';
import type { McpServers } from '../agents/tools/mcp-servers.ts';
import { ConfigError } from '../config/problems.ts';
import type { Settings } from '../config/settings.ts';
import { Postponed } from '../domain/model/errors.ts';
import type { Embedders } from '../matching/embedder.ts';
import type { Store } from '../store/tickets.ts';
import type { Helpdesks } from './helpdesks.ts';

const HEARTBEAT_INTERVAL_MS = 1000;

/** What a worker gives its activities. */
export interface Services {
  store: Store;
  embedders: Embedders;
  indexes: KnowledgeIndexes;
  mcp: McpServers;
  providers: Providers;
  outages: Outages;
  helpdesks: Helpdesks;
  temporal: Client;
  taskQueue: string;
  /** Only under `baton dev`. Elsewhere the playground's tickets are dry. */
  isPlaygroundLive: boolean;
  /** The namespace has Baton's search attributes. */
  searchable: boolean;
  readiness: {
    /** Throws if this worker must leave the work of this configuration to others. */
    require(config: Settings): void;
    notice(error: unknown): void;
  };
  log: Logger;
}

/** A configuration that was valid where it was applied is invalid only for this process. */
export function isPostponed(error: unknown): boolean {
  return error instanceof Postponed || error instanceof ConfigError;
}

/** Heartbeats tell Temporal soon that a worker has died, and are how a cancellation arrives. */
export async function withHeartbeats<Result>(work: () => Promise<Result>, details?: number): Promise<Result> {
  const activity = Context.current();
  const heartbeats = setInterval(() => activity.heartbeat(details), HEARTBEAT_INTERVAL_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeats);
  }
}
