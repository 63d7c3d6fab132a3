// Reads zod schemas directly, since zod leaves the default of a transformed value out of its JSON Schema.

/** The schema and what it wraps, from the outside in, down to the one that says what may be written. */
export function layersOf(schema) {
  const { type, innerType, getter, in: from, out: to } = schema.def;
  const piped = type === 'pipe' && (to.def.type === 'transform' ? from : to);
  const inner = innerType ?? (type === 'lazy' ? getter() : piped);
  return inner ? [schema, ...layersOf(inner)] : [schema];
}

export const coreOf = (schema) => layersOf(schema).at(-1);

export const metaOf = (schema, key) =>
  layersOf(schema)
    .map((layer) => layer.meta()?.[key])
    .find(Boolean);

/** Looks through lists and maps to their items. */
export function itemOf(schema) {
  const core = coreOf(schema);
  const inner = core.def.element ?? core.def.valueType;
  return inner ? itemOf(inner) : core;
}

export function schemaAt(schema, [key, ...rest]) {
  const item = itemOf(schema);
  if (!key) return item;
  const { shape } = item.def.options?.[0] ?? item;
  if (!shape?.[key]) throw new Error(`The schema has no key ${key}.`);
  return schemaAt(shape[key], rest);
}
