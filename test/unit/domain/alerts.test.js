import { alertText } from '../../../domain/wording/reasons.ts';
import { awaitingApproval, call, DAY, END, error, HOUR, reply, SECOND, SHOP, working } from './scenario.js';

describe('an approval', () => {
  const { alerts } = SHOP;
  const ASKED = 'assistant is waiting for an approval of refund.';

  test('alerts without its arguments, and reminds once, a day before it expires', () => {
    const it = awaitingApproval({ alerts });
    expect(it.after(6 * DAY - 10 * SECOND).alerts).toEqual([ASKED]);
    expect(it.deadline.for).toBe('reminder');
    expect(it.after(HOUR).after(HOUR).alerts).toEqual([
      ASKED,
      expect.stringMatching(/^Reminder: .* by 2026-03-09/),
    ]);
    expect(it.deadline.for).toBe('pause');
  });

  test('with a short limit reminds half way', () => {
    const it = awaitingApproval({ alerts, policy: { pauseLimit: '2h' } });
    expect(it.after(HOUR).alerts).toHaveLength(2);
  });

  test.each([
    ['is decided', (it) => it.decides(false)],
    ['is taken over', (it) => it.teammateReplies()],
    ['has expired meanwhile', (it) => it.after(8 * DAY)],
  ])('that %s does not remind', (_, act) => {
    expect(act(awaitingApproval({ alerts })).after(6.5 * DAY).alerts).toEqual([ASKED]);
  });
});

describe("an alert leaves out what a service has said, since it may be the customer's", () => {
  const SAID = 'no parcel for Erika at Lindenweg 4';

  test.each([
    ['a tool', () => working().chooses(call('lookup')).fails('call', `lookup answered 500 ${SAID}`)],
    [
      'a write',
      () => working().chooses(call('cancel')).fails('call', `cancel did not finish: ${SAID}`, true),
    ],
    ["a procedure's refused call", () => working('tracking').chooses({ type: 'fail', why: error(SAID) })],
    ['a model', () => working().fails('choose', `The model answered 400 ${SAID}`)],
    ['Classic AI', () => working('classic').fails('choose', SAID)],
    ['a helpdesk', () => working().chooses(reply(), END).fails('deliver', SAID)],
    [
      'a failed send',
      () => working().event({ type: 'message.failed', messageId: 'x', reason: SAID, text: '' }),
    ],
  ])('%s', (_, scenario) => {
    const it = scenario();
    expect(it.alerts).not.toEqual([]);
    expect(it.alerts.join()).not.toMatch(/Erika|Linden|parcel/);
    expect(JSON.stringify(it.history)).toContain(SAID);
  });

  const answered = error(`lookup answered 503 ${SAID}`, { summary: 'lookup answered 503', status: 503 });

  test.each([
    [{ code: 'call_failed', tool: 'lookup', why: answered }, 'It failed: lookup answered 503.'],
    [{ code: 'call_failed', tool: 'lookup', why: error(SAID) }, 'It failed: lookup failed.'],
    [{ code: 'step_limit', limit: 8 }, 'It failed: it used all 8 model calls.'],
    [{ code: 'failed_check', check: 'kind', text: SAID }, 'It failed: its text failed the check kind.'],
    [error('Erika answered 404'), 'It failed. The ticket says why.'],
  ])('of %j it keeps "%s"', (why, expected) => {
    expect(alertText('It failed', why)).toBe(expected);
  });
});
