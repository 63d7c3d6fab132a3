import { randomUUID } from 'node:crypto';
import type { ToolSettings } from '../../config/schema/tools.ts';
import { byId } from '../../domain/config.ts';
import { messageOf, Superseded } from '../../domain/errors.ts';
import { sameJson } from '../../domain/json.ts';
import type { Outcome } from '../../domain/runner/actions.ts';
import { messagesSinceConsent, needsNewGuards, needsReview } from '../../domain/runner/guards.ts';
import type { TaskOf, TaskResult } from '../../domain/tasks.ts';
import { RemoteError } from '../../plumbing/http.ts';
import { revisionOf } from '../../store/tickets.ts';
import { dropAttempt, saveAttempt } from '../../store/write-attempts.ts';
import type { TaskContext } from '../context.ts';
import { finalArguments } from './arguments.ts';
import { personIn } from './identity.ts';
import { invoke } from './invoke.ts';
import { defaultArguments } from './parameters.ts';
import { toolFor } from './versions.ts';

export async function callTool(task: TaskOf<'call'>, context: TaskContext): Promise<TaskResult> {
  const { ticket, world, doubt } = context;
  const { id, turn, run, call } = task;
  const { args, approvedBy } = call;
  // Once an attempt may have landed, it is too late to take the consent back.
  if (
    needsNewGuards(world, turn, run, call) ||
    needsReview(world, ticket, turn, run, call) ||
    (!doubt && messagesSinceConsent(ticket, turn, call).length > 0)
  ) {
    const outcome = { ok: false, error: 'It was held back.' } as const;
    return { kind: 'call', outcome, identity: null, isHeldBack: true };
  }
  const { tool, versions } = toolFor(context, call.tool);
  // Days may have passed since the arguments were bound, and the ticket may have changed hands.
  const final = await finalArguments(context, tool, versions, args);
  if ('refusal' in final || !sameJson(final.args, { ...defaultArguments(tool), ...args })) {
    const reason = 'refusal' in final ? final.refusal : 'The customer changed after this call was prepared.';
    context.entries.push({ type: 'action.refused', actor: run.actor, action: tool.id, reason });
    return { kind: 'call', outcome: { ok: false, error: reason }, identity: null };
  }
  const outcome = await (tool.readOnly ? invoke(context, tool, args, id) : write(context, tool, task));
  context.entries.push({ type: 'tool.called', actor: run.actor, tool: tool.id, args, outcome, approvedBy });
  return {
    kind: 'call',
    outcome,
    ...(outcome.ok && !outcome.dry ? personIn(tool, args, outcome.value) : { identity: null }),
  };
}

/** The attempt is on record before it is sent, so that no crash can make it look as if it had not been. */
async function write(
  context: TaskContext,
  tool: ToolSettings,
  { id: taskId, call }: TaskOf<'call'>,
): Promise<Outcome> {
  const { store, ticket } = context;
  if (context.doubt && !tool.idempotent)
    throw new RemoteError(`${tool.id} was interrupted, and is never sent twice`, { lasting: true });
  const attempt = { ticket_id: ticket.id, task_id: taskId, id: randomUUID() };
  let isSent = false;
  async function beforeActing(): Promise<number> {
    isSent = false;
    await saveAttempt(store.db, attempt, 'silence');
    const checked = await (call.consent && !context.doubt ? checkUnchanged(context) : context.beforeActing());
    isSent = true;
    return checked;
  }
  try {
    const outcome = await invoke(
      { ...context, beforeActing },
      tool,
      call.args,
      byId(ticket.writes, taskId)?.key ?? taskId,
    );
    if (!outcome.ok) await dropAttempt(store.db, attempt);
    return outcome;
  } catch (error) {
    const failure = error instanceof RemoteError ? error : null;
    if (!isSent || failure?.hadNoEffect) await dropAttempt(store.db, attempt);
    else if (failure?.isOwnAnswer) await saveAttempt(store.db, attempt, 'error');
    // Only a request that never left is safe to make again.
    const mayRetry = tool.idempotent || !isSent || (failure?.hadNoEffect && failure.status === undefined);
    throw mayRetry ? error : new RemoteError(messageOf(error), { lasting: true });
  }
}

/**
 * A customer's message does not cancel this task, but may take their consent back. So a call that rests on
 * consent is sent only if nothing at all has happened to the ticket since the task read it.
 */
async function checkUnchanged({ store, ticket, revision, beforeActing }: TaskContext): Promise<number> {
  const checked = await beforeActing();
  const isUnchanged =
    (await revisionOf(store.db, ticket.id)) === revision && (await beforeActing()) === checked;
  if (!isUnchanged) throw new Superseded();
  return checked;
}
