import {
  answered,
  asking,
  awaitingApproval,
  DAY,
  END,
  given,
  handoff,
  reply,
  SHOP,
  working,
} from './scenario.js';

const takesOver = (scenario, more) => scenario.event({ type: 'ticket.taken_over', by: 'sam', ...more });
const handsBack = (scenario, more) => scenario.event({ type: 'ticket.handed_back', ...more });
const moved = (scenario, assignee, more) => scenario.updated({ assignee }, { movedToTeam: true, ...more });

describe('an explicit takeover', () => {
  test.each([
    ['a new ticket', given],
    ['work', working],
    ['a question', asking],
    ['a follow-up', answered],
    ['a handoff', () => working().chooses(handoff()).delivered()],
  ])('of %s keeps every owner off until it is handed back', (_, start) => {
    const scenario = takesOver(start()).customerWrites('m2').delivered();
    expect(scenario.view.state).toBe('taken_over');
    expect(scenario.entries('routed').at(-1)).toMatchObject({ stage: 'blocked', messageIds: ['m2'] });
    expect(scenario.pending).toEqual([]);

    handsBack(scenario).customerWrites('m3');
    expect(scenario.task('route').messageIds).toEqual(['m3']);
    expect(scenario.ticket.routing.sittingOut).toBeNull();
  });

  test('withdraws a reply, and does not make the ticket look answered', () => {
    const scenario = takesOver(working().chooses(reply(), END)).delivered();
    expect(scenario.replies).toEqual([]);
    expect(scenario.view).toMatchObject({ status: 'open', pause: { reason: 'takeover' } });
    expect(scenario.entries('left_to_team')).toMatchObject([{ messageIds: ['m1'] }]);
  });

  test('cancels an approval, and says so', () => {
    expect(takesOver(awaitingApproval()).delivered().sent('note')[0].text).toMatch(/^A teammate took over/);
  });

  test('ends with the limit of a pause, or a resolution', () => {
    expect(takesOver(working()).after(7 * DAY).view.state).toBe('idle');
    expect(takesOver(working()).updated({ status: 'resolved' }).view.state).toBe('idle');
  });

  test('is refused when it arrives after its hand-back', () => {
    const scenario = handsBack(answered());
    takesOver(scenario, { at: scenario.now - 1 });
    expect(scenario.view.state).toBe('follow_up');
    expect(scenario.entries('refused')).toHaveLength(1);
  });
});

describe('a hand-back', () => {
  test("ends a reply's takeover, in whichever order the two arrive", () => {
    expect(handsBack(asking().teammateReplies()).view.state).toBe('idle');
    const scenario = handsBack(asking());
    expect(scenario.teammateReplies({ at: scenario.now - 1 }).view.state).toBe('idle');
  });

  test.each([
    ['takeover', takesOver],
    ['reply', (scenario) => scenario.teammateReplies()],
  ])('does not undo a later %s', (_, stepIn) => {
    const scenario = stepIn(asking());
    expect(handsBack(scenario, { at: scenario.now - 1 }).view.state).toBe('taken_over');
  });

  test('ends the wait after a handoff, but not human-only', () => {
    const after = (afterHandoff) =>
      handsBack(
        working('assistant', { policy: { afterHandoff } }).chooses(handoff()).delivered(),
      ).customerWrites('m2');
    expect(after('wait').pending).toContain('route');
    expect(after('stop').pending).not.toContain('route');
  });

  test('leaves an owner that has the ticket alone', () => {
    expect(handsBack(asking()).view.state).toBe('paused');
  });
});

describe("a move into the team's queue by somebody unknown", () => {
  test('is a takeover once a person is assigned, in any order', () => {
    expect(moved(asking(), 'sam').view.state).toBe('taken_over');
    expect(moved(asking(), null).view.state).toBe('paused');
    expect(moved(asking(), null).updated({ assignee: 'sam' }).view.state).toBe('taken_over');
    const assigned = asking().updated({ assignee: 'sam' });
    expect(assigned.view.state).toBe('paused');
    expect(moved(assigned, null, { at: assigned.now - 1 }).view.state).toBe('taken_over');
  });

  test("is none when it is Baton's own, however soon or late it is reported", () => {
    expect(moved(working().chooses(handoff()), 'sam').delivered().view.state).toBe('handed_off');
    expect(moved(awaitingApproval().after(DAY), 'sam').view.state).toBe('paused');
    const assigns = working().chooses({ type: 'set', fields: { assignee: 'sam' } }, reply(), END);
    expect(moved(assigns.delivered(), 'sam').view.state).toBe('follow_up');
  });

  test('is one again after a hand-back, even if that is reported later', () => {
    const scenario = moved(awaitingApproval().after(DAY), 'sam');
    expect(handsBack(scenario, { at: scenario.now - 1 }).view.state).toBe('taken_over');
  });

  test('counts once', () => {
    const scenario = moved(asking(), 'sam').closesPause().updated({ assignee: 'kim' });
    expect(scenario.view.state).toBe('idle');
  });
});

describe('a ticket that the team may have put out of sight', () => {
  const connector = {
    id: 'desk',
    type: 'zendesk',
    url: 'https://desk.example',
    clientId: 'a',
    clientSecret: 'b',
    secret: 'c',
  };
  const started = (connectors) =>
    given({ connectors }).customerWrites('m1', { ticket: { connector: 'desk' } });

  test('is shown again for each message that nobody takes, where the connector can look first', () => {
    const twice = (scenario) =>
      scenario.routedTo(null).delivered().customerWrites('m2').routedTo(null).delivered();
    expect(twice(started(connector).completes('catchUp', {})).sent('ticket.updated')).toHaveLength(2);
    expect(twice(started(SHOP.connectors)).sent('ticket.updated')).toHaveLength(1);
  });

  test('is shown again for a message during an approval', () => {
    const scenario = started(connector).completes('catchUp', {}).routedTo('assistant');
    scenario
      .chooses({ type: 'approval', ref: 'ok', text: 'May I?' })
      .delivered()
      .customerWrites('m2')
      .delivered();
    expect(scenario.sent('ticket.updated')).toMatchObject([{ ticket: { needsHuman: true } }]);
    expect(scenario.view.state).toBe('paused');
  });
});
