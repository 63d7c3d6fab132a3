import { readFileSync } from 'node:fs';
import { parse } from 'yaml';

/** The Compose file, filled in as Compose would with these variables. The required secrets default to "unused". */
export function readCompose(variables = {}) {
  const fillIn = (text) =>
    text.replaceAll(/\$\$|\$\{(\w+):([-?])([^}]*)\}/g, (match, name, kind, fallback) =>
      match === '$$' ? '$' : (variables[name] ?? (kind === '-' ? fallback : 'unused')),
    );
  const reviver = (_, value) => (typeof value === 'string' ? fillIn(value) : value);
  return parse(readFileSync('docker-compose.yml', 'utf8'), reviver, { merge: true });
}

/** Replaces a container's hosts, ports and paths with local ones, and fails if one is no longer there. */
export function localized(text, replacements) {
  return Object.entries(replacements).reduce((result, [inContainer, local]) => {
    if (!result.includes(inContainer)) throw new Error(`"${inContainer}" is no longer in: ${text}`);
    return result.replaceAll(inContainer, () => local);
  }, text);
}
