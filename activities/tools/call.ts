import type { ToolSettings } from '../../config/schema/tools.ts';
import { renderValue } from '../../config/templates.ts';
import { isJsonObject, type Json, type JsonObject, sameJson } from '../../domain/json.ts';
import type { TaskResult } from '../../domain/tasks.ts';
import type { TaskContext, TaskOf } from '../services.ts';
import { finalArguments, toolNamed } from './guards.ts';
import { invoke } from './http-tool.ts';

export async function callTool({ id, run, call }: TaskOf<'call'>, context: TaskContext): Promise<TaskResult> {
  const { args, approvedBy } = call;
  const tool = toolNamed(context, call.tool);
  // Days may have passed since the arguments were bound, and the ticket may have changed hands.
  const final = finalArguments(context, tool, args);
  if ('refusal' in final || !sameJson(final.args, args)) {
    const reason = 'refusal' in final ? final.refusal : 'The customer changed after this call was prepared.';
    context.entries.push({ type: 'action.refused', actor: run.actor, action: tool.id, reason });
    return { kind: 'call', outcome: { ok: false, error: reason }, identity: null };
  }
  const outcome = await invoke(context, tool, args, id);
  context.entries.push({ type: 'tool.called', actor: run.actor, tool: tool.id, args, outcome, approvedBy });
  return { kind: 'call', outcome, identity: outcome.ok ? identityIn(tool, args, outcome.value) : null };
}

/** A lookup that found nobody identifies nobody. */
function identityIn({ identifies }: ToolSettings, args: JsonObject, result: Json): JsonObject | null {
  if (identifies === false) return null;
  const identity = identifies === true ? result : renderValue(identifies, { args, result });
  if (!isJsonObject(identity)) return null;
  const found = Object.values(identity).map((value) => value !== null && value !== '');
  return found.includes(true) && (identifies === true || !found.includes(false)) ? identity : null;
}
