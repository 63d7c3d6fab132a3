import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { startEmbeddedStack } from '../embedded/stack.ts';
import type { Cleanup } from '../plumbing/cleanup.ts';

export interface Servers {
  /** Of a user who may create databases. */
  databaseUrl: string;
  /** Its namespace `default` is used. */
  temporalAddress: string;
}

export async function startThrowawayServers(cleanup: Cleanup): Promise<Servers> {
  const dataDir = await mkdtemp(join(tmpdir(), 'baton-contract-'));
  cleanup.add(() => rm(dataDir, { recursive: true, force: true }));
  const stack = await startEmbeddedStack({ dataDir, ui: false, report: console.error });
  cleanup.add(() => stack.stop());
  return stack;
}

/** Gives its URL. */
export async function createDatabase(
  { databaseUrl }: Servers,
  name: string,
  cleanup: Cleanup,
): Promise<string> {
  await administer(databaseUrl, `create database ${name}`);
  cleanup.add(() => administer(databaseUrl, `drop database ${name} with (force)`));
  return Object.assign(new URL(databaseUrl), { pathname: name }).href;
}

async function administer(databaseUrl: string, statement: string): Promise<void> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
