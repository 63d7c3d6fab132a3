import { interrupt } from '../../../domain/rules/routing/route.ts';
import {
  answered,
  ask,
  asking,
  awaitingApproval,
  call,
  decisionFor,
  END,
  given,
  handoff,
  HOUR,
  reply,
  SHOP,
  working,
} from './scenario.js';

const trigger = { description: 'A human' };
const person = { id: 'person', interrupt: true, trigger, steps: [{ end: true }] };
const withPerson = { agents: [...SHOP.agents, person] };

describe('given an agent that interrupts', () => {
  test.each([
    ['a question', asking],
    ['a follow-up', answered],
  ])('it takes a matching message from the owner of %s', (_, state) => {
    const it = state('tracking', withPerson).customerWrites('m2').routedTo('person');
    expect(it.view).toMatchObject({ state: 'working', owner: { id: 'person' }, pause: null });
    expect(it.task('choose').turn.messageIds).toContain('m2');
    expect(it.chooses(END).view.state).toBe('idle');
  });

  test.each([
    ['nobody matches', (it) => it.routedTo(null)],
    ['the matcher fails', (it) => it.fails('route')],
  ])('the owner gets the message when %s', (_, decide) => {
    const it = decide(asking('tracking', withPerson).customerWrites('m2'));
    expect(it.view).toMatchObject({ state: 'working', owner: { id: 'tracking' }, needsHuman: false });
    expect(it.entries('not_interrupted')).toMatchObject([{ messageIds: ['m2'] }]);
  });

  test('a message that arrives during the matching is matched too', () => {
    const it = asking('tracking', withPerson).customerWrites('m2').customerWrites('m3').routedTo(null);
    expect(it.task('route')).toMatchObject({ interrupts: true, messageIds: ['m3'] });
  });

  test('a teammate who replies during the matching is not talked over', () => {
    const it = asking('tracking', withPerson).customerWrites('m2');
    const matching = it.task('route');
    it.teammateReplies().lands(matching, { decision: decisionFor('person') });
    expect(it.view.state).toBe('taken_over');
    expect(it.pending).not.toContain('choose');
  });

  test.each([
    ['itself', () => asking('person', withPerson)],
    ['an approval', () => awaitingApproval(withPerson)],
    ['a takeover', () => asking('tracking', withPerson).teammateReplies()],
    ['a human-only ticket', () => answered('tracking', withPerson).updated({ humanOnly: true })],
  ])('it does not interrupt %s', (_, state) => {
    expect(state().customerWrites('m2').pending).not.toContain('route');
  });

  test('it must meet the bar for workflows', async () => {
    const { world, ticket } = asking('tracking', withPerson);
    const pickOne = jest.fn(async () => []);
    await interrupt(world.config, ticket, { text: 'Hi', context: [] }, { pickOne });
    expect(pickOne.mock.calls[0][0].candidates).toMatchObject([{ id: 'person', bar: 0.8 }]);
  });
});

test('with nobody who interrupts, an answer is not matched', () => {
  expect(asking('tracking').customerWrites('m2').pending).toEqual(['choose']);
});

describe('given the answer of a procedure', () => {
  const followUp = (it, id, text) => it.customerWrites(id).chooses(reply(text), END).delivered();

  test('the same text is sent twice, and then the team gets the ticket', () => {
    const it = answered('tracking');
    for (const id of ['m2', 'm3', 'm4']) followUp(it, id, 'The link.');
    expect(it.replies).toEqual(['On Friday.', 'The link.', 'The link.']);
    expect(it.view).toMatchObject({ state: 'handed_off', needsHuman: true });
  });

  test('another text in between starts the count again', () => {
    const it = answered('tracking');
    for (const [index, text] of ['A', 'A', 'B', 'A', 'A'].entries()) followUp(it, `f${index}`, text);
    expect(it.view.state).toBe('follow_up');
  });

  test.each([
    ['tracking', 'follow_up'],
    ['one-shot', 'idle'],
    ['cancellation', 'idle'],
  ])('a bare thanks to %s ends quietly', (owner, state) => {
    const it = answered(owner).customerWrites('m2', { isThanks: true });
    expect(it.view).toMatchObject({ state, needsHuman: false });
    expect(it.pending).toEqual([]);
  });

  test('a model is left to judge a thanks itself', () => {
    expect(answered('assistant').customerWrites('m2', { isThanks: true }).pending).toEqual(['choose']);
  });
});

describe('given afterHandoff: wait', () => {
  const handedOff = () =>
    working('assistant', { policy: { afterHandoff: 'wait' } })
      .chooses(handoff())
      .delivered();

  test('a further message stays with the team', () => {
    const it = handedOff().customerWrites('m2');
    expect(it.entries('routed').at(-1)).toMatchObject({
      stage: 'blocked',
      reason: expect.stringContaining('waits for the team'),
    });
    expect(it.view).toMatchObject({ state: 'handed_off', needsHuman: true, humanOnly: false });
  });

  test.each([
    ['a reply', (it) => it.teammateReplies()],
    ['a resolution', (it) => it.updated({ status: 'resolved' })],
  ])('after %s, the next message is routed', (_, act) => {
    expect(act(handedOff()).customerWrites('m2').pending).toContain('route');
  });

  test('a private note is no answer', () => {
    expect(handedOff().teammateNotes('Mine').customerWrites('m2').pending).not.toContain('route');
  });
});

describe('given an approvalNotice', () => {
  const approvalNotice = { en: 'One moment.', de: 'Einen Moment.' };
  const waiting = (policy) =>
    given({ policy: { approvalNotice, ...policy } })
      .customerWrites('m1', { ticket: { language: 'de-AT' } })
      .routedTo('one-shot')
      .chooses({ type: 'approval', ref: 'step', text: 'May I?' })
      .delivered();

  test('the customer gets it in their language, and the approval stays open', () => {
    const it = waiting();
    expect(it.replies).toEqual(['Einen Moment.']);
    expect(it.view.pause.reason).toBe('approval');
  });

  test.each([
    [{ rejectionNotice: 'Leider nein.' }, /^Leider nein/],
    [{}, /nicht genehmigt/],
  ])('they hear of a rejection, with %j', (policy, notice) => {
    const it = waiting(policy)
      .decides(false)
      .chooses(handoff({ isRejected: true }));
    expect(it.delivered().replies.at(-1)).toMatch(notice);
  });

  test('two approvals for one message make one notice', () => {
    const guards = { approval: { preview: null } };
    const it = working('assistant', { policy: { approvalNotice } })
      .chooses(call('refund', { order: 1 }), { ...call('refund', { order: 2 }), ref: 'second' })
      .prepared(guards)
      .delivered()
      .decides(false)
      .prepared(guards)
      .delivered();
    expect(it.view.pause.reason).toBe('approval');
    expect(it.replies).toEqual(['One moment.']);
  });
});

describe('given a customer who sends the same text after each reply', () => {
  function exchange(texts, pauseMs = 0) {
    const it = given();
    for (const [index, text] of texts.entries()) {
      it.after(pauseMs).customerWrites(`m${index}`, { text });
      if (index === 0) it.routedTo('assistant');
      if (it.pending.includes('choose')) it.chooses(ask(`Question ${index}`));
      it.delivered();
    }
    return it;
  }
  const times = (count, text) => Array.from({ length: count }, (_, index) => text(index));
  const AWAY = 'We have received your message and will answer as soon as we can. Your reference is';

  test.each([
    ['word for word', () => AWAY],
    ['with a new reference each time', (index) => `${AWAY} ${index}`],
  ])('an autoresponder gets three replies, %s', (_, text) => {
    const it = exchange(times(4, text));
    expect(it.replies).toHaveLength(3);
    expect(it.view.state).toBe('handed_off');
    expect(exchange(times(3, text)).customerWrites('m3', { text: text(3) }).pending).not.toContain('choose');
  });

  test.each([
    ['a short answer', () => 'no', 0],
    ['one order after another', (index) => `Where is order 1000${index}?`, 0],
    ['the same question once a day', () => 'Any news on my order?', 24 * HOUR],
  ])('%s is no loop', (_, text, pauseMs) => {
    expect(exchange(times(5, text), pauseMs).replies).toHaveLength(5);
  });
});
