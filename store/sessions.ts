import type { Role } from '../domain/model/events.ts';
import { normalize } from '../domain/model/texts.ts';
import type { Database } from './database.ts';
import { hashOf, newToken } from './secret-tokens.ts';
import type { Person } from './users.ts';

/** One long shift. Nothing renews a session, so a change at the identity provider applies after this. */
const SESSION_MS = 12 * 60 * 60 * 1000;

/** Whom an identity provider has vouched for. */
export interface ProviderAccount {
  name: string;
  role: Role | null;
}

/** Gives the session's token. It also deletes expired sessions, since nothing else makes the table grow. */
export async function startSession(db: Database, { name, role }: ProviderAccount): Promise<string> {
  const token = newToken('session');
  const expiresAt = new Date(Date.now() + SESSION_MS);
  await db.deleteFrom('sessions').where('expires_at', '<=', new Date()).execute();
  await db
    .insertInto('sessions')
    .values({ token_hash: hashOf(token), key: normalize(name), name, role, expires_at: expiresAt })
    .execute();
  return token;
}

/** A user's role is looked up each time, so a sign-in that races with the user's removal gains nothing. */
export async function personInSession(db: Database, token: string): Promise<Person | undefined> {
  const row = await db
    .selectFrom('sessions')
    .leftJoin('users', 'users.key', 'sessions.key')
    .select(({ fn }) => [
      fn.coalesce('users.name', 'sessions.name').as('name'),
      fn.coalesce('users.role', 'sessions.role').as('role'),
    ])
    .where('sessions.token_hash', '=', hashOf(token))
    .where('expires_at', '>', new Date())
    .executeTakeFirst();
  return row?.role ? { name: row.name, role: row.role } : undefined;
}

export async function endSession(db: Database, token: string): Promise<void> {
  await db.deleteFrom('sessions').where('token_hash', '=', hashOf(token)).execute();
}
