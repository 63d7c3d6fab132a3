import { toMail } from '../../../connectors/email/mail.ts';
import { SETTINGS } from '../../../connectors/email/settings.ts';
import { resolvePlaceholders } from '../../../config/placeholders.ts';

const read = (...lines) =>
  toMail(
    { uid: 1, size: 100, headers: Buffer.from(`${lines.join('\r\n')}\r\n\r\n`) },
    { isOutgoing: false },
    'Help@shop.example',
  );
const ANN = 'From: Ann <ANN@people.example>';

test.each([
  [[ANN], false],
  [[ANN, 'Auto-Submitted: no'], false],
  [[ANN, 'auto-submitted: Auto-Replied'], true],
  [[ANN, 'Precedence: bulk'], true],
  [[ANN, 'X-Autoreply: yes'], true],
  [[ANN, 'Return-Path: <>'], true],
  [['From: MAILER-DAEMON@mail.example'], true],
  [['From: MAILER-DAEMON <>'], true],
  [['From: <>'], true],
  [['From: MAILER-DAEMON'], true],
  [['From: MicrosoftExchange329e71ec88ae4615bbc36ab6ce41109e@shop.example'], true],
  [['From: Mail Delivery System <gateway@mail.example>'], true],
  [['From: gateway@mail.example', 'X-Failed-Recipients: ann@people.example'], true],
  [[ANN, 'Return-Path: <MAILER-DAEMON>'], true],
  [[ANN, 'Subject: Automatische Antwort: Re: Lampe'], true],
  [[ANN, 'Subject: Re: Automatic reply: Lamp'], false],
  [[ANN, 'Subject: Out of office, so deliver on Monday'], false],
  [[ANN, 'Subject: Undeliverable: my parcel'], false],
  [[ANN, 'Subject: Fwd: Mail delivery failed: returning message to sender'], false],
  [['From: postmaster@forms.example', 'Reply-To: ann@people.example'], false],
  [['From: no-reply@forms.example'], true],
  [['From: no-reply@forms.example', 'Reply-To: ann@people.example'], false],
  [[ANN, 'List-Id: <news.example>'], true],
  [[ANN, 'List-Id: <help.shop.example>', 'Precedence: list', 'List-Post: <mailto:help@shop.example>'], false],
])('%j is automatic: %s', async (lines, expected) => {
  expect((await read(...lines)).isAutomatic).toBe(expected);
});

test('of a long thread, the first mail and the latest are kept', async () => {
  const ids = Array.from({ length: 50 }, (_, index) => `<${index}@a>`);
  const { parents } = await read(ANN, `References: ${ids.join('\r\n ')}`, 'In-Reply-To: <50@a> (Ann)');
  expect(parents).toEqual([ids[0], ...ids.slice(32), '<50@a>']);
});

test('two mails with one Message-ID are two messages', async () => {
  const [one, two] = [
    await read(ANN, 'Message-ID: <1@a>', 'Subject: A'),
    await read(ANN, 'Message-ID: <1@a>', 'Subject: B'),
  ];
  expect(one.id).not.toBe(two.id);
});

test('a customer cannot pass for Baton', async () => {
  expect((await read(ANN, 'X-Baton-Action: abc-1')).actionId).toBeUndefined();
});

test.each([
  ['imaps://help%40shop.example:pw@mail.example', true],
  ['imaps://help@shop.example:pw@mail.example:993/', true],
  ['${IMAP_URL}', true],
  ['imaps://help:p/w@mail.example', false],
  ['imaps://help:12#3@mail.example', false],
  ['smtp://mail.example', false],
])('%s is an IMAP URL: %s', (url, expected) => {
  expect(SETTINGS.imap.safeParse(url).success).toBe(expected);
});

test.each([
  ['${VALUE}', 'imaps://help:my%2Fsecret@mail.example'],
  ['imaps://help:${VALUE}@mail.example', 'my%2Fsecret'],
])('the password in %s is a secret', (imap, VALUE) => {
  expect(resolvePlaceholders({ connectors: [{ imap }] }, { VALUE }).secrets).toContain('my/secret');
});
