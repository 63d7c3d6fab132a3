import { deliveryReport, REPORT_TYPE } from '../../support/delivery-report.js';
import { Desk, HELP } from '../../support/mailbox-stand-in.js';

const [ANN, BOB, DAEMON] = ['ann@people.example', 'bob@people.example', 'MAILER-DAEMON@shop.example'];
const EXCHANGE = 'MicrosoftExchange329e71ec88ae4615bbc36ab6ce41109e@shop.example';
const OURS = 'Message-ID:\r\n <reply@a>';

let desk, ticketId;
beforeEach(async () => {
  await (desk = new Desk()).poll();
  ({ ticketId } = await desk.gets('first', ANN, HELP));
  await desk.gets('reply', HELP, ANN, ['first'], { 'X-Baton-Action': 'act-1', Subject: 'Re: Größe' });
});

const report = (...parts) => ({ 'Content-Type': REPORT_TYPE, body: deliveryReport(...parts) });

async function failuresBy(more, from = DAEMON, answers = []) {
  await desk.add('Report', from, HELP, answers, more);
  const events = await desk.poll();
  expect(events.filter(({ type, automated }) => type === 'message' && !automated)).toEqual([]);
  return events.filter(({ type }) => type === 'message.failed');
}

test.each([
  ['returned headers', report('failed', 'ann@forwarded.example', OURS)],
  ['the returned mail', report('failed', ANN, `${OURS}\r\n\r\nHello`, 'message/rfc822')],
  [
    'headers in its text',
    { body: `No such user.\r\n\r\n--- A copy follows.\r\n${OURS}` },
    'MAILER-DAEMON <>',
  ],
  ['its References', { Subject: 'Undeliverable: Re: My order is delayed' }, EXCHANGE, ['first', 'reply']],
  ['the action, under a new id', report('failed', ANN, 'Message-ID: <new@ses>\r\nX-Baton-Action: act-1')],
  [
    'the subject, under a new id',
    report(
      'failed',
      ANN,
      'Message-ID: <new@ses>\r\nSubject: =?UTF-8?Q?Re:_Gr?=\r\n =?UTF-8?Q?=C3=B6=C3=9Fe?=',
    ),
  ],
  [
    "Dovecot's refusal",
    {
      'Content-Type': 'multipart/report; report-type=disposition-notification; boundary=part',
      'Auto-Submitted': 'auto-replied (rejected)',
      body: `--part\r\nContent-Type: message/disposition-notification\r\n\r\nOriginal-${OURS}\r\n--part--`,
    },
  ],
  ['its recipient', report('failed', 'Ann@People.example')],
  ['X-Failed-Recipients', { 'X-Failed-Recipients': ANN }, 'gateway@mail.example'],
  ['an address in its text', { Subject: 'failure notice', body: `<${ANN}>: no mailbox here` }],
])('a bounce is traced by %s', async (_, ...mail) => {
  expect(await failuresBy(...mail)).toMatchObject([{ ticketId, messageId: 'act-1' }]);
});

test.each([
  ['a delay', report('delayed', ANN, OURS)],
  ['a delivery', report('delivered', ANN, OURS)],
  ['a delay by its subject', { Subject: 'Delivery delayed: Re: Failed payment' }, EXCHANGE, ['reply']],
  ['a delay by its text', { body: `${ANN}\r\nYou do not need to\r\nresend your message.` }],
  [
    'a read receipt',
    { 'Content-Type': 'multipart/report; report-type=disposition-notification; boundary=part' },
    ANN,
    ['first', 'reply'],
  ],
  ['an absence', { 'Return-Path': '<>', Subject: 'Away: Re: Undeliverable parcel' }, ANN, ['first', 'reply']],
  ["a carrier's notice", { Subject: 'Undeliverable parcel', body: ANN }, 'noreply@carrier.example'],
  ['the bounce of a newsletter', report('failed', ANN, 'Message-ID: <news@a>\r\nSubject: Sale')],
  ['the bounce of an unknown mail', report('failed', ANN, 'Message-ID: <news@a>')],
  ['a bounce for a longer address', report('failed', `jo${ANN}`)],
])('%s is no failure of the reply', async (_, ...mail) => {
  expect(await failuresBy(...mail)).toEqual([]);
  expect(desk.flagged).toEqual([]);
});

test('a recipient with two tickets flags neither, but the bounce', async () => {
  await desk.gets('second', ANN, HELP);
  await desk.gets('other', HELP, ANN, ['second'], { 'X-Baton-Action': 'act-2' });
  expect(await failuresBy(report('failed', ANN))).toEqual([]);
  expect(desk.flagged).toEqual(['Report']);
});

test('a recipient does not point at a reply of last month', async () => {
  desk.mails[1].arrivedAt -= 30 * 86_400_000;
  expect(await failuresBy(report('failed', ANN))).toEqual([]);
});

test.each([
  [ANN, 1],
  [BOB, 0],
])("a teammate's reply that fails for %s gives %i failures", async (recipient, count) => {
  await desk.gets('sam', HELP, ANN, ['first'], { Cc: BOB });
  expect(await failuresBy(report('failed', recipient, 'Message-ID: <sam@a>'))).toHaveLength(count);
});

test('a bounce that the server refuses once is still traced', async () => {
  desk.refusals = 1;
  expect(await failuresBy(report('failed', ANN, OURS))).toEqual([]);
  expect((await desk.poll()).at(-1)).toMatchObject({ type: 'message.failed' });
});

test('a customer who pastes a bounce is answered', async () => {
  const body = `Final-Recipient: rfc822; ${ANN}\r\nAction: failed\r\n${OURS}`;
  const event = await desk.gets('Undeliverable', ANN, HELP, ['first', 'reply'], { body });
  expect(event).toMatchObject({ type: 'message', automated: false, private: false });
});
