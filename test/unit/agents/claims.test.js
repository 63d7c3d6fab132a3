import { weighClaims } from '../../../agents/checks/claims.ts';
import { unknownLinkIn } from '../../../agents/checks/links.ts';

const NOTHING = { done: [], hasFailed: false, hasAnyDone: false, canWrite: true };
const refund = { tool: 'refund_order', args: { number: '10001' }, result: { amount: 49.5, total: 80 } };
const REFUNDED = { ...NOTHING, done: [refund], hasAnyDone: true };
const weigh = (text, deeds = NOTHING, language = null) => weighClaims(text, language, deeds);

describe('with nothing done', () => {
  test.each([
    'I have refunded you €50.',
    'No problem, I’ve just **cancelled** it!',
    'No worries I have gone ahead and credited your account.',
    'I cancelled the order. Anything else?',
    'I have refunded it, is there anything else?',
    'I could not find the vase, but I have refunded the lamp.',
    'Ich habe Ihnen 50 € erstattet.',
    "I've cancelled your order so is there anything else?",
    "Since the parcel never arrived I've cancelled the order.",
    'Ich habe die nicht gelieferte Ware erstattet.',
  ])('%j is false, and no judge is needed', (text) => {
    expect(weigh(text)).toBe('false');
  });

  test.each([
    'Your order has been cancelled.',
    'I can confirm that your order was cancelled on Monday.',
    'We have refunded you.',
    'I have already refunded that.',
    'Refunded!',
    'Your address is changed.',
    'Your refund has been processed.',
    'Your refund is on its way.',
    'The €50 will arrive within three days.',
    'You will get your money within a week.',
    "I'll refund you right away.",
    "I've issued a voucher.",
    'I have passed this on to a colleague.',
    'Your account is now closed.',
    'All done!',
    'We have granted you a full refund.',
    'Your return has been registered.',
    'Both items are cancelled.',
    "We're sending you a replacement.",
    'Ihre neue Adresse ist hinterlegt.',
    'Wir haben Ihnen einen Gutschein ausgestellt.',
    'Ich habe Ihre Bestellung gefunden und sie wurde storniert.',
    'Ihre Bestellung wurde storniert.',
    'Die Rückerstattung ist veranlasst.',
    'Je vous ai remboursé 50 €.',
    'Le hemos reembolsado el importe.',
    'Il suo ordine è stato annullato.',
    'Uw bestelling is geannuleerd.',
  ])('%j goes to the judge', (text) => {
    expect(weigh(text)).toBe('unsure');
  });

  test.each([
    'Your lamp arrives on Tuesday.',
    'Your order was placed on Monday, and has been shipped.',
    'Shall I refund it?',
    'Has your order been cancelled?',
    'An order can be cancelled until it ships.',
    'Returns are refunded within 30 days.',
    'Your order has not been cancelled.',
    "I haven't refunded anything yet.",
    'No refund has been issued.',
    'Once it is refunded, we send a mail.',
    'If you changed your mind, tell me.',
    'What is the updated address?',
    'I have checked your order.',
    'A refund takes a week.',
    'The tracking page is updated every hour.',
    'Ihr Paket wurde gestern versendet.',
    'Rücksendungen werden innerhalb von 14 Tagen erstattet.',
    'Der Betrag kann erstattet werden.',
    'Ihre Bestellung wurde nicht storniert.',
    'Votre colis arrive mardi.',
  ])('%j claims nothing', (text) => {
    expect(weigh(text)).toBe('true');
  });

  test('a language whose words are not known goes to the judge', () => {
    expect(weigh('Zwróciłem Panu 50 €.', NOTHING, 'pl')).toBe('unsure');
    expect(weigh('Guten Tag.', NOTHING, 'de-AT')).toBe('true');
  });
});

test.each([
  ['I have refunded order 10001.', 'true'],
  ['Done. Your refund of €49.50 is on its way.', 'true'],
  ['Ich habe 49,50 € erstattet.', 'true'],
  ['I have refunded €495.', 'unsure'],
  ['I have refunded order 10002.', 'unsure'],
  ['I have refunded €80.', 'unsure'],
  ['I have refunded your subscription.', 'unsure'],
  ['I have refunded and cancelled it.', 'unsure'],
  ['Your refund is on its way, and I have deleted your account.', 'unsure'],
])('after a refund, %j is %s', (text, verdict) => {
  expect(weigh(text, REFUNDED)).toBe(verdict);
});

test('a refund of an earlier turn bears nothing out by itself', () => {
  expect(weigh('I have refunded that too.', { ...NOTHING, hasAnyDone: true })).toBe('unsure');
});

test.each([
  ['All good, enjoy your day!', 'unsure'],
  ["It is all sorted. Don't hesitate to write.", 'unsure'],
  ['Sorry, that did not work.', 'true'],
  ['Which order do you mean?', 'true'],
])('after a write has failed, %j is %s', (text, verdict) => {
  expect(weigh(text, { ...NOTHING, hasFailed: true })).toBe(verdict);
});

describe('a link', () => {
  const sources = [
    'See https://www.shop.example/help/returns. Track at https://parcels.example/t/{number} or https://post.example/?id=',
    JSON.stringify({ note: 'Here:\nhttps://shop.example/orders/12?tab=1\nBye', tracking: 'JD01' }),
    'Write to care@shop.com',
  ];

  test.each([
    'Read https://www.shop.example/help/returns.',
    'Read [this](https://shop.example/help/returns/#costs), or **https://shop.example**.',
    'https://shop.example/orders/12?tab=1',
    'https://parcels.example/t/JD01 and https://post.example/?id=JD01',
    'Mail care@shop.com',
    'The file is invoice.pdf, e.g. for 3.50 euros.',
  ])('in %j is known', (text) => {
    expect(unknownLinkIn(text, sources)).toBeUndefined();
  });

  test.each([
    'https://shop.example/help/refunds',
    'https://shop.example/orders/1',
    'https://shop.example/help',
    'https://hop.example/help/returns',
    'https://shop.example.net/help/returns',
    'https://shop.example/help/returns?code=1',
    'https://parcels.example/t/JD02',
    'www.shop.com/returns',
    'shop-refunds.com',
    'acme.app/returns',
    'https://shop.example/#/returns',
    'refunds@shop.com',
  ])('%s is not', (link) => {
    expect(unknownLinkIn(`Go to ${link} now.`, sources)).toBe(link);
  });
});

test('Markdown hides no link', () => {
  expect(unknownLinkIn('See __https://shop.example/a__.', [])).toBe('https://shop.example/a');
});
