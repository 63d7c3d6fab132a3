import { ApplicationFailure } from '@temporalio/common';
import { MAX_ID_CHARACTERS, ticketIdSchema } from '../connectors/events.ts';
import { nextDeadline } from '../domain/deadlines.ts';
import type { World } from '../domain/draft.ts';
import { pendingTasks } from '../domain/tasks.ts';
import type { Ticket } from '../domain/ticket.ts';
import { type Input, transition } from '../domain/transition.ts';
import { summarize } from '../domain/view.ts';
import { createTicket, type LoadedTicket, loadTicket, saveChange } from '../store/tickets.ts';
import type { Arrival, Progress } from '../workflows/contract.ts';
import { requestErasure } from './erasure.ts';
import { readEvent } from './intake.ts';
import { observe } from './metrics.ts';
import type { Services } from './services.ts';
import { summaryOf } from './task-summary.ts';

/**
 * Takes one arrival through the rules and stores the outcome. Running it twice is harmless: what the
 * first run consumed is gone, and the second only reports where the ticket stands.
 */
export async function advance(
  services: Services,
  ticketId: string,
  arrival: Arrival,
  now: number,
): Promise<Progress | 'erased'> {
  const { store, log } = services;
  if (!ticketIdSchema.safeParse(ticketId).success) {
    throw ApplicationFailure.nonRetryable(
      `A ticket id has 1 to ${MAX_ID_CHARACTERS} characters, and no control characters.`,
    );
  }
  const read = arrival.type === 'event' ? readEvent(arrival.payload, arrival.receivedAt) : null;
  const eventId = read?.id;
  const taskId = arrival.type === 'task' ? arrival.id : undefined;

  const load = (): Promise<LoadedTicket | null> => loadTicket(store, ticketId, { now, eventId, taskId });
  const loaded = (await load()) ?? (await createTicket(store.db, ticketId, now).then(load));
  if (!loaded) {
    // This run may have been started by a late signal, whose text is now in its history.
    await requestErasure(services, ticketId);
    return 'erased';
  }

  const { ticket, world, isRepeat } = loaded;
  const input = read && !isRepeat ? await read.inputFor(ticket) : resultOrTick(arrival, loaded);
  const change = transition(ticket, input, world);
  const progress = progressOf(change.ticket, world, services.searchable);
  if (input.type !== 'tick' || JSON.stringify(change.ticket) !== JSON.stringify(ticket)) {
    // Pending work counts as due now, so that a ticket whose workflow is lost in the middle is found too.
    const wakeAt = progress.tasks.length > 0 ? now : (progress.deadline?.at ?? null);
    await saveChange(store.db, loaded, change, { eventId: isRepeat ? undefined : eventId, taskId }, wakeAt);
    observe(ticket, change.entries, now, log);
    log.debug(
      { ticketId, state: progress.state, entries: change.entries.map(({ type }) => type) },
      'ticket advanced',
    );
  }
  return progress;
}

function resultOrTick(arrival: Arrival, { result }: LoadedTicket): Input {
  if (arrival.type !== 'task') return { type: 'tick' };
  if (result) return { type: 'result', taskId: arrival.id, result };
  if (arrival.failure === null) return { type: 'tick' };
  return { type: 'result', taskId: arrival.id, result: { kind: 'failed', reason: arrival.failure } };
}

function progressOf(ticket: Ticket, world: World, searchable: boolean): Progress {
  const { state, owner, lastAgent, needsHuman } = summarize(ticket);
  const deadline = nextDeadline(world, ticket);
  return {
    state,
    owner: owner?.id ?? null,
    lastAgent,
    needsHuman,
    tasks: pendingTasks(ticket).map((task) => ({ id: task.id, kind: task.kind, summary: summaryOf(task) })),
    deadline: deadline && { ...deadline, inMs: deadline.at - world.now },
    searchable,
  };
}
