import { Ajv, type ValidateFunction } from 'ajv';
import { messageOf } from '../domain/errors.ts';
import type { JsonObject } from '../domain/json.ts';

const validators = new WeakMap<JsonObject, ValidateFunction>();

/** Why these arguments do not fit a tool's JSON Schema, or null when they do. */
export function argumentsProblem(schema: JsonObject, args: JsonObject): string | null {
  const validate = validatorOf(schema);
  if (validate(args)) return null;
  return (validate.errors ?? [])
    .map(({ instancePath, message }) => `args${instancePath} ${message}`)
    .join('; ');
}

export function argumentsSchemaProblem(schema: JsonObject): string | null {
  if (schema['type'] !== 'object') return 'must be a JSON Schema with "type: object"';
  try {
    validatorOf(schema);
    return null;
  } catch (error) {
    return `is not a valid JSON Schema: ${messageOf(error)}`;
  }
}

function validatorOf(schema: JsonObject): ValidateFunction {
  // Each schema gets its own Ajv instance, because an instance never frees what it has compiled.
  const options = {
    strict: false,
    allErrors: true,
    validateFormats: false,
    validateSchema: false,
    meta: false,
  };
  const validate = validators.get(schema) ?? new Ajv(options).compile(schema);
  validators.set(schema, validate);
  return validate;
}
