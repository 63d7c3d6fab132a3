import type { ToolSettings } from '../../config/schema/tools.ts';
import { renderValue } from '../../config/templates.ts';
import { isJsonObject, type Json, type JsonObject } from '../../domain/model/json.ts';

/** A value that cannot be rendered is missing. The call has been made, and its outcome must not be lost. */
function picked(templates: Record<string, string>, scope: object): JsonObject {
  return Object.fromEntries(
    Object.entries(templates).map(([name, template]) => {
      try {
        return [name, renderValue(template, scope)];
      } catch {
        return [name, null];
      }
    }),
  );
}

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
    identifies === false ? null : identifies === true ? result : picked(identifies, { args, result });
  const all = isJsonObject(person) ? Object.entries(person) : [];
  const given = all.filter(([, value]) => value !== null && value !== '');
  if (given.length === 0) return { found: null, identity: null };
  const isWhole = identifies === true || given.length === all.length;
  return { found: Object.fromEntries(given), identity: isWhole ? Object.fromEntries(all) : null };
}
