import pg from 'pg';
import type { Cleanup } from '../plumbing/cleanup.ts';

export interface Servers {
  /** Of a user who may create databases. */
  databaseUrl: string;
  /** Its namespace `default` is used. */
  temporalAddress: string;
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
