import { inLanguage } from '../../../domain/model/texts.ts';

const text = ['en', 'de-CH', 'de', 'pt-BR'].map((language) => ({ language, text: language }));

test.each([
  ['de-CH', 'de-CH'],
  ['DE_ch', 'de-CH'],
  ['de-AT', 'de'],
  ['pt', 'pt-BR'],
  ['fr', 'en'],
  [null, 'en'],
])('a ticket in %s gets the text for %s', (language, expected) => {
  expect(inLanguage(text, language)).toBe(expected);
});
