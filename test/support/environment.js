import { randomBytes } from 'node:crypto';
import pg from 'pg';

/** The variables for an empty database and a task queue of their own on the test servers. */
export async function freshEnvironment() {
  const name = `baton_${randomBytes(6).toString('hex')}`;
  await administer(`create database ${name}`);
  const url = Object.assign(new URL(process.env.TEST_DATABASE_URL), { pathname: name });
  return {
    DATABASE_URL: url.href,
    TEMPORAL_ADDRESS: process.env.TEST_TEMPORAL_ADDRESS,
    BATON_TASK_QUEUE: name,
  };
}

export async function administer(statement) {
  const client = new pg.Client(process.env.TEST_DATABASE_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
