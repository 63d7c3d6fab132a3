import { setTimeout as sleep } from 'node:timers/promises';
import { useBaton } from '../support/baton.js';
import { says } from '../support/model-stand-in.js';
import { servingAtOnce } from '../support/providers.js';
import { getOrder, named, order, tracking } from '../support/shop-config.js';
import { gate } from '../support/stand-in.js';
import { until } from '../support/until.js';

const baton = useBaton();
const helper = { id: 'helper', instructions: 'Help.', tools: ['get_order'] };
const causes = () => baton.alerts.requests.map(({ body }) => body.cause);
const sentCount = (type) => baton.desk.requests.filter(({ body }) => body.type === type).length;
const configure = (outageLimit, more) =>
  baton.configure({ chat: true, tools: [getOrder], agents: [helper], policy: { outageLimit }, ...more });

async function ticketsWith(count, text = 'Hi') {
  const tickets = Array.from({ length: count }, () => baton.ticket());
  await Promise.all(tickets.map((ticket) => ticket.send({ type: 'message', from: 'customer', text })));
  return tickets;
}

const DOWN = { status: 500, headers: { 'retry-after': '0.4' } };

test.each([
  ['model', 'The model', {}, says('Hello.')],
  ['shop', 'The tool get_order', { agents: [tracking] }, { body: order }],
])(
  'tickets wait while the %s is down, say why, and make one alert',
  async (standIn, service, config, answer) => {
    await configure('5m', config);
    baton[standIn].answer = () => DOWN;
    const tickets = await ticketsWith(3, 'Order 10001');
    await until(async () => (await tickets[0].view()).waitsOn?.tries > 6 && causes().length > 0);
    expect(await tickets[0].view()).toMatchObject({
      state: 'working',
      waitsOn: { reason: expect.stringContaining('answered 500') },
    });

    baton[standIn].answer = () => answer;
    for (const ticket of tickets)
      expect(await ticket.settled()).toMatchObject({ state: 'follow_up', waitsOn: null });
    expect(sentCount('reply')).toBe(3);
    expect(causes()).toEqual([expect.stringContaining(`${service} is not answering`)]);
    expect(await tickets[0].history('waited')).toMatchObject([{ reason: expect.stringContaining('500') }]);
  },
);

test('past the limit every ticket is handed off, with one alert for each outage', async () => {
  await configure('1s');
  for (const count of [1, 2]) {
    baton.model.answer = () => DOWN;
    for (const ticket of await ticketsWith(3))
      expect(await ticket.settled()).toMatchObject({ state: 'handed_off' });
    expect(causes()).toHaveLength(count);
    baton.model.answer = () => says('Hello.');
    await baton.ticket().customer('Hi');
  }
});

test('a Retry-After beyond the limit is not waited for', async () => {
  await configure('5m');
  baton.model.script([{ status: 429, headers: { 'retry-after': '3600' } }]);
  expect(await baton.ticket().customer('Hi')).toMatchObject({ state: 'handed_off' });
});

test('a teammate can take a waiting ticket', async () => {
  await configure('5m');
  baton.model.answer = () => DOWN;
  const [ticket] = await ticketsWith(1);
  await until(async () => (await ticket.view()).waitsOn?.tries > 0);
  expect(await ticket.teammate('Mine')).toMatchObject({ state: 'idle', waitsOn: null });
});

test('Classic AI and a step with onError do not wait', async () => {
  const steps = [{ call: 'get_order', with: { number: '1' }, onError: [{ reply: 'Later.' }] }];
  await configure('5m', { classic: {}, agents: [{ id: 'careful', filters: { channel: 'chat' }, steps }] });
  baton.model.answer = baton.shop.answer = () => ({ status: 500, headers: { 'retry-after': '0.01' } });
  expect(await baton.ticket().customer('Hi')).toMatchObject({ state: 'idle', needsHuman: true });
  expect(await baton.ticket().customer('Hi', { ticket: { channel: 'chat' } })).toMatchObject({
    status: 'replied',
  });
});

test('Classic AI does not try a model again that hung', async () => {
  await configure('5m', { chat: { timeout: '10s' }, classic: {}, agents: [] });
  const hang = gate();
  baton.model.answer = () => hang.passed;
  expect(await baton.ticket().customer('Hi').finally(hang.open)).toMatchObject({ needsHuman: true });
  expect(baton.model.requests).toHaveLength(1);
  expect(causes()).toEqual([expect.stringContaining('did not answer in 10000 ms')]);
});

test('an embeddings endpoint that hangs is shown, and routing goes on without it', async () => {
  const hang = gate();
  baton.model.answer = () => hang.passed;
  await baton.configure({
    models: { embeddings: { baseUrl: baton.model.url, model: 'hanging' }, matchTimeout: '3s' },
    agents: [named('tracking', { trigger: { description: 'Where an order is' } }), named('rest')],
  });
  const [ticket] = await ticketsWith(1);
  await until(
    async () => (await ticket.view()).waitsOn?.reason === 'The embedding model has not answered yet',
  );
  await ticket.settled().finally(hang.open);
  expect(ticket.replies()).toEqual(['rest']);
  expect(causes()).toEqual([expect.stringContaining('The embeddings endpoint did not answer')]);
});

test('a provider that serves two at a time answers every ticket, in under three requests each', async () => {
  await configure('5m', { chat: { model: 'narrow' } });
  baton.model.answer = servingAtOnce(2, () => sleep(200, says('Hello.')));
  await ticketsWith(30);
  await until(() => sentCount('reply') === 30);
  expect(baton.model.requests.length).toBeLessThan(3 * 30);
  expect(causes()).toEqual([]);
});

test('a model that hangs leaves slots for a ticket that needs none', async () => {
  await configure('5m', {
    chat: { model: 'hanging' },
    agents: [helper, named('plain', { filters: { channel: 'chat' } })],
  });
  await baton.worker.stop();
  await baton.startWorker({ maxConcurrentActivityTaskExecutions: 8 });
  const hang = gate();
  baton.model.answer = () => hang.passed.then(() => says('Hello.'));
  const tickets = await ticketsWith(12);
  await until(
    async () =>
      (await Promise.all(tickets.map((each) => each.view()))).filter(({ waitsOn }) => waitsOn).length === 6,
  );

  expect(await baton.ticket().customer('Hi', { ticket: { channel: 'chat' } })).toMatchObject({
    status: 'replied',
  });
  expect(baton.model.requests).toHaveLength(6);
  hang.open();
  await until(() => sentCount('reply') === 13);
});
