import { parseSignal } from '../../client/events.ts';

test('an edited execution that 0.2.0 sent under a type of its own is still read', () => {
  const event = { id: 'e1', intentId: 'abc-3', reply: 'Two vouchers?' };
  expect(parseSignal({ ...event, type: 'intent.execute_edited' }).data).toEqual({
    ...event,
    type: 'intent.execute',
  });
});
