import { Context } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';
import { describeFailure, RemoteError } from '../connectors/http.ts';
import { pendingTasks, type Task, type TaskKind, type TaskResult } from '../domain/tasks.ts';
import { transition } from '../domain/transition.ts';
import { storable } from '../store/database.ts';
import { loadTicket, saveTaskResult } from '../store/tickets.ts';
import { stateQuery, type TaskRef, WORKFLOW_ID_PREFIX } from '../workflows/contract.ts';
import { withHeartbeats } from './heartbeats.ts';
import type { Services, TaskContext, TaskOf } from './services.ts';
import { signalTicket } from './temporal.ts';

/** An attempt that starts later than this after the workflow asked for it has been waiting somewhere. */
const PROMPT_START_MS = 500;
const MAX_UNREAD_CHECKS = 50;
const UNREAD_INTERVAL_MS = 200;
const MAX_RETRY_AFTER_MS = 10 * 60_000;

/** Null means that there is nothing to report, and the ticket decides again whether it wants the task. */
type Perform<Kind extends TaskKind> = (
  task: TaskOf<Kind>,
  context: TaskContext,
) => Promise<TaskResult | null>;

/**
 * Makes an activity of a task. The task and its result travel through Postgres, so Temporal's history
 * holds only ids, and a result that was stored just before a crash is not worked out again.
 */
export function taskActivity<Kind extends TaskKind>(
  services: Services,
  kind: Kind,
  perform: Perform<Kind>,
): (ref: TaskRef) => Promise<void> {
  const { store, embedders, temporal, taskQueue } = services;
  const isOfKind = (task: Task): task is TaskOf<Kind> => task.kind === kind;

  const attempt = async ({ ticketId, taskId }: TaskRef): Promise<void> => {
    const activity = Context.current();
    let secrets: string[] = [];
    try {
      if (kind === 'deliver' || kind === 'call') await awaitUnreadEvents(services, activity, ticketId);
      const loaded = await loadTicket(store, ticketId, { taskId });
      if (!loaded || loaded.result) return;
      // A tick applies the latest configuration, which may have stopped the owner since it asked for this.
      const { world } = loaded;
      const { ticket } = transition(loaded.ticket, { type: 'tick' }, world);
      const task = pendingTasks(ticket).find(({ id }) => id === taskId);
      if (!task || !isOfKind(task)) return;

      const config = configFor(task, world);
      secrets = config.secrets;
      const context: TaskContext = {
        store,
        embedders,
        ticket,
        world,
        config,
        signal: activity.cancellationSignal,
        send: (event) => signalTicket(temporal, taskQueue, ticketId, event),
        entries: [],
      };
      const result = await perform(task, context);
      if (result) await saveTaskResult(store.db, ticketId, taskId, { ...result, entries: context.entries });
    } catch (error) {
      activity.cancellationSignal.throwIfAborted();
      throw toFailure(error, secrets);
    }
  };
  return (ref) => withHeartbeats(() => attempt(ref));
}

function configFor(task: Task, world: TaskContext['world']): TaskContext['config'] {
  return 'turn' in task ? world.configAt(task.turn.configVersion) : world.config;
}

/**
 * The workflow takes in every signal before it asks for an outward action. But a retry, or an attempt
 * that waited for a worker, may start while a teammate's reply is accepted and not yet recorded.
 */
async function awaitUnreadEvents({ temporal }: Services, activity: Context, ticketId: string): Promise<void> {
  if (activity.info.attempt === 1 && Date.now() - activity.info.scheduledTimestampMs < PROMPT_START_MS)
    return;
  const workflow = temporal.workflow.getHandle(WORKFLOW_ID_PREFIX + ticketId);
  for (let check = 0; check < MAX_UNREAD_CHECKS; check++) {
    if ((await workflow.query(stateQuery)).unreadEvents === 0) return;
    await activity.sleep(UNREAD_INTERVAL_MS);
  }
  throw new Error('The ticket is still taking in events');
}

/** Only the message goes on, without secrets: a cause or a stack could hold a URL or a header. */
function toFailure(error: unknown, secrets: string[]): ApplicationFailure {
  const reason = storable(describeFailure(error, secrets));
  // An answer may quote a customer. Unlike the message, details are never logged, and can be encrypted.
  const failure = { message: reason.replace(/(answered \d{3}) .*/s, '$1'), details: [reason] };
  if (!(error instanceof RemoteError)) return ApplicationFailure.create(failure);
  const nextRetryDelay = error.retryAfterMs && Math.min(error.retryAfterMs, MAX_RETRY_AFTER_MS);
  return ApplicationFailure.create({
    ...failure,
    type: error.name,
    nonRetryable: error.lasting,
    nextRetryDelay,
  });
}
