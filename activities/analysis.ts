import type { TaskContext } from '../agents/context.ts';
import { readQuestion, ticketMatcher } from '../agents/meaning.ts';
import { detect } from '../domain/intents/analysis.ts';
import type { TaskOf, TaskResult } from '../domain/tasks.ts';
import { customerMessageIds } from '../store/messages.ts';

/** Each may cost a call of the chat model. */
const MAX_ANALYSED_MESSAGES = 10;

/** A whole ticket is matched a message at a time, since it may have been about several things. */
export async function analyseTicket(task: TaskOf<'analyse'>, context: TaskContext): Promise<TaskResult> {
  const { store, ticket, config } = context;
  const { wholeTicket } = task;
  const messageIds = wholeTicket
    ? await customerMessageIds(store.db, ticket.id, MAX_ANALYSED_MESSAGES)
    : task.messageIds;
  const groups = wholeTicket ? messageIds.map((id) => [id]) : [messageIds];
  const questions = await Promise.all(groups.map((ids) => readQuestion(context, ids)));
  const candidates =
    messageIds.length > 0
      ? await detect(config, ticket, wholeTicket, questions, ticketMatcher(context, task.id))
      : [];
  return { kind: 'analyse', messageIds, candidates };
}
