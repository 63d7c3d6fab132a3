import {
  answered,
  ask,
  call,
  DAY,
  END,
  given,
  handoff,
  reply,
  START,
  withAgent,
  working,
} from './scenario.js';

describe('a working owner that finishes', () => {
  test('loses the live assignment and keeps the follow-up for 30 days', () => {
    const it = answered('tracking');
    expect(it.view).toMatchObject({ state: 'follow_up', status: 'replied', activeAgent: null });
    expect(it.view.lastAgent).toBe('tracking');
    expect(it.ticket.routing.agents).toEqual(['tracking']);
    expect(it.deadline).toEqual({ at: it.now + 30 * DAY, for: 'follow-up' });
    expect(it.sent('ticket.updated')).toEqual([]);
  });

  test.each(['one-shot', 'cancellation', 'classic'])('opens no window when it is %s', (owner) => {
    expect(answered(owner).view).toMatchObject({ state: 'idle', status: 'replied', owner: null });
  });

  test('may do so quietly, which opens no window', () => {
    const it = working().chooses(END);
    expect(it.view.state).toBe('idle');
    expect(it.view.needsHuman).toBe(false);
    expect(it.pending).toEqual([]);
  });

  test('resolves after its reply, and keeps the follow-up', () => {
    const it = working().chooses({ type: 'resolve' }, reply(), END).delivered();
    expect(it.entries('delivered').map(({ action }) => action.type)).toEqual(['reply', 'ticket.updated']);
    expect(it.view).toMatchObject({ state: 'follow_up', status: 'resolved' });
  });

  test('does not resolve a ticket whose reply never arrived', () => {
    const it = working().chooses(reply(), { type: 'resolve' }, END).fails('deliver');
    expect(it.view).toMatchObject({ status: 'open', needsHuman: true });
  });

  test('may make the ticket human-only and still say so', () => {
    const it = working().chooses({ type: 'set', fields: { humanOnly: true } }, reply('Bye'), END);
    expect(it.delivered().replies).toEqual(['Bye']);
    expect(it.view.state).toBe('idle');
  });
});

describe('messages that arrive during work', () => {
  const busy = (owner) => working(owner).customerWrites('m2').customerWrites('m3');

  test('start no second run, and go to the same agent in one run after its reply', () => {
    const it = busy('tracking');
    expect(it.pending).toEqual(['choose']);
    expect(it.chooses(reply(), END).pending).toEqual(['deliver']);
    expect(it.delivered().task('choose').turn.messageIds).toEqual(['m2', 'm3']);
    expect(it.entries('routed').at(-1)).toMatchObject({ stage: 'existing', winner: 'tracking' });
  });

  test('are routed together when the owner has no follow-up', () => {
    expect(busy('one-shot').chooses(reply(), END).delivered().task('route').messageIds).toEqual(['m2', 'm3']);
  });

  test('resume an instructions agent once its question is out', () => {
    const it = busy('assistant').chooses(ask()).delivered();
    expect(it.task('choose').run.news).toContainEqual({ type: 'messages', ids: ['m2', 'm3'] });
  });

  test("do not answer a procedure's question, but come with the message that does", () => {
    const it = busy('tracking').chooses(ask()).delivered();
    expect(it.view).toMatchObject({ state: 'paused', pause: { heldMessageIds: ['m2', 'm3'] } });
    const { turn, run } = it.customerWrites('m4').task('choose');
    expect(turn.messageIds).toEqual(['m1', 'm2', 'm3', 'm4']);
    expect(run.news.at(-1).outcome.value).toEqual(['m4']);
  });

  test('go to the humans with a handoff', () => {
    const it = busy('assistant').chooses(handoff()).delivered();
    expect(it.entries('left_to_team')).toMatchObject([{ messageIds: ['m1', 'm2', 'm3'] }]);
    expect(it.pending).toEqual([]);
  });

  test('keep the owner from resolving', () => {
    expect(busy('assistant').chooses({ type: 'resolve' }, END).view.status).toBe('open');
  });
});

describe('work is stopped', () => {
  test('by a teammate reply, which takes the earlier messages', () => {
    const it = working().customerWrites('m2');
    const choosing = it.task('choose');
    it.teammateReplies().lands(choosing, { actions: [reply(), END], memory: choosing.run.memory });
    expect(it.view.state).toBe('idle');
    expect(it.pending).toEqual([]);
    expect(it.ticket.routing.sittingOut).toBe('assistant');
    expect(it.entries('left_to_team')).toMatchObject([{ messageIds: ['m1', 'm2'] }]);
  });

  test('by a late teammate reply, and what was written after it is routed', () => {
    expect(working().teammateReplies({ at: START }).task('route').messageIds).toEqual(['m1']);
  });

  test('while routing, too', () => {
    expect(given().customerWrites('m1').teammateReplies().pending).toEqual([]);
  });

  test('with its reply withdrawn, which is recorded if it lands all the same', () => {
    const it = working().chooses(reply('Late'), call('cancel'));
    const inFlight = it.task('deliver');
    expect(it.teammateReplies().entries('withdrawn')).toHaveLength(1);
    it.lands(inFlight, { delivery: inFlight.delivery });
    expect(it.replies).toEqual(['Late']);
    expect(it.view.state).toBe('idle');
    expect(it.pending).toEqual([]);
  });

  test('with a call in flight, which is recorded and continues nothing', () => {
    const it = working().chooses(call('cancel'), reply());
    const inFlight = it.task('call');
    const outcome = { ok: true, value: null };
    it.teammateReplies().lands(inFlight, { outcome, identity: null, entries: [{ type: 'tool.called' }] });
    expect(it.entries('tool.called')).toHaveLength(1);
    expect(it.delivered().pending).toEqual([]);
    expect(it.sent('note')).toMatchObject([
      { text: expect.stringMatching(/cancel .* was carried out before/) },
    ]);
  });

  test('by resolution, until a customer message reopens the ticket', () => {
    const it = working().chooses(reply()).updated({ status: 'resolved' });
    expect(it.view.state).toBe('idle');
    expect(it.pending).toEqual([]);
    expect(it.customerWrites('m2').view.status).toBe('open');
    expect(it.pending).toEqual(['route']);
  });

  test.each([
    ['humanOnly', (it) => it.updated({ humanOnly: true })],
    ['pausing all automation', (it) => it.reconfigured({ policy: { paused: true } })],
  ])('by %s, which leaves the message to the team', (_, when) => {
    const it = when(working().chooses(reply())).delivered();
    expect(it.view.state).toBe('idle');
    expect(it.view.needsHuman).toBe(true);
    expect(it.replies).toEqual([]);
  });

  test.each([
    ['disabling', withAgent('tracking', { enabled: false })],
    ['deleting', { agents: [] }],
  ])('by %s the owner, and unanswered messages are routed', (_, changes) => {
    const it = working('tracking').chooses(reply()).customerWrites('m2').reconfigured(changes);
    expect(it.pending).toEqual(['route']);
    expect(it.task('route').messageIds).toEqual(['m1', 'm2']);
  });
});

describe('a working owner that fails for good', () => {
  test('hands off to its first target, and alerts', () => {
    const it = working().fails('choose').delivered();
    expect(it.sent('handoff')).toMatchObject([{ to: { team: 'returns' } }]);
    expect(it.view.state).toBe('handed_off');
    expect(it.pending).toEqual(['alert']);
    expect(it.fails('alert').pending).toEqual([]);
  });

  test('hands off to the fallback when it has no target', () => {
    const it = working('tracking').fails('choose').delivered();
    expect(it.sent('handoff')).toMatchObject([{ to: { queue: 'support' } }]);
  });

  test.each([
    ['its tool is down', () => working().chooses(call('lookup')).fails('call')],
    ['its reply is empty', () => working().chooses(reply(' '))],
    [
      'it has used its model calls',
      () =>
        working('assistant', withAgent('assistant', { maxSteps: 1 }))
          .chooses(call('lookup'))
          .returns(1),
    ],
    [
      "the day's tokens are spent",
      () =>
        given({ policy: { budget: { day: 10 } } })
          .using({ tokensToday: 10 })
          .customerWrites('m1')
          .routedTo('assistant'),
    ],
    [
      "the ticket's tokens are spent",
      () =>
        working('assistant', { policy: { budget: { ticket: 10 } } }).completes('choose', {
          actions: [],
          memory: {},
          entries: [{ type: 'model.called', tokens: 10 }],
        }),
    ],
  ])('does so when %s', (_, scenario) => {
    const it = scenario().delivered();
    expect(it.view.state).toBe('handed_off');
    expect(it.pending).toEqual(['alert']);
  });

  test('an action that the helpdesk refuses is undelivered, and holds up nothing', () => {
    const it = working()
      .chooses({ type: 'note', text: 'FYI' }, reply('Hi'), END)
      .fails('deliver')
      .delivered();
    expect(it.entries('undelivered')).toMatchObject([{ action: { type: 'note' } }]);
    expect(it.replies).toEqual(['Hi']);
    expect(it.view.needsHuman).toBe(true);
    expect(it.pending).toEqual(['alert']);
  });
});

describe('a handoff', () => {
  test('ends the turn with one notice, a reason and a summary', () => {
    const it = working().chooses(handoff({ to: { person: 'sam' }, notice: 'Sam will help.' }), reply());
    expect(it.delivered().replies).toEqual(['Sam will help.']);
    expect(it.sent('handoff')).toEqual([
      { type: 'handoff', to: { person: 'sam' }, reason: 'An exception.', summary: 'Asks.' },
    ]);
    expect(it.view).toMatchObject({ state: 'handed_off', owner: null, needsHuman: true });
  });

  test('leaves a later message to be routed by itself, with nobody sitting out', () => {
    const it = working().chooses(handoff()).delivered().customerWrites('m2');
    expect(it.task('route').messageIds).toEqual(['m2']);
    expect(it.ticket.routing.sittingOut).toBe(null);
  });

  test('reaches the helpdesk before the next owner starts, so stopping that owner cannot withdraw it', () => {
    const it = working().chooses(handoff()).customerWrites('m2');
    expect(it.pending).toEqual(['deliver']);
    expect(it.delivered().pending).toEqual(['route']);
  });

  test('makes the ticket human-only when the policy says stop', () => {
    const it = working('assistant', { policy: { afterHandoff: 'stop' } }).chooses(handoff());
    expect(it.customerWrites('m2').entries('routed').at(-1).stage).toBe('blocked');
    expect(it.delivered().sent('handoff')).toHaveLength(1);
  });

  test.each([reply('Sorry [[ESCALATE]]'), ask('[[escalate]]?'), handoff({ notice: '[[ESCALATE]]' })])(
    "is what the marker means in an agent's $type, and the customer never sees it",
    (action) => {
      const it = working().chooses(action).delivered();
      expect(it.view.state).toBe('handed_off');
      expect(it.replies).toEqual([]);
    },
  );
});

describe('Classic AI', () => {
  test.each([
    ['the marker', (it) => it.chooses(reply('Well. [[ESCALATE]] Sorry.'), END)],
    ['an empty answer', (it) => it.chooses(reply(''), END)],
    ['an error', (it) => it.fails('choose')],
  ])('posts nothing after %s, and asks for a human', (_, when) => {
    const it = when(working('classic')).delivered();
    expect(it.view).toMatchObject({ state: 'idle', status: 'open', needsHuman: true });
    expect(it.replies).toEqual([]);
    expect(it.sent('handoff')).toEqual([]);
    expect(it.pending).toEqual(['alert']);
  });
});
