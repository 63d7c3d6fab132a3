import { byId, type Tool } from '../domain/model/config.ts';
import type { Json } from '../domain/model/json.ts';
import { stringsIn } from './placeholders.ts';
import { argumentsInSteps } from './procedures.ts';
import type { ConfigFile } from './schema/file.ts';
import type { ToolEntry } from './schema/tools.ts';
import { pathsIn, templateProblem } from './templates.ts';

/** What must be proven of the customer before the tool, or its preview, may act on who they say they are. */
export function proofNeededBy(file: ConfigFile, tool: ToolEntry): Tool['needsVerified'] {
  const both = [tool, byId(file.tools, tool.preview ?? '') ?? tool];
  const fields = both.flatMap(({ id, verified, bind = {}, http }) => {
    const sent = [http?.url ?? '', http?.headers ?? {}, http?.body ?? null, ...argumentsInSteps(file, id)];
    const identifying = customerFieldsIn(sent).filter((field) => field !== 'name' && field !== 'verified');
    return [...customerFieldsIn(bind), ...(verified === false ? [] : identifying)];
  });
  if (fields.some((field) => field === 'email' || typeof field !== 'string')) return 'email';
  return fields.length > 0 || both.some(({ verified }) => verified) ? 'customer' : null;
}

/** The fields of the customer that the templates in a value read. Undefined stands for all of them. */
function customerFieldsIn(value: Json): unknown[] {
  return stringsIn(value)
    .flatMap(({ text }) => (templateProblem(text) ? [] : pathsIn(text)))
    .filter(([root, key]) => root === 'ticket' && (key === 'customer' || typeof key !== 'string'))
    .map(([, , field]) => field);
}
