import { timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { MAX_NAME_CHARACTERS } from '../client/events.ts';
import { type Role, ROLES } from '../domain/model/events.ts';
import { hashOf, isTokenOf } from '../store/secret-tokens.ts';
import { personInSession } from '../store/sessions.ts';
import { userWithToken } from '../store/users.ts';
import type { Context, Tokens } from './context.ts';

export const personName = z
  .string()
  .trim()
  .min(1)
  .max(MAX_NAME_CHARACTERS)
  // One name must not look like another in a ticket's history.
  .regex(/^[^\p{Cc}\p{Cf}\p{Cs}]*$/u, 'must not hold control or invisible characters')
  // A URL path cannot hold these, so such a user could never be removed.
  .refine((name) => name !== '.' && name !== '..', 'must not be "." or ".."');

export const callerSchema = z
  .object({
    name: z.string().nullable().describe('Null with a shared token, and with no login.'),
    role: z.enum(ROLES),
  })
  .meta({ id: 'Caller' });

export type Caller = z.output<typeof callerSchema>;

/** Whom a token stands for, or undefined if it is not valid. Only a person's token needs Postgres. */
export async function identify({ tokens, store }: Context, token: string): Promise<Caller | undefined> {
  const role = sharedRole(tokens, token);
  if (role) return { name: null, role };
  if (isTokenOf('user', token)) return userWithToken(store.db, token);
  if (isTokenOf('session', token)) return personInSession(store.db, token);
  return tokens.api ? undefined : { name: null, role: apiRole(tokens) };
}

function sharedRole(tokens: Tokens, given: string): Role | null {
  if (isSame(tokens.admin, given)) return 'admin';
  return isSame(tokens.api, given) ? apiRole(tokens) : null;
}

/** Without an admin token, the API token has the admin's rights. */
function apiRole({ admin }: Tokens): Role {
  return admin ? 'teammate' : 'admin';
}

/** Compares hashes, which have equal lengths, so that the timing reveals nothing about the token. */
function isSame(token: string | undefined, given: string): boolean {
  return token ? timingSafeEqual(Buffer.from(hashOf(token)), Buffer.from(hashOf(given))) : false;
}
