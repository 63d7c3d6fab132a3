import type { TaskContext } from '../agents/context.ts';
import { readQuestion, ticketMatcher } from '../agents/meaning.ts';
import { interrupt, route } from '../domain/routing/route.ts';
import type { TaskOf, TaskResult } from '../domain/tasks.ts';

export async function routeMessages(
  { id, messageIds, interrupts }: TaskOf<'route'>,
  context: TaskContext,
): Promise<TaskResult> {
  // The subject says how the conversation began, and so is no reason to interrupt it.
  const question = await readQuestion(context, messageIds, interrupts ? null : context.ticket.fields.subject);
  const decide = interrupts ? interrupt : route;
  return {
    kind: 'route',
    decision: await decide(context.config, context.ticket, question, ticketMatcher(context, id)),
  };
}
