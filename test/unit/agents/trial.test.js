import { modelProblems } from '../../../agents/models/trial.ts';
import { allModels } from '../../../config/models.ts';
import { parseConfig } from '../../../config/settings.ts';
import { calls, completion, judges, says } from '../../support/model-stand-in.js';
import { badKey, errors, noCredit, providers } from '../../support/providers.js';
import { startStandIn } from '../../support/stand-in.js';

const willing = ({ body: { messages } }) =>
  messages[0].content.startsWith('Decide')
    ? judges({ agrees: true })
    : calls('get_order', { number: '10001' });
const cutOff = completion(calls('get_order', '').body.choices[0].message, 'length');

async function problemsWith(answer, settings) {
  const server = await startStandIn(answer);
  const { models, secrets } = parseConfig(
    { models: { chat: { baseUrl: server.url, model: 'any', apiKey: '${KEY}', ...settings } } },
    { KEY: 'key-1234' },
  );
  return modelProblems(allModels(models)[0], secrets).finally(server.close);
}

test.each([
  ['openai', { parameters: { reasoning_effort: 'none' } }],
  ['gemini', {}],
  ['deepseek', {}],
  ['mistral', {}],
  ['responsesApi', { api: 'responses' }],
])('%s passes with %j', async (name, settings) => {
  expect(await problemsWith(providers[name](willing), settings)).toEqual([]);
});

test.each([
  ['needs reasoning off', providers.openai(willing), [/Set parameters: \{ reasoning_effort: none \}/]],
  ['needs the other API', providers.responsesApi(willing), [/api: responses/]],
  [
    'refuses the key',
    ({ headers }) => ({ status: 401, body: { error: { message: headers.authorization } } }),
    [/\[secret\].*Check apiKey/],
  ],
  [
    'cannot call or judge',
    () => says('get_order(number="10001")'),
    [/call as text.*--jinja/, /no verdict.*models.judge/],
  ],
  ['is Gemini with a bad key', () => badKey.gemini, [/API key not valid.*Check apiKey/]],
  ['has no credit', () => noCredit.anthropic, [/balance is too low.*Check the account's credit/]],
  ['is behind a broken proxy', () => errors.proxy('Bad Gateway', 502), [/Bad Gateway nginx. Try again/]],
  ['has moved', () => ({ status: 308, headers: { location: '/v2' } }), [/redirects to/]],
  ['is cut off', () => cutOff, [/cut off.*output tokens/]],
  ['is a web page', () => ({ body: '<html>', headers: { 'content-type': 'text/html' } }), [/Check baseUrl/]],
])('a model that %s gets advice', async (_, answer, expected) => {
  expect(await problemsWith(answer)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});
