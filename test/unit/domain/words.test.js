import fc from 'fast-check';
import { readable } from '../../../domain/wording/words.ts';

test.each([
  ['refund with {"orderNumber":"7","amount":2.5}', 'refund with order number "7", amount 2.5'],
  ['a {"x":{"is_new":true}}; b {"y":[1,null]}', 'a x (is new yes); b y (1, nothing)'],
  ['note {"text":"a } and \\" inside"}.', 'note text "a } and \\" inside".'],
  ['cancel with {}', 'cancel'],
  ['cut short {"a":"b', 'cut short {"a":"b'],
  ['{"not" json}', '{"not" json}'],
])('%s reads %s', (text, words) => {
  expect(readable(text)).toBe(words);
});

test('any text can be made readable', () => {
  const piece = fc.oneof(fc.string(), fc.json(), fc.constantFrom('{"', '}', '\\', '"'));
  const property = fc.property(fc.array(piece), (pieces) => typeof readable(pieces.join('')) === 'string');
  expect(fc.check(property, { seed: 1 }).failed).toBe(false);
});
