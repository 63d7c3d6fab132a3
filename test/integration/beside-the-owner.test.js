import { DAY_MS, useBaton } from '../support/baton.js';
import { calls, says } from '../support/model-stand-in.js';
import { getOrder, named } from '../support/shop-config.js';
import { gate } from '../support/stand-in.js';
import { until } from '../support/until.js';

const baton = useBaton();

test('rules and tags run before routing, and start no further rules', async () => {
  await baton.configure({
    meaning: true,
    rules: [
      {
        id: 'vip',
        if: "ticket.customer.email contains '@big.example'",
        steps: [{ tag: 'vip' }, { set: { team: 'key' } }],
      },
      { id: 'chained', if: "ticket.tags contains 'vip'", steps: [{ tag: 'chained' }] },
    ],
    autoTags: [{ tag: 'complaint', trigger: { examples: ['This is unacceptable'] } }],
    agents: [named('general'), named('key-accounts', { filters: { tags: 'complaint', team: 'key' } })],
  });
  const ticket = baton.ticket();
  const view = await ticket.customer('This is unacceptable', {
    ticket: { customer: { email: 'ada@big.example' } },
  });
  expect(view.tags).toEqual(['complaint', 'vip']);
  expect(await ticket.routes()).toEqual(['exact key-accounts']);
});

test('a static workflow runs once, also on a human-only ticket, and is no answer', async () => {
  await baton.configure({ agents: [named('agent')], workflows: [named('greeting')] });
  const ticket = baton.ticket();
  await ticket.customer('Hi', { ticket: { humanOnly: true } });
  expect(await ticket.customer('Hello?')).toMatchObject({ status: 'open', needsHuman: true });
  expect(ticket.replies()).toEqual(['greeting']);
});

test('a slow static workflow does not hold up the owner', async () => {
  const lookup = gate();
  baton.shop.answer = () => lookup.passed;
  const slow = { id: 'slow', steps: [{ call: 'get_order', with: { number: '1' } }, { note: 'Looked up.' }] };
  await baton.configure({ tools: [getOrder], agents: [named('agent')], workflows: [slow] });
  const ticket = baton.ticket();
  await ticket.send({ type: 'message', from: 'customer', text: 'Hi' });
  await until(() => ticket.replies().length === 1);
  lookup.open();
  await ticket.settled();
  expect(ticket.actions().map(({ type }) => type)).toEqual(['reply', 'note']);
});

test('an answered ticket resolves itself, and a customer message reopens it', async () => {
  await baton.configure({ agents: [named('agent')], autoResolve: { after: '3d' } });
  const ticket = baton.ticket();
  await ticket.customer('Hi');
  expect(await ticket.pass(3 * DAY_MS)).toMatchObject({ status: 'resolved' });
  expect(ticket.actions('ticket.updated')).toMatchObject([{ ticket: { status: 'resolved' } }]);
  expect(await ticket.customer('Hi again')).toMatchObject({ status: 'replied' });
});

describe('knowledge', () => {
  const knowledge = [
    {
      name: 'returns.md',
      text: '# Returns\r\n\r\nItems can be returned within 30 days.\r\n\r\n# Gifts\r\n\r\nWe wrap for free.',
    },
    { name: 'versand.md', text: '# Versand\n\nDie Lieferungen nach Österreich sind kostenlos.' },
  ];

  test.each([
    ['returning an item', false, 'returns.md'],
    ['Was kostet die Lieferung?', false, 'versand.md'],
    ['Lieferungen nach Österreich', true, 'versand.md'],
  ])('an agent finds "%s", and the history keeps the passage', async (query, meaning, source) => {
    await baton.configure({
      chat: true,
      meaning,
      knowledge,
      agents: [{ id: 'helper', instructions: 'Help.' }],
    });
    baton.model.script([calls('search_knowledge', { query }), says('Found.')]);
    const ticket = baton.ticket();
    await ticket.customer('Hi');
    expect(await ticket.history('knowledge.searched')).toMatchObject([{ query, passages: [{ source }] }]);
    expect(baton.model.requests[1].raw).toContain(source);
  });

  test('Classic AI gets the passages that fit in its system message', async () => {
    await baton.configure({ chat: true, knowledge, classic: {} });
    baton.model.script([says('Yes.')]);
    await baton.ticket().customer('Do you do gift wrapping?');
    const system = baton.model.requests[0].body.messages[0].content;
    expect(system).toContain('Gifts\nWe wrap for free.');
    expect(system).not.toContain('30 days');
  });
});
