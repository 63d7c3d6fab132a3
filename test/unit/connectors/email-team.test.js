import fc from 'fast-check';
import { refreshTokensIn } from '../../../connectors/email/login.ts';
import { SETTINGS } from '../../../connectors/email/settings.ts';
import { doubtsAboutReplies, isOnTeam } from '../../../connectors/email/team.ts';
import { startDns } from '../../support/dkim.js';
import { Desk, HELP, settings } from '../../support/mailbox-stand-in.js';

const [ANN, NINA] = ['ann@people.example', 'nina@shop.example'];
const FORWARD = `FYI\n\nVon: Ann <${ANN}>\nGesendet: 5. Mai 2026 09:12\nAn: ${NINA}\nBetreff: Rechnung\n\nSie fehlt.`;

let desk, dns;
beforeAll(async () => (dns = await startDns('people.example', 'shop.example')));
afterAll(() => dns.stop());
beforeEach(() => (desk = new Desk()).poll());

test.each([
  [HELP, undefined, NINA, true],
  [HELP, undefined, 'nina@myshop.example', false],
  ['shop@gmail.com', undefined, 'ann@gmail.com', false],
  ['shop@outlook.com', undefined, 'ann@outlook.com', false],
  ['shop@posteo.de', undefined, 'ann@posteo.de', false],
  ['shop@gmail.com', 'Nina@Gmail.com', 'nina@gmail.com', true],
  [HELP, ['@agency.example'], 'sam@agency.example', true],
  [HELP, ['agency.example'], NINA, false],
  [HELP, [], NINA, false],
])('at %s with the teammates %j, %s is on the team: %s', (address, given, writer, expected) => {
  expect(isOnTeam({ address, teammates: SETTINGS.teammates.parse(given) }, writer)).toBe(expected);
});

test.each(['nina', '*.shop.example', 'a b@shop.example'])('%s is refused as a teammate', (given) => {
  expect(SETTINGS.teammates.safeParse([given]).success).toBe(false);
});

test.each([
  ['in CC', NINA, ANN, { Cc: HELP }],
  ['in To', NINA, `${ANN}, ${HELP}`, {}],
  ['in BCC', NINA, ANN, {}],
  ['as the sender, and in CC', HELP, ANN, { Cc: HELP, isInInbox: true }],
])('a reply with the mailbox %s is a takeover', async (_, from, to, more) => {
  const { ticketId } = await desk.gets('first', ANN, HELP);
  const event = await desk.gets('nina', from, to, ['first'], more);
  expect(event).toMatchObject({ ticketId, from: 'teammate', private: false, automated: false });
  expect(desk.flagged).toEqual([]);
});

test("the inbox's copy of Baton's reply is no takeover", async () => {
  await desk.gets('first', ANN, HELP);
  await desk.gets('reply', HELP, ANN, ['first'], { 'X-Baton-Action': 'act' });
  expect(await desk.gets('reply', HELP, ANN, ['first'], { isInInbox: true })).toBeUndefined();
});

test("no mail in a colleague's name gives a command, reaches a model unproven, or costs the verification", async () => {
  const mail = fc.record({
    from: fc.constantFrom(NINA, 'MAILER-DAEMON@shop.example'),
    to: fc.constantFrom(ANN, HELP, 'sales@supplier.example'),
    signer: fc.constantFrom(undefined, 'shop.example', 'people.example'),
    automatic: fc.constantFrom('no', 'auto-replied'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(mail, { minLength: 1, maxLength: 3 }), async (mails) => {
      await (desk = new Desk()).poll();
      await desk.gets('first', ANN, HELP, [], { signer: 'people.example' });
      for (const [index, { from, to, signer, automatic }] of mails.entries()) {
        const more = { signer, Cc: HELP, body: '/approve', 'Auto-Submitted': automatic };
        const event = await desk.gets(`m${index}`, from, to, ['first'], more);
        expect(event.private).toBe(from !== NINA || to !== ANN);
        expect(event.from === 'customer').toBe(event.private);
        expect(event.text === '/approve').toBe(event.private || signer === 'shop.example');
      }
      const last = await desk.gets('yes', ANN, HELP, ['first', 'm0'], { signer: 'people.example' });
      expect(last).toMatchObject({ repliesTo: null, ticket: { customer: { verified: true } } });
    }),
    { seed: 25, numRuns: 40 },
  );
});

test.each([
  ['a forward by its subject', NINA, { Subject: 'WG: Rechnung fehlt' }, true],
  ['a forward by its text', NINA, { body: FORWARD }, true],
  ['a forward by its References', NINA, { References: '<elsewhere@a>' }, true],
  ['an introduction', NINA, { Cc: ANN }, true],
  ["a colleague's own question", NINA, {}, undefined],
  ["a customer's own forward", ANN, { Subject: 'WG: Rechnung fehlt', body: FORWARD }, undefined],
  ["a form's mail", 'web@shop.example', { Subject: 'Fwd: Form', 'Reply-To': ANN }, undefined],
  ['a mail from nobody', '', {}, true],
  ['an undecoded text', ANN, { body: Buffer.from('Größe', 'latin1') }, true],
  ['an undecoded quote', ANN, { body: `Yes\n\nOn 5 May 2026, <${HELP}> wrote:\n> Gr\uFFFDe` }, undefined],
  ['a text that is cut within a character', ANN, { body: `a${'ö'.repeat(70_000)}` }, undefined],
])('%s: whether it is for the team alone', async (_, from, more, humanOnly) => {
  expect((await desk.gets('first', from, HELP, [], more)).ticket.humanOnly).toBe(humanOnly);
});

test('the customer of a forward gets a ticket of their own', async () => {
  await desk.gets('forward', NINA, HELP, ['original']);
  await desk.gets('sam', HELP, ANN, ['original', 'forward']);
  const event = await desk.gets('thanks', ANN, HELP, ['original', 'forward', 'sam']);
  expect(event).toMatchObject({ private: false, ticket: { customer: { email: ANN } } });
});

test("a forward of a ticket's own mail is flagged and private", async () => {
  await desk.gets('first', ANN, HELP);
  expect(await desk.gets('on', NINA, HELP, ['first'], { Subject: 'Fwd: first' })).toMatchObject({
    private: true,
  });
  expect(desk.flagged).toEqual(['Fwd: first']);
});

test("a colleague's new mail to a customer opens no ticket", async () => {
  expect(await desk.gets('offer', NINA, ANN, [], { Cc: HELP })).toBeUndefined();
});

describe("a group's mail", () => {
  const list = (address) => ({ isInInbox: true, Precedence: 'list', 'List-Post': `<mailto:${address}>` });

  test.each([
    [HELP, { 'X-Original-Sender': ANN }],
    [HELP, { 'X-Original-From': `Ann <${ANN}>`, 'X-Original-Sender': 'bounces@relay.example' }],
    [HELP, { 'X-Original-Sender': ANN, 'Reply-To': HELP }],
    [HELP, { 'Reply-To': ANN }],
    ['info@shop.example', { 'X-Original-Sender': ANN, 'Reply-To': 'info@shop.example' }],
  ])("from %s with %j is the customer's, unverified", async (group, more) => {
    desk.settings = { ...settings, aliases: ['info@shop.example'] };
    const from = `"Ann via Help" <${group}>`;
    const headers = { ...list(group), ...more, signer: 'shop.example' };
    const first = await desk.gets('first', from, group, [], headers);
    expect(first).toMatchObject({ automated: false, ticket: { customer: { email: ANN, verified: false } } });
    const second = await desk.gets('second', from, group, ['first'], headers);
    expect(second).toMatchObject({ ticketId: first.ticketId, from: 'customer', thirdParty: undefined });
  });

  test.each([
    ['names nobody', HELP, HELP, { isInInbox: true }],
    ['names nobody and had the group in CC', HELP, ANN, list(HELP)],
    ['is no alias', ANN, 'sales@shop.example', list('sales@shop.example')],
  ])('is flagged if it %s', async (_, from, to, more) => {
    await desk.gets('first', from, to, [], more);
    expect(desk.flagged).toEqual(['first']);
  });

  test('cannot be imitated from another domain', async () => {
    const event = await desk.gets('first', 'eve@evil.example', HELP, [], { 'X-Original-From': ANN });
    expect(event.ticket.customer.email).toBe('eve@evil.example');
  });
});

test("a Microsoft mailbox gets its set-up named, even with a person's mail in Sent", async () => {
  await desk.add('sam', HELP, ANN);
  expect(await doubtsAboutReplies(desk)).toEqual([]);
  desk.isExchange = true;
  expect(await doubtsAboutReplies(desk)).toEqual([expect.stringContaining('MessageCopyForSentAsEnabled')]);
});

test('a newer refresh token is kept sealed, for every worker, and only for its configured token', async () => {
  const worker = (configured = 'configured') => refreshTokensIn(desk.memory, configured);
  await Promise.all([worker().keep('second-a'), worker().keep('second-b')]);
  expect(await worker().latest()).toMatch(/^second/);
  await worker().keep('third-token');
  expect(await worker().latest()).toBe('third-token');
  expect(await worker('another').latest()).toBeUndefined();
  const [{ value }, ...older] = await desk.memory.ofTicket('');
  expect(older).toEqual([]);
  expect(value + Buffer.from(value, 'base64').toString()).not.toContain('third-token');
});
