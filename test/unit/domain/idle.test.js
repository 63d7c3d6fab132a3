import { ask, DAY, END, given, HOUR, reply, SECOND, START, working } from './scenario.js';

describe('an idle ticket', () => {
  test('routes a customer message, and is working meanwhile', () => {
    const it = given().customerWrites('m1');
    expect(it.view).toMatchObject({ state: 'working', owner: null, status: 'open' });
    expect(it.task('route').messageIds).toEqual(['m1']);
  });

  test('gives the winner the message and the live assignment, and stores the decision', () => {
    const it = working('tracking');
    expect(it.view).toMatchObject({ state: 'working', activeAgent: 'tracking', lastAgent: 'tracking' });
    expect(it.task('choose').run.news).toEqual([{ type: 'messages', ids: ['m1'] }]);
    expect(it.entries('routed')).toMatchObject([{ stage: 'semantic', winner: 'tracking' }]);
  });

  test.each([
    ['nobody wins', (it) => it.routedTo(null)],
    ['routing fails', (it) => it.fails('route')],
  ])('shows the ticket to the team when %s', (_, when) => {
    const it = when(given().customerWrites('m1')).delivered();
    expect(it.view).toMatchObject({ state: 'idle', status: 'open', needsHuman: true });
    expect(it.entries('routed')).toMatchObject([{ stage: 'none', winner: null }]);
    expect(it.sent('ticket.updated')).toMatchObject([{ ticket: { needsHuman: true } }]);
  });

  test.each([
    ['a teammate reply', (it) => it.teammateReplies()],
    ['resolution', (it) => it.updated({ status: 'resolved' })],
  ])('no longer needs a human after %s', (_, when) => {
    expect(when(working(null)).view.needsHuman).toBe(false);
  });

  test('is blocked while human-only, and routes again afterwards', () => {
    const it = given().updated({ humanOnly: true }).customerWrites('m1').delivered();
    expect(it.entries('routed')).toMatchObject([{ stage: 'blocked', winner: null }]);
    expect(it.view).toMatchObject({ state: 'idle', needsHuman: true });
    expect(it.updated({ humanOnly: false }).customerWrites('m2').task('route').messageIds).toEqual(['m2']);
  });

  test('is blocked while all automation is paused', () => {
    const it = given({ policy: { paused: true } }).customerWrites('m1');
    expect(it.entries('routed')).toMatchObject([{ stage: 'blocked' }]);
  });

  test('turns human-only on a teammate reply when the policy says stop', () => {
    expect(given({ policy: { afterTeammateReply: 'stop' } }).teammateReplies().view.humanOnly).toBe(true);
  });

  test('waits for a burst of chat messages to end, but not for e-mail', () => {
    const changes = { policy: { burstWindow: '3s' } };
    const it = given(changes).customerWrites('m1').customerWrites('m2');
    expect(it.pending).toEqual([]);
    expect(it.deadline).toEqual({ at: it.now + 3 * SECOND, for: 'more messages' });
    expect(it.after(3 * SECOND).task('route').messageIds).toEqual(['m1', 'm2']);
    expect(given(changes).customerWrites('m1', { ticket: { channel: 'Email' } }).pending).toEqual(['route']);
  });
});

describe('messages as they arrive', () => {
  test.each([
    ['automated', { automated: true }],
    ['historical', { historical: true }],
    ['from a bot', { from: 'bot' }],
  ])('a message that is %s is recorded and starts nothing', (_, more) => {
    const it = given().customerWrites('m1', more);
    expect(it.view.state).toBe('idle');
    expect(it.pending).toEqual([]);
    expect(it.transcript).toHaveLength(1);
  });

  test("a message's fields apply before the message does", () => {
    const it = given().customerWrites('m1', { ticket: { humanOnly: true } });
    expect(it.entries('routed')).toMatchObject([{ stage: 'blocked' }]);
  });

  test('a late customer message is answered, unless a teammate replied after it was written', () => {
    const late = { at: START - HOUR };
    expect(given().customerWrites('m1', late).pending).toEqual(['route']);
    const it = given().teammateReplies().customerWrites('m1', late);
    expect(it.pending).toEqual([]);
    expect(it.view.status).toBe('replied');
    expect(it.entries('left_to_team')).toMatchObject([{ messageIds: ['m1'] }]);
  });

  test('a teammate reply dated in the future does not silence later messages', () => {
    const it = given().teammateReplies({ at: START + DAY });
    expect(it.customerWrites('m1').pending).toEqual(['route']);
  });

  test('a late update never overwrites a newer one, and null clears a field', () => {
    const it = given().updated({ team: 'returns' }).updated({ team: 'old', contract: 'C-1' }, { at: START });
    expect(it.view).toMatchObject({ team: 'returns', contract: 'C-1' });
    expect(it.updated({ contract: null }).view).toMatchObject({ team: 'returns', contract: null });
  });

  test('a resolution older than the latest customer message stops nothing', () => {
    expect(working().updated({ status: 'resolved' }, { at: START }).view.state).toBe('working');
  });

  test('a detected language gives way to a later one, and a given one does not', () => {
    const it = given().customerWrites('m1', { detectedLanguage: 'de' });
    expect(it.customerWrites('m2', { detectedLanguage: 'en' }).view.language).toBe('en');
    it.updated({ language: 'fr' }).customerWrites('m3', { detectedLanguage: 'de' });
    expect(it.view.language).toBe('fr');
  });

  test('a ticket keeps its first connector, and one with none delivers at once', () => {
    const it = given().customerWrites('m1', { ticket: { connector: null } });
    it.updated({ connector: 'desk' }).routedTo('assistant').chooses(reply('Hi'), END);
    expect(it.view.connector).toBe(null);
    expect(it.replies).toEqual(['Hi']);
    expect(it.view.state).toBe('follow_up');
  });

  test('an invalid event is recorded as refused and changes nothing', () => {
    const it = working();
    const before = it.ticket;
    expect(it.apply({ type: 'invalid', reason: 'no type' }).ticket).toEqual(before);
    expect(it.entries('refused')).toHaveLength(1);
  });

  test.each([reply(), ask()])('at the reply limit, $type becomes a handoff and an alert', (action) => {
    const it = working().using({ repliesInLastHour: 30 }).chooses(action).delivered();
    expect(it.view.state).toBe('handed_off');
    expect(it.replies).toEqual([]);
    expect(it.pending).toEqual(['alert']);
  });
});
