import { answered, ask, asking, call, DAY, END, given, handoff, reply, working } from './scenario.js';

const steps = [{ tag: 'seen' }];
const tag = (name) => ({ type: 'tag', tags: [name] });
const greeting = (more) => ({ workflows: [{ id: 'greeting', steps, ...more }] });
const RULES = { rules: ['first', 'second'].map((id) => ({ id, steps })) };

describe('rules and automatic tags', () => {
  const screened = (rules, tags = []) =>
    given(RULES).customerWrites('m1').completes('screen', { tags, rules });

  test('run in order before routing, and their changes start no further rules', () => {
    const it = screened(['first', 'second'], ['complaint']).delivered();
    expect(it.pending).toEqual(['choose']);
    it.actorChooses('first', tag('vip'), END).actorChooses('second', tag('VIP'), END).delivered();
    expect(it.view.tags).toEqual(['complaint', 'vip']);
    expect(it.pending).toEqual(['route']);
  });

  test('can keep owners off the message', () => {
    const it = screened(['first']).chooses({ type: 'set', fields: { humanOnly: true } }, END);
    expect(it.entries('routed')).toMatchObject([{ stage: 'blocked' }]);
  });

  test('can resolve the ticket before anyone answers', () => {
    const it = screened(['first']).chooses({ type: 'resolve' }, END).delivered();
    expect(it.view.status).toBe('resolved');
    expect(it.pending).toEqual([]);
  });

  test('do not hold up routing when they fail', () => {
    expect(given(RULES).customerWrites('m1').fails('screen').pending).toEqual(['route']);
    expect(screened(['first']).fails('choose').pending).toEqual(['route', 'alert']);
  });

  test('run on human-only tickets', () => {
    expect(given(RULES).updated({ humanOnly: true }).customerWrites('m1').pending).toContain('screen');
  });
});

describe('a static workflow', () => {
  const started = (more) => given(greeting(more)).customerWrites('m1');

  test('runs beside routing, and its message is no answer', () => {
    const it = started().chooses(reply('Welcome.'), END).delivered();
    expect(it.replies).toEqual(['Welcome.']);
    expect(it.view.status).toBe('open');
    expect(it.pending).toEqual(['route']);
  });

  test.each([
    [{}, 1],
    [{ repeat: true }, 2],
    [{ filters: { channel: 'chat' } }, 0],
    [{ enabled: false }, 0],
  ])('with %j runs %i times for two messages', (more, runs) => {
    expect(started(more).customerWrites('m2').entries('started')).toHaveLength(runs);
  });

  test('goes on after a teammate reply', () => {
    expect(started().chooses(reply('Hi'), END).teammateReplies().delivered().replies).toEqual(['Hi']);
  });

  test.each([
    ['ask', (it) => it.chooses(ask())],
    ['hand off', (it) => it.chooses(handoff())],
    ['wait for an approval', (it) => it.chooses(call('refund')).prepared({ approval: { preview: null } })],
  ])('cannot %s', (_, when) => {
    const it = when(started()).delivered();
    expect(it.entries('delivered')).toEqual([]);
    expect(it.pending).not.toContain('call');
    expect([...it.entries('action.refused'), ...it.entries('failed')]).toHaveLength(1);
  });
});

describe('automatic resolution', () => {
  const changes = { autoResolve: { after: '3d' } };

  test('resolves a ticket that has been replied for that long, and the follow-up stays', () => {
    const it = answered('tracking', changes);
    expect(it.deadline).toEqual({ at: it.now + 3 * DAY, for: 'automatic resolution' });
    expect(it.after(3 * DAY).delivered().view).toMatchObject({ status: 'resolved', state: 'follow_up' });
    expect(it.sent('ticket.updated')).toMatchObject([{ ticket: { status: 'resolved' } }]);
  });

  test('counts from the moment when the helpdesk sets the status to replied', () => {
    const it = answered('tracking', changes)
      .updated({ status: 'open' })
      .after(4 * DAY);
    expect(it.updated({ status: 'replied' }).deadline.at).toBe(it.now + 3 * DAY);
  });

  test.each([
    ['a pause', () => asking('tracking', changes)],
    ['work', () => answered('tracking', changes).customerWrites('m2')],
    [
      'a need for a human',
      () =>
        working('tracking', changes)
          .chooses(handoff({ notice: 'Soon.' }))
          .delivered(),
    ],
  ])('waits while %s is open', (_, scenario) => {
    expect(scenario().after(4 * DAY).view.status).not.toBe('resolved');
  });
});
