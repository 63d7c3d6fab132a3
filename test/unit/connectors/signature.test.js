import fc from 'fast-check';
import { withoutClosing, withoutSignature } from '../../../connectors/mail/signature.ts';

test.each([
  ['a sign-off and an address', '\n\nBest regards\nAnn Example\nExample Street 1\n80331 München'],
  ['a German one, with CRLF', '\r\n\r\nMit freundlichen Grüßen\r\nAnn Example\r\nTel. 089 123456'],
  ["a company's number", '\n\nRegards\nAnn\nCompany number 12345678'],
  ['the two dashes', '\n-- \nExample Ltd | 10115 Berlin'],
  ['an address with no sign-off', '\n\nAnn Example\n80331 München'],
  ['a device', '\n\nVon meinem iPhone gesendet'],
  ['a legal footer', '\n\nThis e-mail is confidential. If you got it in error, call 12345.'],
])('%s is cut', (_, signature) => {
  expect(withoutSignature(`Where is my lamp?${signature}`)).toBe('Where is my lamp?');
});

test.each([
  ['an order number under the name', 'Where is it?\n\nThanks\nAnn\nOrder 10001', 'Order 10001'],
  ['a bare number under the name', 'Where is it?\n\nThanks\nAnn\n10001', '10001'],
  ['a postscript', 'Yes\n\nRegards\nAnn\nPS: Not The Vase', 'Not The Vase'],
  ['an address that is announced', 'My new address is:\nExample Street 1\n80331 München', '80331'],
  ['an address that is the whole answer', '80331 München', '80331'],
])('%s stays', (_, text, kept) => {
  expect(withoutSignature(text)).toContain(kept);
});

test('no word is ever added', () => {
  const line = fc.constantFrom('', 'Regards', 'Ann Example', '80331 München', 'where is it', '--', 'Tel. 1');
  const wordsOf = (text) => text.split(/\s+/).filter(Boolean);
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const text = lines.join('\n');
      expect(wordsOf(text)).toEqual(expect.arrayContaining(wordsOf(withoutSignature(text))));
    }),
    { seed: 1 },
  );
});

test.each([
  'Never mind',
  'Still Broken',
  'I REFUSE',
  'Wrong Number 10002',
  'Sorry 10002',
  'lamp flickers',
  '请取消',
  '👎',
  'Tel. 089 123456, but cancel it',
  'Sent from my iPhone which I want refunded',
  '\nIch gehe zum Amtsgericht',
])('%j stays under a sign-off', (line) => {
  expect(withoutSignature(`Where is it?\n\nThanks\nAnn\n${line}`)).toContain(line.trim());
});

describe('a free answer', () => {
  const ann = { names: ['Ann Example'], earlier: [] };

  test.each([
    'Blue\n\nKind regards\nAnn',
    'Blue\nThanks\n-- \nAnn Example\nTel. 089 123456',
    'Blue\n\nSent from my iPhone',
  ])('%j loses its closing', (text) => {
    expect(withoutClosing(text, ann)).toBe('Blue');
  });

  test.each([
    'Ann Example\nExample Street 1\n80331 München',
    'Please send it to\nAnn Example\nExample Street 1\n80331 München',
    'See below\nRegards\nAnn Example\nExample Street 1\n80331 München',
    'Blue\nThanks\nSize Large',
    'Blue\nRegards\nAnn\nOr Green',
  ])('%j stays whole', (text) => {
    expect(withoutClosing(text, ann)).toBe(text);
  });
});
