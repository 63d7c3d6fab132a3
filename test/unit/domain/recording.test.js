import { newTicket } from '../../../domain/model/ticket.ts';
import { answersIn } from '../../../domain/recording/answers.ts';
import { Disguise } from '../../../domain/recording/disguise.ts';
import { detailsIn, detailsOfIdentity } from '../../../domain/recording/personal.ts';
import { recordingOf } from '../../../domain/recording/recording.ts';

const masked = (data, ownWords = '') => new Disguise(detailsIn(data), [], ownWords).json(data);

describe('masking', () => {
  test.each([
    ['Write to Jo.Berg@mail.test.', 'Write to person1@example.com.'],
    ['/track?to=jo%40mail.test', '/track?to=person1%40example.com'],
    ['+43 660 1234567 or 0660/123 45 67', '+43 660 5550100 or 0660/555 01 00'],
    ['(212) 867-5309', '(212) 555-0100'],
    ['4242 4242 4242 4242', '0000 0000 0000 4242'],
    ['DE89370400440532013000', 'DE00000000000000003000'],
    ['My name is Jo Berg. Regards, BERG', 'My name is Alex Doe. Regards, DOE'],
  ])('turns %s into %s', (real, standIn) => {
    expect(masked(real)).toBe(standIn);
  });

  test.each([
    'Order 1234567890 of 01.02.2026',
    'At 2026-03-02T09:05:00.000Z, for 0.99',
    { item: { name: 'Lamp' } },
  ])('leaves %j alone', (data) => {
    expect(masked(data)).toEqual(data);
  });

  test('gives an id one stand-in, as a number, in a text and as a key', () => {
    expect(masked({ user_id: 4711, text: 'I am 4711', orders: { 4711: 14711 } })).toEqual({
      user_id: 9991,
      text: 'I am 9991',
      orders: { 9991: 14711 },
    });
  });

  test('spares a word of the configuration that is also a name', () => {
    expect(masked({ first_name: 'Will', text: 'Will will wait' }, 'We will write').text).toBe(
      'Alex will wait',
    );
  });

  test('never gives somebody a name that is real on the ticket', () => {
    expect(masked({ first_name: 'Alex' })).toEqual({ first_name: 'Doe' });
  });

  test('takes an identity for personal, but for its plain words', () => {
    expect(detailsOfIdentity({ ref: 'A-17', tier: 'gold' })).toEqual([{ kind: 'id', value: 'A-17' }]);
  });
});

describe('the answers of tools', () => {
  const called = (outcome) => ({ type: 'tool.called', tool: 'get', args: {}, outcome });
  const gave = (value) => called({ ok: true, value });

  test('are given to a step only where they change', () => {
    expect(answersIn([[gave(1)], [gave(1)], [gave(1), gave(2)]]).changes).toEqual([
      {},
      {},
      {
        get: [
          { with: {}, returns: 1, once: true },
          { with: {}, returns: 2 },
        ],
      },
    ]);
  });

  test('keep an unknown outcome unknown', () => {
    const { first } = answersIn([[called({ ok: false, error: 'No answer came.', unknown: true })]]);
    expect(first.get[0].fails).toBe(504);
  });
});

describe('a recording', () => {
  const at = '2026-03-02T10:00:00.000Z';
  const wrote = (text, more) => ({ type: 'message', messageId: text, from: 'customer', ...more });
  const WORKING = { type: 'state', state: 'working' };
  const STARTED = { type: 'started' };

  function recorded(...entries) {
    const messages = entries.flatMap(({ messageId: id, ...entry }) =>
      id ? { ...entry, id, text: id, attachments: [] } : [],
    );
    const history = entries.map((entry) => ({ ...entry, at }));
    return recordingOf({
      ticket: newTicket('t', ''),
      history,
      messages,
      suggestions: [],
      now: Date.parse(at),
    });
  }

  test.each([
    [
      'before the owner started',
      [wrote('a'), WORKING, wrote('b')],
      [{ customer: 'a', together: [{ customer: 'b' }] }],
    ],
    [
      'during a call',
      [wrote('a'), WORKING, STARTED, wrote('b'), { type: 'model.called', actor: {} }],
      [{ customer: 'a', meanwhile: [{ customer: 'b' }] }],
    ],
    [
      'from before Baton met the ticket',
      [wrote('a'), WORKING, wrote('b', { historical: true })],
      [{ customer: 'b', historical: true }, { customer: 'a' }],
    ],
    [
      'as a note that is a command',
      [
        wrote('/approve', { from: 'teammate', private: true }),
        { type: 'approval.decided', approved: true, by: 'sam' },
      ],
      [{ approve: true, by: 'sam' }],
    ],
  ])('places a message that came %s', (_, entries, actions) => {
    expect(recorded(...entries).steps.map(({ action }) => action)).toEqual(actions);
  });

  test('ends where a scenario cannot follow, and says why', () => {
    expect(recorded(wrote('a'), wrote('b', { edits: 'a' }), wrote('c'))).toMatchObject({
      steps: [{ action: { customer: 'a' } }],
      cutShort: 'A message was edited, which a scenario cannot play.',
    });
  });
});
