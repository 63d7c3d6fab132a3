import type { TaskContext } from '../agents/context.ts';
import { readQuestion, tagMatcher } from '../agents/meaning.ts';
import { templateScope } from '../agents/scope.ts';
import { holds } from '../config/templates.ts';
import { normalize } from '../domain/fields.ts';
import type { TaskOf, TaskResult } from '../domain/tasks.ts';
import { messagesById } from '../store/messages.ts';

/** Every rule is judged on the ticket as the message found it, so that no rule can start another. */
export async function screenMessage(
  { id: taskId, messageId }: TaskOf<'screen'>,
  context: TaskContext,
): Promise<TaskResult> {
  const { store, ticket, config } = context;
  const scope = templateScope(context, await messagesById(store.db, ticket.id, [messageId]));
  const rules = config.rules
    .filter((rule) => {
      try {
        return rule.if === undefined || holds(rule.if, scope);
      } catch {
        context.alerts.push(
          `The rule ${rule.id} was skipped. Its condition cannot be evaluated on this ticket's values.`,
        );
        return false;
      }
    })
    .map(({ id }) => id);

  const present = ticket.fields.tags.map(normalize);
  const candidates = config.autoTags
    .filter(({ tag }) => !present.includes(normalize(tag)))
    .map(({ tag, trigger }) => ({ id: tag, trigger, bar: config.policy.confidence.tag }));
  if (candidates.length === 0) return { kind: 'screen', tags: [], rules };
  const question = await readQuestion(context, [messageId]);
  const scores = await tagMatcher(context, taskId).pickEach({ ...question, candidates });
  return { kind: 'screen', tags: scores.filter(({ matched }) => matched).map(({ id }) => id), rules };
}
