import { DAY_MS, useBaton } from '../support/baton.js';
import { calls, says } from '../support/model-stand-in.js';
import { getOrder, named, order, photo, returns, tracking } from '../support/shop-config.js';
import { gate } from '../support/stand-in.js';
import { until } from '../support/until.js';

const baton = useBaton();
const helper = {
  id: 'helper',
  instructions: 'Help.',
  tools: ['get_order'],
  handoff: [{ team: 'support' }, { team: 'returns' }],
};

beforeEach(() => {
  baton.shop.answer = () => ({ body: order });
});

describe('a tracking agent has answered', () => {
  let ticket;
  beforeEach(async () => {
    await baton.configure({ tools: [getOrder], agents: [named('other'), tracking] });
    ticket = baton.ticket();
    await ticket.customer('Where is order 12345?');
  });

  test('the follow-up goes to it, with the earlier order data', async () => {
    await ticket.customer('Do you have a link?');
    expect(ticket.replies()).toEqual(['It arrives on Tuesday.', `Here is the link: ${order.link}`]);
    expect(await ticket.routes()).toEqual(['catch_all tracking', 'existing tracking']);
    expect(baton.shop.requests).toHaveLength(1);
  });

  test('after a teammate reply, the next message is routed afresh', async () => {
    await ticket.teammate('I am on it.');
    await ticket.customer('Any news?');
    expect(await ticket.routes()).toEqual(['catch_all tracking', 'catch_all other']);
  });

  test('after 31 days, the next message is routed afresh', async () => {
    expect(await ticket.pass(31 * DAY_MS)).toMatchObject({
      state: 'idle',
      owner: null,
      lastAgent: 'tracking',
    });
    await ticket.customer('Hello again');
    expect(await ticket.routes()).toEqual(['catch_all tracking', 'catch_all other']);
  });
});

describe('a returns agent waits for a photo', () => {
  let ticket;
  beforeEach(async () => {
    await baton.configure({ chat: true, agents: [named('other'), returns], classic: {} });
    ticket = baton.ticket();
    await ticket.customer('I want to return this.');
  });

  test('a photo with no text resumes it, and nobody else', async () => {
    await ticket.customer(undefined, photo);
    expect(ticket.replies()).toEqual(['Please send a photo.', 'Got https://files.example/1.png.']);
    expect(await ticket.routes()).toEqual(['catch_all returns', 'existing returns']);
  });

  test('after a teammate reply, the photo meets silence', async () => {
    await ticket.teammate('I will take this one.');
    expect(await ticket.customer(undefined, photo)).toMatchObject({ state: 'taken_over', needsHuman: true });
    expect(ticket.replies()).toEqual(['Please send a photo.']);
    expect(await ticket.routes()).toEqual(['catch_all returns', 'blocked']);
  });

  test('assigning the ticket to a person stops nothing', async () => {
    await ticket.update({ assignee: 'sam' });
    await ticket.customer(undefined, photo);
    expect(ticket.replies()).toHaveLength(2);
  });
});

test('messages that arrive during work get one run, after the reply', async () => {
  await baton.configure({ chat: true, tools: [getOrder], agents: [helper] });
  const lookup = gate();
  baton.shop.answer = () => lookup.passed.then(() => ({ body: order }));
  baton.model.script([calls('get_order', { number: '12345' }), says('It is late.'), says('Both noted.')]);
  const ticket = baton.ticket();
  await ticket.send({ type: 'message', from: 'customer', text: 'Order 12345 is late' });
  await until(() => baton.shop.requests.length === 1);
  await ticket.send({ type: 'message', from: 'customer', text: 'It is a gift' });
  await ticket.send({ type: 'message', from: 'customer', text: 'For Friday' });
  await ticket.taken();
  lookup.open();
  await ticket.settled();

  expect(ticket.replies()).toEqual(['It is late.', 'Both noted.']);
  expect(baton.model.requests[1].raw).not.toContain('gift');
  expect(baton.model.requests[2].body.messages.slice(-3)).toEqual([
    { role: 'assistant', content: 'It is late.' },
    { role: 'user', content: 'It is a gift' },
    { role: 'user', content: 'For Friday' },
  ]);
});

test('a router consults the damage specialist, and sends the one reply', async () => {
  const damage = {
    id: 'damage',
    consultOnly: true,
    trigger: { description: 'Broken items.' },
    instructions: 'Assess.',
  };
  await baton.configure({
    chat: true,
    voice: 'Be brief.',
    agents: [{ ...helper, tools: [], specialists: ['damage'] }, damage],
  });
  baton.model.script({
    'Help.': [calls('consult', { agent: 'damage', task: 'A vase broke.' }), says('We will replace it.')],
    'Assess.': [says('Dear customer, it qualifies.')],
  });
  const ticket = baton.ticket();
  await ticket.customer('My vase arrived broken');

  expect(ticket.actions()).toMatchObject([
    { type: 'reply', text: 'We will replace it.', by: { id: 'helper' } },
  ]);
  const [router, specialist, again] = baton.model.requests.map(({ raw }) => raw);
  expect(router).toMatch(/Be brief.*damage: Broken items/);
  expect(specialist).toMatch(/My vase arrived broken.*A vase broke/);
  expect(again).toContain('it qualifies');
});

test('a policy exception is handed to the returns team', async () => {
  await baton.configure({ chat: true, tools: [getOrder], agents: [helper] });
  baton.model.script([
    calls('hand_off', { to: 'returns', reason: 'An exception', summary: 'Return after 90 days' }),
  ]);
  const ticket = baton.ticket();
  expect(await ticket.customer('Can I return it after 90 days?')).toMatchObject({
    state: 'handed_off',
    needsHuman: true,
  });
  expect(ticket.actions()).toMatchObject([
    { type: 'handoff', to: { team: 'returns' }, summary: 'Return after 90 days' },
  ]);
});

test('thanks get no reply and no alert, and the follow-up stays as it was', async () => {
  await baton.configure({ chat: true, tools: [getOrder], agents: [helper] });
  baton.model.script([says('Restart it.'), calls('end_quietly', { reason: 'thanks' })]);
  const ticket = baton.ticket();
  const { followUpUntil } = await ticket.customer('It hangs');
  expect(await ticket.customer('Thanks, that solved it')).toMatchObject({
    state: 'follow_up',
    followUpUntil,
  });
  expect(ticket.replies()).toEqual(['Restart it.']);
  expect(baton.alerts.requests).toEqual([]);
});

describe('routing', () => {
  const cancel = { examples: ['Please cancel my order', 'I want to cancel the order'] };
  const whereIs = { examples: ['Where is my order?', 'Has my order shipped?'] };
  const routeOf = async (text, ticket) => {
    const fresh = baton.ticket();
    await fresh.customer(text, { ticket });
    return (await fresh.routes())[0];
  };

  test('an agent goes before a workflow, which takes the message when it alone matches', async () => {
    const workflows = [named('cancel-flow', { trigger: cancel })];
    await baton.configure({ meaning: true, agents: [named('cancel', { trigger: cancel })], workflows });
    expect(await routeOf('Please cancel my order')).toBe('semantic cancel');
    await baton.configure({ meaning: true, workflows });
    expect(await routeOf('Please cancel my order')).toBe('workflow cancel-flow');
  });

  test('exact filters go before meaning, and the newer of two wins', async () => {
    const filters = { channel: 'email', language: 'de', team: 'returns' };
    const text = 'Ich möchte bitte mein Geld für die Bestellung zurück';
    const agents = [
      named('newer', { filters, createdAt: '2026-02-01' }),
      named('older', { filters, createdAt: '2026-01-01' }),
      named('refunds', { trigger: { examples: [text] } }),
    ];
    await baton.configure({ meaning: true, agents });
    expect(await routeOf(text, { channel: 'Email', team: 'Returns' })).toBe('exact newer');
  });

  test('meaning, then the catch-all, then Classic AI', async () => {
    const byMeaning = named('tracking', { trigger: whereIs });
    await baton.configure({ meaning: true, chat: true, agents: [byMeaning, named('general')], classic: {} });
    expect(await routeOf('Where is my order?')).toBe('semantic tracking');
    expect(await routeOf('Hmm')).toBe('catch_all general');
    await baton.configure({ meaning: true, chat: true, agents: [byMeaning], classic: {} });
    baton.model.script([says('How can I help?')]);
    expect(await routeOf('Hmm')).toBe('classic classic');
  });
});
