import { refusalOf } from '../../../domain/transition.ts';
import { Autopilot } from './autopilot.js';
import { ask, asking, awaitingApproval, call, DAY, HOUR, reply, START, wait, working } from './scenario.js';

test.each([
  ["a model's reply", true, () => working('assistant').chooses(reply())],
  ["a model's question", true, () => working('assistant').chooses(ask())],
  ["a procedure's reply", undefined, () => working('tracking').chooses(reply())],
  ["a procedure's question", undefined, () => working('tracking').chooses(ask())],
  [
    "the confirmation of a model's call",
    undefined,
    () => working('assistant').chooses(call('close_account')).prepared({ confirm: 'Sure?' }),
  ],
])('whether %s is Markdown: %s', (_, isMarkdown, when) => {
  expect(when().task('deliver').delivery.isMarkdown).toBe(isMarkdown);
});

test.each([
  [{ reply: 'See [the guide](https://shop.example/guide), **{{ message.text }}**' }, 'Ann', true],
  [{ ask: 'Is it **{{ message.text }}**?' }, 'A_1', true],
  [{ reply: 'Hello **{{ message.text }}**' }, '[x](https://else.example)', undefined],
  [{ reply: '#1001: {{ message.text }}' }, 'Ann', undefined],
])('whether the step %j is Markdown with the value %j: %s', async (steps, text, isMarkdown) => {
  const it = await new Autopilot({ agents: { id: 'steps', steps } })
    .customerWrites('m1', { text })
    .run('deliver');
  expect(it.task('deliver').delivery.isMarkdown).toBe(isMarkdown);
});

describe('an owner that waits for the customer', () => {
  test.each(['tracking', 'assistant', 'cancellation'])('%s is resumed by a photo, unrouted', (owner) => {
    const it = asking(owner);
    expect(it.view).toMatchObject({ state: 'paused', owner: { id: owner }, pause: { reason: 'customer' } });
    it.customerWrites('m2', { text: '', attachments: [{ url: 'https://desk.example/a.png' }] });
    expect(it.pending).toEqual(['choose']);
    expect(it.task('choose').run.actor.id).toEqual(owner);
  });

  test.each([
    ['assigning a person', (it) => it.updated({ assignee: 'sam' })],
    ['a private note', (it) => it.teammateNotes('Watching this.')],
    ['a bot message', (it) => it.teammateReplies({ from: 'bot' })],
    ["an automation's message", (it) => it.teammateReplies({ automated: true })],
    ['the echo of its question', (it) => it.teammateReplies({ id: it.entries('delivered')[0].actionId })],
    ['an out-of-office reply', (it) => it.customerWrites('away', { automated: true })],
  ])('is neither stopped nor resumed by %s', (_, when) => {
    const it = when(asking());
    expect(it.view.state).toBe('paused');
    expect(it.customerWrites('m2').pending).toEqual(['choose']);
  });

  test('gives up quietly after the follow-up window', () => {
    const it = asking();
    expect(it.deadline).toEqual({ at: it.now + 30 * DAY, for: 'pause' });
    expect(it.after(30 * DAY).view.state).toBe('idle');
    expect(it.view.needsHuman).toBe(false);
    expect(it.pending).toEqual([]);
  });

  test('leaves messages that it held to the team when it gives up', () => {
    const it = working('tracking')
      .customerWrites('m2')
      .chooses(ask())
      .delivered()
      .after(30 * DAY);
    expect(it.entries('left_to_team')).toMatchObject([{ messageIds: ['m2'] }]);
    expect(it.view.needsHuman).toBe(true);
  });

  test.each([
    ['on request', (it) => it.closesPause()],
    ['by resolution', (it) => it.updated({ status: 'resolved' })],
  ])('has its pause closed %s', (_, when) => {
    expect(when(asking()).view).toMatchObject({ state: 'idle', pause: null });
  });

  test('resumes on the configuration that it started with', () => {
    expect(asking().reconfigured({}).customerWrites('m2').task('choose').turn.configVersion).toBe(1);
  });
});

describe('an owner that waits for a delay', () => {
  test('gets the messages that were held when the delay ends', () => {
    const it = working().chooses(wait(HOUR)).customerWrites('m2');
    expect(it.view.pause.heldMessageIds).toEqual(['m2']);
    expect(it.pending).toEqual([]);
    expect(it.after(HOUR).task('choose').turn.messageIds).toEqual(['m1', 'm2']);
  });
});

describe('an owner that waits for an approval', () => {
  test('shows the call, and runs exactly that call once when approved', () => {
    const it = awaitingApproval().customerWrites('m2');
    const { id: pauseId, heldMessageIds } = it.view.pause;
    expect(heldMessageIds).toEqual(['m2']);
    expect(it.sent('approval.requested')).toMatchObject([{ pauseId, tool: 'refund', args: { order: 7 } }]);
    it.decides(true, { by: 'sam' });
    expect(it.task('call').call).toMatchObject({ args: { order: 7 }, stage: { approvedBy: 'sam' } });
    it.returns('done').decides(true, { pauseId });
    expect(it.pending).toEqual(['choose']);
    expect(it.entries('refused')).toHaveLength(1);
  });

  test('is told of a refusal', () => {
    const { news } = awaitingApproval().decides(false).task('choose').run;
    expect(news).toMatchObject([{ ref: 'refund', outcome: { ok: false, declined: true } }]);
  });

  test.each([
    ['/approve', 'call'],
    [' /Reject too much', 'choose'],
  ])('takes the private note "%s" as a decision', (text, next) => {
    expect(awaitingApproval().teammateNotes(text).pending).toEqual([next]);
  });

  test('refuses a note written before the request, and says so', () => {
    const it = awaitingApproval().teammateNotes('/approve', { at: START }).delivered();
    expect(it.view.state).toBe('paused');
    expect(it.sent('note')[0].text).toEqual(expect.stringMatching(/not count/));
  });

  test('listens only to the approvers', () => {
    const it = awaitingApproval({ policy: { approvers: 'Sam' } });
    expect(it.decides(true).decides(true, { by: 'eve' }).view.state).toBe('paused');
    expect(it.decides(true, { by: 'sam' }).pending).toEqual(['call']);
  });

  test("holds a customer's /approve like any other message", () => {
    expect(awaitingApproval().customerWrites('m2', { text: '/approve' }).view.state).toBe('paused');
  });

  test('hands off when nobody decides in seven days', () => {
    const it = awaitingApproval();
    expect(it.deadline.at).toBe(it.now + 7 * DAY);
    expect(it.after(7 * DAY).delivered().view.state).toBe('handed_off');
  });

  test('tells an unknown pause id from one that no longer applies', () => {
    const it = awaitingApproval();
    const close = (pauseId) => refusalOf(it.ticket, { type: 'pause.closed', pauseId }, it.world);
    const { id } = it.view.pause;
    expect(close(id)).toBe(null);
    expect(close('other-1').kind).toBe('unknown');
    it.decides(false);
    expect(close(id).kind).toBe('conflict');
  });
});

describe('a pause that a teammate has taken over', () => {
  test('is silent when the answer comes', () => {
    const it = asking('tracking').teammateReplies().customerWrites('m2').delivered();
    expect(it.view).toMatchObject({ state: 'taken_over', activeAgent: 'tracking', needsHuman: true });
    expect(it.entries('routed').at(-1).stage).toBe('blocked');
    expect(it.pending).toEqual([]);
  });

  test('withdraws a question that is not delivered yet', () => {
    const it = working().chooses(ask()).teammateReplies();
    expect(it.view.state).toBe('taken_over');
    expect(it.pending).toEqual([]);
  });

  test('is not resumed by its timer', () => {
    const it = working().chooses(wait(HOUR)).teammateReplies().delivered().after(HOUR);
    expect(it.view.state).toBe('taken_over');
    expect(it.pending).toEqual([]);
  });

  test('is not resumed by an approval, and a note says that it is cancelled', () => {
    const it = awaitingApproval().teammateReplies().decides(true).delivered();
    expect(it.view.state).toBe('taken_over');
    expect(it.pending).toEqual([]);
    expect(it.sent('note')[0].text).toMatch(/cancelled/);
  });

  test.each([
    ['seven days after the takeover', (it) => it.after(7 * DAY)],
    ['on request', (it) => it.closesPause()],
    ['on resolution', (it) => it.updated({ status: 'resolved' })],
  ])('closes %s, replays nothing, and the agent sits out', (_, when) => {
    const it = when(asking('tracking').teammateReplies().customerWrites('m2').delivered());
    expect(it.view.state).toBe('idle');
    expect(it.pending).toEqual([]);
    expect(it.ticket.routing.sittingOut).toBe('tracking');
    expect(it.customerWrites('m3').task('route').messageIds).toEqual(['m3']);
  });
});

describe('a reply that a teammate has Baton deliver', () => {
  const written = () => asking().event({ type: 'reply.written', text: 'Sam here', by: 'sam' });

  test('takes the ticket over before it is out, and is in the transcript once', () => {
    const it = written();
    expect(it.view.state).toBe('taken_over');
    expect(it.delivered().replies).toEqual(['Which order?', 'Sam here']);
    expect(it.transcript.filter(({ text }) => text === 'Sam here')).toMatchObject([
      { from: 'teammate', author: 'sam' },
    ]);
  });

  test('is not withdrawn by a second one', () => {
    const it = written().event({ type: 'reply.written', text: 'And more' }).delivered();
    expect(it.replies.slice(1)).toEqual(['Sam here', 'And more']);
  });

  test('comes back to the team if the helpdesk refuses it', () => {
    expect(written().fails('deliver').view.needsHuman).toBe(true);
  });
});
