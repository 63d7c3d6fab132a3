import { normalize } from './fields.ts';
import type { Json, JsonObject } from './json.ts';

export const SOMEBODY_ELSE =
  'This lookup found somebody other than the customer of this ticket, so its result is withheld.';

/**
 * Two lookups must agree on `id`, or else on every key that they share. With no key in common they count as
 * different people, since nothing shows that they are the same.
 */
export function isSomebodyElse(known: JsonObject | null, found: JsonObject | null): boolean {
  if (!known || !found) return false;
  const shared = Object.keys(known).filter(
    (key) => known[key] !== null && known[key] !== '' && (found[key] ?? null) !== null,
  );
  const keys = shared.includes('id') ? ['id'] : shared;
  return keys.length === 0 || keys.some((key) => spellingOf(known[key]) !== spellingOf(found[key]));
}

/** One system writes an id as a number and another as text, and an address has no letter case. */
function spellingOf(value: Json | undefined): string {
  if (typeof value !== 'string') return JSON.stringify(value);
  return value.includes('@') ? normalize(value) : value;
}
