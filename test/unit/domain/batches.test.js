import { call, consult, END, reply, withAgent, working } from './scenario.js';

const [first, second, third] = [1, 2, 3].map((account) => ({
  ...call('close_account', { account }),
  ref: `call-${account}`,
}));
const questionOf = ({ args }) => `Close ${args.account}?`;
const QUESTION = 'Close 1?\nClose 2?\nClose 3?';
const NEEDS_APPROVAL = { approval: { preview: null } };

const outcomes = (it, actor) => it.task('choose', actor).run.news.flatMap(({ outcome }) => outcome ?? []);
const started = (it) => it.entries('write.started').map(({ args }) => args.account);
const prepared = (it, more) => it.prepared({ confirm: questionOf(it.task('prepare').call), ...more });
const judged = (it, id, verdict) => it.customerWrites(id).completes('judge', verdict);

function asking(guards, it = working().chooses(first, second, third)) {
  const batch = [second, third].map((each) => ({ call: each, question: questionOf(each) }));
  return prepared(it, { batch, ...guards }).delivered();
}
const agreed = (guards) => judged(asking(guards), 'm2', { agreed: true });
/** The customer writes while the first call runs, and that is being judged for the second. */
const interrupted = () => prepared(agreed().customerWrites('m3').returns('closed'));

describe('three writes in one answer', () => {
  test('take one question and one yes', () => {
    const it = prepared(prepared(agreed().returns('closed')).returns('closed')).returns('closed');
    expect(it.delivered().replies).toEqual([QUESTION]);
    expect(started(it)).toEqual([1, 2, 3]);
    expect(outcomes(it)).toMatchObject([{ ok: true }, { ok: true }, { ok: true }]);
  });

  test('are each approved or rejected by themselves', () => {
    const it = agreed(NEEDS_APPROVAL).delivered().decides(true).returns('closed');
    prepared(it, NEEDS_APPROVAL).delivered().decides(false);
    prepared(it, NEEDS_APPROVAL).delivered().decides(true).returns('closed');
    expect(it.sent('approval.requested').map(({ args }) => args.account)).toEqual([1, 2, 3]);
    expect(started(it)).toEqual([1, 3]);
  });

  test.each([
    ['a no', { agreed: false }],
    ['an unclear answer', { agreed: false, unclear: true }],
  ])('are all declined by %s', (_, verdict) => {
    const it = judged(asking(), 'm2', verdict);
    expect(outcomes(it)).toMatchObject([{ declined: true }, { declined: true }, { declined: true }]);
    expect(started(it)).toEqual([]);
  });

  test('go on after the tool refuses the first', () => {
    const it = agreed().completes('call', { outcome: { ok: false, error: 'Locked' }, identity: null });
    expect(prepared(it).task('call').call.args).toEqual(second.args);
  });

  test('stop when nobody knows whether the first ran', () => {
    const it = agreed().fails('call', 'no answer', true).delivered();
    expect(it.view.state).toBe('handed_off');
    expect(started(it)).toEqual([1]);
  });

  test('leave nothing else of that answer to run after a no, also for a specialist', () => {
    const consulting = working().chooses(consult('billing'));
    const it = consulting.actorChooses('billing', call('refund', { account: 1 }), call('refund'));
    judged(prepared(it).delivered(), 'm2', { agreed: false });
    expect(it.pending).toEqual(['choose']);
  });
});

describe('a message after the yes', () => {
  test('that takes it back stops all that has not started, on one verdict', () => {
    const it = interrupted().completes('judge', { agreed: false });
    expect(outcomes(it)).toMatchObject([{ ok: true }, { declined: true }, { declined: true }]);
    expect(started(it)).toEqual([1]);
  });

  test('that takes it back during an approval stops all three', () => {
    const it = agreed(NEEDS_APPROVAL).delivered().customerWrites('m3').decides(true);
    it.completes('judge', { agreed: false });
    expect(outcomes(it)).toMatchObject([{ declined: true }, { declined: true }, { declined: true }]);
  });

  test('that changes nothing is judged once, against the whole question', () => {
    const it = interrupted();
    expect(it.task('judge').call.consent.asked).toBe(QUESTION);
    prepared(it.completes('judge', { agreed: true }).returns('closed'));
    expect(it.task('call').call).toMatchObject({ args: third.args, consent: { asked: QUESTION } });
  });

  test('that is unclear brings one question for the rest', () => {
    const it = interrupted().completes('judge', { agreed: false, unclear: true }).delivered();
    expect(it.replies).toEqual([QUESTION, 'Close 2?\nClose 3?']);
    prepared(judged(it, 'm4', { agreed: true }).returns('closed'));
    expect(started(it)).toEqual([1, 2, 3]);
  });
});

describe('a call whose question has changed by its turn', () => {
  const askingAgain = () => agreed().returns('closed').prepared({ confirm: 'Close 2, for €5?' }).delivered();

  test('is asked about again', () => {
    const it = askingAgain();
    expect(it.replies).toEqual([QUESTION, 'Close 2, for €5?']);
    expect(started(it)).toEqual([1]);
  });

  test('stops the rest if the customer then says no', () => {
    expect(judged(askingAgain(), 'm3', { agreed: false }).pending).toEqual(['choose']);
  });
});

describe('the step limit', () => {
  const limited = () => working('assistant', withAgent('assistant', { maxSteps: 2 }));
  const looksUp = (it) => it.chooses(call('lookup')).returns(1);
  const pastLimitAfterWrite = () => looksUp(limited()).chooses(call('cancel')).returns('done');

  test('hands off an agent that has changed nothing', () => {
    expect(looksUp(looksUp(limited())).view.state).toBe('handed_off');
  });

  test("counts from the customer's last message", () => {
    const it = prepared(looksUp(limited()).chooses(first)).delivered();
    looksUp(judged(it, 'm2', { agreed: true }).returns('closed'));
    expect(it.task('choose').run.isLastCall).toBe(false);
    expect(looksUp(it).task('choose').run.isLastCall).toBe(true);
  });

  test('leaves one call to report a write', () => {
    const it = pastLimitAfterWrite().chooses(reply('Cancelled.'), END).delivered();
    expect(it.replies).toEqual(['Cancelled.']);
    expect(it.view).toMatchObject({ state: 'follow_up', needsHuman: false });
  });

  test('leaves no second one', () => {
    expect(looksUp(pastLimitAfterWrite()).view.state).toBe('handed_off');
  });
});
