import { createHash } from 'node:crypto';
import type { TaskContext } from '../agents/context.ts';
import { postAlert } from '../connectors/alerts.ts';
import { holdsBack } from '../connectors/missed.ts';
import type { TaskOf, TaskResult } from '../domain/tasks.ts';
import { outsideTrace } from '../plumbing/tracing.ts';
import { claimAlert, releaseAlert } from '../store/outages.ts';
import { readThread } from './catch-up.ts';

export async function deliver(
  { delivery }: TaskOf<'deliver'>,
  context: TaskContext,
): Promise<TaskResult | null> {
  // A message that turns up here is no part of the one that is being answered.
  const send: TaskContext['send'] = (event) => outsideTrace(() => context.send(event));
  const { thread, missed } = await readThread({ ...context, send }, delivery.afterMessageId);
  // A webhook may still be on its way. The ticket has the news now, and decides again.
  if (holdsBack(delivery, thread, missed)) return null;
  // A post that has begun is not aborted by a cancellation, so that we learn whether it landed.
  await thread.deliver(delivery, context.beforeActing);
  return { kind: 'deliver', delivery };
}

export async function sendAlert(
  { alert }: TaskOf<'alert'>,
  { store, config, ticket }: TaskContext,
): Promise<TaskResult> {
  const { id, channel, once } = alert;
  // A key may name a customer, and is kept beyond their erasure.
  const key = once && createHash('sha256').update(`${channel} ${once.key}`).digest('hex');
  if (key && !(await claimAlert(store.db, { ...once, key }, id))) return { kind: 'alert', isRepeat: true };
  try {
    await postAlert(config.alerts, ticket.id, alert);
  } catch (error) {
    if (key) await releaseAlert(store.db, key);
    throw error;
  }
  return { kind: 'alert' };
}
