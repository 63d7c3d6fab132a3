import { Autopilot } from './autopilot.js';
import {
  ask,
  awaitingApproval,
  call,
  configFrom,
  consult,
  DAY,
  given,
  SHOP,
  wait,
  working,
} from './scenario.js';

const notes = (it) =>
  it
    .delivered()
    .sent('note')
    .map(({ text }) => text);

describe('a tool needs a verified customer', () => {
  const http = (more) => ({ http: { url: 'https://shop.example/x', ...more } });
  const needs = (tool, steps = { end: true }) =>
    configFrom({
      tools: [
        { id: 'it', ...http(), ...tool },
        { id: 'mine', readOnly: true, verified: true, ...http() },
      ],
      agents: { id: 'steps', steps },
    }).tools[0].needsVerified;

  test.each([
    [{ bind: { who: '{{ ticket.customer.email }}' } }, 'email'],
    [{ bind: { who: '{{ ticket["customer"].attributes.no | strip }}' }, verified: false }, 'customer'],
    [{ bind: { who: '{% assign t = ticket %}{{ t.customer.id }}' } }, 'email'],
    [{ verified: true }, 'customer'],
    [{ preview: 'mine' }, 'customer'],
    [http({ url: 'https://shop.example/{{ ticket.customer.id }}' }), 'customer'],
    [http({ method: 'POST', body: { a: ['{{ ticket.customer }}'] } }), 'email'],
    [{ ...http({ headers: { who: '{{ ticket.customer.id }}' } }), verified: false }, null],
    [http({ method: 'POST', body: 'From {{ ticket.customer.name }}' }), null],
    [{ bind: { who: '{{ identity.id }}', ticket: '{{ ticket.id }}' } }, null],
  ])('with %j: %s', (tool, expected) => {
    expect(needs(tool)).toBe(expected);
  });

  test('if a step gives it their address', () => {
    expect(needs({}, { call: 'it', with: { to: '{{ ticket.customer.email }}' } })).toBe('email');
  });
});

describe('for a customer who is not verified', () => {
  const tools = SHOP.tools.map((tool) => ({ ...tool, verified: true }));
  const from = (verified) =>
    given({ tools })
      .customerWrites('m1', { ticket: { customer: { email: 'ann@example.com', verified } } })
      .routedTo('assistant');
  const endOf = (it) => ({
    handoffs: it.entries('handed_off').map(({ reason }) => reason),
    writes: it.entries('write.started'),
    pending: it.delivered().pending,
  });
  const HANDED_OFF = { handoffs: [expect.stringContaining('verified customer')], writes: [], pending: [] };

  test.each(['lookup', 'cancel', 'close_account'])(
    '%s is not even prepared, and the owner hands off',
    (tool) => {
      expect(endOf(from(false).chooses(call(tool)))).toEqual(HANDED_OFF);
    },
  );

  test("a specialist's call makes the owner hand off too", () => {
    expect(
      endOf(
        from(false).chooses(consult('billing'), consult('damage')).actorChooses('billing', call('refund')),
      ),
    ).toEqual(HANDED_OFF);
  });

  test('no approval lets it run', () => {
    const it = from(true)
      .chooses(call('refund'))
      .prepared({ approval: { preview: null } });
    it.updated({ customer: { email: 'ann@example.com', verified: false } }).decides(true);
    expect(it.entries('handed_off')).toHaveLength(1);
    expect(it.entries('write.started')).toEqual([]);
  });

  test('what was found for them while they were verified is gone', () => {
    const it = from(true).chooses(call('lookup')).returns(1, { id: 7 });
    expect(it.view.identity).toEqual({ id: 7 });
    const customer = { email: 'ann@example.com', verified: false };
    expect(it.customerWrites('forged', { ticket: { customer } }).view.identity).toBeNull();
  });

  test('nor does a tool get an address that is only typed', () => {
    const bound = SHOP.tools.map((tool) => ({ ...tool, bind: { to: '{{ ticket.customer.email }}' } }));
    const customer = { id: '7', email: 'ann@example.com', verified: true, emailVerified: false };
    const calling = (all) =>
      given({ tools: all })
        .customerWrites('m1', { ticket: { customer } })
        .routedTo('assistant')
        .chooses(call('cancel'));
    expect(endOf(calling(bound))).toEqual(HANDED_OFF);
    expect(calling(tools).pending).toEqual(['call']);
  });

  test.each([true, undefined])('but with verified: %s it runs', (verified) => {
    expect(from(verified).chooses(call('cancel')).pending).toEqual(['call']);
  });
});

describe('a note', () => {
  const after = (text, more) => {
    const it = awaitingApproval();
    it.teammateNotes(text.replace('ID', it.view.pause.id), more);
    return { decided: it.entries('approval.decided').map(({ approved }) => approved), notes: notes(it) };
  };

  test.each(['/approve', ' /Approve ID\n', '`/approve ID`', '**/approve**', '/approve!', '/approve: ID.'])(
    '%j approves',
    (text) => expect(after(text)).toEqual({ decided: [true], notes: [] }),
  );

  test.each([
    '/reject',
    '/reject ID',
    '/reject, wrong amount',
    '/REJECT ID - 500 is too much',
    '/reject 50 is wrong',
  ])('%j rejects', (text) => expect(after(text)).toEqual({ decided: [false], notes: [] }));

  test.each([
    '/approve not yet, checking',
    '/approve only if the photo shows damage',
    '/approve ID\nif the photo shows damage',
    '/approve?',
    '/approve 👎',
    '/approve IDx',
    '/approve abc123',
    '/approve abc12-4',
    '/approve abc123-1',
    '/approved',
    '/aprove',
    '/ approve',
    '/deny',
    'Do not /approve this',
    '> To decide, add the note: /approve ID or /reject ID',
    '/reject abc123x4',
    '/reject?',
    '/reject or /approve',
    '/execute later',
  ])('%j decides nothing, and is answered', (text) => {
    expect(after(text)).toEqual({ decided: [], notes: [expect.stringContaining('did not count')] });
  });

  test('that is edited into a command is answered', () => {
    const edit = { edits: 'n1', earlier: { writtenAt: 1, isSame: false } };
    expect(after('/approve', edit)).toEqual({ decided: [], notes: [expect.stringContaining('new one')] });
  });

  test.each(['I approve of this', '/var/log/shop has more', 'See https://shop.example/approve', 'and/or'])(
    '%j is only a note',
    (text) => expect(after(text)).toEqual({ decided: [], notes: [] }),
  );
});

describe('a name that is only claimed', () => {
  const policy = { approvers: ['sam'] };

  test.each([
    ['a decision', (it, claimed) => it.decides(true, { by: 'sam', claimed })],
    ['a note', (it, claimed) => it.teammateNotes('/approve', { author: 'sam', claimed })],
  ])('does not pass policy.approvers in %s', (_, approve) => {
    const it = approve(awaitingApproval({ policy }), true);
    expect(it.entries('refused')).toMatchObject([{ reason: expect.stringContaining('personal token') }]);
    expect(approve(it.delivered(), false).entries('approval.decided')).toHaveLength(1);
  });

  test('cannot execute a proposal that needs an approval', async () => {
    const agents = { id: 'drafter', mode: 'suggest', steps: { call: 'refund' } };
    const it = await new Autopilot({ policy, agents }).customerWrites('m1').run();
    const execute = { type: 'intent.execute', intentId: it.intents[0].id, by: 'sam' };
    expect(it.refusal({ ...execute, claimed: true }).reason).toContain('only claimed');
    expect(it.refusal(execute)).toBeNull();
  });
});

describe('a write that was still to come', () => {
  const behind = (...steps) => new Autopilot({ agents: { id: 'steps', steps } }).customerWrites('m1').run();
  const reportOf = (it) => ({ notes: notes(it), isWaiting: it.waitingFor.includes('unfinished') });
  const naming = (tool) => ({
    notes: [expect.stringMatching(`has not been done: .*${tool}`)],
    isWaiting: true,
  });

  test.each([
    ['a wait', [{ wait: '1d' }, { call: 'cancel' }]],
    [
      'a question and a branch',
      [{ ask: 'Which?' }, { if: 'hours.open', else: { call: 'cancel' }, then: { end: true } }],
    ],
    ['an approval step', [{ approval: 'May I?' }, { call: 'cancel' }]],
  ])('behind %s is reported when a teammate replies, until it is dealt with', async (_, steps) => {
    const it = (await behind(...steps)).teammateReplies();
    expect(reportOf(it)).toEqual(naming('cancel'));
    expect(it.teammateReplies().after(8 * DAY).waitingFor).toEqual(['unfinished']);
    expect(it.event({ type: 'ticket.dealt_with' }).view.needsHuman).toBe(false);
  });

  test.each([
    ['takes over', (it) => it.event({ type: 'ticket.taken_over' })],
    ['switches agents off', (it) => it.updated({ humanOnly: true })],
    ['deletes the agent', (it) => it.reconfigured({ agents: [] })],
  ])('is reported when a teammate %s', async (_, stop) => {
    expect(reportOf(stop(await behind({ wait: '1d' }, { call: 'cancel' })))).toEqual(naming('cancel'));
  });

  test('is reported without reopening a ticket that a teammate resolves', async () => {
    const it = (await behind({ wait: '1d' }, { call: 'cancel' })).updated({ status: 'resolved' });
    expect(notes(it)).toHaveLength(1);
    expect(it.alerts).toHaveLength(1);
    expect(it.view).toMatchObject({ status: 'resolved', needsHuman: false });
  });

  test('is taken to be what a model waits for', () => {
    expect(reportOf(working().chooses(wait(DAY)).teammateReplies())).toEqual(naming('refund'));
  });

  test('is reported if a teammate replies just after the yes, and no agent resolves that away', () => {
    const it = working().chooses(call('close_account')).prepared({ confirm: 'Sure?' }).delivered();
    expect(reportOf(it.customerWrites('yes').teammateReplies())).toEqual(naming('close_account'));
    it.customerWrites('m3').routedTo('tracking').chooses({ type: 'resolve' }, { type: 'end' });
    expect(it.view).toMatchObject({ status: 'open', needsHuman: true });
  });

  test('is reported if it was approved, and stopped before it was sent', () => {
    const it = awaitingApproval().decides(true, { by: 'kim' });
    const task = it.task('call');
    expect(reportOf(it.teammateReplies().lands(task, { kind: 'interrupted' }))).toEqual(naming('refund'));
  });

  test.each([
    ['only reads are left', () => behind({ wait: '1d' }, { call: 'lookup' })],
    ['a model has asked something', () => working().chooses(ask()).delivered()],
  ])('is not made up when %s', async (_, paused) => {
    const it = (await paused()).teammateReplies();
    expect(notes(it)).toEqual([]);
    expect(it.view.needsHuman).toBe(false);
  });
});
