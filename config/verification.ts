import { byId } from '../domain/config.ts';
import type { Json } from '../domain/json.ts';
import { stringsIn } from './placeholders.ts';
import { argumentsInSteps } from './procedures.ts';
import type { ConfigFile } from './schema/file.ts';
import type { ToolEntry } from './schema/tools.ts';
import { pathsIn, templateProblem } from './templates.ts';

/** Whether the tool, or its preview, acts on who the customer says they are. */
export function needsVerification(file: ConfigFile, tool: ToolEntry): boolean {
  return [tool, byId(file.tools, tool.preview ?? '') ?? tool].some(({ id, verified, bind = {}, http }) => {
    const sent = [http?.url ?? '', http?.headers ?? {}, http?.body ?? null, ...argumentsInSteps(file, id)];
    return customerFieldsIn(bind).length > 0 || (verified ?? customerFieldsIn(sent).some(isIdentifying));
  });
}

/** The fields of the customer that the templates in a value read. Undefined stands for all of them. */
function customerFieldsIn(value: Json): unknown[] {
  return stringsIn(value)
    .flatMap(({ text }) => (templateProblem(text) ? [] : pathsIn(text)))
    .filter(([root, key]) => root === 'ticket' && (key === 'customer' || typeof key !== 'string'))
    .map(([, , field]) => field);
}

function isIdentifying(field: unknown): boolean {
  return field !== 'name' && field !== 'verified';
}
