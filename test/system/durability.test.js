import { randomUUID } from 'node:crypto';
import { ApplicationFailure } from '@temporalio/common';
import { signalTicket } from '../../client/temporal.ts';
import { loadTicket } from '../../store/tickets.ts';
import { useBaton } from '../support/baton.js';
import { named, returns } from '../support/shop-config.js';
import { gate } from '../support/stand-in.js';
import { until } from '../support/until.js';

const baton = useBaton({ movableClock: false });
const message = (text, id = randomUUID()) => ({ id, type: 'message', from: 'customer', text });
const signal = (ticket, event) => signalTicket(baton.temporal, baton.taskQueue, ticket.id, event);
const echo = { id: 'echo', steps: [{ reply: 'Hello' }], onFollowUp: [{ reply: 'Again' }] };
const statusOf = async (ticket) => (await ticket.workflow.describe()).status.name;
const eventsOf = async (ticket, key) =>
  (await ticket.workflow.fetchHistory()).events.flatMap((event) => event[key] ?? []);
const answeredIds = async (ticket) =>
  (await ticket.history('finished')).flatMap(({ messageIds }) => messageIds);

test('the follow-up is a durable timer of 30 days, and an answered follow-up costs 24 events at most', async () => {
  await baton.configure({ agents: [echo] });
  const ticket = baton.ticket();
  const timers = (count) =>
    until(async () => {
      const started = await eventsOf(ticket, 'timerStartedEventAttributes');
      return started.length === count && started;
    });
  await ticket.customer('Hi');
  const [timer] = await timers(1);
  expect(Number(timer.startToFireTimeout.seconds)).toBe(30 * 24 * 60 * 60);

  const before = (await ticket.workflow.describe()).historyLength;
  await ticket.customer('More');
  await timers(2);
  const { historyLength, searchAttributes } = await ticket.workflow.describe();
  expect(historyLength - before).toBeLessThanOrEqual(24);
  expect(searchAttributes).toMatchObject({ BatonState: ['follow_up'], BatonOwner: ['echo'] });
});

test('1,000 signals in a burst, across continue-as-new, are each answered once', async () => {
  await baton.configure({ agents: [echo], policy: { replyLimit: 2000 } });
  const ticket = baton.ticket();
  const ids = Array.from({ length: 1000 }, (_, index) => `m${index}`);
  await signal(ticket, message('first', 'first'));
  const { runId } = await ticket.workflow.describe();
  for (let start = 0; start < ids.length; start += 20) {
    // A run that is continuing as new may turn a signal away, as it would a gateway.
    await Promise.all(ids.slice(start, start + 20).map((id) => until(() => signal(ticket, message(id, id)))));
  }
  await until(async () => (await answeredIds(ticket)).length > ids.length, 100_000);
  expect((await answeredIds(ticket)).toSorted()).toEqual([...ids, 'first'].toSorted());
  expect((await ticket.workflow.describe()).runId).not.toBe(runId);
}, 150_000);

test('signals that race completion are not lost', async () => {
  await baton.configure({});
  const tickets = Array.from({ length: 40 }, () => baton.ticket());
  await Promise.all(
    tickets.map(async (ticket, index) => {
      await ticket.customer('one');
      await until(async () => (await eventsOf(ticket, 'timerStartedEventAttributes')).length > 0);
      // Spread over the moment at which the idle workflow completes.
      await new Promise((resolve) => setTimeout(resolve, 1700 + index * 10));
      await ticket.customer('two');
    }),
  );
  for (const ticket of tickets) expect(await ticket.routes()).toEqual(['none', 'none']);
});

test('a completed ticket starts again with its state, and knows a repeat', async () => {
  await baton.configure({ agents: [named('once')] });
  const ticket = baton.ticket();
  await ticket.event(message('Hi', 'm1'));
  await until(async () => (await statusOf(ticket)) === 'COMPLETED');
  await ticket.send(message('Hi', 'm1'));
  expect(await ticket.update({ team: 'sales' })).toMatchObject({
    lastAgent: 'once',
    messages: [{ id: 'm1' }, { text: 'once' }],
  });
  expect(ticket.replies()).toEqual(['once']);
});

test('a terminated ticket goes on where it was', async () => {
  await baton.configure({ agents: [returns] });
  const ticket = baton.ticket();
  await ticket.customer('A return');
  await ticket.workflow.terminate();
  await ticket.customer('No photo, sorry');
  expect(await ticket.routes()).toEqual(['catch_all returns', 'existing returns']);
});

test('malformed signals, NUL and several 900 KB messages wedge nothing', async () => {
  await baton.configure({ agents: [echo] });
  const ticket = baton.ticket();
  const malformed = [
    null,
    7,
    'text',
    [],
    { type: 'message' },
    { ...message('x'), at: 'soon' },
    message('x', 'a\0b'),
  ];
  const start = { workflowId: `ticket/${ticket.id}`, taskQueue: baton.taskQueue, signal: 'event' };
  for (const payload of malformed)
    await baton.temporal.workflow.signalWithStart('ticket', { ...start, signalArgs: [payload] });
  await ticket.workflow.signal('event');
  const notJson = { metadata: { encoding: Buffer.from('json/plain') }, data: Buffer.from('{ nope') };
  await baton.temporal.workflowService.signalWorkflowExecution({
    namespace: 'default',
    workflowExecution: { workflowId: `ticket/${ticket.id}` },
    signalName: 'event',
    input: { payloads: [notJson] },
  });
  const large = 'word '.repeat(180_000);
  for (let count = 0; count < 8; count++) await signal(ticket, message(large));
  const view = await ticket.customer('a\0b \ud800 \\u0000', {
    ticket: { subject: '\0', customer: { id: '\0' } },
  });

  expect(view.state).toBe('follow_up');
  const written = view.messages.filter(({ from }) => from === 'customer').map(({ text }) => text);
  expect(written).toEqual([...Array(8).fill(large), 'a\uFFFDb \uFFFD \\u0000']);
  expect(await answeredIds(ticket)).toHaveLength(9);
  // No payload, and one that is not JSON, both read as null, which is a repeat by then.
  expect(await ticket.history('refused')).toHaveLength(malformed.length);
});

test('a delivery is retried under one id, and not after a takeover', async () => {
  await baton.configure({ agents: [returns] });
  const second = gate();
  baton.desk.answer = async () => {
    if (baton.desk.requests.length === 2) await second.passed;
    return { status: 503 };
  };
  const ticket = baton.ticket();
  await ticket.send(message('A return'));
  await until(() => baton.desk.requests.length === 2);
  await ticket.send({ type: 'message', from: 'teammate', text: 'Mine' });
  second.open();
  expect(await ticket.settled()).toMatchObject({ state: 'taken_over' });
  await until(async () => (await ticket.workflow.describe()).raw.pendingActivities.length === 0);
  expect(baton.desk.requests.map(({ headers }) => headers['webhook-id'])).toEqual(
    Array(2).fill(ticket.actions()[0].id),
  );
});

test.each([
  ['a shortcut', 0],
  ['an activity of its own', 1],
])(
  'the next owner waits for a withdrawn reply that is on its way by %s, and does not answer again',
  async (_, failures) => {
    await baton.configure({ agents: [named('second'), named('first')] });
    const helpdesk = gate();
    baton.desk.answer = () => (baton.desk.requests.length <= failures ? { status: 503 } : helpdesk.passed);
    const ticket = baton.ticket();
    await ticket.send(message('Hi'));
    await until(() => baton.desk.requests.length > failures);

    await baton.configure({ agents: [named('second')] });
    await ticket.send({ type: 'ticket.updated', ticket: { team: 'sales' } });
    await until(async () => {
      const { outbox } = (await loadTicket(baton.store, ticket.id, {})).ticket;
      return outbox[0]?.by.id === 'second' && !(await ticket.workflow.describe()).raw.pendingWorkflowTask;
    });
    helpdesk.open();
    await ticket.settled();

    const scheduled = await eventsOf(ticket, 'activityTaskScheduledEventAttributes');
    expect(scheduled.filter(({ activityType }) => activityType.name === 'deliver')).toHaveLength(failures);
    expect(ticket.replies()).toEqual(Array(failures + 1).fill('first'));
  },
);

test.each([
  ['names the first task', ({ from }) => ['the model refused', null, from]],
  ['names no task', () => []],
])('a failure that %s is not put down to the delivery that a shortcut reached', async (_, detailsFor) => {
  await baton.configure({ agents: [named('first')] });
  const helpdesk = gate();
  baton.desk.answer = () => (baton.desk.requests.length === 1 ? helpdesk.passed : { status: 200 });
  const ticket = baton.ticket();
  await ticket.send(message('Hi'));
  await until(() => baton.desk.requests.length === 1);

  // As a second try at the first task ends, when the first try was frozen and has only now stored its shortcut.
  const { shortcut } = (await loadTicket(baton.store, ticket.id, {})).ticket;
  const [{ activityId }] = (await ticket.workflow.describe()).raw.pendingActivities;
  await baton.temporal.activity.fail(
    { workflowId: ticket.workflow.workflowId, activityId },
    ApplicationFailure.create({ message: 'It failed', nonRetryable: true, details: detailsFor(shortcut) }),
  );
  const settled = await ticket.settled();
  helpdesk.open();

  expect(settled).toMatchObject({ needsHuman: false, messages: [{ text: 'Hi' }, { text: 'first' }] });
  expect(await ticket.history('undelivered')).toEqual([]);
  const [first, second] = baton.desk.requests.map(({ headers }) => headers['webhook-id']);
  expect(second).toBe(first);
});

test('a teammate reply that arrives while no worker runs stops a waiting delivery', async () => {
  await baton.configure({ agents: [named('late')] });
  baton.desk.answer = () => ({ status: 429, headers: { 'retry-after': '2' } });
  const ticket = baton.ticket();
  await ticket.send(message('Hi'));
  await until(() => baton.desk.requests.length === 1);
  await baton.worker.stop();
  await ticket.send({ type: 'message', from: 'teammate', text: 'Mine' });
  baton.desk.reset();
  await baton.startWorker();
  expect(await ticket.settled()).toMatchObject({ state: 'idle' });
  await until(async () => (await statusOf(ticket)) === 'COMPLETED');
  expect(ticket.replies()).toEqual([]);
});

test('an action that the helpdesk refuses is marked, alerts, and holds up nothing', async () => {
  await baton.configure({ agents: [{ id: 'two', steps: [{ reply: 'refused' }, { reply: 'taken' }] }] });
  baton.desk.answer = ({ body }) => ({ status: body.text === 'refused' ? 422 : 200 });
  const ticket = baton.ticket();
  expect(await ticket.customer('Hi')).toMatchObject({
    needsHuman: true,
    messages: [{ text: 'Hi' }, { text: 'taken' }],
  });
  expect(await ticket.history('undelivered')).toHaveLength(1);
  expect(baton.alerts.requests[0].body).toMatchObject({
    ticketId: ticket.id,
    cause: expect.stringContaining('422'),
  });
});
