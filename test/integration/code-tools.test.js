import { defineTool, ToolRefusal, z } from '../../index.ts';
import { useBaton } from '../support/baton.js';
import { calls, says } from '../support/model-stand-in.js';
import { gate } from '../support/stand-in.js';

let run;
const credit = defineTool({
  id: 'credit',
  description: 'Gives a credit.',
  parameters: z.strictObject({
    amount: z.number().refine((amount) => amount % 5 === 0, 'must be a multiple of 5'),
    currency: z.string().default('EUR'),
  }),
  bind: { tier: '{{ ticket.customer.attributes.tier }}' },
  run: (...given) => run(...given),
});
const baton = useBaton({ plugins: { tools: [credit, { id: 'unused', run: () => null }] } });

const CREDIT = { call: 'credit', with: { amount: 10 }, save: 'result' };
const configure = (keys, step = CREDIT) =>
  baton.configure({
    tools: keys ? { id: 'credit', ...keys } : [],
    agents: { id: 'steps', steps: [step, { reply: 'Done: {{ result.id }}' }] },
  });
async function afterWriting(...texts) {
  const ticket = baton.ticket();
  const customer = { id: ticket.id, attributes: { tier: 'gold' } };
  for (const text of texts) await ticket.customer(text, { ticket: { customer } });
  return ticket;
}

beforeEach(() => {
  run = jest.fn(async () => ({ id: 'C-1' }));
});

test('a model is offered the schema, and the tool gets parsed and bound arguments with its context', async () => {
  await baton.configure({ chat: true, agents: { id: 'clerk', instructions: 'Go.', tools: 'credit' } });
  baton.model.script([
    calls('credit', { amount: 7 }),
    calls('credit', { amount: 10, tier: 'platinum' }),
    says('Done.'),
  ]);
  const ticket = await afterWriting('A credit, please');

  const [first, second] = baton.model.requests;
  expect(first.body.tools[0].function).toMatchObject({
    description: 'Gives a credit.',
    parameters: { required: ['amount'] },
  });
  expect(first.raw).not.toMatch(/gold|unused/);
  expect(second.raw).toContain('amount: must be a multiple of 5');
  const [{ key }] = await ticket.history('write.started');
  expect(run.mock.calls).toMatchObject([
    [
      { amount: 10, currency: 'EUR', tier: 'gold' },
      { ticket: { id: ticket.id }, identity: null, idempotencyKey: key },
    ],
  ]);
});

test("the configuration's guards apply to it, and show its defaults", async () => {
  await configure({ confirm: '{{ args.amount }} {{ args.currency }}?', approval: 'args.amount > 5' });
  const ticket = await afterWriting('A credit', 'yes');
  expect(run).not.toHaveBeenCalled();
  await ticket.decide(true);
  expect(ticket.replies()).toEqual(['10 EUR?', 'Done: C-1']);
});

test.each([
  [{}, { name: 'Ada', verified: false }],
  [{ verified: false }, { name: 'Ada', email: 'ada@example.com', verified: false }],
])('with %j it is told %j of a customer who is not verified', async (keys, told) => {
  await configure({ bind: { tier: 'none' }, repeat: true, ...keys });
  const customer = { name: 'Ada', email: 'ada@example.com', verified: false };
  await baton.ticket().customer('A credit', { ticket: { customer } });
  expect(run.mock.calls[0][1].ticket.customer).toEqual(told);
});

test('a refusal is a result, and troubles nobody', async () => {
  await configure(null, { ...CREDIT, onError: { reply: '{{ result.error }}' } });
  run.mockRejectedValue(new ToolRefusal('The account is closed.'));
  const ticket = await afterWriting('A credit');
  expect(ticket.replies()).toEqual(['The account is closed.']);
  expect(await ticket.view()).toMatchObject({ needsHuman: false });
});

describe('a write that is not idempotent', () => {
  test.each([
    ['throws', () => Promise.reject(new Error('socket hang up'))],
    ['hangs', () => gate().passed],
  ])('is run once when it %s, and again only after an approval', async (_, fail) => {
    await configure({ timeout: '200ms' }, { ...CREDIT, onError: { reply: 'It failed.' } });
    run.mockImplementationOnce(fail);
    const ticket = await afterWriting('A credit');
    expect(ticket.notes()).toEqual([expect.stringMatching(/may or may not/)]);
    expect(ticket.replies()).toEqual([]);
    expect((await ticket.customer('Any news?')).pause.text).toMatch(/unknown whether it ran/);
    expect(run).toHaveBeenCalledTimes(1);
    await ticket.decide(true);
    expect(ticket.replies()).toEqual(['Done: C-1']);
  });
});

test('an idempotent write is tried again under its key', async () => {
  await configure({ idempotent: true });
  run.mockRejectedValueOnce(new Error('socket hang up'));
  expect((await afterWriting('A credit')).replies()).toEqual(['Done: C-1']);
  expect(run.mock.calls[1][1].idempotencyKey).toBe(run.mock.calls[0][1].idempotencyKey);
});

test('a write whose result is not JSON is done all the same', async () => {
  await configure();
  run.mockResolvedValue({ id: 1n });
  expect(await (await afterWriting('A credit')).history('tool.called')).toMatchObject([
    { outcome: { ok: true } },
  ]);
});

test("a customer's attributes add up, take in unknown keys, and go with the customer", async () => {
  await baton.configure({});
  const ticket = await afterWriting('Hello');
  const { customer } = await ticket.update({ customer: { region: 'EU', attributes: { orders: [1] } } });
  expect(customer).toEqual({ id: ticket.id, attributes: { tier: 'gold', region: 'EU', orders: [1] } });
  expect((await ticket.update({ customer: { id: 'eve' } })).customer).toEqual({ id: 'eve' });
  const tooLarge = { type: 'ticket.updated', ticket: { customer: { notes: 'x'.repeat(20_000) } } };
  expect((await ticket.post(tooLarge)).status).toBe(400);
});
