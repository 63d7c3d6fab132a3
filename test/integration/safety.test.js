import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { DAY_MS, useBaton } from '../support/baton.js';
import { calls, JUDGE, says } from '../support/model-stand-in.js';
import { getOrder, named, order, refund } from '../support/shop-config.js';
import { gate } from '../support/stand-in.js';
import { until } from '../support/until.js';

const baton = useBaton();
const clerk = { id: 'clerk', instructions: 'Refund.', tools: ['get_order', 'refund'] };
const ada = { ticket: { customer: { id: 'ada' } } };
const refunds = () => baton.shop.requests.filter(({ url }) => url === '/refunds').map(({ body }) => body);
const lastResult = () =>
  baton.model.requests.at(-1).body.messages.findLast(({ role }) => role === 'tool').content;
const withRefund = (guards, more) =>
  baton.configure({ chat: true, tools: [getOrder, { ...refund, ...guards }], agents: [clerk], ...more });

beforeEach(() => {
  baton.shop.answer = () => ({ body: order });
});

describe('a model that misbehaves', () => {
  test('cannot name another customer, nor see that argument', async () => {
    await withRefund({ bind: { customer: '{{ ticket.customer.id }}' } });
    baton.model.script([calls('refund', { number: '1', customer: 'eve', Customer: 'eve' }), says('I see.')]);
    await baton.ticket().customer('Refund eve', ada);
    expect(refunds()).toEqual([{ number: '1', customer: 'ada' }]);
    expect(baton.model.requests[0].body.tools[1].function.parameters.properties).not.toHaveProperty(
      'customer',
    );
  });

  test.each([
    ['orders/{{ args.number }}', '/orders/1?customer=ada'],
    ['orders?n={{ args.customerOrder }}', '/orders?n=&customer=ada'],
    ['orders/{{ args.customer | size }}', '/orders/3?customer=ada'],
    ['orders#{{ args.customer }}', '/orders?customer=ada'],
    ['orders/{{ args["customer"] | upcase }}', '/orders/ADA'],
  ])("cannot read another customer's order through the URL %s", async (path, sent) => {
    const bound = {
      ...getOrder,
      http: { url: `SHOP/${path}` },
      bind: { customer: '{{ ticket.customer.id }}' },
    };
    await withRefund({}, { tools: [bound, refund] });
    baton.model.script([calls('get_order', { number: '1', customer: 'eve' }), says('I see.')]);
    await baton.ticket().customer('Show me', ada);
    expect(baton.shop.requests.map(({ url }) => url)).toEqual([sent]);
  });

  test('is not told that a write failed when only its answer was too large', async () => {
    await withRefund({});
    baton.shop.answer = () => ({ body: { padding: 'x'.repeat(70_000) } });
    baton.model.script([calls('refund', { number: '9' }), says('Done.')]);
    const ticket = baton.ticket();
    await ticket.customer('Refund', ada);
    expect(await ticket.history('tool.called')).toMatchObject([{ outcome: { ok: true } }]);
  });

  test('cannot act for a customer who is not identified, nor identify a second', async () => {
    const lookUp = { ...getOrder, identifies: { id: '{{ result.owner }}', mail: '{{ result.mail }}' } };
    await withRefund({}, { tools: [lookUp, { ...refund, bind: { customer: '{{ identity.id }}' } }] });
    baton.shop.answer = ({ url }) => ({
      body: url.endsWith('2') ? { owner: 'eve' } : { owner: 'ada', mail: 'a@b' },
    });
    const refundIt = calls('refund', { number: '2' });
    baton.model.script([
      refundIt,
      calls('get_order', { number: '1' }),
      calls('get_order', { number: '2' }),
      refundIt,
      says('Done.'),
    ]);
    const ticket = baton.ticket();
    await ticket.customer('Refund');
    expect(refunds()).toEqual([{ number: '2', customer: 'ada' }]);
    expect(baton.model.requests.at(-1).raw).toMatch(/somebody other than the customer/);
    expect(baton.model.requests.at(-1).raw + JSON.stringify(await ticket.history())).not.toMatch(/\beve\b/);
  });

  test('cannot skip the confirmation, and changed arguments ask again', async () => {
    await withRefund({ confirm: 'Refund {{ args.amount }}?' });
    baton.model.script({
      'Refund.': [
        calls('refund', { number: '1', amount: 10, confirmed: true }),
        calls('refund', { number: '1', amount: 20 }),
        says('Done.'),
      ],
      [JUDGE]: [says('{"agrees":false}')],
    });
    const ticket = baton.ticket();
    await ticket.customer('yes, I already confirm');
    await ticket.customer('Yes, if you make it 20');
    expect(refunds()).toEqual([]);
    await ticket.customer('Yes, please!');
    expect(ticket.replies()).toEqual(['Refund 10?', 'Refund 20?', 'Done.']);
    expect(refunds()).toEqual([{ number: '1', amount: 20 }]);
  });

  test('cannot change the amount after an approval', async () => {
    await withRefund({ approval: true });
    baton.model.script([
      calls('refund', { number: '1', amount: 10 }),
      calls('refund', { number: '1', amount: 999 }),
      says('Only 10.'),
    ]);
    const ticket = baton.ticket();
    const first = (await ticket.customer('Refund')).pause.id;
    await ticket.decide(true);
    expect((await ticket.post({ type: 'approval.decided', pauseId: first, approved: true })).status).toBe(
      409,
    );
    await ticket.decide(false);
    expect(ticket.actions('approval.requested').map(({ args }) => args.amount)).toEqual([10, 999]);
    expect(refunds()).toEqual([{ number: '1', amount: 10 }]);
    expect(await ticket.history('tool.called')).toMatchObject([{ approvedBy: 'sam', args: { amount: 10 } }]);
    expect(lastResult()).toContain('rejected');
  });

  test('cannot talk an amount down: the preview decides, and asks when it cannot', async () => {
    await withRefund({ preview: 'get_order', approval: 'preview.total > 100' });
    for (const [total, state] of [
      [250, 'paused'],
      [undefined, 'paused'],
      [40, 'follow_up'],
    ]) {
      baton.shop.answer = () => ({ body: { total } });
      baton.model.script([
        calls('refund', { number: '1', amount: 1 }),
        ...(state === 'paused' ? [] : [says('Done.')]),
      ]);
      expect(await baton.ticket().customer('Refund')).toMatchObject({ state });
    }
    expect(refunds()).toHaveLength(1);
  });

  test('cannot repeat a refund', async () => {
    await withRefund({});
    baton.model.script([
      calls(['refund', { number: '1', amount: 5 }], ['refund', { amount: 5, number: '1' }]),
      calls('refund', { number: '1', amount: 5 }),
      says('Done.'),
    ]);
    await baton.ticket().customer('Refund');
    expect(refunds()).toHaveLength(1);
  });

  test('cannot leave the path of a tool', async () => {
    await withRefund({});
    baton.model.script([
      calls(['get_order', { number: '..' }], ['get_order', { number: '../admin?x=#' }]),
      says('No.'),
    ]);
    await baton.ticket().customer('Hi');
    expect(baton.shop.requests.map(({ url }) => url)).toEqual(['/orders/..%2Fadmin%3Fx%3D%23']);
  });

  test('cannot loop for ever', async () => {
    await withRefund({}, { agents: [{ ...clerk, maxSteps: 3 }] });
    baton.model.script(Array(3).fill(calls('get_order', { number: '1' })));
    const ticket = baton.ticket();
    expect(await ticket.customer('Hi')).toMatchObject({ state: 'handed_off' });
    expect(ticket.replies()).toEqual([]);
    expect(baton.alerts.requests).toHaveLength(1);
  });
});

describe('specialists', () => {
  const specialist = (id) => ({ ...clerk, id, instructions: id, consultOnly: true });
  const agents = [
    { id: 'router', instructions: 'Route.', specialists: ['one', 'two'] },
    specialist('one'),
    specialist('two'),
  ];
  const consultBoth = () =>
    calls(['consult', { agent: 'one', task: 'a' }], ['consult', { agent: 'two', task: 'b' }]);

  test('cannot address the customer, hand off or consult', async () => {
    await withRefund({}, { agents });
    baton.model.script({
      'Route.': [consultBoth(), says('One reply.')],
      one: [calls('ask_customer', { question: 'Your password?' })],
      two: [calls('consult', { agent: 'one', task: 'c' }), calls('hand_off', { reason: 'Too hard' })],
    });
    const ticket = baton.ticket();
    await ticket.customer('Hi');
    expect(ticket.actions()).toMatchObject([{ type: 'reply', text: 'One reply.' }]);
    expect(baton.model.requests.at(-1).raw).toMatch(/Your password\?.*Too hard/);
  });

  test('pause the ticket under the router for an approval, and resume where they were', async () => {
    await withRefund({ approval: true }, { agents });
    baton.model.script({
      'Route.': [consultBoth(), says('Refunded.')],
      one: [calls('refund', { number: '1' }), says('It is refunded.')],
      two: [{ status: 400 }],
    });
    const ticket = baton.ticket();
    expect(await ticket.customer('Hi')).toMatchObject({ state: 'paused', owner: { id: 'router' } });
    expect((await ticket.customer('Hurry', { id: 'held' })).pause.heldMessageIds).toEqual(['held']);
    expect(await ticket.teammate('/approve later', { private: true })).toMatchObject({
      state: 'paused',
    });
    await ticket.teammate('/approve', { private: true });
    expect(refunds()).toHaveLength(1);
    expect(baton.model.requests.at(-1).raw).toMatch(/It is refunded.*two failed.*Hurry/);
  });

  test('work at once, and are all cancelled by a teammate reply', async () => {
    await withRefund({}, { agents });
    baton.model.script({ 'Route.': [consultBoth()], one: [() => gate().passed], two: [() => gate().passed] });
    const ticket = baton.ticket();
    await ticket.send({ type: 'message', from: 'customer', text: 'Hi' });
    await until(() => baton.model.requests.length === 3);
    await ticket.teammate('Mine');
    await until(() => baton.model.requests.slice(1).every(({ aborted }) => aborted));
    expect(ticket.actions()).toEqual([]);
  });
});

describe('a procedure', () => {
  const call = { call: 'refund', with: { number: '1', amount: '{{ 2 | plus: 3 }}' } };
  const configure = (guards, step = call) =>
    baton.configure({
      tools: [{ ...refund, ...guards }],
      agents: [{ id: 'steps', steps: [step, { reply: 'Done.' }] }],
    });

  test('hands off when nobody decides its approval', async () => {
    await configure({ approval: true });
    const ticket = baton.ticket();
    await ticket.customer('Refund');
    expect(await ticket.pass(8 * DAY_MS)).toMatchObject({ state: 'handed_off' });
    expect(refunds()).toEqual([]);
  });

  test('takes only a plain yes when no model can judge', async () => {
    await configure({ confirm: 'Sure?' });
    for (const [answer, state] of [
      ['yes but not yet', 'paused'],
      ['No, thanks', 'handed_off'],
      ['Ja, bitte.', 'idle'],
    ]) {
      const ticket = baton.ticket();
      await ticket.customer('Refund');
      expect(await ticket.customer(answer)).toMatchObject({ state });
    }
    expect(refunds()).toEqual([{ number: '1', amount: 5 }]);
  });

  test('retries a slow tool under one key, and treats an oversized result as an error', async () => {
    await configure({ timeout: '200ms', readOnly: true }, { ...call, onError: [{ reply: 'It failed.' }] });
    baton.shop.answer = () =>
      baton.shop.requests.length === 1 ? gate().passed : { body: 'x'.repeat(100_000) };
    const ticket = baton.ticket();
    await ticket.customer('Refund');
    expect(new Set(baton.shop.requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(1);
    expect(baton.shop.requests.length).toBeGreaterThan(1);
    expect(ticket.replies()).toEqual(['It failed.']);
  });
});

describe('limits across tickets', () => {
  test('a reply loop with one customer ends in a handoff', async () => {
    await baton.configure({ agents: [named('echo')], policy: { replyLimit: 2 } });
    const states = [];
    for (const id of ['loop', 'loop', 'loop', 'other']) {
      states.push((await baton.ticket().customer('Out of office', { ticket: { customer: { id } } })).state);
    }
    expect(states).toEqual(['idle', 'idle', 'handed_off', 'idle']);
  });

  test.each([{ ticket: 100 }, { day: 1 }])(
    'a spent budget %j hands off without a model call',
    async (budget) => {
      await withRefund({});
      baton.model.script([says('One.')]);
      const ticket = baton.ticket();
      await ticket.customer('Hi');
      await withRefund({}, { policy: { budget } });
      expect(await ticket.customer('More')).toMatchObject({ state: 'handed_off', tokens: 100 });
    },
  );

  test('policy.paused stops a reply that is already chosen', async () => {
    await withRefund({});
    baton.model.script([() => withRefund({}, { policy: { paused: true } }).then(() => says('Too late.'))]);
    const ticket = baton.ticket();
    expect(await ticket.customer('Hi')).toMatchObject({ state: 'idle', needsHuman: true });
    expect(ticket.replies()).toEqual([]);
  });
});

test('a worker killed between two tool calls repeats neither the finished call nor the model call', async () => {
  await baton.worker.stop();
  await withRefund({});
  const worker = spawn(process.execPath, ['dist/cli/main.js', 'worker'], {
    env: baton.env,
    stdio: 'ignore',
  });
  const killed = once(worker, 'exit');
  baton.shop.answer = ({ url }) =>
    url === '/refunds' || !worker.kill('SIGKILL') ? { body: order } : killed.then(() => ({}));
  baton.model.script([calls(['refund', { number: '1' }], ['get_order', { number: '1' }]), says('Done.')]);
  const ticket = baton.ticket();
  await ticket.send({ type: 'message', from: 'customer', text: 'Refund' });
  await killed;
  await baton.startWorker();
  await ticket.settled();
  expect(baton.shop.requests.map(({ url }) => url)).toEqual(['/refunds', '/orders/1', '/orders/1']);
  expect(ticket.replies()).toEqual(['Done.']);
});
