import { useBaton } from '../../support/baton.js';
import { gate, startStandIn } from '../../support/stand-in.js';
import { until } from '../../support/until.js';

const baton = useBaton({ worker: false });
const SLOTS = 10;
let other;

beforeAll(async () => {
  other = await startStandIn();
  await baton.startWorker({ maxConcurrentActivityTaskExecutions: SLOTS });
  const webhook = (id, { url }) => ({ id, type: 'webhook', url, secret: '${DESK_SECRET}' });
  await baton.configure({
    connectors: [webhook('desk', baton.desk), webhook('other', other)],
    agents: { id: 'agent', steps: { reply: 'Hello' } },
  });
});
afterAll(() => other.close());

async function ticketsOnOther(count) {
  const tickets = Array.from({ length: count }, () => baton.ticket());
  const message = { type: 'message', from: 'customer', text: 'Hi', ticket: { connector: 'other' } };
  await Promise.all(tickets.map((ticket) => ticket.send(message)));
  return tickets;
}

test('a helpdesk that is down alerts once, and its replies go out when it is back', async () => {
  other.answer = async () => ({ status: 503, body: 'Ada is private' });
  const tickets = await ticketsOnOther(2);
  await until(() => baton.alerts.requests.length > 0);
  other.reset();
  for (const ticket of tickets) expect((await ticket.settled()).needsHuman).toBe(false);
  expect(other.requests).toHaveLength(2);
  expect(baton.alerts.requests.map(({ body }) => body.cause)).toEqual([
    'The helpdesk other is not answering: The helpdesk answered 503. Replies wait for it for an hour.',
  ]);
});

test("a helpdesk that hangs leaves slots for another's replies", async () => {
  const { passed, open } = gate();
  other.reset().answer = () => passed;
  const tickets = await ticketsOnOther(SLOTS + 2);
  for (const ticket of tickets) await until(async () => (await ticket.history('routed')).length > 0);
  const ticket = baton.ticket();
  await ticket.customer('Hi');
  expect(ticket.replies()).toEqual(['Hello']);
  expect(other.requests.length).toBeLessThanOrEqual(SLOTS / 2);
  open();
  for (const each of tickets) await each.settled();
  expect(other.requests).toHaveLength(tickets.length);
});
