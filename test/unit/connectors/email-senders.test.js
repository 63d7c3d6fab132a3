import fc from 'fast-check';
import { limitedResolver, passesDmarc } from '../../../connectors/email/dmarc.ts';
import { toMail } from '../../../connectors/email/mail.ts';
import { MailThread } from '../../../connectors/email/thread.ts';
import { signed, startDns } from '../../support/dkim.js';
import { Desk, HELP, settings } from '../../support/mailbox-stand-in.js';

const [ANN, EVE] = ['ann@people.example', 'eve@evil.example'];
const BY_PEOPLE = { signer: 'people.example' };
let dns;

beforeAll(async () => {
  dns = await startDns('people.example', 'evil.example', 'strict.example', 'bare.example');
  const key = dns.records.get('mail._domainkey.people.example');
  dns.records.set('mail._domainkey.out.people.example', key).set('mail._domainkey.out.strict.example', key);
  dns.records.set('_dmarc.strict.example', 'v=DMARC1; p=reject; adkim=s').delete('_dmarc.bare.example');
});
afterEach(() => {
  dns.fault = null;
  jest.restoreAllMocks();
});
afterAll(() => dns.stop());

describe('one mail', () => {
  const BODY = 'Refund it.\r\n';
  const mail = (from = ANN, to = HELP) => `From: ${from}\r\nTo: ${to}\r\nSubject: Lamp\r\n\r\n${BODY}`;
  const byAnn = (options, source = mail()) => signed(source, 'people.example', options);

  async function passes(source, own = [HELP]) {
    const read = await toMail({ uid: 1, headers: Buffer.from(source) }, {}, HELP);
    return passesDmarc(Buffer.from(source), read, own, limitedResolver());
  }

  test.each([
    ['a signature of its domain', () => byAnn()],
    ['a name and capitals', () => byAnn({}, mail('"Änn, E." <Ann@People.example>', 'Help+7@shop.example'))],
    ['a signature of a subdomain', () => signed(mail(), 'out.people.example')],
    ['strict alignment', () => signed(mail('ann@strict.example'), 'strict.example')],
    ["a second signature, by the sender's provider", async () => signed(await byAnn(), 'unknown.example')],
    ['a length that covers the body', () => byAnn({ maxBodyLength: BODY.length })],
    ['a signature that leaves To out', () => byAnn({ headerList: 'From:Subject' })],
    ['the mailbox in Cc', () => byAnn({}, `Cc: ${HELP}\r\n${mail(ANN, EVE)}`)],
  ])('passes with %s', async (_, source) => {
    expect(await passes(await source())).toBe(true);
  });

  test.each([
    ['no signature', () => mail()],
    ['a claim that it passed', () => `Authentication-Results: shop.example; dmarc=pass\r\n${mail()}`],
    ["another domain's signature", () => signed(mail(), 'evil.example')],
    ['a key that is not published', () => byAnn({ selector: 'other' })],
    ['a changed body', async () => (await byAnn()).replace('Refund', 'Cancel')],
    ['a changed sender', async () => (await byAnn({}, mail('bob@people.example'))).replace('bob@', 'ann@')],
    ['text after the signed length', async () => `${await byAnn({ maxBodyLength: BODY.length })}To Eve.\r\n`],
    ['an unsigned From', () => byAnn({ headerList: 'To:Subject' })],
    ['an unsigned subject', () => byAnn({ headerList: 'From:To' })],
    ['a second subject', async () => `Subject: Send it to Eve\r\n${await byAnn()}`],
    ['a second From', async () => `From: ${ANN}\r\n${await byAnn({}, mail('bob@people.example'))}`],
    ['two senders', () => byAnn({}, mail(`${ANN}, bob@people.example`))],
    ['two senders, signed for the last', () => signed(mail(`${ANN}, ${EVE}`), 'evil.example')],
    ['a group as the sender', () => signed(mail(`Us: ${ANN}, ${EVE};`), 'evil.example')],
    ['an address within an address', () => signed(mail(`<"${ANN}"@evil.example>`), 'evil.example')],
    ['SHA-1', () => byAnn({ algorithm: 'rsa-sha1' })],
    ['an expired signature', () => byAnn({ signTime: new Date(1e12), expires: new Date(1.1e12) })],
    ['a subdomain under strict alignment', () => signed(mail('ann@strict.example'), 'out.strict.example')],
    ['no DMARC policy', () => signed(mail('ann@bare.example'), 'bare.example')],
    ['another recipient', () => byAnn({}, mail(ANN, EVE))],
    ['another recipient and an added Cc', async () => `Cc: ${HELP}\r\n${await byAnn({}, mail(ANN, EVE))}`],
    ['a broken signature', async () => (await byAnn()).replace(/ t=\d+/, ' t=99999999999999999')],
    ['endless headers', async () => `X: y\r\n${' y\r\n'.repeat(100_000)}${await byAnn()}`],
  ])('fails with %s', async (_, source) => {
    expect(await passes(await source())).toBe(false);
  });

  test('passes when it was written to an alias', async () => {
    const source = await byAnn({}, mail(ANN, 'info@shop.example'));
    expect(await passes(source, [HELP, 'Info@shop.example'])).toBe(true);
  });

  test.each(['fails', 'hangs'])('is not known while DNS %s', async (fault) => {
    dns.fault = fault;
    const startedAt = Date.now();
    expect(await passes(await byAnn())).toBeNull();
    expect(Date.now() - startedAt).toBeLessThan(15_000);
    // The unanswered questions end once the server speaks again.
    dns.fault = null;
    const { promises } = await import('node:dns');
    await promises.resolveTxt('_dmarc.people.example');
  });
});

describe('a thread', () => {
  let desk;
  beforeEach(() => (desk = new Desk()).poll());
  const verifiedBy = async (...mail) => (await desk.gets(...mail)).ticket.customer.verified;
  const later = (ms) => jest.spyOn(Date, 'now').mockReturnValue(Date.now() + ms);

  test('is verified for exactly as long as every mail in it is the customer’s own', async () => {
    const kinds = {
      genuine: [ANN, BY_PEOPLE],
      forged: [ANN, {}],
      automatic: [ANN, { 'Auto-Submitted': 'auto-replied' }],
      copy: [ANN, { 'Message-ID': '<m0@a>' }],
      named: [`"${ANN}" <${EVE}>`, { signer: 'evil.example', 'Reply-To': ANN }],
    };
    const anyKind = fc.oneof(fc.constant('genuine'), fc.constantFrom(...Object.keys(kinds)));
    const mails = fc.array(fc.tuple(anyKind, fc.boolean()), { minLength: 1, maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(mails, async (list) => {
        await (desk = new Desk()).poll();
        for (const [index, [kind, isPolled]] of list.entries()) {
          const [from, more] = kinds[kind];
          await desk.add(`m${index}`, from, HELP, index > 0 ? ['m0'] : [], more);
          if (!isPolled && index < list.length - 1) continue;
          const flags = new Set((await desk.poll()).map(({ ticket }) => ticket.customer.verified));
          expect([...flags]).toEqual([list.slice(0, index + 1).every(([each]) => each === 'genuine')]);
        }
      }),
      { seed: 24, numRuns: 60 },
    );
  });

  test('is not verified when replies go elsewhere than to the sender', async () => {
    const { ticket } = await desk.gets('first', ANN, HELP, [], { ...BY_PEOPLE, 'Reply-To': EVE });
    expect(ticket.customer).toMatchObject({ email: EVE, verified: false });
  });

  test("stays verified through a teammate's reply and a supplier's private answer", async () => {
    await desk.gets('first', ANN, HELP, [], BY_PEOPLE);
    expect((await desk.gets('forward', HELP, EVE, ['first'])).ticket.customer).toBeUndefined();
    expect(await verifiedBy('price', EVE, HELP, ['first', 'forward'])).toBe(true);
  });

  test('waits while DNS is down, and holds up nothing else', async () => {
    dns.fault = 'fails';
    await desk.add('first', ANN, HELP, [], BY_PEOPLE);
    await desk.add('sam', HELP, ANN, ['first']);
    await desk.add('other', EVE, HELP);
    expect((await desk.poll()).map(({ text }) => text).toSorted((a, b) => a.localeCompare(b))).toEqual([
      'other',
      'sam',
    ]);
    dns.fault = null;
    expect((await desk.poll()).find(({ text }) => text === 'first').ticket.customer.verified).toBe(true);
    expect(await desk.poll()).toEqual([]);
  });

  test('goes on unverified after two minutes without DNS, and is checked again with the next mail', async () => {
    dns.fault = 'fails';
    expect(await desk.gets('first', ANN, HELP, [], BY_PEOPLE)).toBeUndefined();
    later(121_000);
    expect(await desk.poll()).toMatchObject([{ text: 'first', ticket: { customer: { verified: false } } }]);
    dns.fault = null;
    expect(await verifiedBy('second', ANN, HELP, ['first'], BY_PEOPLE)).toBe(true);
  });

  test.each([
    ['pass', BY_PEOPLE, false, true],
    ['fail', {}, false, false],
    ['are gone', BY_PEOPLE, true, false],
  ])('from before mail was checked, whose earlier mails %s', async (_, more, isGone, expected) => {
    await desk.gets('first', ANN, HELP, [], more);
    desk.forget('checked:');
    if (isGone) desk.mails[0].folder = 'Archive';
    expect(await verifiedBy('second', ANN, HELP, ['first'], BY_PEOPLE)).toBe(expected);
  });

  test('says which action a mail answers, only for a mail that was really sent', async () => {
    const { ticketId } = await desk.gets('first', ANN, HELP);
    const thread = await MailThread.load(settings, desk.memory, ticketId);
    await thread.takeOwn('<secret@a>', 'key-7');
    await desk.gets('key-8', ANN, HELP, ['first']);
    const repliesTo = async (text, ...answers) => (await desk.gets(text, ANN, HELP, answers)).repliesTo;
    expect(await repliesTo('direct', 'first', 'secret')).toBe('key-7');
    expect(await repliesTo('indirect', 'first', 'secret', 'direct')).toBeNull();
    expect(await repliesTo('guessed', 'first', 'key-7')).toBeNull();
    expect(await repliesTo('planted', 'first', 'key-8')).toBeNull();
  });
});
