import { countsOf, reportedUsage } from '../../../agents/models/usage.ts';
import { priced } from '../../../domain/model/usage.ts';

test.each([
  [
    'Chat Completions',
    {
      prompt_tokens: 900,
      completion_tokens: 100,
      total_tokens: 1000,
      prompt_tokens_details: { cached_tokens: 600 },
    },
    900,
    600,
    100,
  ],
  [
    'Responses',
    { input_tokens: 900, output_tokens: 100, input_tokens_details: { cached_tokens: 600 } },
    900,
    600,
    100,
  ],
  ['DeepSeek', { prompt_tokens: 900, completion_tokens: 100, prompt_cache_hit_tokens: 600 }, 900, 600, 100],
  [
    'reasoning that is only in the total',
    { prompt_tokens: 900, completion_tokens: 100, total_tokens: 1500, prompt_tokens_details: null },
    900,
    0,
    600,
  ],
  ['a total alone', { total_tokens: 100 }, 97, 0, 3],
  ['nonsense', { prompt_tokens: -1, completion_tokens: 'many' }, 25, 0, 3],
  ['nothing', null, 25, 0, 3],
])('usage is read from %s', (_, usage, inputTokens, cachedTokens, outputTokens) => {
  expect(countsOf(reportedUsage.parse(usage), 'x'.repeat(98), 'x'.repeat(10))).toEqual({
    inputTokens,
    cachedTokens,
    outputTokens,
  });
});

test.each([
  [{ input: 0.4, cachedInput: 0.1, output: 1.6 }, 0.00034],
  [{ input: 0.4, output: 1.6 }, 0.00052],
  [{ input: 0, output: 0 }, 0],
  [undefined, null],
])('at the price %j a call costs %s', (price, cost) => {
  expect(priced({ inputTokens: 900, cachedTokens: 600, outputTokens: 100 }, price).cost).toBe(cost);
});
