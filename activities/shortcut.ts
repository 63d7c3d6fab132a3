import { Context } from '@temporalio/activity';
import { byId } from '../domain/model/config.ts';
import { pendingTasks, type Task, type TaskResult } from '../domain/model/tasks.ts';
import type { Ticket } from '../domain/model/ticket.ts';
import { transition } from '../domain/transition.ts';
import { toJson } from '../store/database.ts';
import { loadTicket } from '../store/tickets.ts';
import { commit } from './advance.ts';
import { isOnlyWork } from './last-check.ts';
import type { Assignment } from './perform.ts';
import type { Services } from './services.ts';

/**
 * Most of what a task costs is the trip through Temporal and back. So when an agent's choice leads to a
 * single delivery or look-up, and nothing else is happening on the ticket, its activity stores the
 * transition itself and does that task too. Gives that task, or null if the result must go the usual way.
 */
export async function takeShortcut(
  services: Services,
  done: Assignment,
  result: TaskResult,
  now: number,
): Promise<Assignment | null> {
  const { store, temporal, readiness } = services;
  const activity = Context.current();
  if (result.kind !== 'choose' && result.kind !== 'check') return null;
  // The two tasks share the activity's tries, so the second must find all of them left.
  if (activity.info.attempt > 1) return null;
  // Postgres would store another text than this one, and every try at a delivery must send the same.
  if (toJson(result) !== JSON.stringify(result)) return null;

  const taskId = done.task.id;
  // An event that Temporal has accepted comes before this result. One that is taken in later fails the commit.
  const [isAlone, loaded] = await Promise.all([
    isOnlyWork(temporal, activity),
    loadTicket(store, done.ticket.id, { notBefore: now }),
  ]);
  if (!isAlone || loaded?.revision !== done.revision) return null;
  const { world, revision } = loaded;
  readiness.require(world.config);
  const change = transition(loaded.ticket, { type: 'result', taskId, result }, world);
  const { ticket } = change;
  const [task, ...others] = pendingTasks(ticket);
  if (!task || others.length > 0 || !isDeliveryOrLookUp(ticket, task)) return null;

  ticket.shortcut = { from: taskId, to: task.id, isDelivery: task.kind === 'deliver' };
  const isStored = await commit(services, loaded, change, { taskId });
  return isStored ? { task, ticket, world, revision: revision + 1, doubt: false } : null;
}

/** Routing, model calls and writes keep activities of their own, for operators to see in Temporal Web. */
function isDeliveryOrLookUp({ writes }: Ticket, { id, kind }: Task): boolean {
  return kind === 'deliver' || kind === 'search' || (kind === 'call' && !byId(writes, id));
}
