import { eventSchema } from '../../../client/events.ts';
import { partsOf } from '../../../connectors/changes.ts';
import { toMessages } from '../../../connectors/paymenter/api.ts';
import { connectorFor } from '../../../connectors/registry.ts';
import { cutToFit } from '../../../connectors/cut-to-fit.ts';
import { BUILT_IN } from '../../support/built-in.js';
import { startStandIn } from '../../support/stand-in.js';

const receive = (settings, headers, body) =>
  connectorFor({ id: 'desk', url: 'https://desk.example', ...settings }, BUILT_IN).source.receive({
    headers: new Headers(headers),
    body: Buffer.from(body),
  });

afterEach(() => jest.useRealTimers());

test("checking a webhook's receiver sends it no request", async () => {
  const receiver = await startStandIn();
  const connector = connectorFor(
    { id: 'desk', type: 'webhook', url: receiver.url, secret: 'whsec_YQ==' },
    BUILT_IN,
  );
  expect(await connector.check([])).toEqual([]);
  await receiver.close();
  expect(receiver.requests).toEqual([]);
  expect(await connector.check([])).toEqual([
    expect.stringContaining('url: The helpdesk could not be reached'),
  ]);
});

// A body that passes the signature fails on its shape instead.
test.each([
  [
    { type: 'chatwoot', secret: 'example-bot-secret' },
    {
      'x-chatwoot-timestamp': '1790000000',
      'x-chatwoot-signature': 'sha256=f7f05323203988d3257dbda05f798d71e1a9756cde0ccf42a8fb7e72c1c3acaf',
    },
    '{"event":"message_created","id":9001}',
  ],
  [
    { type: 'zendesk', secret: 'ZXhhbXBsZS1zZWNyZXQ=' },
    {
      'x-zendesk-webhook-signature-timestamp': '2026-09-21T14:13:20Z',
      'x-zendesk-webhook-signature': 'j0Cd6Z2ruNqOMzarq7vZ5QTpIyu7saM5CWF3yYXAHOY=',
    },
    '{"id":"evt-1"}',
  ],
])('a known signature of $type verifies, for exactly its bytes', async (settings, headers, body) => {
  jest.useFakeTimers({ now: 1790000000_000 });
  await expect(receive(settings, headers, body)).rejects.toMatchObject({ name: 'ZodError' });
  await expect(receive(settings, headers, `${body} `)).rejects.toMatchObject({ name: 'SignatureError' });
});

test.each([
  ['one two\n\nthree four', ['one two', 'three four']],
  ['abcdefghijklm', ['abcdefghijk', 'lm']],
  ['abcdefghij🙂k', ['abcdefghij', '🙂k']],
  ['  ', []],
])('%j is split at a gap, and never inside a character', (text, parts) => {
  expect(partsOf('id', text, 11).map((part) => part.text)).toEqual(parts);
});

test("the longest name that Paymenter allows does not get a customer's message refused", () => {
  const related = {
    ticket: [{ id: '42', attributes: { user_id: 17 } }],
    user: [{ id: '17', attributes: { first_name: 'A'.repeat(255), last_name: 'B'.repeat(255) } }],
    attachments: [],
  };
  const linked = { id: '1', attributes: { message: 'Hi' }, related: (name) => related[name] };
  const [{ message }] = toMessages({ id: 'pm', botUserId: 2 }, linked);
  expect(eventSchema.parse(message)).toMatchObject({ from: 'customer', text: 'Hi' });
});

test('breaking a limit makes no sender verified, and no mail an answer to the question', () => {
  const ticket = { customer: { email: `${'a'.repeat(400)}@people.example`, verified: false } };
  const message = { type: 'message', id: '1', from: 'customer', text: 'Yes', repliesTo: null, ticket };
  expect(eventSchema.parse(cutToFit(message))).toMatchObject({
    repliesTo: null,
    ticket: { customer: { verified: false } },
  });
});
