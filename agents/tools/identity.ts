import type { ToolSettings } from '../../config/schema/tools.ts';
import { renderValue } from '../../config/templates.ts';
import { isJsonObject, type Json, type JsonObject } from '../../domain/json.ts';

/**
 * `found` is whatever a lookup says of a person. It is also an `identity` if no value of `identifies` is
 * missing.
 */
export function personIn(
  { identifies }: ToolSettings,
  args: JsonObject,
  result: Json,
): { found: JsonObject | null; identity: JsonObject | null } {
  const person =
    identifies === false ? null : identifies === true ? result : renderValue(identifies, { args, result });
  const all = isJsonObject(person) ? Object.entries(person) : [];
  const given = all.filter(([, value]) => value !== null && value !== '');
  if (given.length === 0) return { found: null, identity: null };
  const isWhole = identifies === true || given.length === all.length;
  return { found: Object.fromEntries(given), identity: isWhole ? Object.fromEntries(all) : null };
}
