import { missedEvents } from '../../../connectors/missed.ts';
import { newTicket } from '../../../domain/model/ticket.ts';

const NOW = Date.parse('2026-03-02T12:00:00Z');
const HOUR_MS = 3600_000;

const message = (id, from, agoMs = 0) => ({
  type: 'message',
  id,
  from,
  text: id,
  at: new Date(NOW - agoMs).toISOString(),
});

/** The ticket has the messages named in `known`, and the last of them is its customer's latest. */
function missed(messages, known, { isResolved = false, ...state } = {}) {
  const times = new Map(known.map((id) => [id, Date.parse(messages.find((each) => each.id === id).at)]));
  const id = known.at(-1);
  const lastMessage = id ? { id, writtenAt: times.get(id) } : null;
  const blank = newTicket('cw:1', 'key');
  const ticket = { ...blank, ...state, conversation: { ...blank.conversation, lastMessage, ...state } };
  return missedEvents(ticket, { messages, isResolved }, times, NOW);
}

const live = (events) =>
  events.filter(({ historical }) => !historical).map(({ id, ticket }) => ticket?.status ?? id);

describe('while catching up', () => {
  const catchUp = { taskId: 'key-1', isDone: false };

  test('history stays history when an earlier attempt sent only part of it', () => {
    const messages = [
      message('first', 'customer', 50 * HOUR_MS),
      message('answer', 'teammate', 49 * HOUR_MS),
      message('thanks', 'customer', 48 * HOUR_MS),
      message('new', 'customer'),
    ];
    const events = missed(messages, ['first', 'new'], { catchUp });
    expect(events.map(({ id }) => id)).toEqual(['answer', 'thanks']);
    expect(live(events)).toEqual([]);
  });

  test('history changes no field, except that its sender was not verified', () => {
    const old = (id, verified) => ({
      ...message(id, 'customer', 50 * HOUR_MS),
      ticket: { team: 'sales', customer: { id: '7', verified } },
    });
    const events = missed([old('own', true), old('forged', false), message('new', 'customer')], ['new'], {
      catchUp,
    });
    expect(events.map(({ ticket }) => ticket)).toEqual([{}, { customer: { verified: false } }]);
  });

  test('a teammate who replied between two waiting messages is no history', () => {
    const messages = [
      message('one', 'customer', 9000),
      message('mine', 'teammate', 5000),
      message('two', 'customer'),
    ];
    const waiting = [{ id: 'one' }, { id: 'two' }];
    expect(live(missed(messages, ['one', 'two'], { catchUp, waiting }))).toEqual(['mine']);
  });

  test('the message that prompted it is answered, however long an outage held it up', () => {
    const messages = [message('old', 'customer', 50 * HOUR_MS), message('held up', 'customer', 3 * HOUR_MS)];
    expect(live(missed(messages, [], { catchUp }))).toEqual(['held up']);
  });
});

describe('once caught up', () => {
  const catchUp = { taskId: null, isDone: true };

  test.each(['teammate', 'bot'])(
    'what was too old to keep after a reply by a %s is not answered later',
    (from) => {
      const old = Array.from({ length: 130 }, (_, index) =>
        message(`old ${index}`, 'customer', 48 * HOUR_MS),
      );
      const messages = [message('answer', from, 49 * HOUR_MS), ...old, message('new', 'customer')];
      const kept = missed(messages, ['new']).map(({ id }) => id);
      expect(missed(messages, [...kept, 'new'], { catchUp })).toEqual([]);
    },
  );

  test('a resolution does not bury a message that may have been written after the status was read', () => {
    const messages = [message('one', 'customer', 9000), message('two', 'customer')];
    expect(live(missed(messages, ['one'], { catchUp, isResolved: true }))).toEqual(['two']);
    expect(live(missed(messages, ['one', 'two'], { catchUp, isResolved: true }))).toEqual(['resolved']);
  });

  test("Baton's own resolution, which it is about to undo, is not taken for the team's", () => {
    const outbox = [{ action: { type: 'ticket.updated', ticket: { status: 'open' } } }];
    expect(missed([message('one', 'customer')], ['one'], { catchUp, isResolved: true, outbox })).toEqual([]);
  });
});
