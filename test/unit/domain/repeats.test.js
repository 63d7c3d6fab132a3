import fc from 'fast-check';
import { customerNamesOf, isAlike } from '../../../domain/rules/repeats.ts';
import { approvalOf } from '../../../domain/views/summary.ts';
import { Autopilot } from './autopilot.js';
import { call, DAY, END, reply, SHOP, START, working } from './scenario.js';

const alike = (a, b, tool) => isAlike(tool, { tool: 'refund', args: a }, { tool: 'refund', args: b });
const withCancel = (keys) => ({
  tools: SHOP.tools.map((tool) => (tool.id === 'cancel' ? { ...tool, ...keys } : tool)),
});
const cancelled = (changes) =>
  working('assistant', changes)
    .chooses(call('cancel', { order: 7, reason: 'late' }))
    .returns(1);
const askedAgain = (it, args = { order: 7, reason: 'It took too long' }) =>
  it.chooses(reply(), END).delivered().customerWrites('again').chooses(call('cancel', args));

test.each([
  [{ order: '7', reason: 'damaged' }, { order: '7', reason: 'broken' }, true],
  [{ order: '7', customerNote: 'Order 7 broke' }, { order: '7' }, true],
  [{ order: '7', context: 'damaged' }, { order: '7', context: 'The lamp was in pieces' }, true],
  [{ input: { id: '#A7', amount: '50.00', memo: 'x' } }, { input: { id: 'a7', amount: 50 } }, true],
  [{ order: '7', amount: '50,00' }, { order: '7', amount: 50, currency: 'EUR' }, true],
  [{ city: 'Graz' }, { phone: '0316 1' }, false],
  [{ items: [1, 2] }, { items: [2, 1] }, true],
  [{ items: [1, 1] }, { items: [1, 2] }, false],
  [{ order: '7', reason: 'late' }, { order: '8', reason: 'late' }, false],
  [{ order: '7', amount: 5 }, { order: '7', amount: 50 }, false],
  [{ item: 'desk lamp' }, { item: 'glass vase' }, false],
  [{ street: '12 rue de la Paix' }, { street: '3 rue du Bac' }, false],
  [{ noteId: 'N-1' }, { noteId: 'N-2' }, false],
  [{ zip: '01067' }, { zip: '1067' }, false],
])('%j and %j are the same write: %s', (a, b, expected) => {
  expect([alike(a, b), alike(b, a)]).toEqual([expected, expected]);
});

test('no wording of a reason makes another write, and another order always does', () => {
  fc.assert(
    fc.property(fc.lorem(), fc.lorem(), fc.nat(), fc.nat(), (one, other, order, step) => {
      expect(alike({ order, reason: one }, { order: String(order), reason: other })).toBe(true);
      expect(alike({ order, reason: one }, { order: order + step + 1, reason: one })).toBe(false);
    }),
    { seed: 1 },
  );
});

test('once names the arguments that count, prose or not', () => {
  expect(alike({ order: 7, amount: 5 }, { order: 7, amount: 9 }, { once: ['order'] })).toBe(true);
  expect(alike({ text: 'Call them' }, { text: 'Write to them' }, { once: ['text'] })).toBe(false);
});

test('a customer is known by their id, their address and their identity', () => {
  const namesOf = (customer, identity = null) => customerNamesOf({ fields: { customer }, identity });
  expect(namesOf({ id: '7', email: 'Ann@Example.com' })).toEqual(['id:7', 'email:ann@example.com']);
  expect(namesOf(null, { zip: 1, user: 'a' })).toEqual(namesOf({ name: 'Ann' }, { user: 'a', zip: '1' }));
  expect(namesOf({ name: 'Ann' })).toEqual([]);
});

describe('a write that looks like a repeat', () => {
  test.each([
    ['in the same turn', (it) => it.chooses(call('cancel', { order: 7, reason: 'slow' }))],
    ['when the customer asks again', askedAgain],
  ])('waits for an approval %s, and then runs under a key of its own', (_, repeat) => {
    const it = repeat(cancelled());
    expect(it.view.pause).toMatchObject({ reason: 'approval', text: expect.stringContaining('already ran') });
    it.delivered().decides(true, { by: 'kim' }).returns(2);
    expect(new Set(it.entries('write.started').map(({ key }) => key)).size).toBe(2);
  });

  test.each([
    ['the tool may repeat', () => askedAgain(cancelled(withCancel({ repeat: true })))],
    ['it is for another order', () => askedAgain(cancelled(), { order: 8, reason: 'late' })],
    ['the first is older than the window', () => askedAgain(cancelled().after(31 * DAY))],
  ])('runs unasked if %s', (_, repeat) => {
    expect(repeat().pending).toEqual(['call']);
  });

  test('needs an approval after an unknown outcome, even if the tool is idempotent, and keeps the key', () => {
    const it = working('assistant', withCancel({ idempotent: true }))
      .chooses(call('cancel', { order: 7, reason: 'late' }))
      .fails('call', 'no answer', true)
      .delivered()
      .customerWrites('news')
      .routedTo('assistant')
      .chooses(call('cancel', { order: 7, reason: 'slow' }));
    expect(it.view.pause.text).toContain('unknown whether it ran');
    const [first, second] = it.decides(true).entries('write.started');
    expect(second.key).toBe(first.key);
  });

  test('is approved again if another ticket made it after the approver was asked', () => {
    const elsewhere = [{ id: 'x-1', ticketId: 'T-2', state: 'done', at: START, by: null }];
    const it = working()
      .chooses(call('refund', { order: 7 }))
      .prepared({ approval: { preview: null } })
      .decides(true)
      .completes('call', { outcome: { ok: false }, identity: null, isHeldBack: true, elsewhere });
    expect(it.view.pause.text).toMatch(/already ran .*ticket T-2/);
    expect(it.decides(true).pending).toContain('call');
  });

  test('is still said to have run after a repeat of it was rejected', () => {
    const it = askedAgain(cancelled()).decides(false, { by: 'kim' });
    expect(it.chooses(call('cancel', { order: 7 })).view.pause.text).toMatch(/already ran.*rejected by kim/);
  });

  test('is refused to an automation, with the remedy', async () => {
    const it = new Autopilot({
      agents: [],
      workflows: { id: 'sync', repeat: true, steps: { call: 'cancel' } },
    });
    await (await it.customerWrites('m1').run()).customerWrites('m2').run();
    expect(it.called).toHaveLength(1);
    expect(it.entries('failed')[0].reason).toContain('repeat: true');
  });
});

test('an approver is told of a write that ran, also when its repeat was rejected since', () => {
  const it = askedAgain(cancelled())
    .delivered()
    .decides(false, { by: 'sam' })
    .chooses(call('cancel', { order: 7, reason: 'again' }));
  expect(approvalOf(it.world.config, it.ticket).call.earlier).toMatchObject([
    { state: 'done' },
    { state: 'rejected', by: 'sam' },
  ]);
});
