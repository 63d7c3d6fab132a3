import { type Role, ROLES } from '../domain/roles.ts';
import { personName } from './callers.ts';
import type { OidcSettings } from './oidc-options.ts';

export type Claims = Record<string, unknown>;

/** The person's name. An unverified address gives null, since many providers let anybody enter any. */
export function nameIn(claims: Claims, { nameClaim }: OidcSettings): string | null {
  const { [nameClaim]: name, email, email_verified: verified } = claims;
  // Some providers write a boolean as text, and some copy the address into the user name.
  const isUnverified =
    nameClaim === 'email' ? String(verified) !== 'true' : name === email && String(verified) === 'false';
  return isUnverified ? null : (personName.safeParse(name).data ?? null);
}

/** The highest role that any value of the role claim gives. */
export function roleIn(claims: Claims, settings: OidcSettings): Role | null {
  const values = [claims[settings.roleClaim]].flat();
  return ROLES.findLast((role) => settings[`${role}s`].some((value) => values.includes(value))) ?? null;
}
