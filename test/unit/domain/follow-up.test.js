import { answered, DAY, END, reply, SECOND, withAgent, working } from './scenario.js';

describe('a ticket in follow-up', () => {
  test('gives the next message to the same agent, with its context, without routing', () => {
    const it = working('tracking');
    const memory = { saved: { order: 7 }, steps: [], awaiting: null, dialogue: [] };
    it.completes('choose', { actions: [reply(), END], memory }).delivered();
    it.after(30 * DAY - 2 * SECOND).customerWrites('m2');
    expect(it.entries('routed').at(-1)).toMatchObject({ stage: 'existing', winner: 'tracking' });
    expect(it.task('choose').run.memory).toMatchObject({
      saved: { order: 7 },
      steps: [reply('Here is the link.')],
    });
  });

  test('counts the window from the latest reply', () => {
    const it = answered().after(DAY).customerWrites('m2').chooses(reply(), END).delivered();
    expect(it.deadline.at).toBe(it.now + 30 * DAY);
  });

  test('keeps the window as it was after a quiet end', () => {
    const it = answered();
    const { deadline } = it;
    it.after(DAY).customerWrites('m2').chooses(END);
    expect(it.deadline).toEqual(deadline);
    expect(it.pending).toEqual([]);
    expect(it.view.needsHuman).toBe(false);
  });

  test.each([
    ['a teammate reply', (it) => it.teammateReplies()],
    ['the window', (it) => it.after(30 * DAY)],
  ])('is ended by %s, and the agent sits out one decision', (_, when) => {
    const it = when(answered('tracking'));
    expect(it.view).toMatchObject({ state: 'idle', owner: null, lastAgent: 'tracking' });
    expect(it.customerWrites('m2').ticket.routing.sittingOut).toBe('tracking');
    expect(it.routedTo(null).customerWrites('m3').ticket.routing.sittingOut).toBeNull();
    expect(it.routedTo('tracking').task('choose').turn.continues).toBeNull();
  });

  test('is over for a message that comes before an overdue timer fires', () => {
    const it = answered();
    it.now += 31 * DAY;
    expect(it.customerWrites('m2').pending).toEqual(['route']);
  });

  test('survives resolution, also in the middle of a later turn', () => {
    const resolved = { status: 'resolved' };
    expect(answered().updated(resolved).customerWrites('m2').pending).toEqual(['choose']);
    expect(answered().customerWrites('m2').updated(resolved).view.state).toBe('follow_up');
  });

  test('takes the latest configuration, but its deadline does not move', () => {
    const it = answered();
    const { deadline } = it;
    expect(it.reconfigured({ policy: { followUpWindow: '1h' } }).deadline).toEqual(deadline);
    expect(it.customerWrites('m2').task('choose').turn.configVersion).toBe(2);
  });

  test.each([{ enabled: false }, { mode: 'suggest' }, { consultOnly: true }])(
    'is routed afresh once the agent has %j',
    (changes) => {
      const it = answered('tracking').reconfigured(withAgent('tracking', changes));
      expect(it.customerWrites('m2').pending).toEqual(['route']);
    },
  );
});
