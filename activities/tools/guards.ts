import type { ToolSettings } from '../../config/schema/tools.ts';
import { holds, isDecidable, renderText, renderValue } from '../../config/templates.ts';
import { argumentsProblem } from '../../config/tool-arguments.ts';
import { byId } from '../../domain/config.ts';
import type { Json, JsonObject } from '../../domain/json.ts';
import type { TaskResult } from '../../domain/tasks.ts';
import { templateScope } from '../scope.ts';
import type { TaskContext, TaskOf } from '../services.ts';
import { invoke } from './http-tool.ts';
import { visibleParameters, withoutBound } from './parameters.ts';

type Arguments = { args: JsonObject } | { refusal: string };

/** Fixes a call's arguments, and works out what the customer and an approver must be shown. */
export async function prepareCall(
  { id, call }: TaskOf<'prepare'>,
  context: TaskContext,
): Promise<TaskResult> {
  const tool = toolNamed(context, call.tool);
  const final = finalArguments(context, tool, call.args);
  if ('refusal' in final) return { kind: 'prepare', ...final };
  const { args } = final;

  let preview: Json = null;
  if (tool.preview) {
    const previewTool = toolNamed(context, tool.preview);
    const bound = withBound(context, previewTool, args);
    const outcome =
      'args' in bound ? await invoke(context, previewTool, bound.args, id) : { error: bound.refusal };
    if ('error' in outcome)
      return { kind: 'prepare', refusal: `The preview failed, so nothing was done: ${outcome.error}` };
    preview = outcome.value;
  }
  const scope = { ...templateScope(context), args, preview };
  const { approval } = tool;
  // A condition with nothing to go by asks a teammate.
  const needsApproval =
    typeof approval === 'string' ? !isDecidable(approval, scope) || holds(approval, scope) : approval;
  const confirm = tool.confirm === undefined ? null : renderText(tool.confirm, scope);
  return {
    kind: 'prepare',
    call: { ...call, args, confirm, approval: needsApproval ? { preview } : null, approvedBy: null },
  };
}

export function finalArguments(context: TaskContext, tool: ToolSettings, given: JsonObject): Arguments {
  const problem = argumentsProblem(visibleParameters(tool), withoutBound(tool, given));
  return problem ? { refusal: `Invalid arguments: ${problem}` } : withBound(context, tool, given);
}

export function toolNamed({ config }: TaskContext, id: string): ToolSettings {
  const tool = byId(config.tools, id);
  if (!tool) throw new Error(`Configuration ${config.version} has no tool ${id}`);
  return tool;
}

function withBound(context: TaskContext, tool: ToolSettings, given: JsonObject): Arguments {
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
