import type { Role } from '../domain/model/events.ts';
import { normalize } from '../domain/model/texts.ts';
import type { Database } from './database.ts';
import { hashOf, newToken } from './secret-tokens.ts';

// Names are compared as `policy.approvers` compares them, so that two users never pass for one approver.

export interface Person {
  name: string;
  role: Role;
}

export interface User extends Person {
  createdAt: string;
}

/** Null if the name is taken. The token cannot be read again. */
export async function addUser(
  db: Database,
  { name, role }: Person,
): Promise<(User & { token: string }) | null> {
  const token = newToken('user');
  const row = await db
    .insertInto('users')
    .values({ key: normalize(name), name, role, token_hash: hashOf(token) })
    .onConflict((conflict) => conflict.column('key').doNothing())
    .returning('created_at')
    .executeTakeFirst();
  return row ? { name, role, createdAt: row.created_at.toISOString(), token } : null;
}

export async function listUsers(db: Database): Promise<User[]> {
  const rows = await db.selectFrom('users').select(['name', 'role', 'created_at']).orderBy('key').execute();
  return rows.map(({ name, role, created_at }) => ({ name, role, createdAt: created_at.toISOString() }));
}

export function userNamed(db: Database, name: string): Promise<Person | undefined> {
  return db
    .selectFrom('users')
    .select(['name', 'role'])
    .where('key', '=', normalize(name))
    .executeTakeFirst();
}

export function userWithToken(db: Database, token: string): Promise<Person | undefined> {
  return db
    .selectFrom('users')
    .select(['name', 'role'])
    .where('token_hash', '=', hashOf(token))
    .executeTakeFirst();
}

/** Removes the user and the sessions of that name. False if there were neither. */
export function revoke(db: Database, name: string): Promise<boolean> {
  const key = normalize(name);
  return db.transaction().execute(async (transaction) => {
    const users = await transaction.deleteFrom('users').where('key', '=', key).executeTakeFirst();
    const sessions = await transaction.deleteFrom('sessions').where('key', '=', key).executeTakeFirst();
    return users.numDeletedRows + sessions.numDeletedRows > 0;
  });
}
