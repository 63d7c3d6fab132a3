import type { ToolSettings } from '../../config/schema/tools.ts';
import { renderText, renderValue } from '../../config/templates.ts';
import { argumentsProblem } from '../../config/tool-arguments.ts';
import type { JsonObject } from '../../domain/json.ts';
import type { TaskContext } from '../context.ts';
import { templateScope } from '../scope.ts';
import { problemInCode } from './code-tool.ts';
import { defaultArguments, visibleParameters, withoutBound } from './parameters.ts';
import type { Version } from './versions.ts';

// The arguments that a tool is really sent: the caller's, the defaults, and those that `bind` fills in.

export type Refusable<Value> = Value | { refusal: string };

export async function finalArguments(
  context: TaskContext,
  tool: ToolSettings,
  versions: Version[],
  given: JsonObject,
): Promise<Refusable<{ args: JsonObject }>> {
  const bound = withBound(context, tool, { ...defaultArguments(tool), ...given });
  const args = 'args' in bound ? bound.args : given;
  const [problem] = versions.flatMap(
    (each) => argumentsProblem(visibleParameters(each.tool), withoutBound(each.tool, args)) ?? [],
  );
  const invalid = problem ?? ('args' in bound ? await problemInCode(context, tool, args) : null);
  return invalid ? { refusal: `Invalid arguments: ${invalid}` } : bound;
}

export function withBound(
  context: TaskContext,
  tool: ToolSettings,
  given: JsonObject,
): Refusable<{ args: JsonObject }> {
  const args = { ...given };
  const scope = templateScope(context);
  for (const [name, template] of Object.entries(tool.bind ?? {})) {
    const outputs = template.match(/\{\{.*?\}\}/gs) ?? [];
    if ([template, ...outputs].some((part) => renderText(part, scope).trim() === '')) {
      return {
        refusal: `${tool.id} needs "${name}", which is not known for this ticket. Identify the customer first.`,
      };
    }
    args[name] = renderValue(template, scope);
  }
  return { args };
}
