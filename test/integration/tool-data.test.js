import { resolve } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { defineTool, z } from '../../index.ts';
import { DESK_SECRET, useBaton } from '../support/baton.js';
import { answerTo } from '../support/long-number-server.js';
import { calls, says } from '../support/model-stand-in.js';
import { getOrder, refund } from '../support/shop-config.js';
import { until } from '../support/until.js';

const ID = '1893456120987654321';
const LIKE_A_CARD = '4111111111111111110';

let run;
const code = defineTool({
  id: 'code',
  parameters: z.object({ id: z.bigint().optional() }),
  repeat: true,
  run: (args) => run(args),
});
const program = {
  id: 'program',
  command: process.execPath,
  args: [resolve('test/support/long-number-server.js'), 'stdio'],
};
const baton = useBaton({ plugins: { tools: [code], mcp: [program] } });

const LOOK = { call: 'get_order', with: { number: '1' }, save: 'found' };
const REFUND = { call: 'refund', with: { number: '1' } };
const cancel = (id, more) => ({
  id: 'cancel',
  parameters: { type: 'object', properties: { id } },
  http: { method: 'POST', url: 'SHOP/cancel/{{ args.id }}', ...more },
});
const writes = () => baton.shop.requests.filter(({ method }) => method === 'POST');

async function play(tools, steps, { texts = ['Hello'], fields, ...more } = {}) {
  await baton.configure({ tools, agents: { id: 'steps', steps }, ...more });
  const ticket = baton.ticket();
  for (const text of texts) await ticket.customer(text, { ticket: fields });
  return ticket;
}

describe('a long number', () => {
  test.each([
    [ID, { type: 'integer' }, ID],
    [ID, {}, ID],
    [LIKE_A_CARD, {}, LIKE_A_CARD],
    [`"${ID}"`, {}, `"${ID}"`],
    [ID, { type: 'string' }, `"${ID}"`],
  ])('given as %s and passed on under %j after a pause, is sent as %s', async (given, schema, sent) => {
    baton.shop.answer = () => ({ body: `{"parent":${given}}` });
    const steps = [
      LOOK,
      { ask: 'Cancel {{ found.parent }}?' },
      { call: 'cancel', with: { id: '{{ found.parent }}' } },
    ];
    const ticket = await play([getOrder, cancel(schema)], steps, { texts: ['Hello', 'yes'] });
    const digits = given.replaceAll('"', '');
    expect(ticket.replies()).toEqual([`Cancel ${digits}?`]);
    expect(writes()).toMatchObject([{ url: `/cancel/${digits}`, raw: `{"id":${sent}}` }]);
  });

  test("goes from a result through a model's prompt and arguments into a body", async () => {
    baton.shop.answer = () => ({ body: `{"id":${ID}}` });
    const body = { variables: { id: '{{ args.id }}', owner: '{{ identity.id }}', gid: 'gid/{{ args.id }}' } };
    await baton.configure({
      chat: true,
      tools: [{ ...getOrder, identifies: true }, cancel({ type: 'integer' }, { body })],
      agents: { id: 'clerk', instructions: 'Go.', tools: ['get_order', 'cancel'] },
    });
    baton.model.script([calls('get_order', { number: '1' }), calls('cancel', `{"id":${ID}}`), says('Done.')]);
    await baton.ticket().customer('Cancel');
    expect(baton.model.requests[1].raw).toContain(ID);
    expect(writes()[0].raw).toBe(`{"variables":{"id":${ID},"owner":${ID},"gid":"gid/${ID}"}}`);
  });

  test.each(['route', 'webhook'])('in an event to the %s is bound whole', async (way) => {
    const bind = { id: '{{ ticket.customer.attributes.account }}' };
    await play([{ ...cancel({ type: 'integer' }), bind, repeat: true }], [{ call: 'cancel' }], { texts: [] });
    const body = `{"ticketId":${ID},"id":"1","type":"message","from":"customer","text":"Hello","ticket":{"customer":{"id":${ID},"account":${ID}}}}`;
    const now = new Date();
    const headers = {
      'content-type': 'application/json',
      'webhook-id': '1',
      'webhook-timestamp': String(Math.floor(now / 1000)),
      'webhook-signature': new Webhook(DESK_SECRET).sign('1', now, body),
    };
    const ticket = baton.ticket(way === 'route' ? undefined : `desk:${ID}`);
    const url = way === 'route' ? `${ticket.url}/events` : `${baton.gateway.url}/connectors/desk`;
    expect(await fetch(url, { method: 'POST', headers, body })).toMatchObject({ ok: true });
    await ticket.settled();
    expect(writes()).toMatchObject([{ raw: `{"id":${ID}}` }]);
  });

  test('is a BigInt to code', async () => {
    run = jest.fn(() => ({ id: BigInt(ID) }));
    await play(
      [],
      [
        { call: 'code', with: { id: 5 }, save: 'found' },
        { call: 'code', with: { id: '{{ found.id }}' } },
      ],
    );
    expect(run.mock.calls.map(([{ id }]) => `${typeof id} ${id}`)).toEqual(['bigint 5', `bigint ${ID}`]);
  });

  test('that code has rounded is never sent', async () => {
    run = () => ({ id: Number(ID) });
    const steps = [
      { call: 'code', save: 'found' },
      { call: 'cancel', with: { id: '{{ found.id }}' } },
    ];
    const ticket = await play([cancel({})], steps);
    expect(await ticket.view()).toMatchObject({ state: 'handed_off' });
    expect(writes()).toEqual([]);
  });

  test.each(['program', 'json', 'events'])('passes through MCP by %s', async (way) => {
    baton.shop.answer = ({ method, raw }) => {
      const answer = method === 'POST' && answerTo(raw);
      if (!answer) return { status: method === 'POST' ? 202 : 405, body: '' };
      if (way === 'json') return { body: answer };
      return {
        headers: { 'content-type': 'text/event-stream' },
        body: `event: message\r\ndata: ${answer}\r\n\r\n`,
      };
    };
    const tool = { id: 'it', mcp: { server: way === 'program' ? way : 'shop', tool: 'it' }, readOnly: true };
    const steps = [
      { call: 'it', save: 'found' },
      { call: 'it', with: { id: '{{ found.id }}' }, save: 'again' },
      { reply: '{{ again.got }}' },
    ];
    const ticket = await play([tool], steps, { mcp: { id: 'shop', url: 'SHOP/mcp' } });
    expect(ticket.replies()).toEqual([`{"id":${ID}}`]);
  });
});

describe('a failure inside a 200', () => {
  const errors = [{ message: 'Access denied' }];
  const steps = [{ ...REFUND, save: 'it', onError: [{ reply: '{{ it.error }}' }] }, { reply: 'Done.' }];

  test.each([
    [{ errors }, undefined, 'refund answered: Access denied'],
    [{ data: { userErrors: errors } }, 'result.data.userErrors', expect.stringContaining('Access denied')],
    [{ data: { userErrors: [] }, errors: [] }, 'result.data.userErrors', 'Done.'],
  ])('%j with failsIf %s', async (body, failsIf, reply) => {
    baton.shop.answer = () => ({ body });
    expect((await play([{ ...refund, failsIf }], steps)).replies()).toEqual([reply]);
  });

  test('beside data leaves a write unknown', async () => {
    baton.shop.answer = () => ({ body: { data: { refund: null }, errors } });
    const ticket = await play([refund], steps);
    expect(ticket.replies()).toEqual([]);
    expect(ticket.notes().join()).toMatch(/may or may not have been carried out.*Access denied/);
    expect(writes()).toHaveLength(1);
    expect(baton.logs.join()).not.toContain('Access denied');
  });

  test('in a preview stops the write', async () => {
    baton.shop.answer = () => ({ body: { data: { total: 5 }, errors } });
    const ticket = await play(
      [getOrder, { ...refund, preview: 'get_order', approval: 'preview.total > 9' }],
      steps,
    );
    expect(ticket.replies()).toEqual([expect.stringMatching(/preview failed.*Access denied/)]);
    expect(writes()).toEqual([]);
  });
});

describe('an amount', () => {
  const pay = (amount) => ({ call: 'refund', with: { number: '1', amount } });

  test("is asked for until it is clear, and read in the ticket's language", async () => {
    const steps = [{ ask: 'How much?', expect: 'number', save: 'sum' }, pay('{{ sum.value }}')];
    const texts = ['Bestellung 10001', '7 oder 8', '1.234 Euro'];
    const ticket = await play([refund], steps, { texts, fields: { language: 'de' } });
    expect(ticket.replies()).toEqual(['How much?', 'How much?']);
    expect(writes()).toMatchObject([{ body: { amount: 1234 } }]);
  });

  test('that is text fails the step, and is not sent as 0', async () => {
    const steps = [{ ask: 'How much?', save: 'sum' }, pay('{{ sum.value | times: 1 }}')];
    const ticket = await play([refund], steps, { texts: ['Hello', '7,90 Euro'] });
    expect(await ticket.view()).toMatchObject({ state: 'handed_off' });
    expect(writes()).toEqual([]);
  });

  test('that is ambiguous needs an approval', async () => {
    baton.shop.answer = () => ({ body: { sum: '3.400' } });
    const ticket = await play(
      [getOrder, { ...refund, preview: 'get_order', approval: 'preview.sum > 500' }],
      [REFUND],
    );
    expect(await ticket.view()).toMatchObject({ state: 'paused' });
    expect(writes()).toEqual([]);
  });

  test('that a rule cannot compare skips that rule alone, and alerts', async () => {
    const rules = [
      { id: 'big', if: 'ticket.customer.attributes.spent > 500', steps: [{ note: 'Big' }] },
      { id: 'all', steps: [{ note: 'Seen' }] },
    ];
    const ticket = await play([], [{ reply: 'Hi.' }], { rules, fields: { customer: { spent: '3,400' } } });
    expect(ticket.notes()).toEqual(['Seen']);
    await until(() => baton.alerts.requests.some(({ body }) => body.cause.includes('rule big was skipped')));
  });
});
