import { type Attributes, SpanKind } from '@opentelemetry/api';
import { z } from 'zod';
import { isReport, type TicketEvent } from '../domain/model/events.ts';
import type { Task, TaskResult } from '../domain/model/tasks.ts';
import type { Ticket } from '../domain/model/ticket.ts';
import { inSpan, type OpenSpan } from '../plumbing/tracing.ts';
import type { Arrival } from '../workflows/contract.ts';

// A trace comes with an event and is kept with the ticket, where any worker finds it. The workflow knows nothing of it.

const MAX_KEPT_TRACES = 20;

const carrier = z.object({ traceparent: z.string() });

/** Only an event gets a span. One that comes without a trace, such as a plain signal, begins its own. */
export function traceArrival<Result>(
  ticketId: string,
  arrival: Arrival,
  take: (span: OpenSpan | null) => Promise<Result>,
): Promise<Result> {
  if (arrival.type !== 'event') return take(null);
  const parent = carrier.safeParse(arrival.payload).data?.traceparent;
  const attributes = { 'gen_ai.conversation.id': ticketId };
  return inSpan('receive', { kind: SpanKind.CONSUMER, parent, attributes }, take);
}

export function withTrace(ticket: Ticket, event: TicketEvent, traceparent: string): Ticket {
  // These start no work, and a long thread of them would push out the message that does.
  if (event.type === 'message' && event.historical) return ticket;
  const traces = [...ticket.traces, { eventId: event.id, traceparent, isCommand: !isReport(event) }];
  return { ...ticket, traces: traces.slice(-MAX_KEPT_TRACES) };
}

/** One try at a task. */
export function traceTask(
  ticket: Ticket,
  task: Task,
  configVersion: number,
  perform: () => Promise<TaskResult | null>,
): Promise<TaskResult | null> {
  const agent =
    'run' in task ? task.run.actor.id : task.kind === 'deliver' ? task.delivery.by?.id : undefined;
  const options = {
    ...causesOf(ticket, task),
    shared: { 'gen_ai.conversation.id': ticket.id, 'gen_ai.agent.name': agent },
    attributes: {
      'gen_ai.operation.name': task.kind === 'choose' ? 'invoke_agent' : undefined,
      'baton.config.version': configVersion,
      'baton.consulted_by': 'run' in task && task.run.brief ? task.turn.run.actor.id : undefined,
    },
  };
  return inSpan(nameOf(task), options, async (span) => {
    const result = await perform();
    span?.describe(() => attributesOf(result));
    return result;
  });
}

/**
 * A task is in the trace of the latest message that it deals with, or else of the latest event. It links to
 * its other messages, and to what teammates have commanded since, such as an approval.
 */
function causesOf({ traces }: Ticket, task: Task): { parent: string | undefined; links: string[] } {
  const ids = messageIdsOf(task);
  const own = traces.filter(({ eventId }) => ids.includes(eventId));
  const parent = own.at(-1) ?? traces.at(-1);
  const commands = parent
    ? traces.slice(traces.indexOf(parent) + 1).filter(({ isCommand }) => isCommand)
    : [];
  return {
    parent: parent?.traceparent,
    links: [...own.slice(0, -1), ...commands].map(({ traceparent }) => traceparent),
  };
}

function messageIdsOf(task: Task): string[] {
  if ('turn' in task) return task.turn.messageIds;
  if ('messageIds' in task) return task.messageIds;
  if (task.kind === 'screen') return [task.messageId];
  if (task.kind !== 'deliver') return [];
  const { answers, afterMessageId } = task.delivery;
  return answers.length > 0 || afterMessageId === null ? answers : [afterMessageId];
}

function nameOf(task: Task): string {
  if (task.kind === 'choose') return `invoke_agent ${task.run.actor.id}`;
  if (task.kind === 'deliver') return `deliver ${task.delivery.action.type}`;
  return 'call' in task ? `${task.kind} ${task.call.tool}` : task.kind;
}

function attributesOf(result: TaskResult | null): Attributes {
  if (result?.kind !== 'route') return {};
  const { stage, winner } = result.decision;
  return { 'baton.routing.stage': stage, 'baton.routing.winner': winner ?? undefined };
}
